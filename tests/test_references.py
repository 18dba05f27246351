"""References that are no DAG, lists of edges as knowledge, and knowledge about columns that are left out."""

import json

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.cli import main
from dagviz.graphs.graph import on_variables
from dagviz.graphs.reference import Reference
from dagviz.io.background import Background
from dagviz.io.graphs.files import graph_text, parse_graph
from dagviz.models.scenario import Scenario
from dagviz.models.study import Upload
from tests.shared import ROOT
from tests.test_verdict_pages import words  # noqa: F401

SAMPLES = ROOT / "tests/samples"
CHAIN = SAMPLES / "tables/chain.csv"
CPDAG, CYCLE = SAMPLES / "graphs/reference-cpdag.txt", SAMPLES / "graphs/reference-cycle.csv"


@pytest.fixture
def fit(capsys, monkeypatch):
    monkeypatch.chdir(SAMPLES / "tables")

    def run(*arguments):
        status = main(["fit", *map(str, arguments), "--json"])
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


def pairs(found):
    return {(edge["source"], edge["target"]) for edge in found["edges"]}


def test_a_cpdag_as_the_reference(fit):
    found = fit(CHAIN, "--reference", CPDAG)
    assert found["reference"].items() >= {"shd": 0, "kind": "cpdag", "compared": "cpdag"}.items()
    assert "Markov class" in found["notes"][-1]


def test_of_a_cycle_only_adjacencies_are_compared(fit):
    found = fit(CHAIN, "--reference", CYCLE)
    wanted = {"shd": 1, "compared": "adjacencies", "missing": [["age", "savings"]], "reversed": []}
    assert found["reference"].items() >= wanted.items() and "only adjacencies" in found["notes"][-1]
    assert fit(CHAIN, "--reference", CYCLE, "--columns", "age", "income")["reference"]["kind"] == "dag"


def test_the_library_compares_them_too():
    result = dagviz.fit(dagviz.read_table(CHAIN))
    assert dagviz.compare(result, dagviz.read_graph(CPDAG, dag=False)).shd == 0
    report = dagviz.compare(result, dagviz.read_graph(CYCLE, dag=False))
    assert (report.shd, report.precision, report.recall) == (1, 1, 2 / 3) and np.isnan(report.arrow_f1)
    for path in (CPDAG, CYCLE):
        with pytest.raises(dagviz.InputError, match="dag=False"):
            dagviz.read_graph(path)


@pytest.mark.parametrize(
    ("text", "kind"),
    [("a -> b b -> a", "cyclic"), ("a -> a a -> b", "cyclic"), ("a -- b -- c -- d -- a", "inconsistent")],
)
def test_graphs_that_stand_for_no_class(text, kind):
    graph = parse_graph(text.encode(), "", dag=False)
    reference = Reference(graph)
    assert reference.kind == kind and reference.dag is None and not reference.pattern.diagonal().any()


@pytest.mark.parametrize("format", ["dagitty", "tetrad", "dot", "graphml", "edges", "matrix"])
def test_written_cpdags_come_back_as_their_class(format):
    for seed in range(5):
        result = dagviz.random_sem(6, 1, seed=seed)
        pattern = dagviz.cpdag(result.weights)
        text = graph_text(type("Named", (), {"weights": pattern, "names": result.names}), format)
        reference = Reference(on_variables(parse_graph(text.encode(), "", dag=False), result.names))
        assert np.array_equal(reference.pattern, pattern)


def test_knowledge_of_columns_that_are_left_out(fit):
    found = fit(CHAIN, "--columns", "age", "income", "--knowledge", "tiers.txt")
    assert pairs(found) == {("age", "income")} and "knowledge says of 'savings'" in found["notes"][-1]
    found = fit("yes-no.csv", "--knowledge", "tiers-smoker.txt")
    assert found["names"] == ["stain", "cough"] and "knowledge says of 'smoker'" in found["notes"][-1]
    assert "knowledge names 'smoker'" in fit(CHAIN, "--knowledge", "tiers-smoker.txt")


def test_lists_of_edges(fit):
    path, edge = SAMPLES / "tables/blacklist.csv", ("income", "age")
    assert dagviz.read_knowledge(path, edges="forbidden") == dagviz.Knowledge(forbidden=[edge])
    assert pairs(fit(CHAIN, "--forbid", path)) == {("age", "income"), ("income", "savings")}
    assert edge in pairs(fit(CHAIN, "--require", path))
    assert "later tier" in fit(CHAIN, "--require", path, "--knowledge", "tiers.txt")
    assert "--forbid" in fit(CHAIN, "--knowledge", path)


def upload_with(path):
    graph = dagviz.read_graph(path, dag=False)
    return Background(graph).attached_to(Upload("chain.csv", dagviz.read_table(CHAIN)))


@pytest.mark.slow
def test_one_click_forbids_a_list():
    app = AppTest.from_string(
        "from dagviz.ui.data import background; background.render()", default_timeout=60
    )
    app.session_state.scenario = Scenario()
    app.session_state.upload = Upload("chain.csv", dagviz.read_table(CHAIN))
    app.run().text_area[0].set_value("addtemporal\n1 age\n2 savings").run()
    app.text_area[0].set_value((SAMPLES / "tables/blacklist.csv").read_text()).run()
    app.button("edges-forbidden").click().run()
    wanted = dagviz.Knowledge(forbidden=[("income", "age")], tiers=[["age"], ["savings"]])
    assert not app.exception and app.session_state.upload.knowledge == wanted


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "page", "view", "said"),
    [
        (CPDAG, "minimality", "mec", "One DAG of the reference's class"),
        (CPDAG, "data", "variances", "undirected edges, so it gives no order"),
        (CYCLE, "minimality", "mec", "has a cycle, and this view needs a DAG"),
        (CYCLE, "solver", None, "SHD 1 of adjacencies: 1 missing"),
    ],
)
def test_pages_say_what_they_compare(words, path, page, view, said):  # noqa: F811
    assert said in words(page, view, upload_with(path))
