import math
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import binomtest, ks_2samp
from sklearn.linear_model import Lasso

import dagviz
from dagviz.demonstrations import consistency, delta_study, penalty_map
from dagviz.demonstrations.consistency import OURS, SIZES, Samples, Target
from dagviz.demonstrations.penalty_map import OptimumKind
from dagviz.demonstrations.small_optima import SubsetFits, decode, encode
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import certificate_bound
from dagviz.solvers.exact.solver import optimal_dags
from dagviz.verdicts.distribution import Population


def drawn(sem, n, repeats, seed=0):
    population = Covariance(sem.covariance())
    return consistency.sample_covariances(population, n, repeats, np.random.default_rng(seed))


@pytest.mark.parametrize("p", [3, 4, 5, 6])
def test_certified_optima_are_those_of_the_exact_search(p):
    matrices = drawn(dagviz.random_sem(p, 1, seed=p), 60, 8)
    regressions = SubsetFits(matrices)
    delta = math.sqrt(0.04 / regressions.certificate_bounds.max())
    lam = 0.08 / delta
    optima = regressions.optima(lam, delta)
    for matrix, graphs, bound in zip(matrices, optima.graphs, regressions.certificate_bounds, strict=True):
        data = Covariance(matrix, 60)
        assert bound == pytest.approx(certificate_bound(data))
        expected = {dag.tobytes() for dag in optimal_dags(data, lam=lam, delta=delta)}
        assert {decode(graph, p).tobytes() for graph in set(graphs)} == expected


@pytest.mark.parametrize("likelihood", [True, False])
@pytest.mark.parametrize("delta", [0.2, 1.0, math.inf])
def test_two_variables_agree_with_a_dense_grid(likelihood, delta):
    matrices, t = drawn(dagviz.preset("two-nodes"), 20, 10), np.linspace(-4, 4, 80_001)
    loss = np.log if likelihood else np.asarray
    charge = 0.1 * (np.abs(t) if math.isinf(delta) else dagviz.quasi_mcp(t, 1, delta))
    expected = [
        min(
            ((loss(s[i, i]) + loss(s[j, j] - 2 * t * s[i, j] + t * t * s[i, i])) / 2 + charge).min()
            for i, j in permutations(range(2))
        )
        for s in matrices
    ]
    assert SubsetFits(matrices).optima(0.1, delta, likelihood).score == pytest.approx(expected, abs=1e-7)


def test_least_squares_with_l1_is_the_best_lasso_over_all_orders():
    rows = dagviz.preset("diamond").sample(50)
    rows = rows - rows.mean(axis=0)

    def lasso(order):
        weights = np.zeros((4, 4))
        for k in range(1, 4):
            model = Lasso(0.2, tol=1e-12, max_iter=10**5)
            weights[order[:k], order[k]] = model.fit(rows[:, order[:k]], rows[:, order[k]]).coef_
        return np.square(rows - rows @ weights).sum() / 100 + 0.2 * np.abs(weights).sum(), weights

    score, weights = min((lasso(list(order)) for order in permutations(range(4))), key=lambda end: end[0])
    optima = SubsetFits((rows.T @ rows / 50)[None]).optima(0.2, math.inf, likelihood=False)
    assert optima.score[0] == pytest.approx(score)
    assert optima.equal(encode([weights])).all()


def test_drawn_covariances_are_distributed_as_those_of_real_rows():
    sem = dagviz.preset("fork")
    real = np.array([np.cov(sem.sample(6, seed).T, bias=True) for seed in range(2000)])
    fast = drawn(sem, 6, 2000)
    for statistic in (np.linalg.det, lambda s: s[:, 0, 0], lambda s: s[:, 1, 2], lambda s: s[:, 2, 2]):
        assert ks_2samp(statistic(real), statistic(fast)).pvalue > 0.001


def test_wilson_band_agrees_with_scipy():
    expected = [tuple(binomtest(k, 12).proportion_ci(method="wilson")) for k in range(13)]
    assert np.transpose(consistency.wilson_band(np.arange(13), 12)) == pytest.approx(np.array(expected))


def test_only_the_likelihood_with_quasi_mcp_tends_to_the_mec():
    tally = Samples(Target(dagviz.preset("diamond")), 30).tally(4, 0.005)
    assert tally.is_mec[OURS][0] < 20
    assert {name: wins[-1] for name, wins in tally.is_mec.items() if wins[-1]} == {OURS: 30}
    assert tally.certified == 30 * len(SIZES)


def test_without_faithfulness_the_optimum_tends_to_e_min_and_not_the_mec():
    tally = Samples(Target(dagviz.preset("cancelling-triangle")), 30).tally(2, 0.01)
    assert (tally.in_minimal[OURS][-1], tally.is_mec[OURS][-1]) == (30, 0)


@pytest.mark.parametrize("name", ["diamond", "fork", "unfaithful-two-classes"])
def test_certified_cells_of_the_map_agree_with_the_exact_search(name):
    target = Target(dagviz.preset(name))
    grid = penalty_map.penalty_map(target)
    minimal = {(weights != 0).tobytes() for weights in target.minimal_weights}
    cells = np.argwhere(grid.lams[:, None] / grid.deltas > grid.certificate_bound)[::7]
    for row, column in cells:
        dags = optimal_dags(target.population, lam=grid.lams[row], delta=grid.deltas[column])
        expected = (
            OptimumKind.MINIMAL if {dag.tobytes() for dag in dags} == minimal else OptimumKind.TOO_SPARSE
        )
        assert grid.verdicts[row, column] == expected
    assert set(grid.verdicts[tuple(cells.T)]) == {OptimumKind.MINIMAL, OptimumKind.TOO_SPARSE}


def test_a_delta_above_a_true_weight_shrinks_it():
    population = Population(dagviz.preset("two-nodes"))
    assert population.verdict(0.01, 0.1) == OptimumKind.MINIMAL
    assert population.verdict(0.01, 0.8) == OptimumKind.SHRUNK


def test_the_delta_study_finds_e_min_below_tau_and_leaves_it_at_a_large_delta():
    study = delta_study.delta_study(dagviz.preset("fork"), 0.4, 4, "logll-notears")
    below = delta_study.DELTAS.index(0.1)
    assert study.tau == pytest.approx(1 / 3)
    assert study.shd[below] == study.optimum_shd[below] == 0 and study.reached[below] > 0
    assert study.distance[below] < 0.01 < study.distance[-1]


def test_too_many_variables_are_refused():
    with pytest.raises(dagviz.InputError, match="at most 6 variables"):
        Target(dagviz.random_sem(7, 1))
