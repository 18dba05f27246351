import numpy as np
import pytest
from sklearn.linear_model import LassoLarsIC, LinearRegression

from dagviz import Covariance, cpdag, fit, preset, random_sem, shd
from dagviz.demonstrations import units
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import find_cycle
from dagviz.models.table import as_covariance
from dagviz.scores.edge_count import small_enough_pair
from dagviz.solvers.baselines.varsort import varsort
from dagviz.solvers.monitor import Monitor
from dagviz.ui.scale import cards

ROWS = preset("diamond").sample(1000)
DIAMOND = as_covariance(ROWS)


@pytest.mark.parametrize("seed", range(6))
def test_varsort_equals_scikit_learn_on_the_rows(seed):
    rows = random_sem(9, 2, seed=seed).sample(300, seed)
    order, expected = np.argsort(rows.var(axis=0)), np.zeros((9, 9))
    for place in range(1, 9):
        before, target = rows[:, order[:place]], rows[:, order[place]]
        size = np.abs(LinearRegression().fit(before, target).coef_)
        expected[order[:place], order[place]] = LassoLarsIC("bic").fit(before * size, target).coef_ * size
    np.testing.assert_allclose(fit(rows, "varsort").weights, expected, atol=1e-7)


def test_only_the_seed_breaks_ties_in_variance():
    rng = np.random.default_rng(0)
    data = as_covariance(random_sem(6, 2).sample(500)).standardized()
    graphs = set()
    for seed in range(8):
        expected = fit(data, "varsort", seed=seed).weights
        block = np.ix_(*[rng.permutation(6)] * 2)
        shuffled = Covariance(data.matrix[block], data.n).rescaled(1 + 1e-14 * rng.normal(size=6))
        np.testing.assert_allclose(fit(shuffled, "varsort", seed=seed).weights, expected[block], atol=1e-8)
        graphs.add((expected != 0).tobytes())
    assert len(graphs) > 4


@pytest.mark.parametrize("name", ["diamond", "collider", "chain"])
def test_varsort_recovers_a_population_whose_variances_rise(name):
    sem = preset(name)
    found = fit(Covariance(sem.covariance()), "varsort").weights
    assert np.array_equal(found != 0, sem.weights != 0)
    np.testing.assert_allclose(found, sem.weights, atol=1e-6)


def test_varsort_honours_constraints():
    constraints = Constraints.none(4)
    constraints.required[3, 1] = True
    constraints.allowed[0, 2] = False
    assert not constraints.admit(fit(DIAMOND, "varsort").weights)
    found = varsort(DIAMOND, constraints, Monitor(), rng=np.random.default_rng(0)).weights
    assert constraints.admit(found) and not find_cycle(found) and np.count_nonzero(found) > 1


def test_varsort_reports_progress_and_stops():
    frames = []
    assert fit(DIAMOND, "varsort", progress=frames.append, stop=lambda: len(frames) == 2).status == "stopped"
    assert [frame.done for frame in frames] == [0.25, 0.5]


def test_the_changes_of_units_do_what_they_say():
    np.testing.assert_allclose((ROWS * units.standardizing_factors(DIAMOND)).var(axis=0), 1)
    turned = (ROWS * units.reversing_factors(DIAMOND)).var(axis=0)
    assert np.argsort(turned).tolist() == np.argsort(ROWS.var(axis=0)).tolist()[::-1]
    assert (units.FACTORS[0], units.FACTORS[-1]) == (1e-6, 1e6)


def test_reversing_the_variances_changes_every_method_but_ours():
    before = units.fit_all(DIAMOND)
    after = units.fit_all(DIAMOND.rescaled(units.reversing_factors(DIAMOND)))
    assert all(shd(result.cpdag, cpdag(preset("diamond").weights)) == 0 for result in before.values())
    assert [method for method in before if shd(before[method].cpdag, after[method].cpdag) == 0] == [
        "rotation",
        "auto",
    ]


@pytest.mark.parametrize("seed, p", list(enumerate([3, 7, 7, 25, 30])))
def test_the_optimum_and_the_best_known_survive_any_factors(seed, p):
    data = as_covariance(random_sem(p, 2, seed=seed).sample(500))
    factors = np.random.default_rng(seed).choice(units.FACTORS, p)
    assert np.array_equal(fit(data).cpdag, fit(data.rescaled(factors)).cpdag)


def test_on_two_nodes_least_squares_flips_where_the_variances_are_equal():
    data = as_covariance(preset("two-nodes").sample(1000))
    found = units.sweep(data, 0, 1, np.logspace(-1, 1, 9).tolist())
    assert found.flip == pytest.approx([found.equal_variance] * 2, rel=0.05)
    assert found.arrows["varsort"] == ["out" if s < found.equal_variance else "in" for s in found.factors]
    assert set(found.arrows["auto"]) == {"undirected"} and not any(found.changes["auto"])
    assert "flips its arrow between X1 and X2" in cards.flip_finding(found, data.names)


def test_a_sweep_reports_progress_and_stops():
    shares = []
    monitor = Monitor(lambda frame: shares.append(frame.done), lambda: bool(shares) and shares[-1] > 0.4)
    assert 0 < len(units.sweep(DIAMOND, 0, 1, [0.1, 0.3, 1, 3, 10], monitor=monitor).arrows["dagma"]) < 5


def test_the_likelihood_shifts_alike_for_every_graph_and_least_squares_does_not():
    factors = np.array([1e-3, 5, 0.2, 30])
    found = units.shifts(DIAMOND, factors, fit(DIAMOND).weights)
    rows = (ROWS - ROWS.mean(axis=0)) * factors
    assert len(found) == 4
    for shift in found:
        fits = [rows[:, up] @ np.linalg.lstsq(rows[:, up], rows[:, j])[0] for j, up in enumerate(shift.dag.T)]
        left = (rows - np.transpose(fits)).var(axis=0)
        assert shift.likelihood[1] == pytest.approx(np.log(left).sum() / 2)
        assert shift.least_squares[1] == pytest.approx(left.sum() / 2)
        assert shift.likelihood[1] - shift.likelihood[0] == pytest.approx(np.log(factors).sum())
    assert "different amounts" in cards.shift_finding(found, factors)
    unmoved = units.shifts(DIAMOND, np.ones(4), fit(DIAMOND).weights)
    assert "alike" in cards.shift_finding(unmoved, np.ones(4))


@pytest.mark.parametrize("lam, delta", [(0.4, 0.2), small_enough_pair(DIAMOND)])
def test_the_quasi_mcp_optimum_changes_only_with_a_weight_under_delta(lam, delta):
    points = units.limit_sweep(DIAMOND, 0, units.FACTORS, lam, delta)
    changed = [point for point in points.values() if point.change]
    assert points[1].smallest > delta and changed
    for point in changed:
        assert point.smallest < delta and not point.optimum.certified
        assert "The new one has" in cards.limit_finding(points[1], point, delta)
