"""What a researcher takes from the Solver page: which edges to trust, the graph, and code to repeat it."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from dagviz.errors import InputError
from dagviz.figures import panels
from dagviz.figures.style import count
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.io.graphs import FORMATS, Graph, graph_text
from dagviz.io.recipe import recipe
from dagviz.models.study import Study
from dagviz.solvers.bootstrap import EdgeFrequencies, bootstrap
from dagviz.ui import controls, jobs, show, state
from dagviz.ui.job_queue import Job
from dagviz.ui.views.solver_runs import Side, pruned
from dagviz.ui.views.solver_settings import SolverSettings

_RESAMPLES = {0: "Off", 20: "20 resamples", 100: "100 resamples", 500: "500 resamples"}
_RARE = 0.1


def render(sides: list[Side], settings: SolverSettings) -> None:
    st.subheader("Take it away", anchor=False)
    _save(sides, settings)
    code = st.expander("Python that reproduces these results", key="recipe", on_change="rerun")
    if code.open:
        code.code(recipe(state.study(), _fits(sides, settings), settings.on_population), wrap_lines=True)
    st.subheader("Which edges to trust", anchor=False)
    if resamples := controls.segments(
        "solver.bootstrap", "Bootstrap", _RESAMPLES, label_visibility="collapsed"
    ):
        _frequencies(resamples, settings)
    else:
        show.caption("The bootstrap redraws the rows many times, and counts how often each edge comes back.")


def _fits(sides: list[Side], settings: SolverSettings) -> dict[str, dict[str, Any]]:
    fits = {}
    for side in sides:
        name = (
            side.title.lower()
            if side.title.isalpha() and side.title.isascii()
            else side.method.replace("-", "_")
        )
        options = {
            "method": side.method,
            "threshold": settings.threshold,
            **settings.options_for(side.method),
        }
        fits[name] = {**options, "standardize": side.title == "Standardized"}
    if (best := sides[0].edge_count) and best.result:
        fits["optimum"] = {"method": best.result.method, "standardize": False}
    return fits


def _save(sides: list[Side], settings: SolverSettings) -> None:
    best = sides[0].edge_count or sides[0].descent
    if best.result is None:
        return
    weights = best.result.weights if sides[0].edge_count else pruned(best.result, settings.threshold)[0]
    with controls.bar("save"):
        form = controls.select(
            "solver.format", "Format", {key: entry.label for key, entry in FORMATS.items()}
        )
        graph = Graph(weights, state.study().names, np.array(state.positions()))
        try:
            text = graph_text(graph, form)
        except InputError as error:
            return show.say(str(error), "warn")
        which = "the edge-count graph" if sides[0].edge_count else f"the {sides[0].title} graph"
        st.download_button(f"Save {which}", text, f"graph.{FORMATS[form].extension}", on_click="ignore")


def _resample(study: Study, resamples: int, options: dict[str, Any], job: Job) -> EdgeFrequencies:
    return bootstrap(
        study.table,
        resamples,
        "auto",
        study.family,
        study.seed,
        progress=lambda frame: job.set_done(frame.done),
        stop=job.should_stop,
        **options,
    )


def _frequencies(resamples: int, settings: SolverSettings) -> None:
    study = state.study()
    options = {"knowledge": study.knowledge} | {
        k: v for k, v in settings.options.items() if k == "intercepts"
    }
    key = study.key, resamples, options.get("intercepts")
    found = jobs.compute("bootstrap", key, "Resampling", partial(_resample, study, resamples, options))
    pairs = sorted(edges(np.triu(found.adjacent)), key=lambda pair: -found.adjacent[pair])
    rows = [
        (study.names[i], study.names[j], *(f"{share:.0%}" for share in _shares(found, i, j)))
        for i, j in pairs
        if found.adjacent[i, j] >= _RARE
    ]
    # A pair that is mostly joined is drawn as an arrow only if that arrow wins outright.
    compelled = found.directed > found.adjacent / 2
    majority = (found.adjacent >= 0.5) & ~compelled.T
    labelled = len(rows) <= 30
    unsteady = edges(majority & (found.adjacent < 1)) if labelled else ()
    labels = {edge: f"{found.adjacent[edge]:.0%}" for edge in unsteady}
    note = "An edge with no label is joined every time." * labelled
    picture = panels.card(graph_svg(state.drawing(majority, labels=labels)), "Joined in at least half", note)
    table = panels.card(panels.text_table(("A", "B", "Joined", "A → B", "B → A", "A — B"), rows))
    show.picture("bootstrap", panels.row([picture, table], 50))
    show.caption(
        f"The default method's CPDAGs on {count(found.resamples, 'resample')}; pairs joined in under "
        f"{_RARE:.0%} are not listed. A steady edge may still be wrong if the model does not suit the "
        f"data."
    )
    for note in found.notes:
        show.say(note)


def _shares(found: EdgeFrequencies, i: int, j: int) -> tuple[float, ...]:
    return found.adjacent[i, j], found.directed[i, j], found.directed[j, i], found.undirected[i, j]
