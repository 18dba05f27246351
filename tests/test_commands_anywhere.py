"""The commands on a narrow console, a closed pipe and a full disk, and when they are told to end."""

import errno
import io
import os
import shutil
import stat
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import numpy as np
import psutil
import pytest

import dagviz
from dagviz.atomic import write_atomically
from dagviz.cli import main
from dagviz.io.results import parse_results
from tests.browser.driver import serve
from tests.shared import ROOT

pytestmark = pytest.mark.slow

DAGVIZ = [sys.executable, "-m", "dagviz"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, links and file modes")


@pytest.fixture
def data(tmp_path):
    rows = np.column_stack([np.arange(200), dagviz.preset("diamond").sample(200)])
    np.savetxt(
        tmp_path / "data.csv", rows, "%g", ",", header="id,größe,δ,身長,d", comments="", encoding="utf-8"
    )
    return str(tmp_path / "data.csv")


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
@pytest.mark.parametrize(
    ("command", "status", "expected"),
    [
        ("--help", 0, "--share"),
        ("fit --help", 0, "--bootstrap"),
        ("experiment --help", 0, "Erdos"),
        ("fit data.csv --bootstrap 2", 0, "->"),
        ("fit data.csv --json", 0, "cpdag"),
        ("fit 身長.csv", 2, r"\u8eab"),
        ("experiment exact --p 4 --k 1 --repeats 2 --jobs 1 --out 身長.csv", 0, "SHD"),
    ],
)
def test_everything_prints_on_a_narrow_console(
    command, status, expected, encoding, data, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    console = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    monkeypatch.setattr(sys, "stderr", console)
    with pytest.raises(SystemExit) as ended:
        sys.exit(main(command.split()))
    assert ended.value.code == status and expected in console.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize("name", ["graph.dot", "graph.svg"])
def test_a_full_disk_leaves_the_old_file_and_prints_no_result(name, data, tmp_path, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (out := tmp_path / name).write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    assert main(["fit", data, "--out", str(out)]) == 2
    assert capsys.readouterr() == ("", f"dagviz: Cannot write '{out}': No space left on device.\n")
    assert out.read_text() == "old" and {file.name for file in tmp_path.iterdir()} == {"data.csv", name}


@posix_only
def test_a_closed_pipe_costs_no_file_and_prints_no_traceback(data, tmp_path):
    command = [*DAGVIZ, "fit", data, "--out", tmp_path / "graph.dot"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        complaints = process.stderr.read().decode()
    assert process.returncode == 141 and "Error" not in complaints
    assert np.count_nonzero(dagviz.read_graph(tmp_path / "graph.dot").weights) == 4


@posix_only
def test_an_atomic_write_follows_a_link_and_keeps_the_mode(tmp_path):
    (file := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    write_atomically(link, b"new")
    assert link.is_symlink() and file.read_bytes() == b"new" and stat.S_IMODE(file.stat().st_mode) == 0o600


@posix_only
def test_a_full_disk_leaves_only_whole_lines_of_results(tmp_path):
    limited = (
        "import resource, sys; from dagviz.cli import main; sys.dont_write_bytecode = True;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700)); sys.exit(main())"
    )
    flags = ["experiment", "--methods", "empty", "--jobs", "1", "--out", out := tmp_path / "results.csv"]
    ran = subprocess.run([sys.executable, "-c", limited, *flags], cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 2 and "Cannot write" in ran.stderr and not ran.stdout
    assert out.read_text().endswith("\n") and parse_results(out.read_bytes())


@posix_only
def test_the_run_script_compiles_when_it_installs_and_only_then(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tools := tmp_path / ".venv/bin").mkdir(parents=True)
    for name in ("uv", "python", "dagviz"):
        (tools / name).write_text(f'#!/bin/sh\necho "> {name} $1 $2"')
        (tools / name).chmod(0o755)

    def steps():
        command, path = [tmp_path / "scripts/run", "--port", "9"], f"{tools}:{os.environ['PATH']}"
        printed = subprocess.check_output(command, env=os.environ | {"PATH": path}, text=True)
        return [line[2:] for line in printed.splitlines() if line.startswith(">")]

    assert steps() == ["uv pip install", "python -m dagviz.ui.warm_up", "dagviz --port 9"]
    assert steps() == ["dagviz --port 9"]


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def children_that_must_end(process):
    children = psutil.Process(process.pid).children(recursive=True)
    try:
        yield children
        eventually(lambda: not any(map(alive, children)), 10)
    finally:
        for child in filter(alive, children):
            child.kill()


@posix_only
@pytest.mark.skipif(os.cpu_count() < 2, reason="one core gets no workers")
def test_sigterm_ends_an_experiments_workers_and_keeps_its_runs(tmp_path):
    out = tmp_path / "results.csv"
    flags = "experiment --methods empty ges --p 60 --k 2 --repeats 50 --time-limit 600 --jobs 2 --out"
    process = subprocess.Popen([*DAGVIZ, *flags.split(), out], cwd=ROOT, stderr=subprocess.PIPE, text=True)
    try:
        eventually(lambda: out.exists() and out.read_text().count("\n") > 1)
        with children_that_must_end(process) as workers:
            process.terminate()
            assert process.wait(30) == 143 and len(workers) >= 2
    finally:
        process.kill()
    assert "Traceback" not in process.stderr.read()
    assert len(parse_results(out.read_bytes())) == out.read_text().count("\n") - 1 > 0


@posix_only
@pytest.mark.parametrize("end", ["terminate", "kill"])
def test_compiling_begins_before_any_visit_and_ends_with_the_server(end, tmp_path):
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    with serve(DAGVIZ, "--port", env=cold) as (_, server), children_that_must_end(server) as (compiler,):
        assert "dagviz.ui.warm_up" in compiler.cmdline()
        getattr(server, end)()
        server.wait(30)
