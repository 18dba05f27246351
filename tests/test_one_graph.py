"""A Graph knows its arrows from its lines, and every function takes it as what it is."""

import pickle
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import dagviz
from dagviz import Graph, InputError
from dagviz.io.graphs.files import parse_graph


def read(text):
    return parse_graph(text.encode(), "mine.dot", dag=False)


def test_marks_follow_the_coding_of_the_field():
    graph = read("dag { a -> b  b -- c  d }")
    assert graph.marks.tolist() == [[0, 2, 0, 0], [3, 0, 3, 0], [0, 3, 0, 0], [0, 0, 0, 0]]
    assert repr(Graph(graph.names, graph.marks)) == "<Graph on 4 variables: a → b, b — c>"
    with pytest.raises(ValueError, match="read-only"):
        graph.marks[0, 1] = 0


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("dag { a -> b -> c }", "dag"),
        ("dag { a -- b -- c }", "cpdag"),
        ("dag { a -- b  b -> c }", "pdag"),
        ("dag { a -> b -> c -> a }", "cyclic"),
        ("digraph { a -> b; b -> a }", "cyclic"),
        ("digraph { a -> a; a -> b }", "cyclic"),
        ("dag { a -- b -- c -- d -- a }", "inconsistent"),
    ],
)
def test_a_graph_knows_its_kind(text, kind):
    assert read(text).kind == kind


@pytest.mark.parametrize("marks", [[[0, 2], [0, 0]], [[0, 1], [0, 0]], [[3, 0], [0, 0]], [[0, 7], [3, 0]]])
def test_marks_that_make_no_edge_are_refused_by_name(marks):
    with pytest.raises(InputError, match="The marks between 'a' and"):
        Graph(["a", "b"], marks)


def test_a_cycle_of_two_never_passes_for_a_line(tmp_path):
    graph, rows = read("digraph{X1->X2;X2->X1;X2->X3}"), dagviz.preset("chain").sample(200)
    assert repr(graph) == "<Graph on 3 variables: X1 → X2, X2 → X1, X2 → X3>"
    for ask in (
        lambda: dagviz.check_fit(graph, rows),
        lambda: dagviz.effects(graph, rows, "X2", "X3"),
        lambda: dagviz.markov_class_size(graph),
        lambda: dagviz.markov_class_size([[0, 0.5], [0.3, 0]]),
        lambda: dagviz.d_separated(graph, "X1", "X3"),
        lambda: dagviz.compare(graph, dagviz.preset("chain")),
        lambda: dagviz.write_graph(graph, tmp_path / "out.dot"),
    ):
        with pytest.raises(InputError, match=r"cycle X\d → X\d → X\d"):
            ask()
    assert np.isnan(dagviz.compare(dagviz.preset("chain"), graph).arrow_f1)


@pytest.mark.parametrize("seed", range(5))
def test_a_class_is_counted_from_any_of_its_forms(seed):
    result = dagviz.fit(dagviz.random_sem(6, 1, seed=seed).sample(500))
    members = {dag.tobytes() for dag in dagviz.markov_class(result.weights)}
    for form in (result.cpdag, result.graph, result.graph.to_networkx(), result.graph.to_frame()):
        assert {dag.tobytes() for dag in dagviz.markov_class(form)} == members
        assert dagviz.markov_class_size(form) == len(members)
        assert np.array_equal(dagviz.cpdag(form), result.cpdag)
    assert result.graph.kind == "cpdag"


def test_a_learned_graph_keeps_the_arrows_of_knowledge_when_no_line_is_left(tmp_path):
    rows = dagviz.preset("chain").sample(500)
    result = dagviz.fit(rows, knowledge=dagviz.Knowledge(tiers=[["X1"], ["X2"], ["X3"]]))
    graph = pickle.loads(pickle.dumps(result)).graph
    assert (graph.kind, len(dagviz.effects(graph, rows, "X2", "X3").values)) == ("pdag", 1)
    dagviz.write_graph(graph, tmp_path / "out.dagitty")
    assert np.array_equal(dagviz.read_graph(tmp_path / "out.dagitty").marks, graph.marks)


@pytest.mark.parametrize("seed", range(4))
def test_pc_claims_only_what_causal_learn_found(seed):
    from causallearn.search.ConstraintBased.PC import pc

    rows = dagviz.random_sem(7, 1.5, seed=seed).sample(150, seed)
    theirs, result = pc(rows, show_progress=False).G.graph, dagviz.fit(rows, "pc")
    assert np.array_equal(result.graph.marks, np.select([theirs.T == 1, theirs.T == -1], [2, 3]))
    drawn = nx.to_numpy_array(result.to_networkx(), result.names) != 0
    assert np.array_equal(drawn, theirs == -1)
    assert dagviz.check_fit(result, rows).df == 21 - np.count_nonzero(result.weights)
    assert len(dagviz.effects(result, rows, "X1", "X2").values)


@pytest.mark.parametrize("seed", range(4))
def test_d_separation_agrees_with_networkx(seed):
    sem = dagviz.random_sem(6, 1.2, seed=seed)
    theirs, pattern = sem.to_networkx(), dagviz.cpdag(sem)
    for a, b in combinations(sem.names, 2):
        rest = [name for name in sem.names if name not in (a, b)]
        for given in (set(chosen) for size in range(3) for chosen in combinations(rest, size)):
            expected = nx.is_d_separator(theirs, a, b, given)
            assert (
                dagviz.d_separated(sem, a, b, given) is dagviz.d_separated(pattern, a, b, given) is expected
            )
    assert dagviz.d_separated(sem, ["X1", "X2"], ["X3"], "X4") == nx.is_d_separator(
        theirs, {"X1", "X2"}, "X3", "X4"
    )


def test_d_separation_refuses_a_variable_in_two_roles():
    with pytest.raises(InputError, match="'X1' may stand in only one"):
        dagviz.d_separated(dagviz.preset("chain"), "X1", "X3", ["X1"])
    with pytest.raises(InputError, match="The given name, 'rain', is no variable"):
        dagviz.d_separated(dagviz.preset("chain"), "X1", "X3", "rain")
