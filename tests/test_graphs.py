import csv
from collections import defaultdict
from itertools import islice
from math import factorial

import cliquepicking
import networkx as nx
import numpy as np
import pytest
from scipy.io import mmread

from dagviz import InputError, cpdag, markov_class, markov_class_size, preset, shd
from dagviz.graphs.cpdag import covered_edges, v_structures
from dagviz.graphs.dag import (
    break_cycles,
    check_dag,
    edge_list_text,
    edges,
    find_cycle,
    from_parents,
    to_parents,
    topological_order,
)
from dagviz.graphs.patterns import edge_differences, extend_to_dag
from dagviz.graphs.random import random_dag
from tests.brute_force import all_dags, class_key, key, matrix
from tests.shared import shared_file


def is_dag(graph):
    return nx.is_directed_acyclic_graph(nx.DiGraph(graph))


def some_dags(count, largest):
    rng = np.random.default_rng(0)
    for _ in range(count):
        yield random_dag(
            int(rng.integers(1, largest + 1)), rng.uniform(0, 4), str(rng.choice(["ER", "SF"])), rng
        )


def chordal_dag(p, density, rng):
    """No v-structures: each node's parents are part of an earlier node's family."""
    dag = np.zeros((p, p), dtype=bool)
    for node in range(1, p):
        anchor = rng.integers(max(0, node - 4), node)
        dag[:, node] = dag[:, anchor] & (rng.random(p) < density)
        dag[anchor, node] = True
    labels = rng.permutation(p)
    return dag[np.ix_(labels, labels)]


def gadjid(kind, number):
    marks = mmread(shared_file(f"data/gadjid/10-node-{kind}-{number}.mtx")).toarray()
    return (marks != 0) | (marks == 2).T


def test_every_class_on_four_nodes_agrees_with_skeletons_and_v_structures():
    classes = defaultdict(set)
    for dag in all_dags(4):
        classes[class_key(dag)].add(dag)
    assert (len(all_dags(4)), len(classes)) == (543, 185)
    for (_, colliders), members in classes.items():
        for member in members:
            dag = matrix(member, 4)
            listed = [key(other) for other in markov_class(dag)]
            assert listed[0] == member and set(listed) == members
            assert len(listed) == len(members) == markov_class_size(dag)
            assert key(cpdag(dag)) == frozenset().union(*members)
            assert {(frozenset((a, b)), c) for a, c, b in v_structures(dag)} == colliders
            reversible = {(i, j) for i, j in member if member - {(i, j)} | {(j, i)} in members}
            assert set(covered_edges(dag)) == reversible


def test_class_sizes_agree_with_cliquepicking():
    rng = np.random.default_rng(1)
    chordal = [chordal_dag(p, density, rng) for p in (6, 9, 12, 25, 50) for density in (0.3, 0.7, 0.9, 0.98)]
    sizes = []
    for dag in [*some_dags(60, 50), *chordal]:
        if dag.any():
            sizes.append(markov_class_size(dag))
            assert sizes[-1] == cliquepicking.mec_size(edges(cpdag(dag)))
    assert max(sizes) > 10**12


def test_a_huge_class_is_counted_and_listed_lazily():
    complete = np.triu(np.ones((20, 20)), 1)
    assert markov_class_size(complete) == factorial(20)
    assert len({key(dag) for dag in islice(markov_class(complete), 50)}) == 50


@pytest.mark.parametrize("number", range(10, 20))
def test_cpdags_agree_with_gadjid(number):
    assert np.array_equal(cpdag(gadjid("DAG", number)), gadjid("CPDAG", number))


def test_shd_agrees_with_gadjid():
    rows = list(csv.DictReader(shared_file("data/gadjid/SID-10-node-DAGs.csv").read_text().splitlines()))
    dags = {str(number): gadjid("DAG", number) for number in range(10, 20)}
    assert len(rows) == 90
    assert [shd(dags[row["G_true"]], dags[row["G_guess"]]) for row in rows] == [
        int(row["SHD"]) for row in rows
    ]


def test_cpdag_agrees_with_causal_learns_matrices():
    dag, pattern = (
        np.loadtxt(
            shared_file(f"data/causal-learn/{name}_matrix.csv"),
            delimiter=",",
            skiprows=1,
            usecols=range(1, 21),
        )
        for name in ("dag", "cpdag")
    )
    assert np.array_equal(cpdag(dag), pattern != 0)


def test_marks_other_than_right_add_up_to_the_shd():
    rng = np.random.default_rng(2)
    for _ in range(30):
        found, truth = (cpdag(random_dag(7, 1.2, "ER", rng)) for _ in range(2))
        assert sum(mark != "right" for mark in edge_differences(found, truth).values()) == shd(found, truth)
    found, truth = matrix([(0, 1), (1, 2), (0, 3)], 4), matrix([(0, 1), (2, 1), (2, 3)], 4)
    assert edge_differences(found, truth) == {
        (0, 1): "right",
        (1, 2): "reversed",
        (0, 3): "extra",
        (2, 3): "missing",
    }


def test_a_cpdag_extends_to_a_member_of_its_class():
    for dag in some_dags(40, 12):
        extension, consistent = extend_to_dag(cpdag(dag))
        assert consistent and class_key(key(extension)) == class_key(key(dag))


def test_a_pattern_without_an_extension_still_gives_a_dag():
    ring = matrix([(0, 1), (1, 2), (2, 3), (3, 0)], 4)
    for pattern in (ring, ring | ring.T):
        dag, consistent = extend_to_dag(pattern)
        assert not consistent and is_dag(dag) and np.array_equal(dag | dag.T, ring | ring.T)


def test_orders_and_masks_of_random_dags():
    for dag in some_dags(30, 80):
        order = topological_order(dag)
        assert order == list(nx.lexicographical_topological_sort(nx.DiGraph(dag)))
        assert np.array_equal(from_parents(to_parents(dag)), dag)


def test_cycles_are_found_and_broken():
    rng = np.random.default_rng(3)
    for _ in range(60):
        weights = rng.normal(size=(7, 7)) * (rng.random((7, 7)) < 0.2)
        cycle, dag = find_cycle(weights), break_cycles(weights)
        assert bool(cycle) != is_dag(weights)
        assert all(weights[i, j] for i, j in zip(cycle, cycle[1:] + cycle[:1], strict=True))
        assert is_dag(dag) and np.array_equal(dag[dag != 0], weights[dag != 0])
        for i, j in edges(weights != dag):
            assert nx.has_path(nx.DiGraph(np.abs(dag) > abs(weights[i, j])), j, i)


def test_a_cycle_is_refused_by_name():
    with pytest.raises(InputError, match="a → b → c → a"):
        check_dag(matrix([(0, 1), (1, 2), (2, 0)], 3), ["a", "b", "c"])


@pytest.mark.parametrize("function", [cpdag, markov_class, markov_class_size])
@pytest.mark.parametrize("bad", [[[1]], [[0, 1]], [[0, np.nan], [0, 0]], "text", []])
def test_what_is_no_dag_is_refused_at_once(function, bad):
    with pytest.raises(InputError):
        function(bad)


def test_shd_refuses_different_sizes():
    with pytest.raises(InputError, match="has 3 variables, and 2 are needed"):
        shd(np.zeros((2, 2)), np.zeros((3, 3)))


def test_edges_in_words():
    assert edge_list_text(cpdag(preset("diamond").weights), "abcd") == "a — b, a — c, b → d, c → d"


@pytest.mark.parametrize("kind", ["ER", "SF"])
def test_random_dags_have_the_edges_asked_for(kind):
    rng = np.random.default_rng(4)
    for p in (1, 2, 3, 5, 8, 10, 30):
        for k in (0, 0.5, 1, 2, 4, 20):
            dag = random_dag(p, k, kind, rng)
            assert is_dag(dag) and dag.sum() == min(round(k * p), p * (p - 1) // 2)


def test_scale_free_graphs_have_hubs():
    rng = np.random.default_rng(5)
    hub = {
        kind: np.mean([random_dag(100, 2, kind, rng).sum(axis=1).max() for _ in range(5)])
        for kind in ("ER", "SF")
    }
    assert hub["SF"] > 1.5 * hub["ER"]
