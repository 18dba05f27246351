"""What a result says of itself: the knowledge's arrows, its warnings, its summary and its figure."""

import ast
import json
import pickle
import re
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest

import dagviz
from dagviz.cli import main
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.meek import with_knowledge
from dagviz.models.scenario import Scenario
from dagviz.models.study import Upload
from dagviz.ui import show, warm_up
from tests.geometry import faults, read_svg, read_tikz
from tests.shared import ROOT
from tests.solver_page import solver_page

CHAIN = dagviz.Table(dagviz.preset("chain").sample(400), ("age", "<b>$income$", "savings"))
TIERS = dagviz.Knowledge(tiers=[CHAIN.names[:1], CHAIN.names[1:]])


def test_the_pdag_is_what_the_members_that_obey_the_knowledge_agree_on():
    rng, added = np.random.default_rng(0), 0
    for seed in range(400):
        p = int(rng.integers(3, 7))
        dag = dagviz.random_sem(p, rng.uniform(0.7, 2.3), seed=seed).weights != 0
        rules = Constraints(dag | (rng.random((p, p)) > 0.15), dag & (rng.random((p, p)) < 0.1))
        members = [member for member in dagviz.markov_class(dag) if rules.admit(member)]
        pdag = with_knowledge(dagviz.cpdag(dag), rules)
        assert np.array_equal(pdag, np.any(members, axis=0))
        added += not np.array_equal(pdag, dagviz.cpdag(dag))
    assert added > 100


def test_the_figure_marks_the_knowledges_arrows_and_has_weights_and_shares(tmp_path):
    result = dagviz.fit(CHAIN, knowledge=TIERS)
    shares = dagviz.bootstrap(CHAIN, 10, knowledge=TIERS)
    assert np.array_equal(result.pdag, np.eye(3, k=1)) and np.array_equal(result.cpdag, result.cpdag.T)
    assert np.array_equal(shares.by_knowledge, np.eye(3, k=1)) and not shares.directed.any()
    figure = result.figure(shares)
    assert faults(read_svg(figure.svg), result.pdag) == faults(read_tikz(figure.tikz), result.pdag) == []
    label = f"{result.weights[0, 1]:.2g} · 100"
    assert figure.svg.count('stroke-dasharray="12 4"') == 2 and label in figure.svg and label in figure.tikz
    assert "from the knowledge" in figure.caption and "either way" in dagviz.fit(CHAIN).figure().caption
    figure.save(tmp_path / "figure.tex")
    assert (tmp_path / "figure.tex").read_text(encoding="utf-8") == figure.tikz


def test_the_command_shows_the_knowledges_arrows_and_the_check(tmp_path, capsys):
    table, tiers = (str(ROOT / "tests/samples/tables" / name) for name in ("chain.csv", "tiers.txt"))
    command = [
        "fit",
        table,
        "--knowledge",
        tiers,
        "--bootstrap",
        "5",
        "--check",
        "--out",
        str(tmp_path / "g.svg"),
    ]
    assert main(command) == 0
    printed = capsys.readouterr().out
    assert re.findall(r"(\w+ → \w+) +by knowledge", printed) == ["age → income", "income → savings"]
    assert re.search("→ 100% .* with the knowledge", printed) and "on 1 degree of freedom" in printed
    assert "100%" in (tmp_path / "g.svg").read_text(encoding="utf-8")
    assert main([*command, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [edge["directed"] for edge in report["cpdag"] + report["pdag"]] == [False, False, True, True]
    assert report["check"]["independences"][0]["given"] == ["income"]


def test_warnings_name_a_lost_edge_and_a_binary_column(capsys):
    path = ROOT / "tests/samples/tables/weak-edge.csv"
    assert main(["fit", str(path), "--method", "notears"]) == 0
    assert re.search("Lost to the threshold: (dose → effect|effect → dose)", capsys.readouterr().err)
    assert dagviz.fit(CHAIN).warnings == ()
    binary = pd.DataFrame(CHAIN.values, columns=list("abc")).assign(b=lambda frame: frame["b"] > 0)
    assert "Binary: 'b'" in dagviz.fit(binary).warnings[0]


def test_the_summary_is_enough_to_repeat_the_run():
    result = dagviz.fit(CHAIN, "dagma", seed=7, l1=0.2, start=np.eye(3, k=1), knowledge=TIERS)
    summary = result.summary()
    again = eval(re.search("Call: (.*)", summary)[1], {"dagviz": dagviz, "data": CHAIN})
    assert np.array_equal(again.weights, result.weights) and again.summary() == summary
    assert "400 rows" in summary and f"dagviz {dagviz.__version__}" in summary
    assert dagviz.fit(CHAIN.standardized()).summary().split("\n")[0] != summary.split("\n")[0]


def test_things_draw_themselves_offline_and_keep_names_as_text():
    weights, names = dagviz.preset("chain").weights, CHAIN.names
    result = dagviz.fit(CHAIN, knowledge=TIERS)
    models = [
        dagviz.LogisticSEM(weights, names),
        *(kind(weights, [1] * 3, names) for kind in (dagviz.LinearSEM, dagviz.NeuralSEM)),
    ]
    for graph in (*models, result):
        assert list(graph.to_networkx().edges) == [names[:2], names[1:]]
        assert graph.to_frame().loc[names[0], names[1]] != 0
    reports = dagviz.EquivalenceClass(CHAIN.covariance, alpha=0.01), dagviz.bootstrap(CHAIN, 3)
    for shown in (*models, result, *reports, dagviz.check_fit(result, CHAIN)):
        page = ET.fromstring(shown._repr_html_())
        assert [title.text for title in page.iterfind(".//{*}title")][:3] == list(names)
        assert not re.search("<script|src=|href=|<b>\\$", shown._repr_html_()) and len(shown.to_frame())


def test_the_example_notebook_goes_from_a_table_to_a_checked_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads((ROOT / "examples/table_to_figure.ipynb").read_text(encoding="utf-8"))["cells"]
    names, shown = {}, []
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        *steps, last = ast.parse("".join(cell["source"])).body
        exec(compile(ast.Module(steps, []), "cell", "exec"), names)
        value = eval(compile(ast.Expression(last.value), "cell", "eval"), names)
        shown.append(value._repr_html_() if hasattr(value, "_repr_html_") else "")
    assert sum("<svg" in page for page in shown) == 4 and "χ² = " in "".join(shown)
    assert faults(read_svg((tmp_path / "figure.svg").read_text(encoding="utf-8")), names["result"].pdag) == []


@pytest.mark.slow
def test_on_the_page_a_failed_independence_points_at_its_pair(monkeypatch):
    pictures = {}
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    monkeypatch.setattr(show, "picture", lambda key, markup, *_: pictures.update({key: markup}))
    upload = Upload("mine.csv", CHAIN, reference=np.diag([1.0, 0], k=1), knowledge=TIERS)
    scenario = Scenario().with_setting("solver.checked", "truth").with_setting("solver.bootstrap", 20)
    assert "refute the reference graph" in solver_page(scenario, upload).warning[-1].value
    # A dotted pair has no direction.
    assert re.search('data-edge="(1,2|2,1)" stroke="#e2711d"', pictures["model-check"])
    assert ">#1</text>" in pictures["model-check"]
    for key in ("result-edge-count", "figure"):
        assert 'stroke-dasharray="12 4"' in pictures[key], key


def test_what_em_assumes_is_a_warning_and_is_summarized_once():
    rows = dagviz.preset("diamond").sample(200)
    rows[::7, 1] = np.nan
    result = dagviz.fit(rows, missing="em")
    assert sum("missing at random" in warning for warning in result.warnings) == 1
    assert result.summary().count("missing at random") == 1
    assert "missing='em'" in result.summary()


def test_a_figure_says_that_knowledge_shaped_the_search_and_parts_weights_from_shares():
    rows = dagviz.preset("collider").sample(500)
    free, bound = (dagviz.fit(rows, knowledge=k) for k in (None, dagviz.Knowledge(forbidden=[("X3", "X1")])))
    assert "knowledge" not in free.figure().caption and "also without the knowledge" in bound.figure().caption
    assert " · 100%<" in free.figure(dagviz.bootstrap(rows, 3)).svg


def test_a_result_survives_pickling_with_its_summary():
    result = dagviz.fit(CHAIN, knowledge=TIERS)
    copy = pickle.loads(pickle.dumps(result))
    assert copy.summary() == result.summary() and (copy.pdag == result.pdag).all()


def test_a_figures_caption_says_what_its_numbers_are():
    sem = dagviz.preset("chain")
    raw, binary = dagviz.Table(sem.sample(300), sem.names), dagviz.LogisticSEM(sem.weights).sample(2000)
    results = {
        "in the data's units": dagviz.fit(raw),
        "standardized variables": dagviz.fit(raw.standardized()),
        "log-odds": dagviz.fit(binary, "dagma", "logistic"),
        "first-layer weights": dagviz.fit(raw, "dagma", "neural", threshold=0, max_iterations=5),
        "root mean square": dagviz.fit(raw, "basis", "neural"),
    }
    for meaning, result in results.items():
        assert [words for words in results if words in result.figure().caption] == [meaning]
