// Shared by every widget: widget.script() puts this file in front of the widget's own.

/** Make an element. Strings among the children become text, never markup. */
function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/** A button that is switched off with enable(), so that it keeps the keyboard focus. */
function button(label, action, attributes = {}) {
  const onclick = () => element.getAttribute("aria-disabled") !== "true" && action();
  const element = h("button", { type: "button", onclick, ...attributes }, label);
  return element;
}

// For a text field. A phone would otherwise "correct" inf or XO., and its number pad has no minus.
const AS_TYPED = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

function enable(element, enabled) {
  element.setAttribute("aria-disabled", String(!enabled));
}

/** Set text only if it differs, since a screen reader reads out every write to a live region. */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Create the widget's frame, with its error box, its memory and its line to Python. */
function mount(model, el, name, label) {
  const error = h("div", { class: "ttt-error", role: "alert" });
  const body = h("div");
  const root = h("div", { class: `ttt ttt-${name}`, role: "group", "aria-label": label }, body, error);
  shareKeys(root);
  el.append(root);
  return { root, body, memory: memoryOf(model), ...connect(model, (text) => write(error, text)) };
}

const LEAST_SCALE = 0.55;
const LEAST_TARGET = 24;

/** Put an SVG in a `.ttt-picture`. A small screen may shrink it while a finger can still hit its targets. */
function draw(element, markup) {
  element.innerHTML = markup;
  const size = (shape, side) => Number(shape?.getAttribute(side));
  const sides = [...element.querySelectorAll("[data-key]")].flatMap((each) => [size(each, "width"), size(each, "height")]);
  const scale = Math.min(1, Math.max(LEAST_SCALE, LEAST_TARGET / Math.min(...sides)));
  element.style.setProperty("--least", `${Math.ceil(size(element.firstElementChild, "width") * scale) || 0}px`);
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The element nearest to `from` in the direction (dx, dy), preferring its own row or column. */
function neighbour(from, candidates, [dx, dy]) {
  const origin = from.getBoundingClientRect();
  let best = from;
  let least = Infinity;
  for (const candidate of candidates) {
    const box = candidate.getBoundingClientRect();
    const [x, y] = [box.x - origin.x, box.y - origin.y];
    const ahead = x * dx + y * dy;
    const distance = ahead + 50 * Math.abs(x * dy + y * dx);
    if (ahead > 1 && distance < least) [best, least] = [candidate, distance];
  }
  return best;
}

/** A place for an SVG with move buttons: one tab stop, arrows to move, Enter or Space to play. */
function clickablePicture(onMove) {
  const element = h("div", { class: "ttt-picture" });
  const targets = () => [...element.querySelectorAll("[data-key]")];
  let key = null;

  function choose(target, focus) {
    key = target.dataset.key;
    for (const each of targets()) each.setAttribute("tabindex", each === target ? 0 : -1);
    if (focus) target.focus({ preventScroll: true });
  }
  function press(target) {
    choose(target, false);
    if (target.dataset.move != null) onMove(Number(target.dataset.move));
  }
  element.addEventListener("click", (event) => {
    const target = event.target.closest("[data-key]");
    if (target) press(target);
  });
  // A browser fires no click if the picture was redrawn between the press and the release.
  let held = null;
  element.addEventListener("mousedown", (event) => (held = event.button ? null : event.target.closest("[data-key]")));
  element.addEventListener("mouseup", (event) => {
    const target = event.target.closest("[data-key]");
    if (held && !held.isConnected && target?.dataset.key === held.dataset.key) press(target);
    held = null;
  });
  // A screen reader moves the focus without the arrow keys.
  element.addEventListener("focusin", ({ target }) => target.matches("[data-key]") && choose(target, false));
  element.addEventListener("keydown", (event) => {
    const target = event.target.closest("[data-key]");
    if (!target || !isPlain(event)) return;
    if (event.key in ARROWS) choose(neighbour(target, targets(), ARROWS[event.key]), true);
    else if (event.key === "Enter" || event.key === " ") press(target);
    else return;
    useKey(event);
  });

  function show(markup) {
    const hadFocus = element.contains(document.activeElement);
    const byKeyboard = hadFocus && document.activeElement.matches(":focus-visible");
    element.classList.toggle("ttt-by-mouse", !byKeyboard);
    draw(element, markup);
    const target = targets().find((each) => each.dataset.key === key) ?? targets()[0];
    if (target) choose(target, hadFocus);
    else if (hadFocus) {
      // With no move left the focus would fall out of the notebook, where Shift+Enter is dead.
      element.tabIndex = -1;
      element.focus({ preventScroll: true });
    }
  }
  element.addEventListener("keyup", () => element.classList.remove("ttt-by-mouse"));
  return { element, show };
}
