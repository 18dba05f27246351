"""One run of an experiment as a scenario, on which the Solver page gets the same result."""

from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

from dagviz.experiments.contenders import fit_arguments, methods_for
from dagviz.experiments.grid import Run
from dagviz.experiments.trial import true_model
from dagviz.models.covariance import SCALINGS
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import MODEL_SETTINGS, PAPER_PAIR, Scenario
from dagviz.models.study import Study

SETTING = "solver.point"
_DESCENTS = ("logll-dagma", "logll-notears", "dagma", "notears")
# The beginnings of the settings that do not change what a descent returns.
_AFTERWARDS = (
    SETTING,
    "solver.continue",
    "solver.bootstrap",
    "solver.format",
    "solver.save",
    "solver.functions",
)


class Point(NamedTuple):
    method: str
    scaling: str
    side: str | None
    """The title of the player's side that is this very run, if there is one."""


def scenario_of(run: Run, left: Scenario) -> Scenario:
    """The run's model and data, with the Solver page's settings, λ and δ as experiments have them."""
    others = left.without_settings(("solver.", *MODEL_SETTINGS)).settings
    opened = Scenario(Diagram.of(true_model(run)), run.model, run.n, run.seed, *PAPER_PAIR, others)
    opened = _with_descent(opened, run.method)
    return opened.with_setting(SETTING, (run.method, run.scaling, _fingerprint(opened)))


def point_in(scenario: Scenario) -> Point | None:
    """The opened point, for as long as the scenario has its data. A link may hold anything."""
    match scenario.setting(SETTING):
        case (str(method), str(scaling), fingerprint) if (
            fingerprint == _fingerprint(scenario)
            and method in methods_for(scenario.family)
            and scaling in SCALINGS
        ):
            return Point(method, scaling, _side(scenario, method, scaling))
    return None


def _fingerprint(scenario: Scenario) -> int:
    return crc32(repr(Study.key_of(scenario, None)).encode())


def _descent(scenario: Scenario, method: str) -> str | None:
    name, model = fit_arguments(method, scenario.family, len(scenario.diagram.names))
    return name if name in _DESCENTS and model == scenario.family else None


def _with_descent(scenario: Scenario, method: str) -> Scenario:
    name = _descent(scenario, method)
    if name and scenario.family == "logistic":  # each LOGLL method plays beside its ℓ1 form
        name = "logll-" + name.removeprefix("logll-")
    scenario = scenario.with_setting("solver.population", method == "logll-population" or None)
    return scenario.with_setting("solver.method", name)


def _side(scenario: Scenario, method: str, scaling: str) -> str | None:
    own = tuple(
        item for item in scenario.without_settings(_AFTERWARDS).settings if item[0].startswith("solver.")
    )
    untouched = own == _with_descent(replace(scenario, settings=()), method).settings
    name = _descent(scenario, method)
    if not (name and untouched and (scenario.lam, scenario.delta) == PAPER_PAIR):
        return None
    if scenario.family == "logistic":
        return "quasi-MCP" if name.startswith("logll") else "ℓ1"
    return scaling.capitalize()
