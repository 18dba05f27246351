"""A user's function as a method, in the library, the commands, experiments and the pages."""

import json
import sys

import networkx as nx
import numpy as np
import pandas as pd
import psutil
import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.cli import main
from dagviz.experiments import runner
from dagviz.experiments.grid import Grid
from dagviz.experiments.run import Run
from dagviz.experiments.tables import markdown
from dagviz.experiments.trial import perform, true_model
from dagviz.io.results import parse_results, results_csv
from dagviz.models.scenario import Scenario
from dagviz.solvers import learner, learner_process
from dagviz.ui import show, warm_up
from tests import learners
from tests.shared import ROOT
from tests.solver_page import solver_page

ROWS = dagviz.random_sem(4, 1, seed=1).sample(200)
FRAME = pd.DataFrame(ROWS, columns=list("abcd"))
RING = learners.ring(ROWS) != 0


def named(function):
    return f"tests.learners:{function}"


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(warm_up, "begin", lambda: None)


def test_it_gets_a_copy_and_its_graph_is_kept_as_it_came():
    faint, rows = np.eye(4, k=1) * 1e-9, ROWS.copy()

    def scribbler(values):
        assert np.array_equal(values, ROWS)
        values[:] = 0
        return faint

    result = dagviz.fit(rows, scribbler)
    assert np.array_equal(rows, ROWS) and np.array_equal(result.weights, faint)
    assert result.method == "scribbler" and np.array_equal(result.cpdag, dagviz.cpdag(faint))


def test_undirected_edges_stand_even_if_no_dag_has_them():
    result = dagviz.fit(ROWS, learners.ring)
    assert np.array_equal(result.cpdag, RING) and "No DAG" in result.message
    assert nx.is_directed_acyclic_graph(nx.DiGraph(result.weights))
    assert np.array_equal(dagviz.bootstrap(ROWS, 3, learners.ring).undirected, RING)
    assert np.array_equal(dagviz.fit(ROWS, lambda rows: dagviz.fit(rows, learners.ring)).cpdag, RING)


def test_labels_are_matched_by_name_and_default_ones_by_place():
    graph = nx.DiGraph([("d", "a"), ("c", "b")])
    expected = nx.to_numpy_array(graph, list("abcd"))
    for answer in (
        graph,
        nx.to_pandas_adjacency(graph),
        dagviz.LinearSEM(expected, np.ones(4)),
        expected.tolist(),
    ):
        assert np.array_equal(dagviz.fit(FRAME, lambda _, answer=answer: answer).weights, expected)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda rows: 1 / 0, r"ZeroDivisionError: division by zero \(test_learner.py, line"),
        (learners.exits, "SystemExit: no licence"),
        (lambda rows: None, "returned None"),
        (lambda rows: rows, r"shape \(200, 4\)"),
        (lambda rows: np.zeros((3, 3)), "3 nodes, and there are 4"),
        (lambda rows: np.full((4, 4), np.nan), "nan in row 1"),
        (lambda rows: np.roll(np.eye(4), 1, axis=1), "cycle a → b → c → d → a"),
        (lambda rows: np.eye(4, k=1) + 0.01 * np.eye(4, k=-1), "cycle"),
        (lambda rows: np.eye(4), "cycle a → a"),
    ],
)
def test_a_fault_is_reported_under_its_name(function, cause):
    with pytest.raises(dagviz.InputError, match=f"The learner '{function.__name__}' failed.*{cause}"):
        dagviz.fit(FRAME, function)


def test_a_covariance_matrix_is_refused():
    matrix = np.cov(ROWS.T)
    for data in (dagviz.Covariance(matrix, 200), dagviz.Table(matrix, tuple("abcd"), sample_size=200)):
        with pytest.raises(dagviz.InputError, match="'ring' needs rows"):
            dagviz.fit(data, learners.ring)


@pytest.mark.slow
def test_the_fit_command_keeps_a_learners_chatter_out_of_its_json(tmp_path, capfd):
    FRAME.to_csv(path := tmp_path / "t.csv", index=False)
    assert main(["fit", str(path), "--learner", named("by_correlation"), "--json"]) == 0
    out, err = capfd.readouterr()
    found = {(edge["source"], edge["target"]) for edge in json.loads(out)["edges"]}
    assert found == {("abcd"[i], "abcd"[j]) for i, j in np.argwhere(learners.by_correlation(ROWS))} != set()
    assert "chatter" in err and not learner.offered()
    for name, cause in [("mine.py", "module:function"), (named("absent"), "AttributeError")]:
        assert main(["--learner", name]) == 2 and cause in capfd.readouterr().err


@pytest.mark.slow
def test_an_experiment_goes_on_past_bad_learners_and_ends_a_slow_one(tmp_path, monkeypatch):
    monkeypatch.setenv("LEARNER_PID_FILE", str(tmp_path / "pid"))
    flags = "--methods empty --p 4 --k 1 --graph ER --scaling raw --repeats 1 --jobs 1 --time-limit 0.5"
    flags += "".join(f" --learner {named(name)}" for name in ("crashes", "sleeps", "ring"))
    assert main(["experiment", *flags.split(), "--out", str(tmp_path / "r.csv")]) == 0
    _, crashed, slept, ring = records = parse_results((tmp_path / "r.csv").read_bytes())
    assert [record.status for record in records] == ["converged", "failed", "timed out", "converged"]
    assert named("crashes") in crashed.message and "exit code 7" in crashed.message
    assert slept.seconds > 0.5 and not psutil.pid_exists(int((tmp_path / "pid").read_text()))
    assert (ring.shd, ring.edges) == (dagviz.shd(RING, dagviz.cpdag(true_model(ring.run).weights)), 4)


@pytest.mark.slow
def test_worker_processes_are_told_of_the_learner():
    with learner.offering([named("ring")]):
        runs = Grid(("linear",), (4,), (1,), ("ER",), ("raw",), (named("ring"),), 2, (50,), 60).runs()
        assert [record.edges for record in runner.in_processes(runs, 60, 2)] == [4, 4]


@pytest.mark.slow
def test_the_solver_page_shows_a_learners_own_cpdag(monkeypatch):
    pictures = {}
    monkeypatch.setattr(show, "picture", lambda key, markup, *_: pictures.update({key: markup}))
    scenario = Scenario().with_setting("solver.method", named("ring")).with_setting("solver.population", True)
    truth = dagviz.cpdag(scenario.diagram.sem.weights)
    with learner.offering([named("ring")]):
        app = solver_page(scenario, recipe=True)
    assert pictures["result-descent"].count(f"SHD {dagviz.shd(learners.ring(truth) != 0, truth)}:") == 2
    exec(app.code[0].value, names := {})
    assert np.array_equal(names["standardized"].cpdag, learners.ring(truth) != 0)


@pytest.mark.slow
def test_the_solver_page_names_a_failure_and_still_shows_the_optimum():
    with learner.offering([named("exits")]):
        app = solver_page(Scenario().with_setting("solver.method", named("exits")))
    assert "no licence" in app.warning[0].value
    assert "The edge-count optimum" in [heading.value for heading in app.subheader]


@pytest.mark.slow
def test_a_name_from_a_scenario_or_a_file_loads_nothing(tmp_path, monkeypatch):
    (tmp_path / "uninvited.py").write_text("def learn(rows): ...")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(learner_process, "_Process", lambda *given: started.append(given))
    name, started = "uninvited:learn", []
    with pytest.raises(dagviz.InputError, match="must be one of"):
        dagviz.fit(ROWS, name)
    record = perform(Run("linear", "ER", 1.0, 4, 50, "raw", "empty", 0), 60)
    saved = parse_results(results_csv([record._replace(run=record.run._replace(method=name))]).encode())
    assert name in markdown(saved)

    scenario = Scenario().with_setting("scale.view", "check").with_setting("experiments.preset", "file")
    scenario = scenario.with_setting("solver.method", name).with_setting("scale.checked", name)
    app = solver_page(scenario, opened_results=saved)
    assert not app.switch_page("pages/scale.py").run().error
    assert any("--learner mine:learn" in text.value for text in app.markdown)
    assert not app.switch_page("pages/experiments.py").run().exception
    next(button for button in app.button if button.label == "Open on the Solver page").click().run()
    assert any("runs only if" in alert.value for alert in [*app.error, *app.warning, *app.toast])
    assert not started and "uninvited" not in sys.modules


def test_the_own_grid_offers_it(monkeypatch):
    monkeypatch.setattr(learner_process, "load", lambda *_: None)
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.scenario = Scenario().with_setting("experiments.preset", "own")
    with learner.offering([named("ring")]):
        assert named("ring") in app.switch_page("pages/experiments.py").run().multiselect[0].options
