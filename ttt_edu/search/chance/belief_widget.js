function render({ model, el }) {
  const { body, send, watch } = mount(model, el, "belief", "A game against a player who learns about you");
  const turns = turnControls(model, send, ["Play as X", "Play as O"]);
  turns.buttons.append(button("Forget me", () => send("forget")));
  turns.news.style.marginBottom = "8px";
  const chart = h("div", { class: "ttt-picture" });
  body.append(h("div", { class: "ttt-columns" }, turns.picture, chart), turns.news, turns.buttons);
  watch((view) => {
    turns.paint(view);
    draw(chart, view.chart);
  });
}

export default { render };
