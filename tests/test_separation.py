"""d-separation against networkx, and the Paths page's verdicts against Minimality's."""

from itertools import combinations, islice

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import dagviz
from dagviz.equivalence.faithfulness import check_faithfulness
from dagviz.graphs.separation import implied_independences, open_path, open_paths, shortest_paths
from dagviz.inference.dependence import independent_without_gaussians, partial_correlation, zero_p_value
from dagviz.models.noise import NOISES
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
        found, complete = open_paths(dag, first, second, given)
        assert complete and sorted(found) == sorted(opened) and [*map(len, found)] == [*map(len, opened)]


def test_too_many_open_paths_give_the_shortest_and_say_so():
    found, complete = open_paths(np.triu(np.ones((40, 40), bool), 1), 0, 39, [])
    assert not complete and [len(path) for path in found[:40]] == [2, *[3] * 38, 4]


@pytest.mark.parametrize(
    ("name", "pair", "given", "independent"),
    [
        ("cancelling-triangle", (0, 2), [], True),
        ("chain", (0, 2), [1], True),
        ("chain", (0, 2), [], False),
        ("unfaithful-two-classes", (0, 3), [], True),
        ("unfaithful-one-class", (0, 2), [1, 3], None),
    ],
)
def test_what_is_independent_when_no_noise_is_gaussian(name, pair, given, independent):
    assert independent_without_gaussians(dagviz.preset(name), *pair, given) is independent


def test_uncorrelated_variables_that_share_a_noise_are_dependent_unless_it_is_gaussian():
    sem = dagviz.LinearSEM([[0, 0, 1, 1], [0, 0, 1, -1], [0] * 4, [0] * 4], [1] * 4)
    assert sem.covariance()[2, 3] == 0 and independent_without_gaussians(sem, 2, 3, []) is False
    for noise in NOISES:
        sizes = np.abs(sem.sample(20_000, 0, noise)[:, 2:])
        assert (stats.pearsonr(*sizes.T).pvalue < 1e-6) == (noise != "gaussian")


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("p", "n"), [(3, 10), (20, 30)])
def test_the_p_value_of_a_blocked_pair_holds_its_level(noise, p, n):
    sem, samples = dagviz.LinearSEM(np.eye(p, k=1) * 0.8, [1] * p), 400
    found = [
        partial_correlation(dagviz.Table(rows, sem.names).covariance, 0, p - 1, range(1, p - 1))
        for rows in np.split(sem.sample(n * samples, 0, noise), samples)
    ]
    alarms = (zero_p_value(np.array(found), n, p - 2) < 0.05).sum()
    assert stats.binom.ppf(0.001, samples, 0.05) <= alarms <= stats.binom.ppf(0.999, samples, 0.05)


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
        (False, "score is a collider, is not given, and has no descendant that is given."),
        (True, "score is a collider, and is given."),
        (True, "score is a collider, and its descendant grant is given."),
    ]
    assert reason(sem.weights != 0, (0, 2, 3), [2], sem.names) == (False, "score is a chain, and is given.")
