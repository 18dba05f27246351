"""dagviz as users get it: installed, and started in a folder that holds none of its files."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import psutil
import pytest

from dagviz import kernel_cache
from dagviz.lessons.route import PAGES
from tests.browser.classroom import COURSE, Lecturer, Student, lecture
from tests.browser.driver import Tab, serve
from tests.shared import ROOT, shared_file

PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def package_files(target):
    return {
        path.relative_to(target): path.read_bytes()
        for path in (target / "dagviz").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.fixture(scope="module")
def installs(tmp_path_factory):
    """The folders into which a wheel, and a git URL, were installed."""
    if not shutil.which("git") or not (ROOT / ".git").exists():
        pytest.skip("installing from a git URL needs git and a clone")
    folder = tmp_path_factory.mktemp("installed")
    source, from_wheel, from_git = folder / "source", folder / "from-wheel", folder / "from-git"
    # A repository of its own, so that uncommitted edits are tested too.
    for name in run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=0")
    for step in (["init"], ["add", "."], ["commit", "--message=Snapshot"]):
        run(*git, *step, cwd=source)

    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, source)
    for target, origin in ((from_wheel, next(folder.glob("*.whl"))), (from_git, f"git+{source.as_uri()}")):
        run(*PIP, "install", *OFFLINE, "--no-compile", "--target", target, origin)
    lend_kernels(from_wheel)
    return from_wheel, from_git


def lend_kernels(target):
    """Saves half a minute of compiling."""
    for folder in filter(Path.is_dir, reversed(kernel_cache.folders())):
        copy = target.parent / "kernels" / "dagviz"
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("*.tmp"), dirs_exist_ok=True)


def launcher(target, folder):
    """The installed command, and the options that run it in `folder`."""
    cache = str(target.parent / "kernels")
    environment = os.environ | {"PYTHONPATH": str(target), "NUMBA_CACHE_DIR": cache}
    return shutil.which("dagviz", path=target / "bin"), {"cwd": folder, "env": environment}


def test_a_git_url_installs_the_same_as_the_wheel(installs, tmp_path):
    from_wheel, from_git = installs
    assert package_files(from_git) == package_files(from_wheel)
    for target in installs:
        command, options = launcher(target, tmp_path)
        assert "--json" in run(command, "fit", "--help", **options)
        home = run(sys.executable, "-c", "import dagviz; print(dagviz.__file__)", **options)
        assert Path(home.strip()).is_relative_to(target)


def test_the_installed_command_finds_the_known_optimum(installs, tmp_path):
    command, options = launcher(installs[0], tmp_path)
    report = json.loads(run(command, "fit", shared_file("data/marks/marks.csv"), "--json", **options))
    assert report["certified"] and report["score"] == pytest.approx(-0.857200, abs=1e-6)
    joined = {f"{edge['source']}–{edge['target']}" for edge in report["cpdag"] if not edge["directed"]}
    assert joined == {"mec–vec", "mec–alg", "vec–alg", "alg–ana", "alg–sta"}


def test_a_type_checker_sees_the_installed_library(installs, tmp_path):
    mistakes = {
        "dagviz.fitt(1)": 'no attribute "fitt"',
        "dagviz.fit(x).wieghts": 'no attribute "wieghts"',
        "dagviz.fit(x, treshold=0.1)": 'keyword argument "treshold"',
        "dagviz.bootstrap(x, prise=0.1)": 'keyword argument "prise"',
        'dagviz.fit(x, lam="high")': '"lam" to "fit" has incompatible type',
    }
    right = [
        "import dagviz",
        'x = dagviz.preset("chain").sample(100)',
        'dagviz.fit(x, "dagma", threshold=0.1, l1=None, knowledge=dagviz.Knowledge()).weights',
        "dagviz.bootstrap(x, price=0.1).adjacent, dagviz.__version__",
    ]
    lines = [*right, *mistakes]
    (tmp_path / "use.py").write_text("\n".join(lines))
    # A bare Python: mypy finds dagviz as an installed package, which needs py.typed, and reads no numpy.
    venv.create(tmp_path / "bare", symlinks=True)
    command = (sys.executable, "-m", "mypy", "--python-executable", tmp_path / "bare/bin/python", "use.py")
    done = subprocess.run(command, capture_output=True, text=True, **launcher(installs[0], tmp_path)[1])
    errors = {
        lines[int(row) - 1]: text for row, text in re.findall(r"use.py:(\d+): error: (.*)", done.stdout)
    }
    assert list(errors) == list(mistakes), done.stdout + done.stderr
    assert not [line for line, words in mistakes.items() if words not in errors[line]], done.stdout
    assert {Path("dagviz/py.typed"), Path("dagviz/__init__.pyi")} <= package_files(installs[0]).keys()


def test_the_installed_command_serves_every_page_on_loopback(browser, installs, tmp_path):
    command, options = launcher(installs[0], tmp_path)
    # Asked before anything listens, so that a slip in packaging cannot open a server to the network.
    probe = (
        "from streamlit import config; from dagviz.launcher import dashboard_folder;"
        "config._main_script_path = str(dashboard_folder() / 'app.py');"
        "print(config.get_option('server.address'), config.get_option('browser.gatherUsageStats'))"
    )
    assert run(sys.executable, "-c", probe, **options).split() == ["127.0.0.1", "False"]

    with serve([command, "--votes", tmp_path / "votes.sqlite"], "--port", **options) as (address, process):
        server = psutil.Process(process.pid)
        assert {c.laddr.ip for c in server.net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}
        tab = Tab(browser, address, viewport={"width": 1920, "height": 1080})
        try:
            tab.open()
            for title in PAGES.values():
                assert tab.go(title).page.locator("h1").inner_text()
        finally:
            tab.context.close()
            for compiler in server.children(recursive=True):
                compiler.kill()
        # A server that is killed leaves its claim to the votes file, but makes no file until a question.
        assert tab.problems == [] and {path.name for path in tmp_path.iterdir()} <= {"votes.sqlite-lock"}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_command_serves_a_course(browser, installs, tmp_path, origin):
    command, options = launcher(installs[origin == "git"], tmp_path)
    shutil.copy(COURSE, tmp_path / "farm.toml")
    with lecture(tmp_path, "--course", "farm.toml", command=[command], **options) as (address, secret, _):
        student, lecturer = Student(browser, address).join(), Lecturer(browser, address)
        lecturer.lead(secret).press("Ask")
        student.reads("On 500 days").vote("Not at all")
        lecturer.counts("1 vote").context.close()
        student.context.close()
    assert student.problems == lecturer.problems == []
