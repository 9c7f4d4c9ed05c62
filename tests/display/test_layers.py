import subprocess
import sys
from itertools import combinations, pairwise
from random import Random
from xml.etree import ElementTree

import networkx
from legibility import assert_legible, texts
from truth import Coins

from ttt_edu._display.layers import lay_out_rows
from ttt_edu.drawing import position_graph


def test_nodes_and_lanes_never_overlap_and_every_edge_descends_row_by_row():
    for seed in range(60):
        rng = Random(seed)
        widths = [rng.randint(10, 90) for _ in range(rng.randint(1, 14))]
        edges = [pair for pair in combinations(range(len(widths)), 2) if rng.random() < 0.3]
        rows, xs, routes = lay_out_rows(widths, edges, gap=5)
        assert [(route[0], route[-1]) for route in routes] == edges
        assert all(rows[b] == rows[a] + 1 for route in routes for a, b in pairwise(route))
        widths += [0] * (len(xs) - len(widths))
        for a, b in combinations(range(len(xs)), 2):
            assert rows[a] != rows[b] or abs(xs[a] - xs[b]) > (widths[a] + widths[b]) / 2 + 4.99
        assert all(x - width / 2 > -1e-9 for x, width in zip(xs, widths, strict=True))


def test_a_tree_is_untangled_and_each_parent_is_centred():
    _, xs, _ = lay_out_rows([10] * 7, [(0, 1), (0, 2), (1, 4), (1, 6), (2, 3), (2, 5)], gap=10)
    assert xs == [35, 15, 55, 45, 5, 65, 25]


def test_a_graph_with_cycles_and_a_stray_position_shows_every_position_and_move():
    graph = networkx.DiGraph((Coins(a), Coins(b)) for a, b in [(4, 3), (3, 2), (2, 4), (4, 2)])
    graph.add_node(Coins(9))
    picture = position_graph(graph, lambda position: f"#{position.left}")
    assert_legible(picture)
    tops = {text: box[1] for text, box, _ in texts(picture)}
    assert tops["#9"] == tops["#4"] < tops["#3"] < tops["#2"]
    assert len(ElementTree.fromstring(picture.svg).findall("{*}path")) == 4


def test_a_graph_of_positions_needs_no_graphviz_program():
    program = """
import os, sys
os.environ["PATH"], sys.modules["pygraphviz"] = "", None
import networkx
from ttt_edu import Board
from ttt_edu.drawing import position_graph
position_graph(networkx.DiGraph([(Board(), Board().play(4))]))
"""
    subprocess.run([sys.executable, "-c", program], check=True)
