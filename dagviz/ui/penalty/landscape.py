"""The score of two variables as a map, with the solver's path from a chosen start."""

from typing import Any

import streamlit as st

from dagviz.demonstrations.landscape import REACH, four_landscapes, pair_covariance
from dagviz.graphs.dag import edges
from dagviz.models.families import LINEAR
from dagviz.models.settings import PENALTY_FIRST, PENALTY_H, PENALTY_SECOND, PENALTY_SOLVER, PENALTY_START
from dagviz.models.study import Study
from dagviz.solvers.methods import methods_of
from dagviz.ui import components, controls, jobs, show, state
from dagviz.ui.job_queue import Job
from dagviz.ui.penalty.landscape_panel import landscape_panel
from dagviz.ui.penalty_controls import penalty_sliders

_H_WEIGHTS = {1: "Light h", 100: "Heavy h"}
_KEY = (
    "Each map shows a score for all weights between two variables, one weight in each direction. Off the "
    "axes both are non-zero, which is a cycle. h measures it, and the solver must bring h back to 0."
)
_READING = (
    "The two variables are taken on their own, from the {source} covariance. So the best arrow here can "
    "differ from the whole graph's, where other variables{knowledge} have a say. Raw data are in their own "
    "units, and standardized data have variance 1.",
    "A score is a misfit plus a penalty. Least squares adds {l1:g} times the sizes of the weights (ℓ1). The "
    "likelihood adds quasi-MCP, with λ and δ held fixed.",
    "NOTEARS and DAGMA are two published solvers. Each adds h to the score, times a factor that keeps "
    "growing. The factor starts at 1 with Light h, and at 100 with Heavy h. All four maps share one start, "
    "converted to their units. A solver often passes near the lowest point off the axes, so it need not end "
    "at the minimum nearest to its start.",
    "The models on the green curve have a cycle, yet fit exactly as well as the two best graphs. The method "
    "“rotation”, on the Solver page, moves along that curve.",
    "The shading changes along the curve all the same. It shows the score that these solvers use, which "
    "measures the fit correctly only on the axes, where there is no cycle. Off the axes, each variable feeds "
    "back into itself, and the true misfit has one more term: −log|1 − ab|, for the two weights a and b.",
)


def render(bar: Any) -> None:
    study, scenario = state.study(), state.scenario()
    if study.p < 2:
        show.stop("A landscape needs two variables. Add one on the Build page.")
    with bar:
        st.space("stretch")
        pair = _choose_pair(study)
        methods = methods_of(LINEAR)
        labels = {
            name: each.label for name, each in reversed(methods.items()) if each.rival and not each.in_rounds
        }
        solver = methods[controls.segments(PENALTY_SOLVER, "Solver", labels, label_visibility="collapsed")]
        h_weight = controls.segments(PENALTY_H, "Weight on h", _H_WEIGHTS, label_visibility="collapsed")
    data = pair_covariance(study.population if study.is_linear else study.covariance, *pair)
    start = _valid_start(scenario.setting(PENALTY_START))

    def descend(job: Job) -> list[dict[str, Any]]:
        panels = []
        for scaling, landscape in four_landscapes(data, solver, scenario.lam, scenario.delta):
            x, y = landscape.units * start
            path = landscape.descend((x, y), solver, h_weight, study.seed, lambda: job.cancelled)
            panels.append(landscape_panel(scaling, landscape, path))
        return panels

    with show.main_figure():
        penalty_sliders()
        key = study.key, pair, solver, h_weight, start, scenario.lam, scenario.delta
        panels = jobs.compute("landscape", key, "Running the solver", descend)
        shown = {"panels": panels, "start": start, "reach": REACH}
        components.mount("penalty/landscape", "landscape", shown, start=_set_start)
        show.say(_units_sentence([panel["best"] for panel in panels]))
    show.caption(_KEY)
    facts = {
        "source": "population" if study.is_linear else "sample",
        "knowledge": " and your knowledge" if study.knowledge else "",
        "l1": solver.defaults["l1"],
    }
    show.details(*(note.format(**facts) for note in _READING))


def _units_sentence(best: list[str]) -> str:
    """`best` has the best graphs of the `four_landscapes`."""
    return {
        (False, False): "Standardizing the data changes the best graph under neither score.",
        (True, False): "Standardizing the data changes the best graph under least squares, but not under the "
        "likelihood.",
        (
            False,
            True,
        ): "Standardizing the data changes the best graph under the likelihood, but not under least "
        "squares. Try a smaller δ.",
        (
            True,
            True,
        ): "Standardizing the data changes the best graph under both scores. For the likelihood, try "
        "a smaller δ.",
    }[best[0] != best[2], best[1] != best[3]]


def _choose_pair(study: Study) -> tuple[int, int]:
    ends = (0, 1) if study.truth is None else next(iter(edges(study.truth)), (0, 1))
    names = dict(enumerate(study.names))
    look: dict[str, Any] = {"width": 130, "label_visibility": "collapsed"}
    first = controls.select(PENALTY_FIRST.with_default(ends[0]), "First variable", names, **look)
    del names[first]
    other = ends[0] if first == ends[1] else ends[1]
    return first, controls.select(PENALTY_SECOND.with_default(other), "Second variable", names, **look)


def _valid_start(start: Any) -> tuple[float, float]:
    """A start in standardized weights. A link or a file may hold anything."""
    match start:
        case [int() | float() as x, int() | float() as y] if abs(x) <= REACH and abs(y) <= REACH:
            return float(x), float(y)
    return PENALTY_START.usual


def _set_start(start: Any) -> None:
    state.set_setting(PENALTY_START, _valid_start(start))
