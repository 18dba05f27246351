"""The posterior's 95% is simulated, on other seeds than those of its benchmark."""

import numpy as np
import pytest

import dagviz
from benchmarks.calibration import Case, pooled, trial
from dagviz.inference.posterior.weighing import weigh
from dagviz.models.noise import NOISES
from dagviz.models.table import as_covariance
from dagviz.solvers.monitor import UNWATCHED
from tests.test_posterior import weak_model

pytestmark = pytest.mark.slow
SEEDS = range(2000, 2030)


@pytest.mark.parametrize("case", [Case(10, 2, True, 1000, fault=noise) for noise in NOISES], ids=str)
def test_intervals_and_likely_arrows_hold_under_every_noise(case):
    found = pooled([trial(case, seed, draws=1000) for seed in SEEDS])
    sure = found.right[found.said >= 0.9]
    assert found.covered.mean() >= 0.9 and len(sure) > 50 and sure.mean() >= 0.9


def test_on_dense_weak_graphs_it_is_a_little_too_sure():
    found = pooled([trial(Case(8, 2, True, 500), seed, draws=1000) for seed in SEEDS])
    assert found.covered.mean() >= 0.85 and found.right[found.said >= 0.9].mean() >= 0.85


def test_intervals_hold_with_few_rows():
    assert pooled([trial(Case(8, 2, False, 30), seed, draws=1000) for seed in SEEDS]).covered.mean() >= 0.9


def test_intervals_hold_with_many_variables():
    assert (
        pooled([trial(Case(24, 2, False, 200), seed, draws=600) for seed in SEEDS[:4]]).covered.mean() >= 0.9
    )


def test_intervals_hold_with_blanks_and_an_adjustment():
    covered = []
    for seed in SEEDS:
        sem, rng = weak_model(8, seed), np.random.default_rng(seed)
        site = rng.integers(3, size=400)
        rows = sem.sample(400, seed) + rng.normal(size=(3, 8))[site]
        rows[rng.random(rows.shape) < 0.15] = np.nan
        names = [*sem.names, "site"]
        options = {"names": names, "missing": "em", "adjust_for": ["site"]}
        found = dagviz.posterior(np.column_stack([rows, site]), draws=1000, **options)
        totals = np.linalg.inv(np.eye(8) - sem.weights) - np.eye(8)
        for i, j in np.argwhere(totals.round(12)):
            effect = found.effect(names[i], names[j])
            covered.append(effect.low <= totals[i, j] <= effect.high)
    assert np.mean(covered) >= 0.9


def test_the_chains_agree_with_the_exact_sum_on_16_variables():
    data = as_covariance(dagviz.random_sem(16, 2, seed=2000).sample(500))
    exact, chains = (weigh(data, 0, None, 10_000, None, UNWATCHED, exact=way) for way in (True, False))
    assert chains.mixed and chains.adjacent == pytest.approx(exact.adjacent, abs=0.05)
    assert chains.directed == pytest.approx(exact.directed, abs=0.05)
