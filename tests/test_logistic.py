import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, log_expit
from sklearn.linear_model import LogisticRegression

from dagviz import Covariance, InputError, Table, cpdag, fit, shd
from dagviz.graphs.constraints import Constraints
from dagviz.models.families import family_named
from dagviz.models.logistic import LogisticSEM, sigmoid
from dagviz.scores.logistic_loss import PRIOR_VARIANCE, collapse
from dagviz.scores.losses import CENTRED_LOGISTIC, LOGISTIC, loss
from dagviz.solvers.methods import methods_of
from dagviz.solvers.monitor import Monitor

COLLIDER = LogisticSEM([[0, 0, 1.5], [0, 0, -1.2], [0, 0, 0]])
DATA = COLLIDER.sample(10_000)


def test_samples_follow_the_model():
    rows = COLLIDER.sample(200_000, 1)
    for pattern in np.ndindex(2, 2, 2):
        chances = expit(np.array(pattern) @ COLLIDER.weights)
        expected = np.where(pattern, chances, 1 - chances).prod()
        assert (rows == pattern).all(axis=1).mean() == pytest.approx(expected, abs=0.004)
    assert sigmoid(np.array([-1e6, 0, 1e6])).tolist() == [0, 0.5, 1]
    with pytest.raises(InputError, match="cycle"):
        LogisticSEM([[0, 1], [1, 0]])


@pytest.mark.parametrize("kind", [LOGISTIC, CENTRED_LOGISTIC])
@pytest.mark.parametrize("p, n, density", [(1, 9, 1), (4, 300, 1), (11, 60, 0.3), (11, 60, 1), (9, 3, 1)])
def test_loss_and_gradient_match_the_formula_on_uncollapsed_rows(kind, p, n, density):
    rng = np.random.default_rng(p)
    ones = rng.random((n, p)) < 0.4
    weights = rng.normal(size=(p, p)) * (rng.random((p, p)) < density)

    def formula(point):
        inputs = ones - ones.mean(axis=0) * (kind == CENTRED_LOGISTIC)
        logits = inputs @ (point * (1 - np.eye(p))) + np.diag(point)
        return (
            (point**2).sum() / (2 * PRIOR_VARIANCE) - log_expit(np.where(ones, logits, -logits)).sum()
        ) / n

    data, gradient = collapse(ones), np.empty((p, p))
    assert data.shape[1] == len(np.unique(ones, axis=0))
    assert loss(kind, data, weights, gradient, np.empty((p, p))) == pytest.approx(formula(weights))
    steps = 1e-6 * np.eye(p * p).reshape(-1, p, p)
    slopes = [(formula(weights + step) - formula(weights - step)) / 2e-6 for step in steps]
    np.testing.assert_allclose(gradient.ravel(), slopes, atol=1e-7)


@pytest.mark.parametrize("method", ["auto", *methods_of(family_named("logistic"))])
@pytest.mark.slow
def test_the_papers_setting_is_far_better_than_the_empty_graph(method):
    errors, edges = [], []
    for seed in range(5):
        model = family_named("logistic").model(family_named("logistic").paper_sem(10, 1, "ER", seed), seed)
        result = fit(model.sample(10_000, seed), method, "logistic")
        assert result.status == "converged" and result.certified == (result.method == "exact")
        assert result.graph_score >= fit(model.sample(10_000, seed), "exact", "logistic").score - 1e-9
        errors.append(shd(result.cpdag, cpdag(model.weights)))
        edges.append(np.count_nonzero(model.weights))
    assert np.mean(errors) < np.mean(edges) / 2


@pytest.mark.parametrize("intercepts", [False, True])
def test_weights_and_probabilities_match_scikit_learn(intercepts):
    rows = DATA.copy()
    if intercepts:
        rows[:, 2] = np.random.default_rng(1).random(len(rows)) < expit(rows[:, :2] @ [2, 1.5] - 2.5)
    result = fit(rows, model="logistic", intercepts=intercepts, start=COLLIDER.weights != 0)
    assert np.array_equal(result.weights != 0, COLLIDER.weights != 0)
    peer = LogisticRegression(C=PRIOR_VARIANCE, fit_intercept=intercepts).fit(rows[:, :2], rows[:, 2])
    np.testing.assert_allclose(result.weights[:2, 2], peer.coef_[0], atol=0.02)
    chances = pickle.loads(pickle.dumps(result)).predict(rows)
    np.testing.assert_allclose(chances[:, 2], peer.predict_proba(rows[:, :2])[:, 1], atol=0.005)
    np.testing.assert_allclose(chances[:, 0], rows[:, 0].mean() if intercepts else 0.5, atol=0.002)


@pytest.mark.parametrize("method", methods_of(family_named("logistic")))
@pytest.mark.parametrize("intercepts", [False, True])
def test_perfect_separation_gives_finite_weights(method, intercepts):
    rows = DATA[:, [0, 0]]
    result = fit(rows, method, "logistic", intercepts=intercepts)
    assert result.status == "converged" and np.count_nonzero(result.weights) == 1
    assert 3 < result.weights[0, 1] + result.weights[1, 0] < 30


def test_any_two_values_count_as_binary():
    expected, coded = fit(DATA, model="logistic"), DATA * [2, 1, 10] + [-1, 1, 5]
    result = fit(coded, model="logistic")
    assert np.array_equal(result.weights, expected.weights)
    np.testing.assert_allclose(result.predict(coded), expected.predict(DATA))
    assert fit(DATA[:, :1], model="logistic").weights.tolist() == [[0]]


@pytest.mark.parametrize(
    "data, options, message",
    [
        (pd.DataFrame(DATA).assign(age=np.arange(len(DATA)) % 3), {}, "'age' has more than two values"),
        (Covariance(np.eye(2), 50), {}, "needs rows"),
        (DATA, {"intercepts": "yes"}, "intercepts must be True or False"),
        (DATA, {"start": np.zeros((2, 2))}, "start is a matrix for 2 variables"),
    ],
)
def test_bad_input_is_refused(data, options, message):
    with pytest.raises(InputError, match=message):
        fit(data, model="logistic", **options)


def test_frames_stop_and_status():
    frames = []
    watched = fit(DATA, "logll-dagma", "logistic", intercepts=True, progress=frames.append)
    assert np.array_equal(watched.weights, fit(DATA, "logll-dagma", "logistic", intercepts=True).weights)
    assert frames[-1].done == 1 and np.array_equal(frames[-1].weights, watched.unthresholded)
    assert not any(np.diag(frame.weights).any() for frame in frames)
    assert fit(DATA, "logll-dagma", "logistic", stop=lambda: True).status == "stopped"
    assert fit(DATA, "dagma", "logistic", max_iterations=2).status == "not converged"


def test_constraints_are_kept():
    constraints = Constraints.none(3)
    constraints.allowed[0, 2], constraints.required[0, 1] = False, True
    table, rng = Table(DATA, COLLIDER.names), np.random.default_rng(0)
    result = methods_of(family_named("logistic"))["logll-dagma"].load()(
        table, constraints, Monitor(), rng=rng, intercepts=True
    )
    assert constraints.admit(result.weights) and np.count_nonzero(result.weights) > 1
