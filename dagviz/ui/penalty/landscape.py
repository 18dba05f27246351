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
_TERMS = """
The two variables are taken on their own, from the {source} covariance. **B₁₂** is the weight from the first
to the second, and **B₂₁** the weight back. **h** measures cycles: it is 0 just on the two axes, where one
weight is 0, so only those points are DAGs. The solver may leave them, and weighs h ever more to get back,
from a first weight of 1 (light) or 100 (heavy). Least squares pays {l1:g}·ℓ1, and the likelihood pays
quasi-MCP with λ and δ held fixed. **Standardized** variables have variance 1. All four panels share one
start, converted to their units, and the path joins the steps that the solver reports. It often passes near
the lowest point off the axes, and so need not end at the minimum nearest to its start. The **green
curve** is the models, with a cycle, that fit exactly as well as the two best DAGs; *rotation*, on the Solver
page, moves along it. The shading dips there, since ½ Σ log rⱼ leaves out a cycle's term −log|1 − B₁₂B₂₁|.
"""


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
    data = pair_covariance(study.population if study.sem else study.covariance, *pair)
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
    st.caption(_TERMS.format(source="population" if study.sem else "sample", l1=solver.defaults["l1"]))
    show.caption(
        "The best arrow here is that of the pair alone, and can differ from the whole graph's, where other "
        f"variables{' and your knowledge' if study.knowledge else ''} have a say."
    )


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
