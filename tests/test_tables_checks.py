import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from dagviz import random_sem
from dagviz.models.column_checks import column_warnings
from dagviz.models.labels_as_numbers import label_kind
from dagviz.models.noise import NOISES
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


DAYS = np.random.default_rng(1).integers(0, 700, 400)
DATES = pd.Timestamp("2021-03-01") + pd.to_timedelta(DAYS, "D")


@pytest.mark.parametrize(
    ("name", "column", "form"),
    [
        ("visit", (DATES - pd.Timestamp("1899-12-30")).days, "days since 1900"),
        ("t", 36526 + 30.5 * np.arange(400), "days since 1900"),
        ("visit", DATES.strftime("%Y%m%d").astype(int), "year, month and day"),
        ("logged", (DATES - pd.Timestamp("1970-01-01")).total_seconds(), "seconds since 1970"),
        ("logged", (DATES - pd.Timestamp("1970-01-01")).total_seconds() * 1000, "milliseconds since 1970"),
        ("birthDate", 12000 + 20 * DAYS, "days since some fixed day"),
    ],
)
def test_serial_dates_are_pointed_out(name, column, form):
    (warning,) = warnings_for(a=A, **{name: np.asarray(column)})
    assert f"dates that are stored as numbers: '{name}' ({form}" in warning


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("salary", (42000 + 2500 * C).round()),
        ("salary", 40000 + 100 * (DAYS % 15)),
        ("year", np.arange(1601, 2001)),
        ("t", np.arange(400)),
        ("rating", np.clip(A + C + 3, 1, 5).round()),
        ("hours", DAYS % 12),
        ("class_size", DAYS % 20 + 10),
        ("speed", np.resize([31.7, 39.6, 55.5], 400)),
    ],
)
def test_measurements_are_not_called_dates_ids_or_codes(name, column):
    assert not re.search("dates|ID|codes", " ".join(warnings_for(a=A, b=B, **{name: column})))


def test_a_short_table_s_serial_dates_are_pointed_out():
    assert "'visit' (days" in warnings_for(a=A[:6], visit=44269 + DAYS[:6])[0]


def test_codes_show_by_their_name_or_by_means_that_jump_about():
    codes = DAYS % 6
    for columns in (
        {"a": A, "siteCode": 10 * codes},
        {"a": A + np.array([0, 2, -1, 1, -2, 1])[codes], "q": codes},
    ):
        (warning,) = warnings_for(**columns)
        assert f"may be codes for categories: '{list(columns)[1]}'" in warning


@pytest.mark.parametrize("noise", NOISES)
def test_ratings_are_seldom_called_codes(noise):
    called = []
    for seed, n in enumerate([25, 100, 1000] * 2):
        rows = random_sem(12, 2, seed=seed).sample(n, seed, noise)
        ratings = np.clip(rows / rows.std(axis=0) + 3, 1, 5).round()
        called += [label_kind("item", ratings, j) for j in range(12)]
    assert called.count("codes") <= 1
