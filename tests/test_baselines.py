from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from causallearn.search.ConstraintBased.PC import pc
from causallearn.search.ScoreBased.GES import ges

from dagviz import Covariance, InputError, Knowledge, LinearSEM, cpdag, fit, preset, random_sem, shd
from dagviz.graphs.constraints import Constraints
from dagviz.scores.losses import CYCLIC_EQUAL_VARIANCES, CYCLIC_LIKELIHOOD, loss
from dagviz.solvers.gradient.golem import golem
from dagviz.solvers.monitor import Monitor
from tests.shared import shared_file

DIAMOND = preset("diamond")
DATA = DIAMOND.sample(1000)


@pytest.mark.parametrize("kind", [CYCLIC_LIKELIHOOD, CYCLIC_EQUAL_VARIANCES])
@pytest.mark.parametrize("seed", range(3))
def test_golems_loss_and_gradient_match_the_formula(kind, seed):
    weights, gradient = np.random.default_rng(seed).normal(size=(4, 4)), np.empty((4, 4))

    def formula(point):
        residuals = (DATA - DATA @ point).var(axis=0)
        misfit = np.log(residuals).sum() if kind == CYCLIC_LIKELIHOOD else 4 * np.log(residuals.sum())
        return misfit / 2 - np.linalg.slogdet(np.eye(4) - point)[1]

    value = loss(kind, np.cov(DATA.T, bias=True), weights, gradient, np.empty((4, 4)))
    assert value == pytest.approx(formula(weights))
    steps = 1e-6 * np.eye(16).reshape(-1, 4, 4)
    slopes = [(formula(weights + step) - formula(weights - step)) / 2e-6 for step in steps]
    np.testing.assert_allclose(gradient.ravel(), slopes, atol=1e-6)


def test_golem_recovers_graphs_with_equal_noise():
    errors = []
    for seed in range(5):
        sem = LinearSEM(random_sem(10, 1, "ER", seed).weights, np.ones(10))
        result = fit(sem.sample(1000, seed), "golem")
        assert result.status == "converged"
        errors.append(shd(result.cpdag, cpdag(sem.weights)))
    assert np.mean(errors) <= 1


def test_golem_keeps_constraints_and_admits_an_early_end():
    constraints = Constraints.none(4)
    constraints.allowed[0, 1], constraints.required[3, 0] = False, True
    result = golem(Covariance(DIAMOND.covariance()), constraints, Monitor(), rng=np.random.default_rng(0))
    assert constraints.admit(result.weights)
    assert fit(DATA, "golem", max_iterations=1).status == "not converged"


def test_pc_matches_causal_learn_and_says_when_no_dag_fits():
    consistent = set()
    for seed in range(8):
        rows = random_sem(7, 1 + seed % 2, "ER", seed).sample(500, seed)
        expected = pc(rows, 0.1, show_progress=False).G.graph == -1
        result = fit(rows, "pc", alpha=0.1)
        assert np.array_equal(result.cpdag | result.cpdag.T, expected | expected.T)
        assert np.array_equal(result.cpdag, expected) == ("No DAG" not in result.message)
        consistent.add("No DAG" not in result.message)
    assert consistent == {True, False}


@pytest.mark.parametrize("seed", range(4))
def test_ges_matches_causal_learn(seed):
    rows = random_sem(7, 2, "ER", seed).sample(500, seed)
    assert np.array_equal(fit(rows, "ges").cpdag, ges(rows)["G"].graph == -1)


@pytest.mark.slow
def test_ges_matches_the_stored_result():
    rows = np.loadtxt(shared_file("data/causal-learn/data_linear_10.txt"), skiprows=1)
    stored = np.loadtxt(shared_file("data/causal-learn/linear_10_ges_local_score_BIC_none_none.txt"))
    assert np.array_equal(fit(rows, "ges").cpdag, stored == -1)


@pytest.mark.parametrize("method", ["golem", "pc", "ges"])
def test_runs_are_silent_report_progress_and_take_few_rows(method, capfd):
    frames = []
    result = fit(DATA, method, progress=frames.append)
    done = [frame.done for frame in frames]
    assert done == sorted(done) and done[0] < done[-1] == 1
    assert np.array_equal(frames[-1].weights, result.unthresholded)
    assert np.isfinite(fit(DATA[:5], method).weights).all()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("method", ["golem", "pc", "ges"])
def test_stopping_a_long_run_leaves_another_thread_alone(method):
    answers = iter([False] * 5)
    rows = random_sem(60, 4, "ER", 0).sample(1000)
    with ThreadPoolExecutor(2) as pool:
        long = pool.submit(fit, rows, method, stop=lambda: next(answers, True))
        short = pool.submit(fit, DATA, method)
    assert long.result().status == "stopped" and short.result().status == "converged"
    assert np.array_equal(short.result().weights, fit(DATA, method).weights)


@pytest.mark.parametrize("method", ["pc", "ges"])
def test_a_population_and_constraints_are_refused(method):
    with pytest.raises(InputError, match=f"'{method}' needs a sample size"):
        fit(Covariance(DIAMOND.covariance()), method)
    with pytest.raises(InputError, match=f"'{method}' cannot keep to required"):
        fit(Covariance(np.eye(4), 50), method, knowledge=Knowledge(required=[("X1", "X2")]))
