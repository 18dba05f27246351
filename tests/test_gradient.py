from itertools import count, groupby

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from dagviz import Covariance, LinearSEM, cpdag, fit, preset, quasi_mcp, random_sem
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import find_cycle
from dagviz.models.families import LINEAR
from dagviz.models.table import as_covariance
from dagviz.scores.edge_count import small_enough_pair
from dagviz.solvers.gradient.pruning import prune
from dagviz.solvers.methods import methods_of
from dagviz.solvers.monitor import Monitor

LEAST_SQUARES, LOGLL = ["dagma", "notears"], ["logll-dagma", "logll-notears"]
METHODS = LEAST_SQUARES + LOGLL
DIAMOND = preset("diamond")
DATA = DIAMOND.sample(1000)


def is_right(result):
    return np.array_equal(result.cpdag, cpdag(DIAMOND.weights))


def times_right(solve):
    """In how many of 10 samples of the diamond the CPDAG is right: raw, then standardized."""
    samples = [as_covariance(DIAMOND.sample(1000, seed)) for seed in range(10)]
    return sum(is_right(solve(s)) for s in samples), sum(is_right(solve(s.standardized())) for s in samples)


def watched(data, method, **options):
    frames = []
    return fit(data, method, progress=frames.append, **options), frames


def phases(frames):
    return [phase for phase, _ in groupby(frame.phase for frame in frames)]


def constrained(data, method, constraints, **options):
    rng = np.random.default_rng(0)
    return methods_of(LINEAR)[method].load()(as_covariance(data), constraints, Monitor(), rng=rng, **options)


@pytest.mark.parametrize("method", LEAST_SQUARES)
def test_least_squares_is_right_on_raw_and_wrong_on_standardized_data(method):
    assert times_right(lambda data: fit(data, method)) == (10, 0)


@pytest.mark.parametrize("method", LOGLL)
def test_logll_is_right_on_both_scalings_for_most_seeds(method):
    assert min(times_right(lambda data: fit(data, method))) >= 7


def test_the_certified_optimum_is_right_on_both_scalings():
    def optimum(data):
        lam, delta = small_enough_pair(data)
        result = fit(data, "exact", lam=lam, delta=delta)
        assert result.certified
        return result

    assert times_right(optimum) == (10, 10)


@pytest.mark.parametrize("method", LEAST_SQUARES)
def test_with_the_order_given_least_squares_is_the_lasso(method):
    data = random_sem(6, 2, seed=3).sample(500)
    forward = np.triu(np.ones((6, 6), dtype=bool), 1)
    result = constrained(data, method, Constraints(forward, np.zeros_like(forward)), l1=0.05)
    expected = np.zeros((6, 6))
    for j in range(1, 6):
        expected[:j, j] = Lasso(0.05, tol=1e-10, max_iter=10**5).fit(data[:, :j], data[:, j]).coef_
    np.testing.assert_allclose(result.unthresholded, expected, atol=0.01)


@pytest.mark.parametrize("method", LOGLL)
def test_logll_recovers_a_population_without_shrinking_it(method):
    result = fit(Covariance(DIAMOND.covariance()), method)
    np.testing.assert_allclose(result.weights, DIAMOND.weights, atol=0.01)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(5))
def test_the_saddle_between_two_directions_is_left(method, seed):
    data = Covariance(preset("two-nodes").covariance()).standardized()
    assert np.count_nonzero(fit(data, method, seed=seed).weights) == 1


@pytest.mark.parametrize("method", METHODS)
def test_frames_trace_the_run_without_changing_it(method):
    data = random_sem(10, 2).sample(1000)
    result, frames = watched(data, method)
    assert np.array_equal(result.unthresholded, fit(data, method).unthresholded)
    assert np.array_equal(result.unthresholded, frames[-1].weights)
    assert 40 <= len(frames) <= 200
    done = [frame.done for frame in frames]
    assert done == sorted(done) and done[0] >= 0 and done[-1] == 1
    assert result.status == "converged" and frames[-1].h <= 1e-8
    rounds = [f"round {number + 1}" for number in range(len(phases(frames)) - 2)]
    assert phases(frames) == (["warm start", *rounds, "result"] if method in LOGLL else ["least squares"])


def test_frames_carry_the_published_schedule_and_their_own_score():
    _, frames = watched(DATA, "logll-dagma")
    pairs = {frame.phase: (frame.lam, frame.delta) for frame in frames}
    assert pairs["warm start"] == (None, None)
    assert pairs["round 1"] == (0.4, 0.2)
    assert pairs["round 2"] == pytest.approx((0.32, 0.16))
    for frame in frames:
        residuals = (DATA - DATA @ frame.weights).var(axis=0)
        if frame.lam is None:
            expected = residuals.sum() / 2 + 0.03 * np.abs(frame.weights).sum()
        else:
            expected = np.log(residuals).sum() / 2 + quasi_mcp(frame.weights, frame.lam, frame.delta).sum()
        assert frame.score == pytest.approx(expected)


def test_a_decay_of_one_holds_the_pair_for_one_round():
    result, frames = watched(DATA, "logll-dagma", lam=1, delta=0.05, decay=1)
    assert phases(frames) == ["warm start", "round 1"]
    assert (frames[-1].lam, frames[-1].delta, result.status) == (1, 0.05, "converged")


@pytest.mark.parametrize(
    "data, method, options, reason",
    [
        (DATA, "dagma", {"max_iterations": 3}, "3 iterations"),
        (DATA, "logll-dagma", {"max_rounds": 1}, "rounds"),
        (DATA * 1e100, "notears", {}, "h is still"),
    ],
)
def test_a_run_cut_short_says_so(data, method, options, reason):
    result = fit(data, method, **options)
    assert result.status == "not converged" and reason in result.message
    assert not find_cycle(result.weights)


@pytest.mark.parametrize("method", METHODS)
def test_a_run_can_be_stopped_at_any_point(method):
    calls = count()
    fit(DATA, method, stop=lambda: next(calls) < 0, progress=lambda frame: None)
    total = next(calls)
    for patience in np.linspace(0, total - 1, 12, dtype=int):
        answers = iter([False] * patience + [True])
        result, frames = watched(DATA, method, stop=answers.__next__, threshold=0)
        assert result.status == "stopped" and not find_cycle(result.weights)
        assert np.array_equal(frames[-1].weights, result.unthresholded)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [0, 5, 1e300])
def test_any_start_will_do(method, size):
    start = np.full((4, 4), size)
    result, frames = watched(DATA, method, start=start)
    assert result.status == "converged" and result.weights.any() and not find_cycle(result.weights)
    assert "warm start" not in phases(frames) and (start == size).all()


def test_the_start_decides_between_equivalent_graphs():
    data = preset("two-nodes").sample(1000)
    for start in (np.array([[0, -0.5], [0, 0]]), np.array([[0, 0], [-1.0, 0]])):
        assert np.array_equal(fit(data, "logll-dagma", start=start, h_weight=100).weights != 0, start != 0)


@pytest.mark.parametrize("method", LOGLL)
@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_logll_survives_a_common_change_of_units(method, unit):
    assert is_right(fit(DATA * unit, method))


@pytest.mark.parametrize("method", METHODS)
def test_extreme_units_and_weights_end_on_a_dag(method):
    lopsided = LinearSEM([[0, 1e6, 0], [0, 0, 1e-6], [0, 0, 0]], [1, 1, 1]).sample(1000)
    for data in (DATA * 1e6, DATA * 1e-6, DATA * [1e6, 1, 1e-6, 1], lopsided, DATA[:, :1]):
        result = fit(data, method)
        assert result.status == "converged" and not find_cycle(result.weights)
        assert np.isfinite(result.unthresholded).all() and np.isfinite(result.score)


@pytest.mark.parametrize("method", METHODS)
def test_constraints_hold_against_the_data(method):
    constraints = Constraints.none(4)
    constraints.allowed[0, 1] = False
    constraints.required[3, 0] = True
    result = constrained(DATA, method, constraints, threshold=0.5)
    assert result.unthresholded[0, 1] == 0
    assert constraints.admit(result.weights) and not find_cycle(result.weights)
    assert not [edge for edge in result.dropped if edge.reason == "cycle"]


@pytest.mark.parametrize("threshold, reasons", [(0, {"cycle"}), (1, {"threshold"})])
def test_every_dropped_edge_is_listed(threshold, reasons):
    result = fit(DATA, "dagma", threshold=threshold)
    restored = result.weights.copy()
    for source, target, weight, _ in result.dropped:
        restored[source, target] += weight
    assert np.array_equal(restored, result.unthresholded)
    assert {edge.reason for edge in result.dropped} == reasons


def test_pruning_drops_the_weakest_edge_of_a_cycle_unless_it_is_required():
    weights = np.array([[0, 2, 0.1], [0, 0, -1], [0.5, 0, 0]])
    assert prune(weights, 0.3)[1] == ((2, 0, 0.5, "cycle"), (0, 2, 0.1, "threshold"))
    assert prune(weights, 0.6, required=weights == 0.5)[1] == ((1, 2, -1, "cycle"), (0, 2, 0.1, "threshold"))
