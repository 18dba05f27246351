"""Blanks and categories: EM against a general optimiser, and adjusting against least squares."""

import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz import InputError, fit
from dagviz.cli import main
from dagviz.models.preparation import prepared
from dagviz.models.scenario import Scenario
from dagviz.models.study import Study
from dagviz.ui.data.scatter_matrix import scatter_matrix
from dagviz.ui.solver.recipe import recipe
from tests.shared import ROOT


def with_blanks(rows, share=0.15, seed=0):
    return np.where(np.random.default_rng(seed).random(rows.shape) < share, np.nan, rows)


def sites(n=300):
    """The site alone moves a and b; c follows b."""
    rng = np.random.default_rng(1)
    code = rng.integers(3, size=n)
    a, b = np.array([0, 4, -3])[code] + rng.normal(size=(2, n))
    return pd.DataFrame(
        {"a": a, "site": np.array(["x", "y", "z"])[code], "b": b, "c": b + rng.normal(size=n)}
    )


@pytest.mark.parametrize("adjust_for", [[], ["site"]])
@pytest.mark.slow
def test_em_maximises_the_likelihood_of_the_cells_that_were_seen(adjust_for):
    frame = sites(120)
    frame[["a", "b", "c"]] = rows = with_blanks(frame[["a", "b", "c"]].to_numpy())
    design = pd.get_dummies(frame.site).to_numpy(float) if adjust_for else np.ones((120, 1))
    seen, lower = ~np.isnan(rows), np.tril_indices(3)
    groups = [(each, (seen == each).all(axis=1)) for each in np.unique(seen, axis=0) if each.any()]

    def covariance(point):
        factor = np.zeros((3, 3))
        factor[lower] = point[:6]
        return factor @ factor.T + 1e-6 * np.eye(3)

    def loss(point):
        errors, matrix = rows - design @ point[6:].reshape(-1, 3), covariance(point)
        return -sum(
            stats.multivariate_normal.logpdf(errors[alike][:, each], cov=matrix[np.ix_(each, each)]).sum()
            for each, alike in groups
        )

    best = optimize.minimize(loss, np.r_[2 * np.eye(3)[lower], np.zeros(3 * design.shape[1])]).x
    table = prepared(frame if adjust_for else rows, missing="em", adjust_for=adjust_for)
    n = len(table.values)
    np.testing.assert_allclose(
        table.covariance.matrix * (n - design.shape[1] + 1) / n, covariance(best), rtol=1e-3, atol=1e-3
    )
    assert table.covariance.n < 0.7 * n and "missing at random" in " ".join(table.notes)
    np.testing.assert_allclose(
        table.standardized().covariance.matrix, table.covariance.correlation, atol=1e-5
    )


def test_adjusting_is_least_squares_on_the_indicators():
    frame = sites().assign(batch=np.arange(300) % 4, region=lambda f: f.site == "x")
    categories = ["site", "batch", "region"]
    design = pd.get_dummies(frame[categories].astype(str)).to_numpy(float)
    rows = frame[["a", "b", "c"]].to_numpy()
    errors = rows - design @ np.linalg.lstsq(design, rows)[0]
    table = prepared(frame, adjust_for=categories)
    assert table.names == ("a", "b", "c") and table.covariance.n == 300 - 5
    np.testing.assert_allclose(table.covariance.matrix, errors.T @ errors / 295)
    np.testing.assert_allclose(table.adjusted_values(), errors + rows.mean(axis=0))
    assert prepared(table).notes == table.notes and "common effect" in table.notes[0]


def test_adjusting_removes_a_false_edge_in_fit_bootstrap_and_learners():
    frame = sites()
    assert fit(frame.drop(columns="site")).cpdag[0].any()
    truth = [[0, 0, 0], [0, 0, 1], [0, 1, 0]]
    for method in ("auto", fit):
        assert dagviz.shd(fit(frame, method, adjust_for=["site"]).cpdag, truth) == 0
    frame[["a", "c"]] = with_blanks(frame[["a", "c"]].to_numpy())
    shares = dagviz.bootstrap(frame, 10, missing="em", adjust_for=["site"])
    assert shares.resamples == 10 and shares.adjacent[1, 2] == 1 and shares.adjacent[0].max() <= 0.2
    assert "missing='em', adjust_for=['site']" in fit(frame, missing="em", adjust_for=["site"]).summary()
    assert dagviz.check_scale_invariance("exact", frame, missing="em", adjust_for=["site"]).invariant


def test_drop_is_a_fit_of_the_complete_rows():
    rows = with_blanks(dagviz.preset("diamond").sample(400))
    expected = fit(rows[~np.isnan(rows).any(axis=1)]).weights
    masked = np.ma.array(np.nan_to_num(rows, nan=999), mask=np.isnan(rows))
    for data in (rows, masked, list(masked)):
        np.testing.assert_array_equal(fit(data, missing="drop").weights, expected)
        with pytest.raises(InputError, match='missing="em"'):
            fit(data)


def test_a_column_that_is_mostly_blank_lowers_n():
    rows = dagviz.random_sem(10, 1).sample(500)
    rows[60:, 0] = np.nan
    assert prepared(rows, missing="em").covariance.n == 60


GAPS = with_blanks(dagviz.preset("diamond").sample(200))
APART = np.where(np.arange(200)[:, None] % 2 == [0, 1, 2, 2], np.nan, dagviz.preset("diamond").sample(200))
TOTAL = with_blanks(sites().drop(columns="site").assign(total=lambda f: f.a + f.b).to_numpy())


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (GAPS, {"missing": "em", "method": fit}, "needs complete rows"),
        (GAPS, {"missing": "em", "model": "neural"}, "needs complete rows"),
        (GAPS, {"missing": "mean"}, "must be one of"),
        (APART, {"missing": "em"}, "'X1', 'X2' have values together in 0 rows"),
        (APART, {"missing": "drop"}, 'missing="em"'),
        (TOTAL, {"missing": "em"}, "'X4' is collinear with 'X1', 'X2'"),
        (sites(), {"adjust_for": ["town"]}, "'town', which is no column"),
        (sites(), {"adjust_for": ["site", "a"]}, "count as n = 1, too few"),
        (sites(), {"adjust_for": ["site"], "model": "logistic"}, "must stay binary"),
        (sites().assign(c=lambda f: f.site == "x"), {"adjust_for": ["site"]}, "'c' is constant after"),
        (dagviz.Covariance(np.eye(2)), {"adjust_for": ["X1"]}, "needs rows"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(data, options, cause):
    with pytest.raises(InputError, match=cause):
        fit(data, **options)


def test_a_table_with_hardly_a_complete_row_is_fitted_with_a_prior():
    path = ROOT / "tests/samples/tables/scattered-missing.csv"
    table = prepared(dagviz.read_table(path, missing="em"))
    assert "ridge prior" in table.notes[-1] and fit(table).weights.any()
    pairwise = pd.read_csv(path).corr().to_numpy()
    assert np.abs(table.covariance.correlation - pairwise).mean() < 0.08


@pytest.fixture
def survey(tmp_path):
    frame = sites().assign(batch=np.arange(300) % 4)
    frame[["a", "b", "c"]] = with_blanks(frame[["a", "b", "c"]].to_numpy())
    frame.to_csv(path := tmp_path / "survey.csv", index=False)
    return path, frame


def test_the_command_fits_as_the_library_does(survey, capsys):
    path, frame = survey
    flags = "--missing em --adjust-for site batch --bootstrap 3 --check --json"
    assert main(["fit", str(path), *flags.split()]) == 0
    report, expected = (
        json.loads(capsys.readouterr().out),
        fit(frame, missing="em", adjust_for=["site", "batch"]),
    )
    assert [edge["weight"] for edge in report["edges"]] == pytest.approx(
        expected.weights[expected.weights != 0]
    )
    assert "missing at random" in str(report["notes"]) and "common effect" in str(report["notes"])


@pytest.mark.slow
def test_the_upload_view_and_the_recipe_fit_as_the_library_does(survey, monkeypatch):
    path, frame = survey
    app = AppTest.from_string("from dagviz.ui.data import uploading\nuploading.render()", default_timeout=60)
    file = SimpleNamespace(name=str(path), content=path.read_bytes(), identity="survey")
    monkeypatch.setattr("dagviz.ui.data.sources.chosen_file", lambda: (file, None))
    app.run().radio(key="table-missing-survey").set_value("em")
    next(box for box in app.multiselect if box.label == "Adjust for").set_value(["site", "batch"]).run()
    assert not app.exception and not app.error
    study = Study(Scenario(), app.session_state.upload)
    exec(recipe(study, {"result": {"standardize": False}}), scope := {})
    for result in (fit(study.covariance), scope["result"]):
        np.testing.assert_allclose(
            result.weights, fit(frame, missing="em", adjust_for=["site", "batch"]).weights
        )
    assert "nan" not in scatter_matrix(study.table.adjusted_values(), study.names, {}).lower()
