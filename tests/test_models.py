import numpy as np
import pandas as pd
import pytest

from dagviz import Covariance, InputError, LinearSEM, preset, random_sem
from dagviz.models.table import as_covariance, as_table
from tests.brute_force import exact_covariance


@pytest.mark.parametrize("kind", ["ER", "SF"])
def test_covariance_and_precision_agree_with_exact_fractions(kind):
    sem = random_sem(6, 1.5, kind, seed=1)
    expected = exact_covariance(sem.weights, sem.noise_variances).astype(float)
    np.testing.assert_allclose(sem.covariance(), expected, rtol=1e-12)
    np.testing.assert_allclose(sem.precision() @ expected, np.eye(6), atol=1e-10)


def test_samples_are_seeded_and_have_the_models_covariance():
    sem = preset("collider-unequal-noise")
    assert np.array_equal(sem.sample(5, seed=1), sem.sample(5, seed=1))
    assert not np.array_equal(sem.sample(5, seed=1), sem.sample(5, seed=2))
    np.testing.assert_allclose(np.cov(sem.sample(200_000).T), sem.covariance(), rtol=0.02, atol=0.05)


def test_random_models_follow_the_papers_set_up():
    sem = random_sem(100, 2, seed=3)
    weights, deviations = sem.weights[sem.weights != 0], np.sqrt(sem.noise_variances)
    assert len(weights) == 200 and 70 < (weights > 0).sum() < 130
    assert 0.5 <= np.abs(weights).min() < 0.55 and 1.45 < np.abs(weights).max() <= 1.5
    assert 0.1 <= deviations.min() < 0.15 and 0.65 < deviations.max() <= 0.7
    assert np.array_equal(sem.weights, random_sem(100, 2, seed=3).weights)


def test_a_model_keeps_its_own_copy_of_integer_input():
    weights, variances = np.array([[0, 2], [0, 0]]), np.array([1, 3])
    sem = LinearSEM(weights, variances)
    weights[0, 1] = variances[0] = 9
    assert sem.covariance().tolist() == [[1, 2], [2, 7]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[0, 1], [1, 0]], [1, 1]), "X1 → X2 → X1"),
        (([[0, 1], [0, 0]], [1, 0]), "'X2' must be positive"),
        (([[0, 1], [0, 0]], [1, np.nan]), "'X2' must be a finite number"),
        (([[0, 1], [0, 0]], [1]), "2 noise variances"),
        (([[0, 1], [0, 0]], [1, 1], ["a", "a"]), "named 'a'"),
        (([[0, np.inf], [0, 0]], [1, 1]), "row 1, column 2"),
    ],
)
def test_a_bad_model_is_refused_by_name(arguments, cause):
    with pytest.raises(InputError, match=cause):
        LinearSEM(*arguments)


def test_regression_agrees_with_least_squares_on_the_rows():
    sem = random_sem(6, 2, seed=2)
    rows = sem.sample(300) * [1e-3, 1, 1e3, 1, 5, 1] + 7
    weights, residuals = as_covariance(rows).regress(sem.weights != 0)
    for j in range(6):
        parents = np.flatnonzero(sem.weights[:, j])
        slopes, squares, *_ = np.linalg.lstsq(np.column_stack([np.ones(300), rows[:, parents]]), rows[:, j])
        np.testing.assert_allclose(weights[parents, j], slopes[1:], rtol=1e-6)
        assert residuals[j] == pytest.approx(squares[0] / 300)


def test_a_data_frame_keeps_its_names_and_standardizes():
    rows = preset("chain").sample(50)
    table = as_table(pd.DataFrame(rows, columns=["a", "b", "c"]))
    assert table.covariance.names == ("a", "b", "c") and table.covariance.n == 50
    np.testing.assert_allclose(table.covariance.matrix, np.cov(rows.T, bias=True))
    np.testing.assert_allclose(table.standardized().covariance.matrix, np.corrcoef(rows.T))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda frame: frame.assign(b=frame.b.where(frame.index != 4)), "'b' has NaN in row 5"),
        (lambda frame: frame.assign(b=0.1), "'b' is constant"),
        (lambda frame: frame.assign(c=frame.a - 2 * frame.b), "'c' is collinear with 'a', 'b'"),
        (lambda frame: frame.assign(a="text"), "'a' is not numeric"),
        (lambda frame: frame.head(3), "more rows than variables"),
    ],
)
def test_bad_data_are_refused_by_name(spoil, cause):
    with pytest.raises(InputError, match=cause):
        as_covariance(spoil(pd.DataFrame(preset("chain").sample(50), columns=["a", "b", "c"])))


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([[1, 0.5], [0, 1]], "not symmetric"),
        ([[1, 2], [2, 1]], "not positive definite"),
        ([[1, 0], [0, 0]], "'X2'"),
    ],
)
def test_a_bad_covariance_is_refused(values, cause):
    with pytest.raises(InputError, match=cause):
        Covariance(values)
