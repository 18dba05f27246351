"""The Scale invariance page's check of one method, or of a learner that was named at the start."""

from typing import Any

import streamlit as st

from dagviz.demonstrations.scale_check import check_scale_invariance
from dagviz.demonstrations.scale_report import COLUMNS, ScaleCheck
from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.models.families import LINEAR
from dagviz.models.settings import SCALE_CHECKED
from dagviz.solvers.methods import AUTO, LEAST_SQUARES, method_named, methods_of
from dagviz.solvers.monitor import Monitor
from dagviz.ui import controls, show, state
from dagviz.ui.scale.unit_controls import compute


def check(bar: Any) -> None:
    study = state.study()
    family = study.family if study.family.has_units else LINEAR
    methods = methods_of(family)
    learners = {name: name for name, each in methods.items() if each.is_learner}
    labels = learners | {AUTO: "auto (ours)"} | {name: each.label for name, each in methods.items()}
    usual = next(iter(learners), LEAST_SQUARES.name if LEAST_SQUARES.name in labels else AUTO)
    with bar:
        name = controls.select(
            SCALE_CHECKED.with_default(usual), "Method", labels, label_visibility="collapsed"
        )
    table = study.all_rows if method_named(name, family, study.p).uses_experiments else study.table

    def work(monitor: Monitor) -> ScaleCheck:
        return check_scale_invariance(
            name, table, study.seed, family.name, progress=monitor.report, stop=monitor.stopped
        )

    found = compute(("check", name), f"Running {labels[name]} in many units", work)
    with show.main_figure():
        text = " ".join([f"{labels[name]}: {found.verdict}.", *found.sentences()])
        show.say(text, "good" if found.invariant else "note" if found.invariant is None else "warn")
        show.picture("scale-check", _cards(found))
    show.caption(
        "Each fit's CPDAG is compared with the first, on the sample. Repeats on unchanged data keep a "
        "method's own randomness from being blamed on the units."
        + (" The check leaves your background knowledge out." if study.knowledge else "")
    )
    if not learners:
        st.markdown(
            "**To check your own learner,** write a function from an array of rows to a graph, say `learn` "
            "in `mine.py`, and start the dashboard in that folder with `dagviz --learner mine:learn`."
        )


def _cards(found: ScaleCheck) -> str:
    graphs, glow = [("Original units", found.original, "")], frozenset[tuple[int, int]]()
    if found.changed is not None:
        differs = found.changed != found.original
        glow = frozenset(edges(differs | differs.T))
        graphs.append(("Changed units", found.changed, "bad"))
    cards = [
        panels.card(graph_svg(state.drawing(graph, glow=glow)), title, tone=tone)
        for title, graph, tone in graphs
    ]
    tried = [(units, f"{changed} of {fits}") for units, fits, changed, _ in found.rows()]
    table = panels.text_table(("Units", "Changed"), tried, saved=[COLUMNS, *found.rows()])
    return panels.row([*cards, panels.card(table)], 36)
