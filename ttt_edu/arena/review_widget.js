function render({ model, el }) {
  const { root, body, memory } = mount(model, el, "review", "Review of a game");
  const { summary, frames } = model.get("view");
  body.append(h("div", { class: "ttt-summary" }, summary));
  if (!frames.length) return;

  const blunders = frames.flatMap((frame, i) => (frame.isBlunder ? [i] : []));
  let current = memory.recall("place", blunders[0] ?? 0);
  const steps = frames.map((frame, i) => {
    const step = button(h("b", {}, frame.label), () => show(i), {
      class: frame.isBlunder ? "ttt-blunder" : "",
      "aria-label": `${frame.title}. Best play from here: ${frame.value}`,
    });
    step.append(h("span", {}, frame.value));
    return step;
  });
  const timeline = h("div", { class: "ttt-row ttt-timeline", role: "group", "aria-label": "Moves" }, ...steps);
  const back = button("Back", () => show(current - 1));
  const next = button("Next", () => show(current + 1));
  const nextBlunder = button("Next blunder", () => show(blunders.find((i) => i > current) ?? blunders[0]));
  const picture = h("div", { class: "ttt-picture" });
  const title = h("div", { class: "ttt-status" });
  const comment = h("div", { class: "ttt-comment" });
  const line = h("div", { class: "ttt-picture" });
  const sequel = h("div", { class: "ttt-sequel" }, h("div", { class: "ttt-note" }, "Perfect play from here:"), line);
  const panel = h("div", { class: "ttt-panel", "aria-live": "polite", "aria-atomic": "true" }, title, comment);
  body.append(
    h("div", { class: "ttt-row" }, back, next, nextBlunder),
    timeline,
    h("div", { class: "ttt-note" }, "Under each move is the result if both sides then play their best. ? marks a blunder."),
    h("div", { class: "ttt-columns" }, picture, panel),
    sequel,
  );

  function show(index) {
    current = Math.max(0, Math.min(frames.length - 1, index));
    memory.keep("place", current);
    const frame = frames[current];
    draw(picture, frame.svg);
    draw(line, frame.line);
    sequel.hidden = !frame.line;
    title.textContent = frame.title;
    comment.textContent = frame.comment;
    const hadFocus = timeline.contains(document.activeElement);
    steps.forEach((step, i) => {
      step.setAttribute("aria-pressed", i === current);
      step.tabIndex = i === current ? 0 : -1;
    });
    if (hadFocus) steps[current].focus({ preventScroll: true });
    enable(back, current > 0);
    enable(next, current < frames.length - 1);
    enable(nextBlunder, blunders.some((i) => i !== current));
  }
  root.addEventListener("keydown", (event) => {
    const target = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity }[event.key];
    if (target == null || !isPlain(event)) return;
    useKey(event);
    show(target);
  });
  show(current);
}

export default { render };
