"""An effect from a learned graph leads with the posterior, and its 0 never stands without doubt."""

import json

import numpy as np
import pandas as pd
import pytest

import dagviz
from dagviz import cli
from dagviz.inference.posterior import report, weighing
from dagviz.models.study import Upload
from dagviz.models.table import Table
from dagviz.verdicts import account
from tests.test_question_pages import page  # noqa: F401
from tests.test_questions import QUESTIONS
from tests.test_verdict_pages import words  # noqa: F401

# X1 → X2 is real, and too weak for the fit to keep.
NOISE = np.linalg.qr(np.c_[np.ones(200), np.random.default_rng(0).normal(size=(200, 3))])[0][:, 1:]
WEAK = pd.DataFrame(NOISE @ [[1, 0.2, 0], [0, 1, 0], [0, 0, 1]], columns=["X1", "X2", "X3"])
WIDE = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 101))).add_prefix("V")
DOUBT = "a 0 here does not show that there is no effect"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(rows, flags, code=0):
        rows.to_csv("rows.csv", index=False)
        assert cli.main(["fit", "rows.csv", *flags.split()]) == code
        printed = capsys.readouterr()
        return printed.err if code else json.loads(printed.out) if "--json" in flags else printed.out

    return run


def test_a_learned_zero_is_doubted_and_points_to_the_posterior(monkeypatch):
    monkeypatch.setattr(weighing, "weigh", None)
    result = dagviz.fit(WEAK)
    for graph in (result, result.graph):
        found = dagviz.effects(graph, WEAK, "X1", "X2")
        assert found.values.tolist() == [0] and "may be wrong" in found.to_frame()["recipe"][0]
        assert DOUBT in found.verdict and "posterior(data).effect('X1', 'X2')" in found.verdict
    assert "may be wrong" not in dagviz.effects(np.zeros((3, 3)), WEAK, "X1", "X2").verdict
    population = dagviz.Covariance(dagviz.preset("chain").covariance())
    said = dagviz.effects(dagviz.fit(population), population, "X1", "X2").verdict
    assert "only if the number of rows is known" in said and "posterior(" not in said


def test_the_command_leads_with_the_posterior(run):
    said, expected = run(WEAK, "--effect X1 X2"), dagviz.posterior(WEAK).effect("X1", "X2")
    assert expected.high > 0.2 and 0.5 < expected.zero < 0.7
    assert said.index(expected.verdict) < said.index(DOUBT) and "posterior(" not in said
    assert "How sure?" not in said


@pytest.mark.parametrize(
    ("name", "flags", "ends", "options"),
    [
        ("adjusted-then-effect", "--adjust-for clinic", "dose recovery", {"adjust_for": ["clinic"]}),
        (
            "knockout",
            "--conditions cond --target koB B",
            "A B",
            {"conditions": "cond", "targets": {"koB": ["B"]}},
        ),
    ],
)
def test_the_posterior_has_the_fits_preparation(run, name, flags, ends, options):
    rows = pd.read_csv(QUESTIONS / f"{name}.csv")
    found = run(rows, f"{flags} --effect {ends} --seed 4 --draws 500 --json")["effect"]["posterior"]
    expected = dagviz.posterior(rows, 4, draws=500, **options).effect(*ends.split())
    assert [found[key] for key in ("low", "high", "zero")] == pytest.approx(
        [expected.low, expected.high, expected.zero]
    )


def test_a_zero_that_knowledge_forces_is_credited_to_it(run, tmp_path):
    (tmp_path / "no.csv").write_text("from,to\nX1,X2\nX1,X3\n")
    said = run(WEAK, "--forbid no.csv --effect X1 X2 --posterior")
    assert "rules out any effect of X1 on X2. Without your background knowledge, the probability of" in said
    assert "  from the data alone  joined" in said


def test_classes_and_pairs_are_printed_saved_and_drawn(run, tmp_path):
    expected = dagviz.posterior(WEAK)
    found = run(WEAK, "--posterior --json")["posterior"]
    assert found["pairs"] == expected.rows()
    assert [each["probability"] for each in found["classes"]] == [c.probability for c in expected.classes]
    assert found["classes"][0]["edges"] == [{"source": "X1", "target": "X2", "directed": False}]
    said = run(WEAK, "--posterior")
    assert "1 DAG, the learned graph  the first, dropping X1 — X2" in said
    assert "The likeliest class is not the learned graph" in said
    assert f"X1, X2  joined {expected.adjacent[0, 1]:.0%}: direction open" in said
    rows = pd.DataFrame(dagviz.preset("chain").sample(500), columns=WEAK.columns)
    both = run(rows, "--posterior --bootstrap 3 --out graph.svg --json")
    assert both["bootstrap"] and any("The picture has the probabilities" in note for note in both["notes"])
    assert "99%" in (tmp_path / "graph.svg").read_text(encoding="utf-8")


@pytest.mark.slow
def test_where_there_is_no_posterior_the_command_says_why(run):
    said = run(WIDE, "--effect V0 V1")
    assert "up to 100 variables, and these data have 101" in said and DOUBT in said
    assert "these data have 101. Leave out --posterior" in run(WIDE, "--posterior", 2)
    assert "under the neural model" in run(WEAK, "--posterior --model neural", 2)
    assert "--draws needs --posterior or --effect" in run(WEAK, "--draws 500", 2)


@pytest.mark.slow
def test_chains_that_disagree_are_named_beside_the_answer(run, words, monkeypatch):  # noqa: F811
    for module in (report, weighing):
        monkeypatch.setattr(module, "MOST_DISAGREEMENT", -1)
    found = run(WEAK, "--effect X1 X2 --posterior --json")
    assert "Do not rely" in found["effect"]["lead"] and "not mixed" in found["posterior"]["warning"]
    assert "Do not rely" in words("effects", upload=Upload("weak.csv", Table(WEAK.values, tuple(WEAK))))


@pytest.mark.slow
def test_the_page_leads_with_the_posterior_of_an_upload(words):  # noqa: F811
    said = words("effects", upload=Upload("weak.csv", Table(WEAK.values, tuple(WEAK))))
    assert said.index(dagviz.posterior(WEAK).effect("X1", "X2").verdict) < said.index(DOUBT)


@pytest.mark.slow
def test_the_page_weighs_the_simulated_experiments_too(page):  # noqa: F811
    asked = {"effects_cause": 1, "effects_outcome": 2, "paths_graph": "learned"}
    assert "X2 on X3 lies between 0 and" in page("effects", "chain", **asked)
    assert "no effect is under 1%" in page("effects", "chain", interventions_targets=(1,), **asked)


@pytest.mark.slow
def test_the_page_weighs_no_graphs_for_the_truth_or_another_model(page, monkeypatch):  # noqa: F811
    monkeypatch.setattr(account, "posterior", None)
    assert "choice of graph" not in page("effects", "chain")
    said = page("effects", "chain", family="logistic", paths_graph="learned")
    assert "needs data from a linear model" in said and "intervals are too narrow" in said


def test_effects_of_both_signs_are_given_no_typical_size():
    values = np.repeat([-1.0, 0, 0.001, 1], [20, 50, 10, 20])
    assert dagviz.PosteriorEffect("A", "B", -1, 1, 0.5, values, ()).verdict.endswith("may have either sign.")
