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
    assert (refuted[1:] <= 0.04).all() if noise == "gaussian" else (refuted[1:] > 0.8).all()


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
