"""After EM, how often the 5% tests refute what is true, and that they still refute what is false."""

import numpy as np
import pytest

import dagviz
from dagviz.inference.dependence import partial_correlation, zero_p_value
from dagviz.models.preparation import prepared
from tests.blanks import at_random, where_high


def refuted(graph, rows):
    """By the test of the whole, by any independence after Holm's correction, and the share of them before."""
    check = dagviz.check_fit(graph, rows, missing="em")
    return (
        check.p_value < 0.05,
        check.independences.rejected.any(),
        (check.independences.p_value < 0.05).mean(),
    )


@pytest.mark.parametrize(
    "lose",
    [lambda rows, seed: at_random(rows, 0.1, seed), lambda rows, seed: where_high(rows, 0, [1], seed)],
    ids=["at random", "by another column"],
)
@pytest.mark.parametrize(("p", "n", "samples"), [(4, 40, 100), (4, 400, 100), (20, 200, 30)])
@pytest.mark.slow
def test_the_model_check_seldom_refutes_a_true_graph(lose, p, n, samples):
    models = [dagviz.random_sem(p, 1, seed=seed) for seed in range(samples)]
    found = [refuted(sem, lose(sem.sample(n, seed), seed)) for seed, sem in enumerate(models)]
    assert np.mean(found, axis=0).max() <= 0.08


@pytest.mark.parametrize("n", [40, 400])
@pytest.mark.slow
def test_the_level_holds_for_the_very_column_that_makes_the_blanks(n):
    """The hardest case: X2 is seen only in a narrow range of X1. The second test is the Paths page's."""
    found = []
    for seed in range(150):
        rows = where_high(np.random.default_rng(seed).normal(size=(n, 2)), 0, [1], seed)
        data = prepared(rows, missing="em").covariance
        chance = zero_p_value(partial_correlation(data, 0, 1, []), data.rows_to_test(0, [1], [])[0], 0)
        found.append([dagviz.check_fit(np.zeros((2, 2)), data).p_value, chance])
    rates = (np.array(found) < 0.05).mean(axis=0)
    assert rates.min() >= 0.01 and rates.max() <= 0.08


def test_a_wrong_graph_is_still_refuted():
    rows = dagviz.preset("chain").sample(400)
    for gappy in (at_random(rows), where_high(rows, 0, [1])):
        assert all(refuted(dagviz.preset("collider"), gappy))
