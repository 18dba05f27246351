"""The Scale invariance page's check of one method, or of a learner that was named at the start."""

from typing import Any

import streamlit as st

from dagviz.demonstrations.scale_check import check_scale_invariance
from dagviz.demonstrations.scale_report import COLUMNS, ScaleCheck
from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.models.settings import SCALE_CHECKED
from dagviz.solvers.methods import AUTO, LEAST_SQUARES, method_named, methods_of
from dagviz.solvers.monitor import Monitor
from dagviz.ui import method_controls, projector, show, state
from dagviz.ui.scale.cards import glowing_pair
from dagviz.ui.scale.learners import RELOADS
from dagviz.ui.scale.unit_controls import compute, forget

_TRIED = {
    "unchanged": "unchanged, as a control",
    "variances reversed": "large and small variances swapped",
}


def check(bar: Any) -> None:
    study = state.study()
    family = study.family if study.family.has_units else study.learning_family
    methods = methods_of(family)
    learners = {name: name for name, each in methods.items() if each.is_learner}
    labels = learners | {AUTO: "auto (ours)"} | {name: each.label for name, each in methods.items()}
    usual = next(iter(learners), LEAST_SQUARES.name if LEAST_SQUARES.name in labels else AUTO)
    with bar:
        name = method_controls.choose(SCALE_CHECKED.with_default(usual), labels, label_visibility="collapsed")
        if name in learners:
            st.button("Check again", on_click=forget, help=RELOADS)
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
    if study.knowledge:
        show.caption("The check does not give the method your background knowledge.")
    if not (learners or study.has_categories):
        st.markdown(
            "**To check your own learner,** write a function that takes rows of data and returns a graph, "
            "say `learn` in the file `mine.py`. Then start the dashboard from that folder with `dagviz "
            "--learner mine:learn`."
        )
    show.details(
        "The check fits this sample in many units, and compares each graph with the first. Graphs that claim "
        "the same independences count as the same. A line with no arrowhead could point either way.",
        "It also repeats the fit on unchanged data, so that a method's own randomness is not blamed on the "
        "units. Once a graph changes, the check looks for smaller changes of units that do the same.",
    )


def _cards(found: ScaleCheck) -> str:
    draw = projector.drawer(2 if found.changed is None else 3, 370)
    if found.changed is None:
        cards = [
            panels.card(graph_svg(draw(found.original)), "As given" if found.coded else "Original units")
        ]
    else:
        old, new = glowing_pair(found.original, found.changed, draw)
        note = "The edges that differ glow."
        cards = [panels.card(old, "Original units"), panels.card(new, "Changed units", note, "bad")]
    tried = [
        (_TRIED.get(units, units), f"{changed} of {fits}")
        for units, fits, changed, _ in found.rows()
        if units != "smaller changes"  # the search for the smallest change, whose count says nothing
    ]
    table = panels.text_table(
        ("Changes tried" if found.coded else "Units tried", "Runs in which the graph changed"),
        tried,
        saved=[COLUMNS, *found.rows()],
    )
    return panels.row([*cards, panels.card(table)], 36)
