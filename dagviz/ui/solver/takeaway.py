"""What a researcher takes from the Solver page: the graph, a figure of it, and code to repeat it."""

from dataclasses import replace

import numpy as np
import streamlit as st

from dagviz.errors import InputError
from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.graph import graph_of
from dagviz.io.graphs.files import FORMATS, graph_text
from dagviz.models.settings import (
    SOLVER_FIGURE,
    SOLVER_FORMAT,
    SOLVER_SAVE,
    SOLVER_SAVE_AS,
    SURE_VIEW,
)
from dagviz.solvers.methods import AUTO, method_named
from dagviz.solvers.result import Result
from dagviz.ui import controls, jobs, resampling, shell, show, state
from dagviz.ui.solver import model_check
from dagviz.ui.solver.outcomes import Takeaway, worth_saving
from dagviz.ui.solver.recipe import Drawn, recipe
from dagviz.words import count, listed

_KINDS = {"dag": "DAG", "cpdag": "CPDAG"}
_KINDS_HELP = (
    "The DAG has weights, but other DAGs may fit just as well. The CPDAG stands for all of those: it has "
    "an arrow where they agree, and a line where they differ."
)


def render(found: list[Takeaway], on_population: bool = False) -> None:
    study = state.study()
    chosen = _save(worth_saving(found))
    code = st.expander("Python that reproduces these results", key="recipe", on_change="rerun")
    _edges_to_trust()
    tested = None if study.family.curved else model_check.render(chosen)
    figure, resamples = _figure(chosen) if chosen else (None, 0)
    if code.open:
        fits = {outcome.name: outcome.options for outcome in found}
        resampled = {"resamples": resamples, **resampling.options()} if resamples else None
        code.code(recipe(study, fits, on_population, resampled, tested, figure), wrap_lines=True)
        if any(outcome.stopped for outcome in found):
            code.caption("This code runs each search to its end, so it will go past where you stopped.")


def _edges_to_trust() -> None:
    """They have their own page. A link that asks for the bootstrap, and hides that page, gets it here."""
    resamples = resampling.chosen()
    view = "bootstrap" if resamples else "edges"
    shell.button_to("sure", "Which edges to trust: see “How sure?”", SURE_VIEW, view)
    if resamples and state.hidden("pages"):
        show.caption(resampling.summary(found := resampling.shares(resamples)))
        resampling.draw(found)
        resampling.explain(found)


def _figure(chosen: Takeaway) -> tuple[Drawn | None, int]:
    """Returns what it has drawn, if the figure is switched on, and the bootstrap's number of resamples."""
    st.subheader("A figure for a paper", anchor=False)
    study = state.study()
    resampled = chosen.result.method == method_named(AUTO, study.family, study.p).name
    if not study.family.curved:
        resampled = "experiments" in chosen.options if study.experiments else chosen.name.endswith("optimum")
    wanted = bool(study.upload or resampling.chosen())
    with (bar := controls.bar("figure")):
        shown, resamples = controls.toggle(SOLVER_FIGURE.with_default(wanted), "Show it"), resampling.choose()
    if not shown:
        return None, resamples
    shares = resampling.shares(resamples) if resamples and resampled else None
    figure = _with_credit(chosen).figure(shares)
    with bar:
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
    for note in shares.notes if shares else ():
        show.say(note)
    return Drawn(chosen.name, with_shares=shares is not None), resamples


def _with_credit(chosen: Takeaway) -> Result:
    """The figure needs the fit without the knowledge. That is as slow as the first, and so gets a job."""
    provenance = chosen.result.provenance
    if not provenance or not (refit := provenance.refit) or chosen.stopped:
        return chosen.result
    cut = {name: value for name, value in chosen.options.items() if name == "threshold"}
    alone = jobs.compute(
        "without-knowledge",
        (provenance, *cut.values()),
        "Learning again without your knowledge",
        lambda job: refit(progress=lambda frame: job.set_done(frame.done), stop=job.should_stop, **cut),
    )
    return replace(chosen.result, provenance=replace(provenance, refit=lambda: alone))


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
            graph = replace(graph, roles=state.scenario().diagram.observed_roles)
        try:
            text = graph_text(graph, form)
        except InputError as error:
            show.say(str(error), "warn")
        else:
            filename = f"{'graph' if kind == 'dag' else kind}.{FORMATS[form].extension}"
            st.download_button(f"Save the {kinds[kind]}", lambda: text, filename, on_click="ignore")
    return chosen
