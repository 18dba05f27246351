"""d-separation against networkx, and the Paths page's verdicts against Minimality's."""

from itertools import combinations, islice

import networkx as nx
import numpy as np
import pytest

import dagviz
from dagviz.equivalence.faithfulness import check_faithfulness
from dagviz.graphs.separation import implied_independences, open_path, shortest_paths
from dagviz.inference.dependence import partial_correlation
from dagviz.models.presets import EXAMPLES
from dagviz.verdicts.path_sentences import reason, verdict


@pytest.mark.parametrize("seed", range(30))
def test_the_verdict_is_that_of_networkx_and_of_all_paths(seed):
    rng, sem = np.random.default_rng(seed), dagviz.random_sem(7, 1 + seed % 2 / 2, seed=seed)
    dag = sem.weights != 0
    for _ in range(10):
        first, second, *given = rng.permutation(7)[: rng.integers(2, 6)].tolist()
        witness = open_path(dag, first, second, given)
        assert (witness is None) == nx.is_d_separator(nx.DiGraph(dag), first, second, set(given))
        opened = [p for p in shortest_paths(dag, first, second) if reason(dag, p, given, sem.names)[0]]
        assert (witness in opened and len(witness) == len(opened[0])) if witness else not opened


def test_two_hundred_nodes():
    dag, rng = dagviz.random_sem(200, 1.2, seed=1).weights != 0, np.random.default_rng(0)
    answers = set()
    for _ in range(20):
        first, second, *given = rng.permutation(200)[:12].tolist()
        answers.add(separated := open_path(dag, first, second, given) is None)
        assert separated == nx.is_d_separator(nx.DiGraph(dag), first, second, set(given))
    assert answers == {True, False}


@pytest.mark.parametrize("seed", range(10))
def test_the_implied_independences_hold_in_every_member_and_in_the_population(seed):
    sem = dagviz.random_sem(6, 1, seed=seed)
    implied = list(implied_independences(sem.weights != 0))
    assert len(implied) == 15 - 6
    for statement in implied:
        assert partial_correlation(dagviz.Covariance(sem.covariance()), *statement) == pytest.approx(
            0, abs=1e-9
        )
        assert not any(open_path(member, *statement) for member in islice(dagviz.markov_class(sem), 20))


@pytest.mark.parametrize("name", [*EXAMPLES, *range(20)])
def test_faithfulness_fails_on_paths_just_when_it_does_on_minimality(name):
    sem = dagviz.preset(name) if name in EXAMPLES else dagviz.random_sem(4, 1, seed=name)
    data, nodes, said = dagviz.Covariance(sem.covariance()), range(len(sem.names)), []
    for pair in combinations(nodes, 2):
        others = [node for node in nodes if node not in pair]
        for given in (chosen for size in range(3) for chosen in combinations(others, size)):
            is_open = open_path(sem.weights != 0, *pair, given) is not None
            said.append(verdict("", is_open, partial_correlation(data, *pair, given), True))
    assert all(each.unfaithful == (each.tone == "warn") for each in said)
    assert any(each.unfaithful for each in said) == (check_faithfulness(sem).n_unfaithful > 0)


def test_the_deciding_node_says_why():
    sem = dagviz.preset("admissions")
    assert [reason(sem.weights != 0, (0, 2, 1), given, sem.names) for given in ([], [2], [3])] == [
        (False, "score is a collider, and neither it nor a descendant is given."),
        (True, "score is a collider, and is given."),
        (True, "score is a collider, and its descendant grant is given."),
    ]
    assert reason(sem.weights != 0, (0, 2, 3), [2], sem.names) == (False, "score is a chain, and is given.")
