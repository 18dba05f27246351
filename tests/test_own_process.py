"""PC and GES run in another process, wherever `fit` is called from."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import psutil
import pytest

import dagviz
from dagviz.experiments import runner
from dagviz.experiments.run import Run
from dagviz.experiments.trial import perform
from dagviz.solvers import learner_process
from dagviz.solvers.baselines.pc_and_ges import _SEARCH
from tests.shared import ROOT

pytestmark = pytest.mark.slow
ROWS = dagviz.preset("collider").sample(500)
HARD = dagviz.random_sem(60, 4).sample(1000)
SCRIPT = """
import multiprocessing, sys
import dagviz

def edges(preset):
    return int((dagviz.fit(dagviz.preset(preset).sample(2000), "ges").weights != 0).sum())

print("top", edges("chain"), "causallearn" in sys.modules, flush=True)
if sys.platform == "linux":
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(edges, ["diamond"]) == [4]
print(edges("collider"))
"""


def ready_process():
    """The one that the next call will take."""
    learner_process.load(_SEARCH)
    return psutil.Process(learner_process._IDLE[_SEARCH][-1].pid)


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def test_a_script_needs_no_main_guard_and_may_fork(tmp_path):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts" / "plain.py").write_text(SCRIPT)
    (tmp_path / "networkx.py").write_text("raise SystemExit('The working folder was searched.')")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    printed = subprocess.check_output([sys.executable, "scripts/plain.py"], cwd=tmp_path, env=environment)
    assert printed.split() == [b"top", b"2", b"False", b"2"]


def test_an_experiment_records_the_cpu_time_of_the_other_process():
    run = Run("linear", "ER", 2.0, 12, 1000, "raw", "ges", 0)
    perform(run._replace(p=5), 60)
    before = cpu_seconds(process := ready_process())
    record = perform(run, 60)
    assert record.status == "converged"
    assert record.seconds == pytest.approx(cpu_seconds(process) - before, rel=0.2, abs=0.05)


def test_a_time_limit_counts_cpu_time_and_ends_the_process():
    run = Run("linear", "ER", 4.0, 60, 1000, "raw", "pc", 0)
    perform(run._replace(p=10, k=1.0), 60)
    before = cpu_seconds(process := ready_process())
    used = []

    def cancelled():
        used.append(cpu_seconds(process) - before)
        return False

    record = perform(run, 0.5, cancelled)
    assert record.status == "timed out" and record.seconds > 0.5 and used[-1] > 0.25
    assert not process.is_running()


def test_a_process_that_dies_is_reported_and_replaced():
    process = ready_process()
    before = cpu_seconds(process)

    def kill_once_at_work():
        if process.is_running() and cpu_seconds(process) > before + 0.05:
            process.kill()

    with pytest.raises(dagviz.InputError, match=r"GES failed.*ended with no answer"):
        dagviz.fit(HARD, "ges", stop=kill_once_at_work)
    assert dagviz.fit(ROWS, "ges").status == "converged"


def test_callers_beyond_the_limit_wait_for_a_place_and_can_be_stopped(monkeypatch):
    monkeypatch.setitem(learner_process._PLACES, _SEARCH.name, places := threading.Semaphore(0))
    answers = iter([False] * 5)
    assert dagviz.fit(ROWS, "pc", stop=lambda: next(answers, True)).status == "stopped"
    with ThreadPoolExecutor(3) as pool:
        fits = [pool.submit(dagviz.fit, ROWS, "pc") for _ in range(3)]
        places.release()
    assert [each.result().status for each in fits] == ["converged"] * 3


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has classes of priority, and no niceness")
def test_in_a_server_it_runs_at_a_low_priority(monkeypatch):
    monkeypatch.setattr(learner_process, "_giving_way", threading.Event())
    learner_process.end_idle()
    learner_process.give_way()
    try:
        assert ready_process().nice() >= 10
    finally:
        learner_process.end_idle()


def test_joblib_and_dask_workers_can_start_it(monkeypatch):
    # An earlier AppTest leaves app.py as the main module, which a spawned worker would run.
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    distributed = pytest.importorskip("distributed")
    run = Run("linear", "ER", 1.0, 5, 1000, "raw", "ges", 0)
    records = [perform(run, 60), *runner.in_processes([run], 60, 2)]
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    # Dask's workers are daemons, which multiprocessing would not allow a child.
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=True, **local) as cluster:
        records += runner.on_cluster([run], 60, cluster.scheduler_address)
    assert [(each.status, each.shd) for each in records] == [("converged", records[0].shd)] * 3
