"""A named learner is loaded afresh for each run, and a run keeps to the code that it loaded."""

import os
import re

import psutil
import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.experiments import runner
from dagviz.experiments.grid import Grid
from dagviz.models.scenario import Scenario
from dagviz.solvers import learner, learner_process
from dagviz.ui import show, warm_up
from dagviz.ui.scale import learners, rates
from tests.shared import ROOT

pytestmark = pytest.mark.slow
NAME = "mine:learn"
ROWS = dagviz.preset("diamond").sample(100)
LEARNER = """
import os
import numpy as np
from mine_size import EDGES

with open("loads", "a") as file:
    print(os.getpid(), file=file)

def learn(rows):
    graph = np.zeros((rows.shape[1],) * 2)
    graph[0, 1 : 1 + EDGES] = 1
    return graph
"""


class Folder:
    """A learner whose number of edges comes from a second file."""

    def __init__(self, path):
        self.path = path
        (path / "mine.py").write_text(LEARNER)
        self.edit(1)

    def edit(self, edges):
        """The file keeps its size and its time, which is all that Python's own cache looks at."""
        (file := self.path / "mine_size.py").write_text(f"EDGES = {edges}")
        os.utime(file, (1e9, 1e9))

    def loads(self):
        return [int(pid) for pid in (self.path / "loads").read_text().split()]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = Folder(tmp_path)
    with learner.offering([NAME]):
        yield made


def test_a_check_loads_the_edit_once_and_leaves_no_process(folder):
    folder.edit(2)
    found = dagviz.check_scale_invariance(NAME, ROWS, progress=lambda _: folder.edit(3))
    assert found.invariant and found.original[0].sum() == 2 and len(folder.loads()) == 2
    assert (dagviz.fit(ROWS, NAME).weights != 0).sum() == 3
    assert not any(map(psutil.pid_exists, folder.loads()))


def test_an_experiment_keeps_its_version_in_processes_that_start_after_an_edit(folder):
    runs, edges = Grid(("linear",), (4,), (1,), ("ER",), ("raw",), (NAME,), 6, (50,), 60).runs(), []
    for record in runner.in_processes(runs, 60, 1):
        edges.append(record.edges)
        if len(edges) == 2:
            folder.edit(3)
            learner_process.end_idle()  # as a time-out does
    assert edges == [1] * 6 and len(folder.loads()) == 3
    assert [record.edges for record in runner.in_threads(runs, 60, 2, lambda: False)] == [3] * 6
    assert len(folder.loads()) <= 5


@pytest.fixture
def pictures(monkeypatch):
    drawn = {}
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    monkeypatch.setattr(show, "picture", lambda key, markup, *_: drawn.update({key: markup}))
    for module in (learners, rates):
        monkeypatch.setattr(module, "sample_count", lambda *_: 2)
    return drawn


def opened(page, settings):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.scenario = Scenario()
    for key, value in settings.items():
        app.session_state.scenario = app.session_state.scenario.with_setting(key, value)
    return finished(app.switch_page(f"pages/{page}.py").run())


def finished(app):
    jobs = app.session_state.jobs.values() if "jobs" in app.session_state else ()
    assert all(job.finished.wait(100) for job in jobs) and not app.run().exception
    return app


def press(app, start):
    return finished(next(button for button in app.button if button.label.startswith(start)).click().run())


def edges_drawn(markup):
    return re.search(r'class="dag sized graph".*?aria-label="(.*?)"', markup)[1].count("X1")


def test_the_first_view_has_its_card_and_both_views_check_again(folder, pictures):
    app = opened("scale", {})
    card = f"{NAME}</b><strong>same</strong><p>Changes on 0 of 2 other samples."
    assert card in pictures["scale-grid"] and edges_drawn(pictures["scale-grid"]) == 1
    (folder.path / "mine_size.py").write_text("EDGES = 1 / 0")
    press(app, "Check again")
    assert "ZeroDivisionError" in pictures["scale-grid"] and "Least squares" in pictures["scale-grid"]
    folder.edit(2)
    app.button_group(key="scale-view").set_value("check").run()
    assert edges_drawn(pictures["scale-check"]) == 2
    folder.edit(3)
    press(app, "Check again")
    assert edges_drawn(pictures["scale-check"]) == 3


def test_with_no_learner_the_first_view_says_how_to_add_one_and_few_methods_stand_in_front(pictures):
    app = opened("scale", {"scale.shown": "own"})
    assert "dagviz --learner mine:learn" in pictures["scale-grid"]
    assert (
        len(
            app.button_group(key="scale-view").set_value("check").run().selectbox(key="scale-checked").options
        )
        < 6
    )
    assert len(opened("experiments", {"experiments.preset": "own"}).multiselect[0].options) < 7


def test_a_grid_never_mixes_the_runs_of_two_versions(folder, pictures):
    def edges():
        return [record.edges for record in app.session_state.experiment_records.values()]

    grid = {"preset": "own", "linear-methods": (NAME,), "p": (4,), "scaling": ("raw",), "repeats": 1}
    app = press(opened("experiments", {f"experiments.{key}": value for key, value in grid.items()}), "Run (")
    assert edges() == [1]
    folder.edit(2)
    press(app.number_input(key="experiments-repeats").set_value(2).run(), "Run (")
    assert edges() == [2, 2]
    folder.edit(3)
    press(app, "Check again")
    assert edges() == [3, 3]
