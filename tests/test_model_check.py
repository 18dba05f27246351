import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from statsmodels.stats.multitest import multipletests

import dagviz
from tests.shared import shared_file


@pytest.mark.parametrize(
    ("name", "chi2", "df"), [("marks/marks.csv", 6.874, 5), ("sachs/sachs.observational.853.txt", 47.36, 47)]
)
def test_the_optimum_of_a_real_table_has_its_known_chi_square(name, chi2, df):
    table = dagviz.read_table(shared_file(f"data/{name}"))
    result = dagviz.fit(table)
    for graph in (result, result.cpdag, result.to_frame().iloc[::-1, ::-1], result.to_networkx()):
        check = dagviz.check_fit(graph, table)
        assert (check.chi2, check.df) == (pytest.approx(chi2, rel=1e-4), df)
    assert "looks better than it is" in " ".join(check.notes) and "do not refute" in check.verdict
    # 0.230 before the correction for its 88 rows.
    assert df != 5 or check.p_value == pytest.approx(0.257, abs=5e-4)


def test_every_figure_agrees_with_statsmodels():
    rows = pd.DataFrame(
        dagviz.random_sem(6, 1.5, seed=1).sample(80) * [1, 10, 0.1, 5, 1, 2], columns=list("abcdef")
    )
    dag = np.triu(np.random.default_rng(0).random((6, 6)) < 0.4, 1)
    check = dagviz.check_fit(dag, rows)

    def regress(child, parents):
        return sm.OLS(rows[child], rows[list(parents)].assign(one=1.0)).fit()

    fits = {name: regress(name, rows.columns[dag[:, j]]) for j, name in enumerate(rows)}
    complete = sum(regress(name, rows.columns[:j]).llf for j, name in enumerate(rows))
    assert check.chi2 == pytest.approx(2 * (complete - sum(fit.llf for fit in fits.values())))
    assert len(check.coefficients) == dag.sum() and len(check.independences) == check.df
    for source, target, *figures in check.coefficients.itertuples(index=False):
        fit = fits[target]
        expected = fit.params[source], fit.bse[source], *fit.conf_int().loc[source], fit.pvalues[source]
        assert figures == pytest.approx(expected)
    tests = check.independences
    p_values = [regress(row.second, [row.first, *row.given]).pvalues[row.first] for row in tests.itertuples()]
    assert tests["p_value"].tolist() == pytest.approx(p_values)
    assert tests["adjusted_p_value"].tolist() == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.slow
def test_true_models_are_rejected_at_about_the_nominal_rate():
    models = [dagviz.random_sem(5, 1, seed=seed) for seed in range(400)]
    checks = [dagviz.check_fit(sem, sem.sample(500, seed)) for seed, sem in enumerate(models)]
    assert 0.025 < np.mean([check.p_value < 0.05 for check in checks]) < 0.08
    assert 0.02 < np.mean([check.independences["rejected"].any() for check in checks]) < 0.08


def test_a_missing_edge_is_the_worst_independence():
    sem = dagviz.preset("diamond")
    lacking = sem.weights.copy()
    lacking[1, 3] = 0
    worst = dagviz.check_fit(lacking, sem.sample(500)).independences.iloc[0]
    assert (worst["first"], worst["second"], worst["given"], worst["rejected"]) == ("X2", "X4", ("X3",), True)


def test_complete_and_empty_graphs_and_what_cannot_be_tested():
    rows = dagviz.preset("chain").sample(50)
    complete = dagviz.check_fit(np.triu(np.ones((3, 3)), 1), rows)
    assert (complete.chi2, complete.df, complete.p_value) == (
        0,
        0,
        1,
    ) and "cannot refute" in complete._repr_html_()
    assert "Fails: " in dagviz.check_fit(np.zeros((3, 3)), rows)._repr_html_()
    for graph, data, message in [
        (np.roll(np.eye(3), 1, axis=1), rows, "cycle"),
        (np.zeros((2, 2)), rows, "has 3 variables, and 2 are needed"),
        (
            dagviz.preset("chain"),
            pd.DataFrame(rows, columns=list("abc")),
            "lacks 'X1', 'X2', 'X3'",
        ),
        (np.zeros((3, 3)), dagviz.Covariance(np.eye(3)), "sample size"),
    ]:
        with pytest.raises(dagviz.InputError, match=message):
            dagviz.check_fit(graph, data)
