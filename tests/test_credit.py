"""What the data say, and what the user said."""

import json
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.cli import main
from dagviz.figures.style import GREEN
from dagviz.graphs.layout import layout
from dagviz.models.scenario import Scenario
from dagviz.models.study import Upload
from dagviz.models.table import as_table
from dagviz.solvers.methods import Method
from dagviz.solvers.shares import support_table
from tests.shared import ROOT

# Either order of X1 and X2 wins a class that compels it, though the data alone hardly prefer one.
TORN = dagviz.random_sem(4, 1, seed=45).sample(150, seed=45)
COLLIDER = dagviz.preset("collider").sample(2000)


def tiers(*names):
    return dagviz.Knowledge(tiers=[[name] for name in names])


def stroke(figure, source, target):
    return next(each for each in figure.drawings()[0].strokes() if each[:2] == (source, target))


def test_a_figure_takes_probabilities_and_says_which_they_are():
    rows = dagviz.preset("chain").sample(1000)
    result = dagviz.fit(rows)
    figure = result.figure(dagviz.posterior(rows, draws=500))
    assert figure.svg.count(" · &gt;99%<") == 2 and "probability" in figure.caption
    assert "resample" not in figure.caption and "resample" in result.figure(dagviz.bootstrap(rows, 2)).caption


def test_an_arrow_that_won_through_the_knowledge_is_not_credited_to_the_data():
    result = dagviz.fit(TORN, knowledge=tiers("X1", "X2"))
    assert result.cpdag[0, 1] and not result.cpdag[1, 0]
    assert stroke(result.figure(), 0, 1).colour == GREEN
    assert np.array_equal(result.without_knowledge.weights, dagviz.fit(TORN).weights)
    assert "X2 → X1, but the knowledge rules that arrow out" in result.conflicts[0]


@pytest.mark.parametrize("i, j", [(0, 1), (1, 0)])
def test_whichever_way_the_tiers_point_both_supports_show_that_the_data_are_torn(i, j):
    knowledge = tiers(f"X{i + 1}", f"X{j + 1}")
    result = dagviz.fit(TORN, knowledge=knowledge)
    assert result.cpdag[i, j] and not result.cpdag[j, i]
    for shares in (
        dagviz.bootstrap(TORN, 30, knowledge=knowledge),
        dagviz.posterior(TORN, knowledge=knowledge),
    ):
        arrow = stroke(result.figure(shares), i, j)
        bound, alone = map(int, re.findall(r"(\d+)%", arrow.label))
        assert arrow.colour == GREEN and bound > 80 and alone <= 50 and not shares.conflicts
        row = shares.to_frame().set_index(["source", "target"]).loc["X1", "X2"]
        assert round(100 * row["backward_without_knowledge" if i else "forward_without_knowledge"]) == alone
        assert (i, j) in shares.majority()[1] and "then without it" in shares._repr_html_()


def test_an_arrow_that_holds_alone_stays_solid():
    knowledge = tiers("X1", "X3")
    result, found = dagviz.fit(COLLIDER, knowledge=knowledge), dagviz.posterior(COLLIDER, knowledge=knowledge)
    assert not result.figure(found).drawings()[0].known and not found.majority()[1]
    assert result.conflicts == found.conflicts == ()


def test_the_bootstrap_without_knowledge_is_that_of_the_same_resamples():
    alone = dagviz.bootstrap(TORN, 10, seed=4, knowledge=tiers("X1", "X2")).without_knowledge
    pd.testing.assert_frame_equal(alone.to_frame(), dagviz.bootstrap(TORN, 10, seed=4).to_frame())


@pytest.mark.parametrize(
    "rules, said",
    [
        ({"tiers": [["X3"], ["X1"]]}, "the arrow X1 → X3.* rules that arrow out"),
        ({"forbidden": [("X1", "X3"), ("X3", "X1")]}, "an edge between X1 and X3.* rules that edge out"),
        ({"required": [("X3", "X1")]}, "the arrow X1 → X3.* requires X3 → X1"),
    ],
)
def test_the_data_speak_against_false_knowledge(rules, said):
    knowledge = dagviz.Knowledge(**rules)
    for work in (dagviz.fit, dagviz.bootstrap, dagviz.posterior):
        found = work(COLLIDER, knowledge=knowledge, **({"resamples": 20} if work is dagviz.bootstrap else {}))
        assert len(found.conflicts) == 2 and re.search(said, found.conflicts[0])
        assert found.conflicts[0] in found._repr_html_()


def test_the_second_fit_runs_once_and_only_for_the_credit(monkeypatch):
    runs, load = [], Method.load
    monkeypatch.setattr(Method, "load", lambda method: runs.append(method) or load(method))
    result = dagviz.fit(TORN, "exact", price=0.2, knowledge=tiers("X1", "X2"))
    assert repr(result) and result.summary() and result.graph and len(runs) == 1
    assert result.figure().svg and result.figure().caption and len(runs) == 2
    assert result.without_knowledge.score == dagviz.fit(TORN, "exact", price=0.2).score
    assert dagviz.fit(TORN, knowledge=tiers("X1", "X2"), stop=lambda: True).without_knowledge is None


@pytest.mark.parametrize(
    "options", [{"missing": "em"}, {"missing": "drop"}, {"missing": "em", "adjust_for": ["site"]}]
)
def test_the_second_fit_prepares_the_data_alike(options):
    frame = pd.DataFrame(np.array(TORN), columns=["X1", "X2", "X3", "X4"])
    frame.iloc[::9, 1] = np.nan
    if "adjust_for" in options:
        frame["site"] = ["a", "b", "c"] * 50
    alone = dagviz.fit(frame, knowledge=tiers("X1", "X2"), **options).without_knowledge
    assert alone.weights == pytest.approx(dagviz.fit(frame, **options).weights)


def test_the_experiments_keep_the_credit_for_their_arrows():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 2000))
    b[:1000] += a[:1000]
    frame = pd.DataFrame({"a": a, "b": b, "run": ["none"] * 1000 + ["set"] * 1000})
    result = dagviz.fit(frame, conditions="run", targets={"set": ["b"]}, knowledge=tiers("a", "b"))
    assert "follow from the experiments." in result.figure().caption


def test_the_command_shows_both(tmp_path, capsys):
    table, rules = tmp_path / "rows.csv", tmp_path / "tiers.txt"
    pd.DataFrame(np.array(TORN), columns=["X1", "X2", "X3", "X4"]).to_csv(table, index=False)
    rules.write_text("/knowledge\naddtemporal\n1 X1\n2 X2\n", encoding="utf-8")
    command = ["fit", str(table), "--knowledge", str(rules)]
    assert main([*command, "--bootstrap", "20"]) == 0
    printed = capsys.readouterr().out
    assert re.search("X1 → X2 +by knowledge; the data alone give X2 → X1", printed)
    assert re.search(r"X1, X2 +100% +→ +(9\d|100)% .* with the knowledge\n.* from the data alone", printed)
    assert main([*command, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert {"source": "X2", "target": "X1", "directed": True} in report["without_knowledge"]
    assert "X2 → X1" in report["conflicts"][0]


@pytest.mark.parametrize("p, density", [(3, 0), (6, 0.3), (12, 0.2), (60, 0.05)])
def test_each_tier_stands_above_the_next(p, density):
    rng = np.random.default_rng(p)
    for _ in range(5):
        # Even against the edges, as a path through a node in no tier may lead.
        dag, groups = np.triu(rng.random((p, p)) < density, 1), np.array_split(rng.permutation(p)[1:], 3)
        places = layout(dag, [group.tolist() for group in groups])
        assert len(np.unique(places, axis=0)) == p
        for upper, lower in pairwise(filter(len, groups)):
            assert places[upper, 1].max() < places[lower, 1].min()


def test_a_figure_is_laid_out_by_its_tiers():
    knowledge = tiers("X2", "X1", "X3")
    heights = np.array(dagviz.fit(COLLIDER, knowledge=knowledge).figure().drawings()[0].positions)[:, 1]
    assert heights[1] < heights[0] < heights[2]


@pytest.mark.slow
def test_the_pages_show_both_and_say_where_the_data_object():
    table = as_table(COLLIDER)
    upload = Upload("mine.csv", table, knowledge=tiers("X3", "X1"))
    for view in ("edges", "bootstrap"):
        app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
        app.session_state.scenario, app.session_state.upload = (
            Scenario().with_setting("sure.view", view),
            upload,
        )
        assert not app.switch_page("pages/sure.py").run().exception
        assert any("knowledge rules that arrow out" in each.value for each in app.warning)
    assert support_table(dagviz.bootstrap(table, 5, knowledge=tiers("X1", "X3")), 0.5)[0][2] == "100% / 100%"
    row = next(
        row
        for row in support_table(dagviz.posterior(table, knowledge=upload.knowledge), 0.1)
        if row[:2] == ["X1", "X3"]
    )
    assert re.fullmatch(r"<1% / [89]\d%", row[3])
