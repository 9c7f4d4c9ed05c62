"""Every widget and saved page under a finger, on a phone and on a tablet."""

from functools import partial
from types import SimpleNamespace

import pytest
from lab import Lab
from playwright.sync_api import expect

from browser.test_accessibility import IMPORTS, NEWS, WIDGETS, graded
from ttt_edu import Board, Tree, practice, trace
from ttt_edu.search import alphabeta

PHONE, TABLET = {"width": 375, "height": 667}, {"width": 768, "height": 1024}
TOUCH = {"has_touch": True, "is_mobile": True}
AS_ON_AN_IPHONE = "delete Element.prototype.requestFullscreen"
FAULTS = """(root) => {
    const faults = [], frame = root.getBoundingClientRect();
    const each = (selector, test) => root.querySelectorAll(selector).forEach((element) => {
        const fault = element.checkVisibility() && test(element, element.getBoundingClientRect());
        if (fault) faults.push(`${fault}: ${element.outerHTML.slice(0, 120)}`);
    });
    const under = (least) => (_, { width, height }) =>
        Math.min(width, height) < least - 0.5 && `${width} by ${height}`;
    if (root.scrollWidth > root.clientWidth) faults.push("It scrolls sideways.");
    each("button, select, textarea, label, input", (element, { left, right }) =>
        !element.closest(".ttt-paper") && (left < frame.left || right > frame.right) && "clipped");
    each(":is(button, select, [type=range], label):not(.ttt-place *)", under(44));
    each("[data-key], .ttt-place, .ttt-leaves input", under(24));
    each("select, textarea, [type=text]", (element) =>
        parseFloat(getComputedStyle(element).fontSize) < 16 && "iOS would zoom");
    each("[type=number], [inputmode]", () => "no minus sign");
    each(".ttt-game .ttt-picture", (element) =>
        element.scrollWidth > element.clientWidth && "part of the board is hidden");
    return faults;
}"""


@pytest.fixture
def lab(browser, server):
    lab = Lab(SimpleNamespace(new_page=partial(browser.new_page, **TOUCH)), *server)
    yield lab
    problems = list(lab.problems)
    lab.close()
    assert problems == []


def test_every_widget_in_lab(lab):
    page = lab.page
    widgets = lab.run(IMPORTS, *WIDGETS)
    expect(widgets).to_have_count(len(WIDGETS))
    lab.command("application:toggle-left-area")

    def faults(screen):
        page.set_viewport_size(screen)
        page.wait_for_function(
            "document.querySelector('.jp-Notebook').getBoundingClientRect().right <= innerWidth"
        )
        found = widgets.evaluate_all(f"(widgets) => widgets.map({FAULTS})")
        return {code: each for code, each in zip(WIDGETS, found, strict=True) if each}

    assert faults(TABLET) == {}
    assert faults(PHONE) == {}
    for widget, names in zip(widgets.all(), WIDGETS.values(), strict=True):
        for name in names:
            before = widget.evaluate(NEWS)
            widget.get_by_role("button", name=name).first.tap()
            changed = f"([widget, before]) => ({NEWS})(widget) !== before"
            page.wait_for_function(changed, arg=[widget.element_handle(), before], timeout=30_000)
            expect(widget.get_by_text("is thinking")).to_have_count(0)
    assert faults(PHONE) == {}


@pytest.fixture(params=[PHONE, TABLET], ids=["phone", "tablet"])
def page(browser, request):
    with browser.new_context(viewport=request.param, offline=True, **TOUCH) as context:
        yield context.new_page()


def expect_no_faults(page, selector="html"):
    assert page.evaluate("innerWidth") == page.viewport_size["width"]
    assert page.locator(selector).evaluate(FAULTS) == []


def test_a_saved_stepper_projects_with_no_full_screen(page, tmp_path):
    trace(alphabeta, Board("X../.O./..X")).save(tmp_path / "stepper.html")
    page.add_init_script(AS_ON_AN_IPHONE)
    page.goto((tmp_path / "stepper.html").as_uri())
    expect_no_faults(page)
    page.get_by_role("button", name="Projector").tap()
    assert page.locator(".ttt-projector").bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    page.get_by_role("button", name="Next cut").tap()
    expect(page.locator(".ttt-say")).to_contain_text("Cut:")
    assert page.locator(".ttt-say").evaluate("(say) => say.scrollHeight <= say.clientHeight")
    expect(page.locator(".node[data-state~=current]")).to_be_in_viewport()
    expect_no_faults(page, ".ttt-projector")
    leave = page.get_by_role("button", name="Leave")
    expect(leave).to_be_in_viewport(ratio=1)
    leave.tap()
    expect(page.get_by_role("heading")).to_be_in_viewport()
    expect(page.locator(".ttt-projector")).to_have_count(0)


def test_saved_practice_is_answered_by_touch(page, tmp_path):
    practice(Tree([[-3, 12], [-5, 4]])).save(tmp_path / "practice.html")
    page.goto((tmp_path / "practice.html").as_uri())
    for node, value in {"A": "-3", "B": "-3", "C": "<=-5"}.items():
        page.get_by_label(f"value at {node}").tap()
        page.keyboard.insert_text(value)
    cut = page.get_by_role("button", name="Cut branch 2 of C").bounding_box()
    page.touchscreen.tap(cut["x"] + cut["width"] + 4, cut["y"] - 10)
    page.get_by_role("button", name="Check").tap()
    expect(page.get_by_role("status")).to_contain_text("All correct")
    page.get_by_text("Fill in α and β too").tap()
    expect_no_faults(page)


def test_a_page_of_feedback_fits(page, tmp_path):
    (tmp_path / "feedback.html").write_bytes(graded())
    page.goto((tmp_path / "feedback.html").as_uri())
    page.locator("summary").first.tap()
    expect_no_faults(page)
