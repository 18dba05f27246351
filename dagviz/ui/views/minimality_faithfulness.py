"""D-separations beside partial correlations, as one weight is tried at other values.

The slider is a preview: the model that the other pages use changes only by the button that keeps it.
"""

from zlib import crc32

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dagviz.equivalence import cancellation
from dagviz.equivalence.cancellation import Edge
from dagviz.equivalence.equivalence_class import MAX_TABLE_VARIABLES, EquivalenceClass
from dagviz.equivalence.faithfulness import Faithfulness, check_faithfulness
from dagviz.equivalence.minimality import Comparison, compare
from dagviz.equivalence.regressions import VANISHING
from dagviz.errors import InputError
from dagviz.figures import minimality_cards, panels
from dagviz.figures.style import count, number
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.models.diagram import Diagram
from dagviz.models.linear import LinearSEM
from dagviz.ui import controls, jobs, show, state

_EDGE, _WEIGHT = "minimality.edge", "minimality.weight"


def render(bar: DeltaGenerator) -> None:
    study = state.study()
    if study.upload:
        show.stop("Faithfulness compares a distribution with its true graph, and uploaded data have none.")
    if (sem := study.sem) is None:
        show.stop("Partial correlations decide independence only in linear Gaussian models.")
    if study.p < 2:
        show.stop("An independence needs two variables. Add a node on the Build page.")
    _ = study.population  # refuses a singular covariance
    edge, tried, hint = None, sem, ""
    if sem.weights.any():
        with bar:
            edge = _choose_edge(sem)
        weight, hint = _choose_weight(sem, edge)
        tried = cancellation.with_weight(sem, edge, weight)
        with bar:
            st.button("Keep this weight", on_click=_keep, args=(tried,), disabled=weight == sem.weights[edge])
    key = study.key, tried.weights.tobytes()
    report, found, warning = jobs.compute(
        "faithfulness", key, "Testing independences", lambda _: _test(tried)
    )

    labels = {edge: number(tried.weights[edge])} if edge else {}
    model = graph_svg(state.drawing(tried.weights, glow=frozenset(labels), labels=labels))
    previewing = not np.array_equal(tried.weights, sem.weights)
    graphs = [panels.card(model, "Preview" if previewing else "The model")]
    graphs += minimality_cards.minimal_classes(found, state.drawing) if found else []
    table = minimality_cards.independences(report, study.names)
    parts = [panels.gallery(graphs, width=7, share=1.3), panels.gallery([table], width=19)]
    if warning:
        show.say(warning, "warn")
    with show.main_figure():
        show.say(
            minimality_cards.faithfulness_verdict(report, found), "warn" if report.n_unfaithful else "good"
        )
        show.picture("faithfulness", f'<div class="short">{panels.row(parts, 30)}</div>')
    show.caption(f"{hint} {_coverage(report)} {minimality_cards.classes_note(found) if found else ''}")
    st.caption(
        "A ⊥ B | C says that A and B are independent given C. The graph implies it if C **d-separates** "
        "them, blocking every path between them. The distribution has it if their **partial correlation**, "
        f"what is left after regressing both on C, is 0 (under {number(VANISHING)}). Mismatches come first, "
        "then the nearest misses. A **CPDAG** draws a class of DAGs, with an arrow only where they all "
        "agree."
    )


def _test(sem: LinearSEM) -> tuple[Faithfulness, Comparison | None, str | None]:
    eq = EquivalenceClass(sem.covariance(), sem.names)
    found = compare(eq, sem.weights, most=0) if len(sem.names) <= MAX_TABLE_VARIABLES else None
    report = check_faithfulness(sem)
    return report, found, eq.warning or report.warning


def _choose_edge(sem: LinearSEM) -> Edge:
    model = state.scenario().diagram.model_key
    default = jobs.compute(
        "telling-edge", model, "Choosing an edge", lambda _: cancellation.telling_edge(sem)
    )
    by_name = {f"{i},{j}": (i, j) for i, j in edges(sem.weights)}
    labels = {name: f"{sem.names[i]} → {sem.names[j]}" for name, (i, j) in by_name.items()}
    return by_name[
        controls.select(_EDGE, "Edge", labels, "{},{}".format(*default), label_visibility="collapsed")
    ]


def _choose_weight(sem: LinearSEM, edge: Edge) -> tuple[float, str]:
    """The weight to try, and a sentence on where this edge cancels."""
    key = state.scenario().diagram.model_key, edge
    found = jobs.compute(
        "cancelling", key, "Solving for cancellations", lambda _: cancellation.cancellations(sem, edge)
    )
    own, cancelling = float(sem.weights[edge]), [c.weight for c in found]
    # A saved step names its model and edge, so that any other starts at its own weight.
    owner = crc32(repr(key).encode())
    names = {weight: f"{owner}:{weight!r}" for weight in cancellation.weight_steps(own, cancelling)}
    # The slider tells steps apart by their labels.
    digits = next(d for d in range(3, 18) if len({number(weight, d) for weight in names}) == len(names))
    labels = {name: number(w, digits) + " (cancels)" * (w in cancelling) for w, name in names.items()}
    with controls.bar("weight"):
        chosen = controls.steps(_WEIGHT, "Preview another weight", labels, names[own], width="stretch")
        for weight in cancelling:
            st.button(
                f"Cancel at {number(weight, digits)}",
                on_click=state.set_setting,
                args=(_WEIGHT, names[weight]),
            )
        st.button("Reset", on_click=state.set_setting, args=(_WEIGHT, None), disabled=chosen == names[own])
    places = "; ".join(f"{number(c.weight, 10)} gives {c.statement.text(sem.names)}" for c in found)
    hint = (
        f"Among the weights that cancel: {places}."
        if found
        else "No cancelling weight was found for this edge."
    )
    return next(weight for weight, name in names.items() if name == chosen), hint


def _keep(sem: LinearSEM) -> None:
    try:
        state.update(diagram=Diagram.of(sem, np.array(state.positions())))
    except InputError as error:
        state.refuse(error)


def _coverage(report: Faithfulness) -> str:
    text = (
        f"{count(report.n_statements, 'statement')} tested, with {count(report.n_separated, 'd-separation')}"
    )
    text += (
        f"; the first {len(report.findings)} are listed" * (len(report.findings) < report.n_statements) + "."
    )
    if report.set_limit is not None:
        text += f" At this size, conditioning sets are limited to {count(report.set_limit, 'variable')}."
    if state.study().p > MAX_TABLE_VARIABLES:
        text += f" Finding the minimal members takes at most {MAX_TABLE_VARIABLES} variables."
    return text
