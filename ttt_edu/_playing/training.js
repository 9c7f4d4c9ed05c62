const RATES = { alpha: "α, step size", gamma: "γ, discount", epsilon: "ε, exploration" };

function rateSlider(name, send) {
  const shown = h("b", { "aria-hidden": "true" });
  const input = h("input", {
    type: "range", min: 0, max: 1, step: 0.05, "aria-label": RATES[name],
    oninput: () => (shown.textContent = input.value),
    onchange: () => send("rate", { name, value: Number(input.value) }),
  });
  let known;
  function show(rates) {
    // Every batch repaints, and must not pull the slider out of the student's hand.
    if (rates[name] === known) return;
    known = rates[name];
    if (document.activeElement !== input) input.value = shown.textContent = known;
  }
  const element = h("label", { class: "ttt-rate" }, h("span", {}, RATES[name], shown), input);
  return { element, show };
}

function render({ model, el }) {
  // The Q-learner and AlphaZero share this widget. Only the first has rates and a list of mistakes.
  const { controls, rates = {}, hasMistake } = model.get("view");
  const { body, send, watch, onStop, memory } = mount(model, el, "learning", controls.label);
  // `run` is the training under way. `awaited` is the number of the batch that Python is playing.
  let run = null;
  let awaited = null;

  function advance() {
    const view = model.get("view");
    if (awaited != null && view.batches >= awaited) {
      awaited = null;
      if (view.failed) run = null;
    }
    if (run && awaited == null) {
      const isFirst = run.from == null;
      run.from = Math.min(run.from ?? Infinity, view.games); // It falls if all was forgotten.
      const played = view.games - run.from;
      progress.value = played / run.games;
      if (played >= run.games) run = null;
      else {
        awaited = view.batches + 1;
        send("batch", { games: run.games - played, first: isFirst });
      }
    }
    toggle.textContent = run ? "Stop" : "Train";
    enable(forget, !run && view.games > 0);
    // A screen reader waits for the end, instead of reading out every batch.
    for (const news of [summary, verdict]) news.setAttribute("aria-busy", awaited != null);
  }
  function trainOrStop() {
    run = run ? null : { games: Number(length.value) };
    advance();
  }

  const sliders = Object.keys(RATES).filter((name) => name in rates).map((name) => rateSlider(name, send));
  const toggle = button("Train", trainOrStop, { class: "ttt-primary ttt-run" });
  const length = h(
    "select",
    { "aria-label": "Games to play" },
    ...controls.lengths.map((n) => h("option", { value: n }, `${n.toLocaleString("en")} game${n > 1 ? "s" : ""}`)),
  );
  length.value = controls.length;
  memory.attach("length", length);
  const progress = h("progress", { value: 0, "aria-label": "Training progress" });
  const forget = button("Forget everything", () => {
    progress.value = 0;
    send("forget");
  });
  const summary = h("div", { class: "ttt-status", "aria-live": "polite" });
  const verdict = h("div", { class: "ttt-verdict", "aria-live": "polite" });
  const boards = clickablePicture((index) => send("move", { index, serial: drawn.serial }));
  const chart = h("div", { class: "ttt-picture" });
  const back = button("Back", () => send("back"));
  const start = button("First position", () => send("start"));
  const mistake = button("Find a mistake", () => send("mistake"));
  const hint = h("span", { class: "ttt-note" }, controls.hint);
  mistake.hidden = hasMistake == null;
  body.append(
    h("div", { class: "ttt-columns" }, ...sliders.map((slider) => slider.element)),
    h("div", { class: "ttt-row" }, toggle, length, progress, forget),
    summary,
    h("div", { class: "ttt-columns" }, boards.element, chart),
    h("div", { class: "ttt-row" }, back, start, mistake, hint),
    verdict,
  );

  // Redrawing between a press and its release would lose the click.
  let drawn = {};
  let pressed = false;
  function drawBoards() {
    const view = model.get("view");
    if (pressed) return;
    if (view.boards !== drawn.boards) boards.show(view.boards);
    drawn = view;
  }
  boards.element.addEventListener("pointerdown", () => (pressed = true));
  for (const name of ["click", "pointerleave", "pointercancel"]) {
    boards.element.addEventListener(name, (event) => {
      // A finger leaves just before its click arrives.
      if (name === "pointerleave" && event.pointerType === "touch") return;
      pressed = false;
      drawBoards();
    });
  }

  watch((view) => {
    for (const slider of sliders) slider.show(view.rates);
    drawBoards();
    draw(chart, view.chart);
    write(summary, view.summary);
    write(verdict, view.verdict);
    enable(back, view.canGoBack);
    enable(start, view.canGoBack);
    enable(mistake, view.hasMistake);
    advance();
  });
  onStop(() => {
    run = awaited = null;
    advance();
  });
  // Clearing the cell's output ends the training.
  return () => (run = null);
}

export default { render };
