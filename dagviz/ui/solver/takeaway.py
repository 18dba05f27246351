"""What a researcher takes from the Solver page: which edges to trust, the graph, and code to repeat it."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from dagviz.errors import InputError
from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.graphs.graph import graph_of
from dagviz.io.graphs.files import FORMATS, graph_text
from dagviz.models.settings import SOLVER_BOOTSTRAP, SOLVER_FIGURE, SOLVER_FORMAT, SOLVER_SAVE, SOLVER_SAVE_AS
from dagviz.models.study import Study
from dagviz.solvers.bootstrap import EdgeFrequencies, bootstrap
from dagviz.solvers.methods import AUTO, method_named
from dagviz.ui import controls, jobs, show, state
from dagviz.ui.job_queue import Job
from dagviz.ui.solver import model_check
from dagviz.ui.solver.outcomes import Takeaway, outcomes, worth_saving
from dagviz.ui.solver.recipe import Drawn, recipe
from dagviz.ui.solver.runs import Side
from dagviz.ui.solver.settings import SolverSettings
from dagviz.words import count, listed

_RESAMPLES = {0: "Off", 20: "20 resamples", 100: "100 resamples", 500: "500 resamples"}
_RARE = 0.1
_KINDS = {"dag": "DAG", "cpdag": "CPDAG"}
_KINDS_HELP = (
    "The DAG has weights, but other DAGs may fit just as well. The CPDAG stands for all of those: it has "
    "an arrow where they agree, and a line where they differ."
)


def render(sides: list[Side], settings: SolverSettings) -> None:
    study, found = state.study(), outcomes(sides, settings)
    chosen = _save(worth_saving(found))
    code = st.expander("Python that reproduces these results", key="recipe", on_change="rerun")
    st.subheader("Which edges to trust", anchor=False)
    resamples = controls.segments(SOLVER_BOOTSTRAP, "Bootstrap", _RESAMPLES, label_visibility="collapsed")
    options = {name: value for name, value in settings.options.items() if name == "intercepts"}
    shares = _frequencies(resamples, options) if resamples else None
    if not resamples:
        show.caption(
            "Choose a number of resamples to run the bootstrap. Each one draws the rows again at random, "
            "and learns a graph from them. An edge that comes back in most resamples is easier to trust."
        )
    tested = model_check.render(chosen) if study.family.gaussian else None
    figure = _figure(chosen, shares) if chosen else None
    if code.open:
        fits = {outcome.name: outcome.options for outcome in found}
        resampling = {"resamples": resamples, **options} if resamples else None
        code.code(recipe(study, fits, settings.on_population, resampling, tested, figure), wrap_lines=True)
        if any(outcome.stopped for outcome in found):
            code.caption("This code runs each search to its end, so it will go past where you stopped.")


def _figure(chosen: Takeaway, shares: EdgeFrequencies | None) -> Drawn | None:
    """Returns what it has drawn, if the figure is switched on."""
    st.subheader("A figure for a paper", anchor=False)
    study = state.study()
    resampled = chosen.result.method == method_named(AUTO, study.family, study.p).name
    if study.family.gaussian:
        resampled = "experiments" in chosen.options if study.experiments else chosen.name.endswith("optimum")
    with controls.bar("figure"):
        if not controls.toggle(SOLVER_FIGURE.with_default(bool(state.upload())), "Show it"):
            return None
        figure = chosen.result.figure(shares if resampled else None)
        st.download_button("SVG", lambda: figure.svg, "figure.svg", "image/svg+xml", on_click="ignore")
        st.download_button("TikZ", lambda: figure.tikz, "figure.tex", "application/x-tex", on_click="ignore")
    card = panels.card(graph_svg(figure.drawings()[0]), chosen.label, figure.caption)
    show.picture("figure", panels.row([card], 70))
    if not resampled:
        show.caption(
            "The bootstrap runs another method than this result's, so the figure has no percentages."
        )
    elif shares is None:
        show.caption("To add how often each edge comes back, choose a number of resamples above.")
    return Drawn(chosen.name, with_shares=resampled and shares is not None)


def _save(found: list[Takeaway]) -> Takeaway | None:
    """Returns the one that is chosen."""
    if not found:
        show.say("No search has found an edge, so there is no graph to save.")
        return None
    study = state.study()
    narrowing = [
        word for word, used in (("experiments", study.experiments), ("knowledge", study.knowledge)) if used
    ]
    kinds = _KINDS | ({"pdag": f"CPDAG with {listed(narrowing)}"} if narrowing else {})
    with controls.bar("save", essential=True):
        labels = {each.name: f"{each.label}: {count(np.count_nonzero(each.dag), 'edge')}" for each in found}
        name = controls.select(SOLVER_SAVE, "Result", labels, width=360)
        kind = controls.segments(SOLVER_SAVE_AS, "As", kinds, help=_KINDS_HELP)
        form = controls.select(SOLVER_FORMAT, "Format", {key: entry.label for key, entry in FORMATS.items()})
        chosen = next(each for each in found if each.name == name)
        matrix = {"dag": chosen.dag, "cpdag": chosen.result.cpdag, "pdag": chosen.result.pdag}[kind]
        graph = graph_of(matrix, state.study().names, positions=np.array(state.positions()))
        if not state.upload():
            graph = replace(graph, roles=state.scenario().diagram.roles)
        try:
            text = graph_text(graph, form)
        except InputError as error:
            show.say(str(error), "warn")
        else:
            filename = f"{'graph' if kind == 'dag' else kind}.{FORMATS[form].extension}"
            st.download_button(f"Save the {kinds[kind]}", lambda: text, filename, on_click="ignore")
    return chosen


def _resample(study: Study, resamples: int, options: dict[str, Any], job: Job) -> EdgeFrequencies:
    return bootstrap(
        study.all_rows if study.family.gaussian else study.table,
        resamples,
        "auto",
        study.family.name,
        study.seed,
        progress=lambda frame: job.set_done(frame.done),
        stop=job.should_stop,
        **options,
    )


def _frequencies(resamples: int, options: dict[str, Any]) -> EdgeFrequencies:
    study = state.study()
    options = {"knowledge": study.knowledge} | options
    key = study.key, resamples, options.get("intercepts")
    found = jobs.compute("bootstrap", key, "Resampling", partial(_resample, study, resamples, options))
    rows = [
        (source, target, *(f"{share:.0%}" for share in shares))
        for source, target, *shares in map(dict.values, found.rows())
        if shares[0] >= _RARE
    ]
    majority, known = found.majority()
    labelled = len(rows) <= 30
    unsteady = edges(majority & (found.adjacent < 1)) if labelled else ()
    labels = {edge: f"{found.adjacent[edge]:.0%}" for edge in unsteady}
    note = "An edge with no percentage came back every time." if labelled else ""
    note += " Dashed green arrows follow from your knowledge." if known else ""
    header = ["A", "B", "Joined", "A → B", "B → A", "A — B"]
    if found.by_knowledge is not None:
        header += ["A — B, but you know A → B", "A — B, but you know B → A"]
    picture = panels.card(
        graph_svg(state.drawing(majority, labels=labels, known=known)),
        "Edges found in at least half of the resamples",
        note,
    )
    table = panels.card(panels.text_table(header, rows))
    show.picture("bootstrap", panels.row([picture, table], 50))
    method = method_named(AUTO, study.family, study.p).label
    known_columns = " The last two columns are the part of A — B to which your knowledge gives a direction."
    show.caption(
        f"The method {method} was run on {count(found.resamples, 'resample')}. "
        "Joined is how often A and B had an edge, and A — B is how often the data left its direction open."
        + (known_columns if found.by_knowledge is not None else "")
        + f" Pairs that were joined less than {_RARE:.0%} of the time are not listed. An edge that always "
        "comes back can still be wrong, if the model does not suit the data."
    )
    for note in found.notes:
        show.say(note)
    return found
