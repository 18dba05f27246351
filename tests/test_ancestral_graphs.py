from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest

import dagviz
from dagviz import Graph, InputError, adjustment_sets, d_separated, mag, pag
from dagviz.graphs.graph import graph_of, with_two_headed
from dagviz.graphs.hidden import projected
from dagviz.graphs.partial_ancestral import is_member, member_with
from tests.ancestral import (
    CIRCLE,
    HEAD,
    TAIL,
    as_networkx,
    mag_by_definition,
    pag_of_class,
    random_hidden_dag,
    subsets,
    whole_class,
)


def diagram(dag, observed):
    names = [f"X{node + 1}" for node in range(len(dag))]
    return graph_of(dag, names, roles=tuple((node, "latent") for node in range(observed, len(dag))))


def models(seed, count, sizes, density=0.35):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        observed = int(rng.choice(sizes))
        yield random_hidden_dag(rng, observed, int(rng.integers(0, 4)), density), observed


def test_a_mag_joins_what_no_observed_set_separates():
    for dag, observed in models(0, 80, range(2, 7)):
        found = mag(dag, [f"X{node + 1}" for node in range(observed, len(dag))])
        assert found.kind == "mag" and np.array_equal(found.marks, mag_by_definition(dag, observed))
        assert np.array_equal(mag(diagram(dag, observed)).marks, found.marks)
        assert np.array_equal(mag(projected(diagram(dag, observed))).marks, found.marks)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_pag_has_the_marks_that_its_whole_class_shares(seed):
    walked = 0
    for dag, observed in models(seed, 190, range(4, 8)):
        member, found = mag(diagram(dag, observed)), pag(diagram(dag, observed))
        if (found.marks == CIRCLE).sum() <= 13:  # The walk of a larger class takes seconds.
            assert np.array_equal(found.marks, pag_of_class(whole_class(member.marks)))
            assert found.kind == "pag" and np.array_equal(pag(found).marks, found.marks)
            walked += 1
    assert walked > 120


def test_each_circle_has_a_model_of_either_sort():
    for dag, observed in models(5, 40, range(3, 11), density=0.25):
        marks = pag(diagram(dag, observed)).marks
        for far, node in np.argwhere(marks == CIRCLE).tolist():
            for mark in (HEAD, TAIL):
                member = member_with(marks, far, node, mark)
                assert member[far, node] == mark and is_member(member, marks)


def test_every_form_of_a_diagram_has_its_separations():
    for dag, observed in models(1, 12, [5]):
        full, peer = diagram(dag, observed), nx.DiGraph(dag.astype(int))
        forms = full, projected(full), mag(full), pag(full)
        for a, b in combinations(range(observed), 2):
            for given in subsets(set(range(observed)) - {a, b}):
                wanted = nx.is_d_separator(peer, a, b, set(given))
                assert [d_separated(form, a, b, given) for form in forms] == [wanted] * 4


def test_a_hidden_variable_cannot_be_given():
    with pytest.raises(InputError, match="'X3' cannot be given"):
        d_separated(diagram(np.array([[0, 0, 0], [0, 0, 0], [1, 1, 0]], bool), 2), "X1", "X2", "X3")


def sets_that_give_the_effect(dags, observed, cause, outcome, rng):
    """By the numbers: the sets whose regression gives the true effect in each DAG, with random weights."""
    working = set(map(frozenset, subsets(set(range(observed)) - {cause, outcome})))
    for dag in dags:
        total = np.linalg.inv(np.eye(len(dag)) - dag * rng.uniform(0.5, 1.5, dag.shape))
        covariance = total.T @ np.diag(rng.uniform(0.5, 1.5, len(dag))) @ total
        for given in list(working):
            inputs = [cause, *given]
            slope = np.linalg.solve(covariance[np.ix_(inputs, inputs)], covariance[inputs, outcome])[0]
            if abs(slope - total[cause, outcome]) > 1e-9:
                working.remove(given)
    return {given for given in working if not any(other < given for other in working)}


def found_sets(graph, cause, outcome):
    found = adjustment_sets(graph, cause, outcome)
    assert len(found) == len(set(map(frozenset, found)))
    return {frozenset(int(name[1:]) - 1 for name in names) for names in found}


def test_adjustment_sets_are_the_minimal_ones_whose_regression_gives_the_effect():
    rng, kinds = np.random.default_rng(0), set()
    for dag, observed in models(2, 40, [5, 6, 7], density=0.4):
        full = diagram(dag, observed)
        for ends in permutations(range(4), 2):
            wanted = sets_that_give_the_effect([dag], observed, *ends, rng)
            assert found_sets(full, *ends) == found_sets(projected(full), *ends) == wanted
            kinds.add(len(wanted))
    assert kinds >= {0, 1, 2}


def test_a_set_for_a_cpdag_works_in_all_its_dags():
    rng = np.random.default_rng(1)
    for _ in range(25):
        dag = random_hidden_dag(rng, 6, 0)
        members = list(dagviz.markov_class(dag))
        for ends in permutations(range(4), 2):
            assert found_sets(dagviz.cpdag(dag), *ends) == sets_that_give_the_effect(members, 6, *ends, rng)


def dags_behind(marks):
    """The MAG's own DAG, and each with a hidden cause beside one arrow that leaves the MAG as it is."""
    own = nx.to_numpy_array(as_networkx(marks)) != 0
    yield own
    for source, target in np.argwhere((marks == HEAD) & (marks.T == TAIL)):
        confounded = np.pad(own, (0, 1))
        confounded[-1, [source, target]] = True
        if np.array_equal(mag(diagram(confounded, len(marks))).marks, marks):
            yield confounded


@pytest.mark.slow
def test_a_set_for_a_mag_or_a_pag_works_whatever_else_is_hidden():
    rng, with_effect = np.random.default_rng(2), 0
    for dag, observed in models(3, 60, [5, 6], density=0.4):
        member, whole = mag(diagram(dag, observed)), pag(diagram(dag, observed))
        cases = [(member, [member.marks])]
        if (whole.marks == CIRCLE).sum() <= 6:
            cases.append((whole, whole_class(member.marks)))
        for graph, members in cases:
            dags = [each for marks in members for each in dags_behind(marks)]
            for ends in permutations(range(observed), 2):
                found = found_sets(graph, *ends)
                assert found == sets_that_give_the_effect(dags, observed, *ends, rng)
                with_effect += bool(found and graph.arrows[ends])
    assert with_effect > 20


def test_many_sets_are_all_listed_and_too_many_are_refused():
    graph = nx.DiGraph([("x", "y")])
    for path in range(14):
        graph.add_edges_from([(f"a{path}", "x"), (f"a{path}", f"b{path}"), (f"b{path}", "y")])
        if path == 5:
            assert len(set(map(frozenset, adjustment_sets(graph, "x", "y")))) == 2**6
    with pytest.raises(InputError, match="more than 10,000"):
        adjustment_sets(graph, "x", "y")


def test_a_graph_knows_its_kind_and_keeps_a_bow():
    arrow = Graph(["a", "b"], [[0, 2], [3, 0]])
    bow = with_two_headed(arrow, arrow.arrows)
    assert (bow.kind, repr(bow)) == ("admg", "<Graph on 2 variables: a → b, a ↔ b>")
    assert bow.to_frame().values.tolist() == [["a", "→", "b"], ["a", "↔", "b"]]
    assert adjustment_sets(bow, "a", "b") == [] and dagviz.shd(arrow, bow) == 1
    assert Graph(["a", "b"], [[0, 2], [1, 0]]).kind == "pag"
    with pytest.raises(InputError, match="'a' and 'b', stands for selection bias"):
        Graph(["a", "b"], [[0, 1], [3, 0]])


@pytest.mark.parametrize(
    "use",
    [
        dagviz.cpdag,
        dagviz.markov_class_size,
        Graph.to_networkx,
        lambda graph: dagviz.LinearSEM(graph, [1, 1]),
    ],
)
@pytest.mark.parametrize("form", [mag, pag])
def test_what_needs_a_dag_refuses_hidden_causes(use, form):
    with pytest.raises(InputError, match="cannot stand for hidden causes"):
        use(form(dagviz.preset("fork"), "X1"))


def test_marks_that_fit_no_model_are_refused():
    lone_head = Graph(["a", "b"], [[0, 2], [1, 0]])
    with pytest.raises(InputError, match="not the PAG of any causal model"):
        d_separated(lone_head, "a", "b")
    almost_cyclic = Graph(["a", "b", "c"], [[0, 2, 2], [3, 0, 2], [2, 3, 0]], ancestral=True)
    with pytest.raises(InputError, match="arrows lead from a to c"):
        pag(almost_cyclic)
