"""EM's fast steps against the textbook's, and stopping them."""

from itertools import count

import numpy as np
import pytest

import dagviz
from dagviz.models import em
from dagviz.models.block_inverses import solve_blocks
from dagviz.models.moments import centred
from dagviz.stopping import StoppedError, stoppable
from tests.blanks import at_random


def textbook_step(rows, mean, covariance, prior_rows):
    filled, spread = rows.copy(), np.zeros_like(covariance)
    for row in filled:
        m, o = np.isnan(row), ~np.isnan(row)
        slopes = np.linalg.solve(covariance[np.ix_(o, o)], covariance[np.ix_(o, m)])
        row[m] = mean[m] + (row[o] - mean[o]) @ slopes
        spread[np.ix_(m, m)] += covariance[np.ix_(m, m)] - covariance[np.ix_(m, o)] @ slopes
    plain = np.cov(filled.T, bias=True) + spread / len(rows)
    ridged = (len(rows) * plain + prior_rows * np.diag(np.diag(plain))) / (len(rows) + prior_rows)
    return filled.mean(axis=0), ridged


def scores(p, n, share):
    rows = at_random(dagviz.random_sem(p, 1).sample(n), share)
    return (rows - np.nanmean(rows, axis=0)) / np.nanstd(rows, axis=0)


@pytest.mark.parametrize(("p", "n", "share", "prior_rows"), [(4, 80, 0.4, 0), (9, 60, 0.45, 1)])
@pytest.mark.slow
def test_em_ends_where_the_textbooks_steps_do(p, n, share, prior_rows):
    rows = scores(p, n, share)
    found, mean, covariance = em.maximise(rows, list("abcdefghi"[:p]), centred, 0), np.zeros(p), np.eye(p)
    for _ in range(300):
        mean, covariance = textbook_step(rows, mean, covariance, prior_rows)
    assert found.prior_rows == prior_rows
    np.testing.assert_allclose(found.covariance, covariance, atol=1e-4)


@pytest.mark.parametrize(("size", "rows"), [(0, 3), (1, 5), (7, 150), (101, 2)])
def test_blocks_are_solved_as_numpy_solves_each(size, rows):
    rng = np.random.default_rng(size)
    matrix, targets = np.cov(rng.normal(size=(110, 300))), rng.normal(size=(rows, size))
    columns = np.sort(rng.random((rows, 110)).argsort()[:, :size])
    total, expected = np.zeros((2, 110, 110))
    for own, target, found in zip(
        columns, targets, solve_blocks(matrix, columns, targets, total), strict=True
    ):
        expected[np.ix_(own, own)] += (inverse := np.linalg.inv(matrix[np.ix_(own, own)]))
        np.testing.assert_allclose(found, inverse @ target, atol=1e-10)
    np.testing.assert_allclose(np.tril(total), np.tril(expected), atol=1e-10)


def test_cutting_the_work_finer_changes_no_number(monkeypatch):
    def fitted():
        data = dagviz.Table(scores(5, 60, 0.15), tuple("abcde"), missing="em").covariance
        return np.append(data.matrix, data.slope_errors(0, [1, 2]))

    whole = fitted()
    monkeypatch.setattr("dagviz.stopping._OPERATIONS_AT_ONCE", 4000)
    np.testing.assert_allclose(fitted(), whole, rtol=1e-9)


def test_em_and_its_standard_errors_stop_when_asked_and_can_start_again():
    table, polls = dagviz.Table(scores(6, 200, 0.2), tuple("abcdef"), missing="em"), count()
    with stoppable(lambda: next(polls) == 20), pytest.raises(StoppedError):
        _ = table.covariance
    data = table.covariance
    with stoppable(lambda: True), pytest.raises(StoppedError):
        data.slope_errors(0, [1])
    assert next(polls) == 21 and data.slope_errors(0, [1]) > 0
