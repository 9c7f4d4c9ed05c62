"""The widgets' scripts, where Python runs in the browser. A page of ours stands in for that."""

import json

import pytest
from playwright.sync_api import expect

from browser.test_accessibility import IMPORTS, WIDGETS

HOST = """async ({ code, state, kernel }) => {
    const listeners = {};
    window.sent = [];
    window.kernel = { id: kernel, status: "idle", connectionStatus: "connected" };
    window.answer = (changes) => {
        Object.assign(state, changes);
        for (const name of ["msg:custom", "change:error", "change:view"]) {
            listeners[name]?.forEach((listener) => listener());
        }
    };
    const model = {
        widget_manager: { kernel: window.kernel, context: { path: "lesson.ipynb" } },
        get: (name) => state[name],
        on: (name, listener) => (listeners[name] ??= []).push(listener),
        send: (message) => sent.push(message),
    };
    const module = await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
    module.default.render({ model, el: document.querySelector("main") });
}"""
SHOWN = """async () => {
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const fields = [...document.querySelectorAll("input, select, textarea")];
    const values = fields.map((field) => [field.value, field.checked]);
    return [document.querySelector("main").innerHTML, values];
}"""


def as_json(value):
    return json.loads(json.dumps(value, allow_nan=False))


def as_pyodide(value):
    """Pyodide makes None undefined, and JSON then leaves out its key."""
    if isinstance(value, dict):
        assert all(type(key) is str for key in value)
        return {key: as_pyodide(each) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple):
        return list(map(as_pyodide, value))
    # JSON refuses the BigInt that a larger number becomes, and numpy's integers are not converted.
    assert isinstance(value, str | None) or (isinstance(value, int | float) and abs(value) < 2**53)
    return value


def make(code):
    names = {}
    exec(IMPORTS, names)
    return eval(code, names)


@pytest.fixture
def new_page(browser, tmp_path):
    file, errors, contexts = tmp_path / "host.html", [], []
    file.write_text("<!doctype html><main></main>", encoding="utf-8")

    def new_page():
        contexts.append(browser.new_context(offline=True))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(file.as_uri())
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert errors == []


def show(page, widget, convert=as_pyodide, kernel="first"):
    page.reload()
    page.add_style_tag(content=str(widget._css))
    state = convert({"view": widget.view, "error": widget.error, "identity": widget.identity})
    page.evaluate(HOST, {"code": str(widget._esm), "state": state, "kernel": kernel})


def test_every_widget_shows_the_same_without_its_nones(new_page):
    pages = {as_json: new_page(), as_pyodide: new_page()}
    for code, names in WIDGETS.items():
        if not names:
            continue
        widget = make(code)
        for convert, page in pages.items():
            show(page, widget, convert)
        for name in [None, *names]:
            for page in pages.values() if name else ():
                page.get_by_role("button", name=name).first.press("Enter")
            messages, same = (page.evaluate("sent.splice(0)") for page in pages.values())
            assert messages == same
            for message in messages:
                widget._receive(widget, message, [])
                for convert, page in pages.items():
                    page.evaluate("answer", convert({"view": widget.view, "error": widget.error}))
            served, in_browser = (page.evaluate(SHOWN) for page in pages.values())
            assert served == in_browser, f"{code}, after {name}"


def test_training_goes_on_after_a_dropped_message(new_page):
    page = new_page()
    page.clock.install()
    show(page, make("watch_q_learning()"))
    page.evaluate("kernel.status = 'busy'")
    page.get_by_role("button", name="Train").click()
    page.clock.run_for(60_000)
    expect(page.get_by_role("alert")).to_contain_text("Python has not answered")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()

    page.evaluate("kernel.status = 'idle'")
    page.clock.run_for(5_000)
    expect(page.get_by_role("alert")).to_contain_text("Python missed that")
    page.get_by_role("button", name="Train").click()
    assert [message["action"] for message in page.evaluate("sent")] == ["batch", "batch"]


def test_answers_outlive_a_kernel_that_ends_with_the_page(new_page):
    page, quiz = new_page(), "practice([[3, 12], [2, 4]])"
    box = page.get_by_label("value at A")
    show(page, make(quiz))
    box.fill("3")
    for kernel in "second", "third":
        show(page, make("practice([[3, 12], [2, 5]])"), kernel=kernel)
        expect(box).to_have_value("")
        show(page, make(quiz), kernel=kernel)
        expect(box).to_have_value("3")
    # Under the same kernel, running the cell again is how one starts afresh.
    show(page, make(quiz), kernel="third")
    expect(box).to_have_value("")
