import numpy as np
import pytest
from scipy.linalg import expm

from dagviz import quasi_mcp, random_sem
from dagviz.scores.acyclicity import LOG_DET, TRACE_EXP, acyclicity
from dagviz.scores.losses import LEAST_SQUARES, LOG_LIKELIHOOD, loss
from dagviz.scores.proximal import penalty, shrink

LOSSES = [LEAST_SQUARES, LOG_LIKELIHOOD]
H_KINDS = [TRACE_EXP, LOG_DET]


def cyclic_weights(p, seed, size=0.2):
    return np.random.default_rng(seed).uniform(-size, size, (p, p)) * (1 - np.eye(p))


def loss_at(kind, covariance, weights):
    gradient, curvature = np.empty((2, *weights.shape))
    return loss(kind, covariance, weights, gradient, curvature), gradient, curvature


def h_at(kind, weights, s=1.0):
    slope = np.zeros_like(weights)
    return acyclicity(kind, weights**2, s, slope), 2 * weights * slope


def finite_differences(function, weights, step=1e-6):
    nudges = step * np.eye(weights.size).reshape(-1, *weights.shape)
    slopes = [(function(weights + nudge) - function(weights - nudge)) / (2 * step) for nudge in nudges]
    return np.reshape(slopes, weights.shape)


def test_losses_match_the_residuals_of_the_rows():
    data, weights = random_sem(6, 2).sample(200), cyclic_weights(6, 0)
    covariance, residuals = np.cov(data.T, bias=True), (data - data @ weights).var(axis=0)
    assert loss_at(LEAST_SQUARES, covariance, weights)[0] == pytest.approx(residuals.sum() / 2)
    assert loss_at(LOG_LIKELIHOOD, covariance, weights)[0] == pytest.approx(np.log(residuals).sum() / 2)


@pytest.mark.parametrize("kind", LOSSES)
@pytest.mark.parametrize("seed", range(3))
def test_loss_gradients_match_finite_differences(kind, seed):
    covariance, weights = random_sem(5, 1, seed=seed).covariance(), cyclic_weights(5, seed)
    expected = finite_differences(lambda w: loss_at(kind, covariance, w)[0], weights)
    np.testing.assert_allclose(loss_at(kind, covariance, weights)[1], expected, atol=1e-6)


@pytest.mark.parametrize("kind", LOSSES)
def test_curvature_is_the_second_derivative_along_a_fitted_edge(kind):
    sem = random_sem(5, 2)
    covariance, weights = sem.covariance(), sem.weights.copy()
    for i, j in np.argwhere(weights):
        second = finite_differences(lambda w, i=i, j=j: loss_at(kind, covariance, w)[1][i, j], weights)[i, j]
        assert loss_at(kind, covariance, weights)[2][i, j] == pytest.approx(second, rel=1e-5)


@pytest.mark.parametrize("kind", H_KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_h_gradients_match_finite_differences(kind, seed):
    weights = cyclic_weights(5, seed, size=0.5)
    expected = finite_differences(lambda w: h_at(kind, w, 0.8)[0], weights)
    np.testing.assert_allclose(h_at(kind, weights, 0.8)[1], expected, atol=1e-7)


@pytest.mark.parametrize("size", [0.01, 0.3, 1, 3])
def test_trace_exp_matches_scipy(size):
    weights = cyclic_weights(8, 1, size)
    assert h_at(TRACE_EXP, weights)[0] == pytest.approx(np.trace(expm(weights**2)) - 8, rel=1e-6)


@pytest.mark.parametrize("forward, back", [(1, 1), (-2, 0.3), (1e-3, 1e-3), (1e6, 1e-6)])
def test_trace_exp_on_two_nodes_is_two_cosh_minus_two(forward, back):
    # 4 sinh²(x/2) is 2 cosh x − 2, without the cancellation.
    expected = 4 * np.sinh(forward * back / 2) ** 2
    weights = np.array([[0.0, forward], [back, 0]])
    assert h_at(TRACE_EXP, weights)[0] == pytest.approx(expected, rel=1e-8, abs=0)


def test_log_det_matches_numpy_and_is_infinite_exactly_outside_its_domain():
    inside = 0
    for seed in range(60):
        weights = cyclic_weights(6, seed, size=0.4 + seed / 100)
        expected = np.inf
        if np.abs(np.linalg.eigvals(weights**2)).max() < 0.7:
            expected = 6 * np.log(0.7) - np.linalg.slogdet(0.7 * np.eye(6) - weights**2)[1]
            inside += 1
        assert h_at(LOG_DET, weights, 0.7)[0] == pytest.approx(expected)
    assert 10 < inside < 50


@pytest.mark.parametrize("kind", H_KINDS)
@pytest.mark.parametrize("scale", [1, 100])
def test_h_is_zero_on_dags(kind, scale):
    assert h_at(kind, scale * random_sem(12, 3).weights)[0] == 0


def test_the_compiled_penalty_is_quasi_mcp_or_l1():
    grid = np.linspace(-1, 1, 41)
    np.testing.assert_allclose([penalty(t, 0.4, 0.2) for t in grid], quasi_mcp(grid, 0.4, 0.2))
    np.testing.assert_allclose([penalty(t, 0.4, np.inf) for t in grid], 0.4 * np.abs(grid))


def test_no_point_of_a_grid_beats_shrink():
    rng, grid = np.random.default_rng(0), np.linspace(-3, 3, 6001)
    for trial in range(500):
        z, (curvature, lam, delta) = rng.uniform(-2, 2), 10 ** rng.uniform(-1.5, 0.7, 3)
        delta = np.inf if trial % 5 == 0 else delta
        points = np.append(grid, shrink(z, curvature, lam, delta))
        charges = lam * np.abs(points) if delta == np.inf else quasi_mcp(points, lam, delta)
        costs = curvature * (points - z) ** 2 / 2 + charges
        assert costs[-1] <= costs.min() + 1e-12
