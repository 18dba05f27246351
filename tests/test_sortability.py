"""Sortabilities and the R² baseline, against CausalDisco."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from CausalDisco import analytics, baselines

from dagviz import Covariance, InputError, cpdag, fit, preset, r2_sortability, random_sem, varsortability

PEERS = [(varsortability, analytics.var_sortability), (r2_sortability, analytics.r2_sortability)]


@pytest.mark.parametrize(("ours", "theirs"), PEERS)
@pytest.mark.parametrize("kind", ["ER", "SF", "SF-in"])
def test_sortabilities_equal_causaldisco(ours, theirs, kind):
    for seed in range(10):
        sem = random_sem(4 + 2 * seed, 1 + seed % 3, kind, seed, weight_range=(0.2, 1))
        rows = sem.sample(200, seed)
        assert ours(rows, sem) == pytest.approx(theirs(rows, sem.weights, tol=1e-12))


@pytest.mark.parametrize(
    ("variances", "share"), [([1, 2, 3], 1), ([3, 2, 1], 0), ([1, 1, 1], 0.5), ([1, 3, 2], 2 / 3)]
)
def test_varsortability_of_a_chain(variances, share):
    data = Covariance(np.diag(variances))
    assert varsortability(data, preset("chain").weights) == pytest.approx(share)
    assert varsortability(data, np.zeros((3, 3))) is None


def test_standardizing_hides_the_variances_and_not_r2():
    sem = random_sem(15, 2)
    rows = sem.sample(500)
    flat = rows / rows.std(axis=0)
    assert varsortability(rows, sem) > 0.9 and varsortability(flat, sem) == 0.5
    assert r2_sortability(flat, sem) == r2_sortability(rows, sem) > 0.6


@pytest.mark.parametrize("measure", [varsortability, r2_sortability])
def test_labels_are_matched_by_name_and_bad_graphs_refused(measure):
    sem, names = random_sem(6, 2), list("abcdef")
    rows, graph = sem.sample(100), pd.DataFrame(sem.weights, names, names)
    shuffled, expected = pd.DataFrame(rows, columns=names)[list("fbdace")], measure(rows, sem.weights)
    assert measure(shuffled, graph) == measure(shuffled, nx.DiGraph(graph)) == expected
    assert measure(rows, graph) == measure(pd.DataFrame(rows), graph) == expected
    with pytest.raises(InputError, match="lacks 'a'"):
        measure(shuffled.rename(columns={"a": "z"}), graph)
    with pytest.raises(InputError, match="has 5 variables, and 6 are needed"):
        measure(rows[:, :5], graph)
    with pytest.raises(InputError, match="cycle"):
        measure(rows[:, :3], cpdag(preset("chain").weights))


@pytest.mark.parametrize("seed", range(5))
def test_r2sort_equals_causaldisco_in_any_units(seed):
    rows = random_sem(8, 2, seed=seed).sample(300, seed)
    found = fit(rows, "r2sort").weights
    np.testing.assert_allclose(found, baselines.r2_sort_regress(rows), atol=1e-7)
    rng = np.random.default_rng(seed)
    units, order = 10 ** rng.uniform(-4, 4, 8), rng.permutation(8)
    assert np.array_equal(
        fit((rows * units)[:, order], "r2sort").weights != 0, found[np.ix_(order, order)] != 0
    )
