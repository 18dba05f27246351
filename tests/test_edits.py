import random
import subprocess
import sys

import networkx as nx
import pytest

from dagviz.errors import InputError
from dagviz.models import edits
from dagviz.models.diagram import Diagram
from tests.shared import ROOT

CHAIN = Diagram(("a", "b", "c"), ((0, 1, 2.0), (1, 2, -3.0)), (1.0, 2.0, 3.0), ((0, 0), (0.5, 1), (1, 0)))


def named_edges(diagram):
    return {(diagram.names[i], diagram.names[j]): weight for i, j, weight in diagram.edges}


def test_random_edits_agree_with_networkx():
    rng = random.Random(0)
    diagram, graph, cycles = edits.clear(CHAIN), nx.DiGraph(), 0
    graph.add_node("X1")
    for _ in range(600):
        a, b = rng.choices(diagram.names, k=2)
        wanted, roll = graph.copy(), rng.random()
        if len(graph) < 6:
            diagram = edits.add_node(diagram)
            graph.add_node(diagram.names[-1])
            continue
        if roll < 0.05:
            wanted.remove_node(a)
            edit, arguments = edits.delete_node, (a,)
        elif not graph.has_edge(a, b):
            wanted.add_edge(a, b, weight=roll)
            edit, arguments = edits.add_edge, (a, b, roll)
        else:
            wanted.remove_edge(a, b)
            edit, arguments = edits.delete_edge, (a, b)
            if roll < 0.7:
                wanted.add_edge(b, a, **graph.edges[a, b])
                edit, arguments = edits.move_edge, (a, b, b, a)
        if nx.is_directed_acyclic_graph(wanted):
            diagram, graph = edit(diagram, *arguments), wanted
        else:
            cycles += 1
            with pytest.raises(InputError, match="cycle"):
                edit(diagram, *arguments)
        assert diagram.names == tuple(graph)
        assert named_edges(diagram) == nx.get_edge_attributes(graph, "weight")
    assert cycles > 50


def test_a_node_keeps_its_values_when_others_change():
    diagram = edits.rename_node(edits.delete_node(CHAIN, "a"), "c", " rain ")
    diagram = edits.move_node(edits.set_noise(diagram, "b", "1e-6"), "b", [0.25, 0.75])
    assert diagram == Diagram(("b", "rain"), ((0, 1, -3.0),), (1e-6, 3.0), ((0.25, 0.75), (1, 0)))


@pytest.mark.parametrize(("typed", "weight"), [("−1/3", -1 / 3), (" 1e6 ", 1e6), (0.1, 0.1)])
def test_weights_are_read_as_typed(typed, weight):
    assert named_edges(edits.set_weight(CHAIN, "a", "b", typed)) == {("a", "b"): weight, ("b", "c"): -3}


def test_tidying_moves_nodes_and_nothing_else():
    tidied = edits.tidy(CHAIN)
    assert tidied.model_key == CHAIN.model_key
    assert tidied.positions[0][1] < tidied.positions[2][1]


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        (edits.add_edge, ("c", "a"), "cycle a → b → c → a"),
        (edits.add_edge, ("a", "a"), "cycle a → a"),
        (edits.add_edge, ("a", "b"), "a → b is there already"),
        (edits.add_edge, ("a", "z"), "No node is named 'z'"),
        (edits.delete_edge, ("b", "a"), "no edge b → a"),
        (edits.set_weight, ("a", "b", "0"), "Delete the edge instead"),
        (edits.set_weight, ("a", "b", "1/0"), "weight of a → b must be a number"),
        (edits.set_weight, ("a", "b", "nan"), "weight of a → b must be a finite number"),
        (edits.set_noise, ("b", "-1"), "noise variance of 'b'"),
        (edits.rename_node, ("a", "b"), "Two variables are named 'b'"),
        (edits.rename_node, ("a", " "), "has no name"),
    ],
)
def test_refusals_name_their_cause(edit, arguments, message):
    with pytest.raises(InputError, match=message):
        edit(CHAIN, *arguments)


OVERFLOWING_PAGE = """
import sys
import numpy as np
from streamlit.testing.v1 import AppTest
from dagviz import LinearSEM
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import Scenario

page = AppTest.from_file("pages/build.py", default_timeout=60)
page.session_state.navigating, page.session_state.page = True, "build"
page.session_state.scenario = Scenario(Diagram.of(LinearSEM(1e6 * np.eye(60, k=1), np.ones(60))))
assert not page.run().exception
assert page.session_state.memos["build.matrices"][1].count("Too large to compute") == 1
assert "numba" not in sys.modules
"""


@pytest.mark.slow
def test_the_page_explains_overflow_and_needs_no_numba():
    run = subprocess.run([sys.executable, "-c", OVERFLOWING_PAGE], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
