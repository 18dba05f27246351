"""A method and a family are each declared in one place, and then found everywhere."""

import json

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.cli import main
from dagviz.io.results import parse_results
from dagviz.models.families import FAMILIES, LINEAR, NUMERIC_FAMILIES, Family
from dagviz.models.scenario import Scenario
from dagviz.solvers.methods import METHODS, Method
from dagviz.solvers.result import Frame, Result
from dagviz.ui import show, warm_up
from tests.shared import ROOT
from tests.solver_page import solver_page


def chain(data, constraints, monitor):
    weights = np.eye(len(data.names), k=1)
    monitor.report(Frame("guess", 1, weights))
    return Result(weights, data.names, message="Always a chain.")


class Rounded:
    def __init__(self, drawn, seed):
        self.drawn = drawn

    def sample(self, n, seed=0):
        return (10 * self.drawn.sample(n, seed)).round()


@pytest.fixture(params=["linear", "rounded"])
def family(request, monkeypatch):
    """The name of a family that has the method "chain"."""
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    toy = Family("rounded", "Whole numbers", Rounded, "LinearSEM(B, {noise})", "Rounded to whole numbers.")
    home = LINEAR if request.param == "linear" else toy
    FAMILIES.append(toy)
    NUMERIC_FAMILIES.append(toy)
    METHODS.append(Method("chain", home, "A chain", chain, replayable=True))
    yield home.name
    FAMILIES.pop(), NUMERIC_FAMILIES.pop(), METHODS.pop()


def test_fit_and_its_command_find_them(family, tmp_path, capsys):
    rows = dagviz.preset("chain").sample(50)
    assert repr(dagviz.fit(rows, "chain", family)) == "<Result of chain: 2 edges on 3 variables, converged>"
    np.savetxt(tmp_path / "t.csv", rows, delimiter=",")
    assert main(["fit", str(tmp_path / "t.csv"), "--method", "chain", "--model", family, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["message"] == "Always a chain."
    with pytest.raises(SystemExit):
        main(["fit", "--help"])
    assert {"chain", "rounded"} <= set(capsys.readouterr().out.replace(",", " ").split())


def test_experiments_find_them(family, tmp_path, capsys):
    flags = f"--model {family} --methods chain empty --p 4 --k 1 --graph ER --repeats 2 --jobs 1"
    assert main(["experiment", *flags.split(), "--out", str(tmp_path / "r.csv")]) == 0
    records = parse_results((tmp_path / "r.csv").read_bytes())
    assert [(r.run.model, r.edges) for r in records if r.run.method == "chain"] == [(family, 3)] * 2
    assert "A chain" in capsys.readouterr().out


@pytest.mark.slow
def test_the_pages_find_them(family, monkeypatch):
    pictures = {}
    monkeypatch.setattr(show, "picture", lambda key, markup, *_: pictures.update({key: markup}))
    scenario = Scenario(family=family).with_setting("solver.method", "chain")
    assert "Where A chain ended" in [heading.value for heading in solver_page(scenario).subheader]
    assert "Always a chain." in pictures["result-descent"]

    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.scenario = scenario.with_setting("experiments.preset", "own").with_setting(
        "experiments.model", family
    )
    assert "Whole numbers" in app.switch_page("pages/data.py").run().selectbox(key="family").options
    assert "A chain" in app.switch_page("pages/experiments.py").run().multiselect[0].options
    assert not app.switch_page("pages/scale.py").run().error
