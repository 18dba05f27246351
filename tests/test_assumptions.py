"""Noise that singles out one member of a class."""

import numpy as np
import pytest
from scipy import stats

import dagviz
from dagviz.demonstrations.assumptions import (
    LEVEL,
    direct_lingam,
    looks_gaussian,
    noise_spread,
    residual_tests,
)

SHAPES = {"gaussian": stats.norm(), "uniform": stats.uniform(-(3**0.5), 12**0.5)}
SHAPES |= {"laplace": stats.laplace(0, 0.5**0.5), "skewed": stats.expon(-1)}


def centred(sem, n, seed, noise):
    rows = sem.sample(n, seed, noise)
    return rows - rows.mean(axis=0)


@pytest.mark.parametrize("noise", SHAPES)
def test_each_noise_has_its_shape_and_the_models_variance(noise):
    rows = dagviz.LinearSEM([[0]], [4]).sample(5000, 0, noise) / 2
    assert SHAPES[noise].stats() == pytest.approx((0, 1)) and looks_gaussian(rows - rows.mean()) == (
        noise == "gaussian"
    )
    assert stats.kstest(rows[:, 0], SHAPES[noise].cdf).pvalue > 0.01


@pytest.mark.parametrize("noise", SHAPES)
@pytest.mark.slow
def test_wrong_members_are_refuted_unless_the_noise_is_gaussian_and_the_truth_seldom_is(noise):
    sem = dagviz.preset("chain")
    refuted = np.mean(
        [
            [
                residual_tests(centred(sem, 1000, seed, noise), dag)[0].p_value < LEVEL
                for dag in dagviz.markov_class(sem)
            ]
            for seed in range(100)
        ],
        axis=0,
    )
    assert refuted[0] <= 0.04
    assert (refuted[1:] <= 0.04).all() if noise == "gaussian" else (refuted[1:] > 0.95).all()


def false_alarms(alarm, sem, n, noise, samples):
    """Fails if there are more than a test at LEVEL would give in 99 of 100 such runs."""
    found = sum(alarm(centred(sem, n, seed, noise)) for seed in range(samples))
    assert found <= stats.binom.ppf(0.99, samples, LEVEL)


@pytest.mark.parametrize("noise", SHAPES)
@pytest.mark.parametrize(("p", "n", "samples"), [(2, 30, 1000), (3, 1000, 400), (12, 30, 200), (60, 100, 50)])
@pytest.mark.slow
def test_the_residual_test_holds_its_level(noise, p, n, samples):
    sem = dagviz.random_sem(p, 2)
    false_alarms(
        lambda rows: residual_tests(rows, sem.weights != 0)[0].p_value < LEVEL, sem, n, noise, samples
    )


@pytest.mark.parametrize(("p", "n"), [(2, 30), (28, 30), (90, 100), (10, 1000)])
@pytest.mark.slow
def test_gaussian_data_seldom_look_otherwise(p, n):
    false_alarms(lambda rows: not looks_gaussian(rows), dagviz.random_sem(p, 1), n, "gaussian", 300)


def test_the_residual_test_has_no_units_and_takes_a_yes_no_parent():
    rng = np.random.default_rng(0)
    cause = np.arange(400) % 2 - 0.5
    rows = np.column_stack([cause, cause + rng.exponential(size=400), (1.5 + cause) * rng.normal(size=400)])
    rows, dag = rows - rows.mean(axis=0), np.array([[0, 1, 1], [0, 0, 0], [0, 0, 0]], bool)
    uneven, even = tests = residual_tests(rows, dag)
    assert uneven.edge == (0, 2) and uneven.p_value < 1e-6 and even.p_value > LEVEL
    rescaled = residual_tests(rows * [1e-9, -1e9, 3], dag)
    assert [test.p_value for test in rescaled] == pytest.approx(
        [test.p_value for test in tests], rel=1e-6, abs=0
    )


@pytest.mark.slow
def test_lingam_finds_the_one_dag_only_without_gaussian_noise():
    sem = dagviz.preset("ice-cream")
    hits = {
        noise: sum(
            (direct_lingam(centred(sem, 2000, seed, noise)) == (sem.weights != 0)).all() for seed in range(6)
        )
        for noise in ("uniform", "gaussian")
    }
    assert hits["uniform"] >= 5 and hits["gaussian"] <= 3


@pytest.mark.parametrize("seed", range(10))
def test_equal_noise_singles_out_the_truth_until_standardized(seed):
    sem = dagviz.random_sem(5, 1.2, seed=seed, equal_noise=True)
    raw = dagviz.Covariance(sem.covariance())
    for data, expected in ((raw, [0]), (raw.standardized(), [])):
        assert [
            k for k, dag in enumerate(dagviz.markov_class(sem)) if noise_spread(data, dag) < 1 + 1e-6
        ] == expected
