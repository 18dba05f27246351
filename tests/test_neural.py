"""The neural model and its solvers, against plain float64 networks and finite differences."""

import math
import pickle
from itertools import groupby

import numpy as np
import pytest
from scipy.special import expit

import dagviz
from dagviz import InputError
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import topological_order
from dagviz.models.families import NEURAL, family_named
from dagviz.models.neural import NeuralSEM
from dagviz.models.table import as_table
from dagviz.scores.acyclicity import LOG_DET
from dagviz.scores.neural import centred_sigmoid, residual_gradient
from dagviz.solvers.basis.start import spline_graph
from dagviz.solvers.gradient.neural import NeuralProblem
from dagviz.solvers.gradient.problem import Objective
from dagviz.solvers.methods import methods_of
from dagviz.solvers.monitor import Monitor

pytestmark = pytest.mark.slow

METHODS = ["logll-dagma", "dagma"]
CHAIN = np.eye(3, k=1)


def bent_chain(n=500, seed=0):
    """0 → 1 → 2, with no correlation along the first edge."""
    noise = np.random.default_rng(seed).standard_normal((3, n))
    middle = 3 * np.cos(1.5 * noise[0]) + 0.4 * noise[1]
    return np.column_stack([noise[0], middle, 4 * np.tanh(middle) + 0.5 * noise[2]])


def problem_of(data, units=5, l2=0.01):
    return NeuralProblem(as_table(data), Constraints.none(data.shape[1]), units, l2)


def plain_objective(point, data, objective, l2):
    """Loss, score and h, from the networks rewritten for the data's own units."""
    p, scales = data.shape[1], data.std(axis=0)
    first, outputs = point[:, :p] / scales[:, None], point[:, -1] * scales[:, None]
    hidden = expit((data - data.mean(axis=0)) @ first + point[:, None, -2])
    variances = (data - np.einsum("jnu,ju->nj", hidden, outputs)).var(axis=0)
    loss = np.sum(np.log(variances) if objective.likelihood else variances) / 2
    norms = np.linalg.norm(first, axis=2).T
    lam, delta = objective.lam, objective.delta
    penalty = lam * norms if math.isinf(delta) else dagviz.quasi_mcp(norms, lam, delta)
    ridge = l2 / 2 * (np.sum(first**2) + np.sum(outputs**2))
    return loss, loss + penalty.sum() + ridge, -np.linalg.slogdet(np.eye(p) - norms**2)[1]


def test_a_sample_is_its_parents_networks_plus_noise():
    model = NeuralSEM(CHAIN, [1, 0.25, 0.04], seed=1)
    data = model.sample(20_000, 2)
    noise = data - model.predict(data)
    assert np.allclose(np.cov(noise.T), np.diag([1, 0.25, 0.04]), atol=0.02, rtol=0.02)
    moved = model.predict(data[:50] + np.array([1, 0, 0])) != model.predict(data[:50])
    assert moved.any(axis=0).tolist() == [False, True, False]
    assert np.array_equal(model.sample(9, 2), NeuralSEM(CHAIN, [1, 0.25, 0.04], seed=1).sample(9, 2))
    assert not np.allclose(model.sample(9, 2), NeuralSEM(CHAIN, [1, 0.25, 0.04], seed=3).sample(9, 2))
    with pytest.raises(InputError, match="cycle"):
        NeuralSEM(CHAIN + CHAIN.T, [1, 1, 1])


def test_the_fast_sigmoid_is_close_everywhere():
    points = np.r_[np.linspace(-30, 30, 2001), -1e30, 1e30].astype(np.float32)
    assert np.allclose([centred_sigmoid(t) + 0.5 for t in points], expit(points), rtol=0, atol=5e-5)


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_matches_finite_differences(seed):
    rng = np.random.default_rng(seed)
    network = rng.standard_normal((6, 7)).astype(np.float32)
    batch = np.vstack([rng.standard_normal((4, 37)), np.ones(37)]).astype(np.float32)

    def half_variance(weights):
        return np.var(batch[seed] - weights[-1] @ expit(weights[:-1].T @ batch)) / 2

    gradient, scratch = np.empty_like(network), np.empty((8, 37), np.float32)
    variance = residual_gradient(network, batch, seed, scratch[:7], scratch[7], gradient)
    steps = 1e-5 * np.eye(network.size).reshape(-1, *network.shape)
    expected = [(half_variance(network + step) - half_variance(network - step)) / 2e-5 for step in steps]
    assert variance == pytest.approx(2 * half_variance(network), rel=1e-4)
    assert np.allclose(gradient.ravel(), expected, atol=2e-4)


@pytest.mark.parametrize("likelihood, delta", [(True, 0.5), (False, math.inf)])
def test_a_descent_minimises_the_objective_in_the_data_units(likelihood, delta):
    data = bent_chain(300) * [0.5, 1, 2] + [10, -5, 0]
    problem, objective = problem_of(data), Objective(likelihood, 0.1, delta, LOG_DET, alpha=3.0)
    end = problem.descent(
        problem.origin(np.random.default_rng(1)), objective, np.random.default_rng(0), Monitor()
    ).advance(20_000)
    point = end.point.astype(float)
    assert end.settled
    assert np.allclose((end.loss, end.score, end.h), plain_objective(point, data, objective, 0.01), atol=2e-3)

    def total(point):
        _, score, h = plain_objective(point, data, objective, 0.01)
        return score + objective.alpha * h

    for j, layer in np.ndindex(point.shape[:2]):
        for factor in (0.8, 1.25):
            other = point.copy()
            other[j, layer] *= factor
            assert total(other) > total(point) - 0.01


def test_the_path_does_not_depend_on_how_steps_are_split():
    ends = []
    for chunks in ([250], [1, 7, 92, 120, 30]):
        problem = problem_of(bent_chain(100))
        start = problem.origin(np.random.default_rng(1))
        descent = problem.descent(
            start, Objective(True, 0.1, 0.2, LOG_DET, alpha=1.0), np.random.default_rng(0), Monitor()
        )
        ends.append([descent.advance(chunk) for chunk in chunks][-1].point)
    assert np.array_equal(*ends)


def fits_of_the_chain(method, **options):
    """One start in twenty misses the first edge, and the processor's rounding decides which."""
    return [dagviz.fit(bent_chain(), method, "neural", seed=seed, **options) for seed in range(15)]


@pytest.mark.parametrize("method", METHODS)
def test_an_edge_without_correlation_is_found_and_predicts_new_rows(method):
    found = [fit for fit in fits_of_the_chain(method) if np.array_equal(fit.weights != 0, CHAIN != 0)]
    assert len(found) >= 8
    assert {(fit.status, fit.score, fit.certified) for fit in found} == {("converged", None, False)}
    fresh, predictors = bent_chain(seed=1), [pickle.loads(pickle.dumps(fit.predict)) for fit in found]
    errors = [np.sqrt(np.mean((fresh - predict(fresh)) ** 2, axis=0)) for predict in predictors]
    assert np.allclose(np.median(errors, axis=0), [1, 0.4, 0.5], atol=0.15)
    with pytest.raises(InputError, match="3 values"):
        predictors[0](fresh[:, :2])


def test_predictions_use_only_kept_parents():
    data, results = bent_chain(), fits_of_the_chain("dagma", threshold=1e3)
    assert np.median([result.unthresholded[0, 1] for result in results]) > 0.3
    assert np.allclose([result.predict(data) for result in results], data.mean(axis=0), atol=1e-5)


def test_the_seed_alone_decides_the_run():
    data, frames = bent_chain(200), []
    watched = dagviz.fit(data, model="neural", progress=frames.append)
    assert np.array_equal(watched.weights, dagviz.fit(data, model="neural").weights)
    assert not np.array_equal(watched.weights, dagviz.fit(data, model="neural", seed=1).weights)
    assert (watched.method, frames[0].phase, frames[-1].done) == ("logll-dagma", "warm start", 1)
    assert np.array_equal(frames[-1].weights, watched.unthresholded)
    assert np.array_equal(data, bent_chain(200))


def test_an_unfinished_run_says_so():
    data, frames = bent_chain(200), []
    stopped = dagviz.fit(data, model="neural", progress=frames.append, stop=lambda: len(frames) > 3)
    assert stopped.status == "stopped" and len(frames) < 8
    assert np.isfinite(stopped.predict(data)).all()
    assert dagviz.fit(data, "dagma", "neural", max_iterations=20).status == "not converged"


@pytest.mark.parametrize("method", METHODS)
def test_constraints_hold(method):
    constraints = Constraints.none(3)
    constraints.allowed[0, 1], constraints.required[2, 1] = False, True
    rng = np.random.default_rng(0)
    result = methods_of(NEURAL)[method].load()(as_table(bent_chain(200)), constraints, Monitor(), rng=rng)
    assert constraints.admit(result.weights) and result.unthresholded[0, 1] == 0


AWKWARD = {
    "one variable": bent_chain(50)[:, :1],
    "five rows": bent_chain(5),
    "a copied column": bent_chain(50)[:, [0, 0, 1]],
    "mixed units": bent_chain(50) * [1e-6, 1, 1e6],
    "huge": bent_chain(50) * 1e45,
    "tiny": bent_chain(50) * 1e-45,
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_gives_a_finite_dag(name):
    data = AWKWARD[name]
    result = dagviz.fit(data, model="neural", max_iterations=500, max_rounds=2)
    assert len(topological_order(result.weights)) == data.shape[1]
    assert np.isfinite(result.unthresholded).all() and np.isfinite(result.predict(data)).all()


def test_input_past_the_limits_is_refused():
    rng = np.random.default_rng(0)
    for data, options, message in [
        (rng.random((60, 51)), {}, "at most 50 variables"),
        (rng.random((50_001, 10)), {}, "at most 50,000 rows"),
        (bent_chain() * [1, 1e200, 1], {}, "other units"),
        (bent_chain(), {"units": 0}, "units"),
        (bent_chain(), {"start": CHAIN}, "no option 'start'"),
    ]:
        with pytest.raises(InputError, match=message):
            dagviz.fit(data, model="neural", **options)


def test_auto_beats_the_linear_fit_and_half_the_empty_graph():
    distances = []
    for seed in range(5):
        model = family_named("neural").model(family_named("neural").paper_sem(10, 1, "ER", seed), seed)
        data, truth = model.sample(1000, seed), dagviz.cpdag(model.graph)
        graphs = dagviz.fit(data, model="neural").cpdag, dagviz.fit(data).cpdag, np.zeros((10, 10))
        distances.append([dagviz.shd(graph, truth) for graph in graphs])
    ours, linear, empty = np.mean(distances, axis=0)
    assert ours < linear and ours < empty / 2


def paper_data(p, seed, n=1000):
    model = NEURAL.model(NEURAL.paper_sem(p, 1, "ER", seed), seed)
    return as_table(model.sample(n, seed)), dagviz.cpdag(model.graph)


def logll(table, constraints=None, **options):
    solve, rng = methods_of(NEURAL)["logll-dagma"].load(), np.random.default_rng(0)
    return solve(table, constraints or Constraints.none(len(table.names)), Monitor(), rng=rng, **options)


def test_the_spline_start_rescues_standardized_data():
    gains = []
    for seed in range(1000, 1008):
        table, truth = paper_data(10, seed)
        ours, papers = (logll(table.standardized(), spline_start=flag) for flag in (True, False))
        assert "Unlike the paper's recipe" in ours.message and "spline" not in papers.message
        gains.append(dagviz.shd(papers.cpdag, truth) - dagviz.shd(ours.cpdag, truth))
    assert np.mean(gains) > 2


@pytest.mark.parametrize("seed", range(1000, 1006))
def test_the_start_with_the_lower_score_goes_on(seed):
    frames = []
    result = dagviz.fit(paper_data(5, seed, 300)[0], model="neural", decay=1, progress=frames.append)
    phases = [phase for phase, _ in groupby(frame.phase for frame in frames)]
    assert phases[:3] == ["warm start", "round 1", "spline start"] and len(set(phases)) == len(phases)
    ends = {frame.phase: frame.score for frame in frames}
    assert frames[-1].score == min(ends["round 1"], ends["spline start"])
    assert ("was kept" in result.message) == (ends["spline start"] < ends["round 1"])
    assert all(frame.weights.shape == (5, 5) for frame in frames)
    assert np.all(np.diff([frame.done for frame in frames]) >= 0)


def test_least_squares_has_no_second_start():
    frames = []
    result = dagviz.fit(bent_chain(200), "dagma", "neural", progress=frames.append)
    assert {frame.phase for frame in frames} == {"least squares"} and "spline" not in result.message


@pytest.mark.parametrize("phase", ["round 1", "spline start"])
def test_a_stop_at_either_start_ends_the_run_there(phase):
    frames = []
    watch = {"progress": frames.append, "stop": lambda: any(frame.phase == phase for frame in frames)}
    assert dagviz.fit(bent_chain(200), model="neural", **watch).status == "stopped"
    assert {frame.phase for frame in frames} <= {"warm start", "round 1", phase, "result"}


def test_the_start_is_the_spline_optimum():
    table, rng = paper_data(8, 1000)[0], np.random.default_rng(0)
    optimum = dagviz.fit(table, "basis", "neural").weights != 0
    assert np.array_equal(spline_graph(table, Constraints.none(8), rng, Monitor()), optimum)
    assert spline_graph(table, Constraints.none(8), rng, Monitor(stop=lambda: True)) is None


def test_beyond_the_exact_search_the_start_is_good_and_obeys_knowledge():
    table, truth = paper_data(20, 1001)
    constraints, rng = Constraints.none(20), np.random.default_rng(0)
    free = spline_graph(table, constraints, rng, Monitor())
    assert dagviz.shd(dagviz.cpdag(free), truth) < 10
    (a, b), (c, d) = np.argwhere(free)[[0, -1]]
    constraints.allowed[a, b], constraints.required[d, c] = False, True
    assert constraints.admit(spline_graph(table, constraints, rng, Monitor()))


def test_more_required_parents_than_splines_take_leave_one_start():
    constraints = Constraints.none(6)
    constraints.required[:5, 5] = True
    result = logll(paper_data(6, 1000, 100)[0], constraints, max_rounds=1)
    assert constraints.admit(result.weights) and "spline" not in result.message
