"""One run of an experiment as a scenario, on which the Solver page gets the same result."""

from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

from dagviz.errors import InputError
from dagviz.experiments.contenders import Contender, contender_named, contenders_of
from dagviz.experiments.method_names import base_name
from dagviz.experiments.run import INTERNAL, Run
from dagviz.experiments.trial import true_model
from dagviz.models import settings
from dagviz.models.covariance import SCALINGS
from dagviz.models.diagram import Diagram
from dagviz.models.families import NUMERIC_FAMILIES, family_named
from dagviz.models.noise import GAUSSIAN
from dagviz.models.scenario import PAPER_PAIR, Scenario
from dagviz.models.setting import Lifetime
from dagviz.models.study import Study
from dagviz.solvers.learner import is_learner_name
from dagviz.solvers.methods import Method, rival_of

# The settings that do not change what a descent returns.
_AFTERWARDS = (
    settings.SOLVER_POINT,
    settings.SOLVER_CONTINUE,
    settings.SOLVER_BOOTSTRAP,
    settings.SOLVER_FORMAT,
    settings.SOLVER_SAVE,
    settings.SOLVER_SAVE_AS,
    settings.SOLVER_FUNCTIONS,
)


class Point(NamedTuple):
    contender: Contender
    scaling: str
    side: str | None
    """The title of the player's side that is this very run, if there is one."""


def scenario_of(run: Run, left: Scenario) -> Scenario:
    """The run's model and data, with the Solver page's settings, λ and δ as experiments have them."""
    if obstacle := obstacle_to_opening(run):
        raise InputError(obstacle)
    others = left.without_settings(
        ("solver.", settings.DATA_NOISE, *settings.ending_with(Lifetime.GRAPH))
    ).settings
    opened = Scenario(Diagram.of(true_model(run)), run.model, run.n, run.seed, *PAPER_PAIR, others)
    opened = opened.with_setting(settings.DATA_NOISE, None if run.noise == GAUSSIAN else run.noise)
    opened = _with_descent(opened, contender_named(run.method, run.family))
    scaling = "raw" if run.scaling == INTERNAL else run.scaling  # its model has done the standardizing
    return opened.with_setting(settings.SOLVER_POINT, (run.method, scaling, _fingerprint(opened)))


def obstacle_to_opening(run: Run) -> str:
    """Empty if the Solver page can repeat the run."""
    opening = "This run cannot be opened on the Solver page"
    if run.fingerprint:
        return f"{opening}: a file of results does not hold the graph that made its data."
    if run.family not in NUMERIC_FAMILIES:
        return f"{opening}, which shows no descent for {run.model} data."
    if run.method in contenders_of(run.family) or is_learner_name(run.method):
        return ""
    what = "had options of its own" if base_name(run.method) != run.method else "was a function in Python"
    return f"{opening}, because its method {what}."


def point_in(scenario: Scenario) -> Point | None:
    """The opened point, for as long as the scenario has its data. A link may hold anything."""
    offered = contenders_of(family_named(scenario.family))
    match scenario.setting(settings.SOLVER_POINT):
        case (str(method), str(scaling), fingerprint) if (
            fingerprint == _fingerprint(scenario) and method in offered and scaling in SCALINGS
        ):
            return Point(offered[method], scaling, _side(scenario, offered[method], scaling))
    return None


def _fingerprint(scenario: Scenario) -> int:
    return crc32(repr(Study.key_of(scenario, None)).encode())


def _descent(scenario: Scenario, contender: Contender) -> Method | None:
    method = contender.method(len(scenario.diagram.names))
    return method if method and method.replayable and method.family.name == scenario.family else None


def _with_descent(scenario: Scenario, contender: Contender) -> Scenario:
    method = _descent(scenario, contender)
    if method and not (method.family.has_units or method.in_rounds):  # it plays beside its LOGLL form
        method = rival_of(method) or method
    scenario = scenario.with_setting(
        settings.SOLVER_POPULATION, bool(method and contender.on_population) or None
    )
    return scenario.with_setting(settings.SOLVER_METHOD, method.name if method else None)


def _side(scenario: Scenario, contender: Contender, scaling: str) -> str | None:
    own = tuple(
        item for item in scenario.without_settings(_AFTERWARDS).settings if item[0].startswith("solver.")
    )
    untouched = own == _with_descent(replace(scenario, settings=()), contender).settings
    method = _descent(scenario, contender)
    if not (method and untouched and (scenario.lam, scenario.delta) == PAPER_PAIR):
        return None
    if not method.family.has_units:
        return "quasi-MCP" if method.in_rounds else "ℓ1"
    return scaling.capitalize()
