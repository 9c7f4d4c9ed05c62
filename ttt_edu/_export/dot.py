"""Running Graphviz, whether or not it is installed on the system."""

import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import graphviz

from ttt_edu._display.picture import Picture
from ttt_edu._running.browser import require_local_install

MOST_GRAPH_NODES = 500


class Digraph(graphviz.Digraph):  # type: ignore[misc]
    """A graphviz.Digraph that displays and pipes with no `dot` on the PATH."""

    def pipe(self, format: str | None = None, *args: object, **options: object) -> Any:
        require_local_install("Graphviz", "Here, skip the cells that draw with it.")
        if shutil.which("dot"):
            return super().pipe(format, *args, **options)
        try:
            import pygraphviz
        except ImportError:
            raise RuntimeError(
                "Drawing a graph needs Graphviz, and pygraphviz does not provide it on this "
                "computer. Install it from https://graphviz.org/download/ and put dot on the PATH."
            ) from None
        graph = pygraphviz.AGraph(string=self.source)
        with _silenced_stderr():
            drawn = graph.draw(
                format=format or self.format, prog=options.get("engine") or self.engine
            )
        return drawn.decode(options["encoding"]) if options.get("encoding") else drawn

    def _repr_mimebundle_(self, *_: object, **__: object) -> dict[str, str]:
        document = self.pipe("svg", encoding="utf-8")
        found = re.search(r'<svg width="(\d+)pt" height="(\d+)pt".*?>(.*)</svg>', document, re.S)
        assert found is not None
        picture = Picture(found[3], int(found[1]), int(found[2]), self.comment or "A graph.")
        return {"text/html": picture._repr_html_(), "text/plain": picture.alt}


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    """The fontconfig inside pygraphviz warns about the system's settings, in red, from C."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


Point = tuple[float, float]


class Placement(NamedTuple):
    """Each card's centre; and for each edge its tip, then its Bézier points. y runs downwards."""

    width: float
    height: float
    centres: list[Point]
    routes: list[list[Point]]


def place(
    cards: Sequence[Picture], edges: Sequence[tuple[int, int]], gap: float, rise: float
) -> Placement:
    """Let `dot` lay out `cards`, which `edges` join by index. `gap` and `rise` are in inches."""
    graph = Digraph(
        graph_attr={"nodesep": f"{gap:f}", "ranksep": f"{rise:f}", "splines": "line"},
        node_attr={"shape": "box", "fixedsize": "true", "label": ""},
        edge_attr={"headport": "n"},
    )
    for number, card in enumerate(cards):
        graph.node(str(number), width=f"{card.width / 72:f}", height=f"{card.height / 72:f}")
    for number, (source, target) in enumerate(edges):
        graph.edge(str(source), str(target), id=str(number))
    placed = json.loads(graph.pipe("json0"))
    width, height = map(float, placed["bb"].split(",")[2:])

    def point(text: str) -> Point:
        x, y = map(float, text.removeprefix("e,").split(","))
        return x, height - y

    nodes = sorted(placed["objects"], key=lambda node: int(node["name"]))
    arrows = sorted(placed.get("edges", []), key=lambda edge: int(edge["id"]))
    routes = [list(map(point, edge["pos"].split())) for edge in arrows]
    return Placement(width, height, [point(node["pos"]) for node in nodes], routes)
