"""EM ends on request, in every function that takes `stop`, and in the pages' queue."""

import numpy as np

import dagviz
from dagviz.ui.job_queue import Job


def blank_rows():
    rows = dagviz.random_sem(8, 1).sample(400)
    return np.where(np.random.default_rng(0).random(rows.shape) < 0.2, np.nan, rows)


def after(polls):
    remaining = iter(range(polls))
    return lambda: next(remaining, None) is None


def test_a_fit_stops_inside_em():
    result = dagviz.fit(blank_rows(), missing="em", stop=after(3))
    assert (result.status, result.score) == ("stopped", None) and "while EM" in result.summary()
    assert "_estimate" not in vars(result.provenance.data)


def test_the_bootstrap_and_the_scale_check_stop_inside_em():
    shares = dagviz.bootstrap(blank_rows(), 5, missing="em", stop=after(3))
    assert shares.resamples == 0 and "Stopped after 0 of 5 resamples." in shares.notes
    assert dagviz.check_scale_invariance("exact", blank_rows(), missing="em", stop=after(3)).invariant is None


def test_a_job_that_nobody_wants_stops_inside_em():
    table, unwanted = dagviz.Table(blank_rows(), None, missing="em"), after(3)
    (job := Job(0, lambda _: table.covariance, lambda: not unwanted())).run()
    assert (job.cancelled, job.result, job.error) == (True, None, None)


def test_standardizing_does_not_run_em_again(monkeypatch):
    table = dagviz.Table(blank_rows(), None, missing="em")
    standard = table.standardized()
    afresh = dagviz.Table(standard.values, None, missing="em").covariance
    monkeypatch.delattr("dagviz.models.table.estimate")
    assert dagviz.fit(standard).certified
    np.testing.assert_allclose(standard.covariance.matrix, afresh.matrix, atol=1e-5)
    np.testing.assert_allclose(
        standard.covariance.slope_errors(0, [1, 2]), afresh.slope_errors(0, [1, 2]), rtol=1e-3
    )
