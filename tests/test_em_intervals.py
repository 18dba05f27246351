"""Standard errors after EM: against the likelihood's curvature by finite differences, and by coverage."""

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, optimize, stats

import dagviz
from dagviz.inference.total_effects import true_effect
from dagviz.models.covariance import Contrast
from dagviz.models.noise import NOISES
from dagviz.models.preparation import prepared
from tests.blanks import at_random, where_high

# X1 → X2 → X3, and X1 → X4, which no regression on that path holds.
SEM = dagviz.LinearSEM([[0, 0.8, 0, 1], [0, 0, -0.7, 0], [0, 0, 0, 0], [0, 0, 0, 0]], [1, 1, 1, 0.5])
BLANKS = {
    "random": lambda rows, seed: np.c_[at_random(rows[:, :4], 0.2, seed), rows[:, 4:]],
    "cause": lambda rows, seed: where_high(rows, 0, [1], seed),
    "outcome": lambda rows, seed: where_high(rows, 2, [1], seed),
    "third": lambda rows, seed: where_high(rows, 3, [0, 1], seed),
}


def after_em(rows, sites=None):
    if sites is None:
        return prepared(rows, missing="em").covariance
    return prepared(
        pd.DataFrame(rows).rename(columns=lambda j: f"X{j + 1}").assign(site=sites),
        missing="em",
        adjust_for=["site"],
    ).covariance


def curvature(function, point, step=1e-3):
    moves, signs = step * np.eye(len(point)), [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    rows = [[sum(s * t * function(point + s * a + t * b) for s, t in signs) for a in moves] for b in moves]
    return np.array(rows) / (4 * step**2)


@pytest.mark.parametrize("levels", [1, 2])
@pytest.mark.slow
def test_with_many_rows_the_errors_are_those_of_the_likelihoods_curvature(levels):
    sites = np.arange(20_000) % levels
    rows = where_high(SEM.sample(20_000)[:, :3] + 2 * sites[:, None], 0, [1])
    rows[::3, 2] = np.nan
    data, seen, upper = after_em(rows, sites), ~np.isnan(rows), np.triu_indices(3, 1)
    groups = []
    for site, *pattern in np.unique(np.c_[sites, seen], axis=0):
        own = rows[(sites == site) & (seen == pattern).all(axis=1)][:, columns := np.flatnonzero(pattern)]
        groups.append((site, columns, len(own), own.mean(axis=0), np.cov(own.T, bias=True)))

    def loss(point):
        """Of the complete DAG's three slopes and three noise variances, and each site's means."""
        mixing, total = np.eye(3), 0
        mixing[upper] = -point[:3]
        matrix = np.linalg.inv(mixing / point[3:6] @ mixing.T)
        for site, columns, n, mean, scatter in groups:
            block, gap = matrix[np.ix_(columns, columns)], mean - point[6 + 3 * site + columns]
            fit = np.trace(np.linalg.solve(block, scatter + np.outer(gap, gap)))
            total += n / 2 * (np.linalg.slogdet(block)[1] + fit)
        return total

    weights, variances = data.regress(np.triu(np.ones((3, 3), bool), 1))
    start = np.r_[weights[upper], variances, np.repeat(2 * np.arange(levels), 3)]
    best = optimize.minimize(lambda point: loss(point) / len(rows), start, tol=1e-7).x
    expected = np.linalg.inv(curvature(loss, best))[:3, :3]
    found = np.r_[data.slope_errors(1, [0]), data.slope_errors(2, [0, 1])]
    np.testing.assert_allclose(found, np.sqrt(np.diag(expected)), rtol=2e-3)
    factors = np.array([1.0, 2, -1])
    both = data.standard_error([Contrast(1, [0], factors[:1]), Contrast(2, [0, 1], factors[1:])])
    assert both == pytest.approx(np.sqrt(factors @ expected @ factors), rel=2e-3)


def test_the_errors_follow_a_change_of_units():
    rows, factors = BLANKS["cause"](SEM.sample(200), 0), np.array([1e3, -2, 1e-4, 1])
    data = after_em(rows)
    contrasts = [Contrast(1, [0], np.ones(1)), Contrast(2, [0, 1], np.array([1e7, 1e4]))]
    for changed, units in (
        (data.rescaled(factors), factors),
        (data.rescaled(factors).standardized(), np.sign(factors) / data.scales),
    ):
        fresh = after_em(rows * units)
        assert changed.slope_errors(2, [0, 1]) == pytest.approx(fresh.slope_errors(2, [0, 1]), rel=1e-4)
        assert changed.standard_error(contrasts) == pytest.approx(fresh.standard_error(contrasts), rel=1e-4)


def test_a_blank_column_does_not_widen_the_intervals_of_the_others():
    rows = SEM.sample(1000)
    whole = dagviz.Table(rows, SEM.names).covariance.slope_errors(1, [0])
    rows[40:, 3] = np.nan
    assert after_em(rows).slope_errors(1, [0]) == pytest.approx(whole, rel=0.01)


def test_a_wide_table_gets_nearly_the_errors_of_its_whole_information(monkeypatch):
    sem = dagviz.random_sem(32, 1.5)
    rows, dag = sem.sample(1500), sem.weights != 0
    rows = where_high(rows, 31, [0, 1, 2])
    rows[:, 3:31] = at_random(rows[:, 3:31], 0.05)
    parents = {node: np.flatnonzero(dag[:, node]).tolist() for node in range(32) if dag[:, node].any()}
    data = after_em(rows)

    def errors():
        return np.concatenate([data.slope_errors(node, own) for node, own in parents.items()])

    local = errors()
    monkeypatch.setattr("dagviz.models.em_covariance._WHOLE_TABLE", 32)
    np.testing.assert_allclose(local, errors(), rtol=0.15)


@pytest.mark.slow
def test_a_regression_too_wide_for_the_information_still_covers():
    covered = []
    for seed in range(60):
        rows = np.random.default_rng(seed).normal(size=(600, 42))
        data = after_em(where_high(rows, 0, [41], seed))
        slopes = data.regress(np.outer(np.arange(42) < 41, np.arange(42) == 41))[0][:41, 41]
        errors = data.slope_errors(41, list(range(41)))
        assert data.standard_error([Contrast(41, list(range(41)), np.eye(41)[0])]) == pytest.approx(errors[0])
        covered.append(np.abs(slopes) < 1.96 * errors)
    assert np.mean(covered, axis=0)[0] >= 0.92 and 0.92 <= np.mean(covered) < 0.99


def test_a_note_names_the_column_that_the_blanks_depend_on():
    notes = {
        kind: " ".join(prepared(lose(SEM.sample(400), 0), missing="em").notes)
        for kind, lose in BLANKS.items()
    }
    assert "whether 'X2' is blank goes with the value of 'X1'" in notes["cause"]
    assert "pattern" not in notes["random"]


def misses(blanks, n, samples, noise="gaussian", more=0, levels=0):
    """Each error over its interval's half-width: of the two slopes on X1 → X2 → X3, and of their product."""
    sem = SEM
    if more:
        other = dagviz.random_sem(more, 1)
        weights = linalg.block_diag(SEM.weights, other.weights)
        sem = dagviz.LinearSEM(weights, np.r_[SEM.noise_variances, other.noise_variances])
    dag, found = sem.weights != 0, []
    for seed in range(samples):
        sites = np.arange(n) % levels if levels else None
        rows = BLANKS[blanks](sem.sample(n, seed, noise) + (sites[:, None] % 3 if levels else 0), seed)
        data = after_em(rows, sites)
        slopes = dagviz.check_fit(np.pad(dag[:3, :3], (0, 1 + more)), data).coefficients
        (effect,) = dagviz.effects(dag, data, "X1", "X3", known=True).groups
        errors = np.r_[slopes.estimate - [0.8, -0.7], effect.effect - true_effect(sem, 0, 2)]
        found.append(np.abs(errors) / np.r_[slopes.high - slopes.estimate, effect.high - effect.effect])
    return np.array(found)


def assert_honest(found):
    """At least 92% are covered, less this run's standard error, and half the width would cover too few."""
    covered = (found < 1).mean(axis=1)
    assert covered.mean() + stats.sem(covered) >= 0.92 and (found < 0.5).mean() < 0.9


@pytest.mark.parametrize("blanks", BLANKS)
@pytest.mark.parametrize(
    "setting",
    [
        {"n": 40, "samples": 150},
        {"n": 500, "samples": 150},
        {"n": 150, "samples": 100, "levels": 15},
        {"n": 250, "samples": 60, "more": 32},
    ],
    ids=["small n", "large n", "adjusted", "wide"],
)
@pytest.mark.slow
def test_intervals_cover(blanks, setting):
    assert_honest(misses(blanks, **setting))


@pytest.mark.parametrize("blanks", BLANKS)
@pytest.mark.parametrize("noise", list(NOISES)[1:])
@pytest.mark.slow
def test_intervals_cover_under_other_noise(blanks, noise):
    assert_honest(misses(blanks, 150, 120, noise))
