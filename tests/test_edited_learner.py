"""A named learner is loaded afresh for each run, and a run keeps to the code that it loaded."""

import os

import psutil
import pytest

import dagviz
from dagviz.experiments import runner
from dagviz.experiments.grid import Grid
from dagviz.solvers import learner, learner_process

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
    runs, edges = Grid("linear", (4,), (1,), ("ER",), ("raw",), (NAME,), 6, 50, 60).runs(), []
    for record in runner.in_processes(runs, 60, 1):
        edges.append(record.edges)
        if len(edges) == 2:
            folder.edit(3)
            learner_process.end_idle()  # as a time-out does
    assert edges == [1] * 6 and len(folder.loads()) == 3
    assert [record.edges for record in runner.in_threads(runs, 60, 2, lambda: False)] == [3] * 6
    assert len(folder.loads()) <= 5
