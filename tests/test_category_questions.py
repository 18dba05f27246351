"""The model check and effects with categories: against other packages, and their levels by simulation."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import dagviz
from dagviz.cli import main
from dagviz.inference.independence import independence_test
from dagviz.models.column_checks import column_warnings
from dagviz.models.families import CATEGORICAL, LINEAR, MIXED
from dagviz.models.indicators import indicator_groups
from dagviz.models.table import as_table
from tests.kinds_of_data import categorical, confounded, mixed

QUESTIONS = Path(__file__).parent / "samples" / "questions"
CLINICS = QUESTIONS / "three-level-cause.csv"
FORK = nx.DiGraph([("clinic", "dose"), ("clinic", "recovery")])
CONFOUNDED = nx.DiGraph(
    [*((a, b) for a in ("site", "sex") for b in ("dose", "outcome")), ("dose", "outcome")]
)
CHAIN = dagviz.preset("chain")


def test_full_tables_get_the_usual_g_test_and_numbers_the_usual_f_test():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.choice(list("xyz"), 900), "b": rng.choice(list("uvw"), 900)})
    usual = stats.chi2_contingency(pd.crosstab(frame["a"], frame["b"]), lambda_="log-likelihood").pvalue
    assert independence_test(as_table(frame), CATEGORICAL, 0, 1, []).p_value == pytest.approx(usual, rel=0.02)
    frame["b"] = rng.normal(size=900)
    usual = stats.f_oneway(*(rows for _, rows in frame.groupby("a")["b"])).pvalue
    assert independence_test(as_table(frame), MIXED, 0, 1, []).p_value == pytest.approx(usual)
    numbers = as_table(CHAIN.sample(50))
    assert independence_test(numbers, MIXED, 0, 2, [1]) == pytest.approx(
        independence_test(numbers, LINEAR, 2, 0, [1])
    )


def test_a_category_given_a_number_gets_the_logistic_likelihood_ratio():
    frame = mixed(
        dagviz.LinearSEM(np.array([[0, 1, 1], [0, 0, 1], [0, 0, 0.0]]), np.ones(3)), 1500, 0, (0, 4, 3)
    )
    losses = [
        log_loss(
            frame["X3"], LogisticRegression(C=1e9, tol=1e-8).fit(inputs, frame["X3"]).predict_proba(inputs)
        )
        for inputs in (frame[["X1"]], pd.get_dummies(frame[["X1", "X2"]]))
    ]
    strength = independence_test(as_table(frame), MIXED, 1, 2, [0]).strength
    assert strength == pytest.approx(np.sqrt(1 - np.exp(2 * (losses[1] - losses[0]))), rel=0.05)


def test_two_rare_levels_that_coincide_get_the_exact_chance():
    frame = pd.DataFrame(np.eye(1000, 1).repeat(2, axis=1))
    assert independence_test(as_table(frame), CATEGORICAL, 0, 1, []).p_value == pytest.approx(1 / 1000)


@pytest.mark.slow
@pytest.mark.parametrize(("p", "k", "n", "samples"), [(4, 1, 60, 80), (12, 2, 150, 30)])
@pytest.mark.parametrize("model", ["categorical", "mixed", "logistic"])
def test_a_true_graph_is_seldom_refuted_even_by_sparse_tables(model, p, k, n, samples):
    refuted, failed = [], []
    for seed in range(samples):
        sem = dagviz.random_sem(p, k, seed=seed)
        levels = (2,) if model == "logistic" else (0, 3, 2)
        frame = categorical(sem, n, seed) if model == "categorical" else mixed(sem, n, seed, levels)
        if frame.nunique().min() > 1:
            check = dagviz.check_fit(sem, frame, model=model)
            refuted.append(check.p_value < 0.05)
            failed += list(check.independences["p_value"] < 0.05)
    assert len(refuted) > 0.8 * samples
    assert sum(refuted) <= stats.binom.ppf(0.99, len(refuted), 0.05)
    assert 0.005 < np.mean(failed) < 0.085


def test_a_wrong_graph_is_refuted_whatever_the_levels_and_columns_are_called():
    frame, fork = categorical(CHAIN, 500, 0), dagviz.preset("fork")
    check = dagviz.check_fit(fork, frame)
    assert (check.model, check.df, check.independences["rejected"].tolist()) == ("categorical", 1, [True])
    assert "The data refute" in check.verdict
    assert "with strength" in " ".join(check._display().sentences)
    assert not {"nan", "rmsea", "χ²"} & set(" ".join(check._display().sentences).lower().split())
    assert "<svg" in check._repr_html_()
    renamed = frame.astype(str).replace({"a": "z"}).iloc[::-1, ::-1]
    assert np.log(dagviz.check_fit(fork, renamed).p_value) == pytest.approx(np.log(check.p_value))


def test_a_category_that_the_reader_set_aside_is_checked_as_a_variable():
    check = dagviz.check_fit(FORK, dagviz.read_table(CLINICS))
    assert (check.model, check.independences["given"].tolist()) == ("mixed", [("clinic",)])
    assert check.p_value == pytest.approx(dagviz.check_fit(FORK, pd.read_csv(CLINICS)).p_value)
    assert check.p_value > 0.05
    with pytest.raises(dagviz.InputError, match="'clinic'"):
        dagviz.check_fit(FORK, dagviz.read_table(CLINICS), model="linear")


def test_a_result_is_checked_under_its_own_model():
    frame = pd.read_csv(QUESTIONS / "binary-collider.csv")
    result = dagviz.fit(frame, "exact", "logistic", intercepts=True)
    check = dagviz.check_fit(result, frame)
    assert (check.model, check.df) == ("logistic", 3)
    assert check.p_value > 0.05
    assert "probability that cough is 'yes'" in dagviz.effects(result, frame, "smoke", "cough").verdict


def test_an_experiment_tells_an_arrow_from_its_reverse():
    frame = categorical(CHAIN, 1200, 0)[["X1", "X2"]].assign(arm=np.repeat(["seen", "set"], 600))
    frame.loc[600:, "X2"] = np.random.default_rng(0).choice(list("abc"), 600)
    frame = frame[(frame["arm"] == "seen") | (frame["X2"] != "a")]
    right, wrong = (
        dagviz.check_fit(nx.DiGraph([edge]), frame, conditions="arm", targets={"set": ["X2"]})
        for edge in (("X1", "X2"), ("X2", "X1"))
    )
    assert wrong.p_value < 0.001 < 0.05 < right.p_value
    assert "the way that X1 depends" in wrong.verdict


def test_hidden_causes_work_where_an_adjustment_does(tmp_path):
    (path := tmp_path / "g.dagitty").write_text("dag { X1 -> X2; X2 <-> X3 }")
    frame = categorical(dagviz.LinearSEM(np.array([[0, 1, 0], [0, 0, 0], [0, 1, 0.0]]), np.ones(3)), 500, 0)
    check = dagviz.check_fit(dagviz.read_graph(path), frame)
    assert check.independences["given"].tolist() == [()]
    frame = confounded(300, 1, True, False)[0]
    path.write_text("dag { site <-> dose; site -> outcome; dose -> outcome }")
    assert dagviz.effects(dagviz.read_graph(path), frame, "dose", "outcome").groups[0].adjust_for == ("site",)
    path.write_text("dag { site -> dose; dose <-> outcome; dose -> outcome }")
    with pytest.raises(dagviz.InputError, match="only in the linear model"):
        dagviz.effects(dagviz.read_graph(path), frame, "dose", "outcome")


def test_what_has_no_answer_is_refused_by_name():
    frame = pd.read_csv(CLINICS)
    with pytest.raises(dagviz.InputError, match="The cause 'clinic' is a category"):
        dagviz.effects(FORK, frame, "clinic", "dose")
    with pytest.raises(dagviz.InputError, match="needs complete rows"):
        dagviz.check_fit(FORK, frame.assign(dose=frame["dose"].mask(frame.index < 5)), missing="em")
    with pytest.raises(dagviz.InputError, match="'dose'"):
        dagviz.check_fit(FORK, frame, model="logistic")
    triangle = nx.DiGraph([*FORK.edges, ("dose", "recovery")])
    with pytest.raises(dagviz.InputError, match=r"category 'clinic'.* rank 'dose'"):
        dagviz.effects(triangle, frame.round(), "dose", "recovery", ordinal="dose", known=True)


def test_an_effect_is_the_regression_or_the_average_that_its_recipe_names():
    frame = confounded(2000, 1, False, False)[0]
    design = pd.get_dummies(frame[["dose", "sex", "site"]], dtype=float)
    found = dagviz.effects(CONFOUNDED, frame, "dose", "outcome", known=True)
    assert found.values == pytest.approx(np.linalg.lstsq(design, frame["outcome"])[0][:1])
    assert found.groups[0].recipe == "adjust for the levels of site and sex"
    frame = confounded(2000, 1, True, True)[0]
    means = frame.groupby(["site", "sex", "dose"], observed=True)["outcome"].mean().unstack()
    shares = frame.value_counts(["site", "sex"], normalize=True)
    found = dagviz.effects(CONFOUNDED, frame, "dose", "outcome", known=True)
    assert found.values == pytest.approx([((means[1] - means[0]) * shares).sum()])
    assert "the probability that outcome is '1' when dose goes from '0' to '1'" in found.verdict


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n", "cause", "outcome"), [(60, False, False), (60, True, True), (2000, False, True)]
)
def test_the_intervals_cover_the_average_effect(n, cause, outcome):
    covered = 0
    for seed in range(1, 81):
        frame, truth = confounded(n, seed, cause, outcome)
        (group,) = dagviz.effects(CONFOUNDED, frame, "dose", "outcome", known=True).groups
        covered += group.low <= truth <= group.high
    assert covered >= 71


def test_the_command_prints_only_what_the_model_has(tmp_path, capsys):
    (path := tmp_path / "g.dagitty").write_text("dag { clinic -> dose; clinic -> recovery; age -> recovery }")
    command = ["check", str(path), str(CLINICS), "--effect", "age", "recovery"]
    assert main(command) == 0
    text = capsys.readouterr().out
    assert "do not refute" in text
    assert not {"Weights", "RMSEA", "nan"} & set(text.split())
    assert main([*command, "--model", "mixed", "--json"]) == 0
    check = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)["check"]
    assert (check["model"], check["chi2"], len(check["independences"])) == ("mixed", None, 3)


@pytest.mark.parametrize("dropped", [False, True])
def test_one_categorys_indicators_are_pointed_out(dropped):
    frame = pd.read_csv(CLINICS).assign(sex=np.random.default_rng(0).integers(2, size=200))
    table = as_table(pd.get_dummies(frame, drop_first=dropped, dtype=float))
    assert indicator_groups(table) == [[name for name in table.names if name.startswith("clinic")]]
    assert any("indicators of one category" in warning for warning in column_warnings(table))


def test_unrelated_columns_of_rare_ones_are_not_taken_for_indicators():
    rng = np.random.default_rng(0)
    tables = (rng.random((n, 20)) < rng.uniform(0.01, 0.4, 20) for n in (20, 60, 300) * 100)
    assert sum(bool(indicator_groups(as_table(rows * 1.0))) for rows in tables) <= 1
