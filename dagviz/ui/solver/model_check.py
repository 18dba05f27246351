"""A result, or a graph of the user's own, tested against the data."""

from dataclasses import replace

import numpy as np
import streamlit as st

from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.graph import Graph, graph_of
from dagviz.graphs.hidden import projected
from dagviz.inference.matching import Matched
from dagviz.inference.model_check import FEW_ROWS, LEVEL, OPTIMISM, ModelCheck, checked
from dagviz.models.settings import SOLVER_CHECK, SOLVER_CHECKED
from dagviz.ui import controls, hidden_causes, jobs, resampling, show, state, subject
from dagviz.ui.solver.outcomes import Takeaway
from dagviz.words import count, number, statement

_MOST_POINTED, _MOST_LISTED = 5, 100
_WITHOUT_HIDDEN = (
    "Where the graph has no edge, it claims that the two variables are independent, given the parents of the "
    "later one."
)
_CORRECTED = "The p-value of χ² allows for the number of rows, so it differs a little from a χ² table's."
_WITH_HIDDEN = (
    "The test covers only the independences that the graph claims among the observed variables. For its "
    "effects, see the Effects page."
)


def render(chosen: Takeaway | None) -> str | np.ndarray | None:
    """Returns the graph that it has tested, as `recipe` takes it."""
    study = state.study()
    graphs = {"result": (f"the result “{chosen.label}”", chosen.dag)} if chosen else {}
    if study.truth is not None and study.truth_is_class:
        graphs["truth"] = "one DAG of the reference's class", study.truth
    elif study.truth is not None:
        graphs["truth"] = "the reference graph" if study.upload else subject.DRAWN, study.truth
    if (drawn := subject.drawn_beside_upload()) is not None:
        graphs["drawn"] = subject.DRAWN, drawn
    if study.upload and study.upload.diagram:
        graphs["truth"] = "the reference graph", study.upload.diagram.arrows
    if not graphs:
        return None
    st.subheader("Does the graph fit?", anchor=False)
    with controls.bar("check"):
        if not controls.toggle(SOLVER_CHECK.with_default(bool(study.upload)), "Test it on the sample"):
            return None
        which = controls.select(
            SOLVER_CHECKED.with_default("truth" if hidden_causes.diagram("truth") else None),
            "Graph",
            {key: title[0].upper() + title[1:] for key, (title, _) in graphs.items()},
            width=360,
        )
    if study.reference and study.reference.fault and "truth" not in graphs:
        show.caption(f"{study.reference.fault}, so it cannot be tested.")
    title, dag = graphs[which][0], graphs[which][1] != 0
    found = Matched(graph_of(dag, study.names, title=title), study.all_rows, ())
    if diagram := which != "result" and hidden_causes.diagram(which):
        hidden = tuple(diagram.names[node] for node in diagram.hidden)
        found = Matched(replace(projected(diagram), title=title), study.table, (), hidden=hidden)
    found = found._replace(family=study.family, intercepts=resampling.options().get("intercepts", False))
    check = jobs.compute(
        "model-check",
        (study.key, found.intercepts, title, found.graph.marks.tobytes(), found.graph.bows),
        "Testing the graph",
        lambda _: checked(found),
    )
    linear = study.family.gaussian
    show.say(
        check.verdict, "warn" if check.p_value < LEVEL or check.independences["rejected"].any() else "note"
    )
    show.picture(
        "model-check",
        _picture(check, diagram or None)
        + panels.row([] if diagram or not linear else [_coefficients(check)]),
    )
    if check.df and check.indices:
        few_rows = [note for note in check.notes if note.startswith(FEW_ROWS)]
        show.caption(" ".join([check.indices, *(few_rows or [_CORRECTED])]))
    show.caption(
        (f"{OPTIMISM} " if which == "result" else "")
        + (_WITH_HIDDEN if diagram else _WITHOUT_HIDDEN)
        + " A ⊥ B | C reads “A is independent of B, given C”"
        + (
            ", and the partial correlation of A and B should then be near 0."
            if linear
            else ". The strength says, from 0 to 1, how much A and B still depend on each other."
        )
        + " Holm's correction raises each p-value, to allow for the number of tests."
        + (" The tests assume linear effects and Gaussian noise." if linear else "")
        + (
            " To test your own graph, draw it on Build with the columns' names, or add it as a reference."
            if len(graphs) == 1
            else ""
        )
    )
    if diagram:
        return None
    return chosen.name if chosen and which == "result" else dag


def _picture(check: ModelCheck, diagram: Graph | None) -> str:
    tests, place = check.independences, check.names.index
    failed = tests.query("rejected").head(_MOST_POINTED)
    suspects = {
        (place(row.first), place(row.second)): f"#{k}" for k, row in enumerate(failed.itertuples(), 1)
    }
    note = (
        "A dotted line joins two variables that the graph calls independent, although the data disagree. "
        "Its number is that of the row in the table."
        if suspects
        else ""
    )
    drawing = (
        hidden_causes.drawing(replace(diagram, weighted=False), suspects=suspects)
        if diagram
        else state.drawing(check.weights != 0, suspects=suspects)
    )
    graph = panels.card(graph_svg(drawing), "The graph tested", note)
    if not len(tests):
        return panels.row([graph], 40)
    size = "partial_correlation" if check.model == "linear" else "strength"
    rows = [
        (
            f"#{k}",
            statement(row.first, row.second, row.given),
            getattr(row, size),
            row.adjusted_p_value,
            "✗ fails" if row.rejected else "stands",
        )
        for k, row in enumerate(tests.head(_MOST_LISTED).itertuples(), 1)
    ]
    header = "", "Independence", size.replace("_", " ").capitalize(), "Corrected p-value", "Verdict"
    table = panels.text_table(header, rows, np.where(tests["rejected"], "bad", ""))
    cut = (
        f"These are the worst {_MOST_LISTED} of {count(len(tests), 'test')}."
        if len(tests) > _MOST_LISTED
        else ""
    )
    return panels.row(
        [graph, panels.box(panels.card(table, note=cut), style="flex:1 1 26rem;min-width:0")], 46
    )


def _coefficients(check: ModelCheck) -> str:
    rows = [
        (
            f"{row.source} → {row.target}",
            row.estimate,
            row.std_error,
            f"{number(row.low)} to {number(row.high)}",
        )
        for row in check.coefficients.itertuples()
    ]
    saved = [list(check.coefficients), *check.coefficients.to_numpy().tolist()]
    table = panels.text_table(("Edge", "Weight", "Standard error", "95% interval"), rows, saved=saved)
    return panels.card(
        table if rows else panels.sentence("The graph has no edges, so there are no weights to estimate.")
    )
