import numpy as np
import pytest
from scipy import stats

from dagviz.models.column_checks import column_warnings
from dagviz.models.table import Table

A, B, C = np.random.default_rng(0).normal(size=(3, 400))


def warnings_for(**columns):
    return column_warnings(Table(np.column_stack(list(columns.values())), tuple(columns)))


@pytest.mark.filterwarnings("error")
def test_gaussian_columns_pass_in_any_units():
    assert warnings_for(a=A * 1e200, b=B * 1e-200, c=C + A + 1e6) == []


@pytest.mark.parametrize(
    ("column", "phrase"),
    [
        (np.full(400, 0.1), "Constant: 'x'"),
        (C > 0, "Binary: 'x'"),
        (np.clip(C.round(), -2, 2), "distinct values: 'x'"),
        (np.exp(2 * C), "skewed: 'x'. Their logarithms"),
        (-np.exp(2 * C), "skewed: 'x'. The Gaussian"),
        (A * 1000 + 3, "'x' duplicates, up to its units, 'a'"),
        (A - 2 * B, "'x' is collinear with 'a', 'b'"),
        (np.r_[np.nan, C[1:]], "infinite values in 'x'"),
    ],
)
def test_each_fault_is_named(column, phrase):
    (warning,) = warnings_for(a=A, b=B, x=column)
    assert phrase in warning


def test_skewness_agrees_with_scipy():
    for power in np.linspace(0.2, 1.5, 20):
        column = np.exp(power * A)
        assert bool(warnings_for(b=B, x=column)) == (stats.skew(column) > 2)


def test_every_dependent_column_is_named():
    found = warnings_for(a=A, twin=A, b=B, total=A + B, c=C)
    assert [warning.split()[0] for warning in found] == ["'twin'", "'total'"]


def test_too_few_rows_and_singular_matrices():
    assert "too few" in warnings_for(a=A[:2], b=B[:2])[0]
    assert "'b' duplicates" in column_warnings(Table(np.ones((2, 2)), ("a", "b"), sample_size=9))[0]
