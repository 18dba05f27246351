"""D-separations beside partial correlations, as one weight is tried at other values.

An upload is tested against its reference graph. The slider is a preview: the model that the other pages use
changes only by the button that keeps it.
"""

from dataclasses import replace
from zlib import crc32

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dagviz.equivalence import cancellation
from dagviz.equivalence.faithfulness import Faithfulness, SampleFaithfulness
from dagviz.equivalence.minimality import Comparison
from dagviz.equivalence.regressions import VANISHING
from dagviz.errors import MAX_SUBSET_VARIABLES, InputError
from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import Edge, edges
from dagviz.models.diagram import Diagram
from dagviz.models.linear import LinearSEM
from dagviz.models.settings import MINIMALITY_EDGE, MINIMALITY_WEIGHT
from dagviz.ui import controls, jobs, projector, show, state
from dagviz.ui.account import account
from dagviz.ui.minimality import figures
from dagviz.ui.reference import disclose, remedy
from dagviz.ui.source_controls import choose_source
from dagviz.verdicts import minimality_sentences as verdicts
from dagviz.verdicts.distribution import Population
from dagviz.words import count, number

_KEY = (
    "A ⊥ B | C means that A and B are independent, given C. That is so if their partial correlation is 0: "
    "the correlation that is left after regressing both on C."
)
_READING = (
    "The graph implies A ⊥ B | C if C blocks every path between A and B, which is called d-separation. "
    "A mismatch is a row on which the graph and the partial correlation disagree."
)
_draw = projector.drawer(1.9, 320)


def render(bar: DeltaGenerator) -> None:
    study = state.study()
    if not study.family.gaussian:
        show.stop(
            "This view needs a linear Gaussian model, because only there does a partial correlation of 0 "
            "mean independence. Open the MEC view, which holds for every family."
        )
    if study.p < 2:
        show.stop("An independence needs two variables. Add a node on the Build page.")
    if study.confounded:
        show.stop(
            "This view compares the data with a DAG that gives them, and the true one has a hidden common "
            "cause. The Paths page lists its independences, and Hidden causes shows its class."
        )
    if study.truth is None:
        show.stop(f"This view compares the data with a known graph, and these data have none. {remedy()}")
    if study.sem is None:
        _of_reference(bar, study.truth)
    else:
        _of_model(bar, study.sem)


def _of_model(bar: DeltaGenerator, sem: LinearSEM) -> None:
    study, own = state.study(), account().population
    edge, tried, hint = None, sem, ""
    if sem.weights.any():
        with bar:
            edge = _choose_edge(sem)
        weight, hint = _choose_weight(sem, edge)
        tried = cancellation.with_weight(sem, edge, weight)
        if not (state.hidden("model") or study.hidden):  # An arrow here may stand for several drawn ones.
            bar.button(
                "Keep this weight", on_click=_keep, args=(tried,), disabled=weight == sem.weights[edge]
            )
    previewing = not np.array_equal(tried.weights, sem.weights)
    report, found, warning = jobs.compute(
        "faithfulness",
        (study.key, tried.weights.tobytes()),
        "Testing independences",
        lambda _: _test(Population(tried) if previewing else own),
    )
    labels = {edge: number(tried.weights[edge])} if edge else {}
    model = graph_svg(_draw(tried.weights, glow=frozenset(labels), labels=labels))
    if warning or report.warning:
        show.say(warning or report.warning or "", "warn")
    text, tone = verdicts.faithfulness_verdict(report, found, bool(warning))
    with show.main_figure():
        show.say(("This is a preview. " if previewing else "") + text, tone)
        _picture(panels.card(model, "Preview" if previewing else "The model"), report, found)
    _classes_below(found)
    show.caption(_KEY)
    show.details(
        hint,
        verdicts.weakest_dependence_note(report, study.n),
        f"{_READING} The table lists mismatches first, and then the partial correlations nearest to 0. One "
        f"under {number(VANISHING)} counts as 0.",
        _coverage(report, found),
    )


def _test(population: Population) -> tuple[Faithfulness, Comparison | None, str | None]:
    found = population.comparison() if population.searchable else None
    return population.faithfulness, found, population.members().warning


def _of_reference(bar: DeltaGenerator, reference: np.ndarray) -> None:
    with bar:
        source = choose_source()
    sample, zeros = source.distribution, source.zeros
    report, found = jobs.compute(
        "faithfulness",
        source.key,
        "Testing independences",
        lambda _: (
            sample.independences(reference, zeros),
            sample.comparison(zeros) if sample.searchable else None,
        ),
    )
    source.disclose()
    with show.main_figure():
        show.say(*verdicts.reference_verdict(report, zeros))
        given = state.study().reference
        drawing = _draw(given.graph.pattern if given else reference != 0)
        _picture(panels.card(graph_svg(drawing), "The reference graph"), report, found)
    _classes_below(found)
    show.caption(_KEY)
    disclose()
    source.details(
        verdicts.comparison_verdict(found, sample, zeros, uploaded=True).text if found else "",
        f"{_READING} The table lists mismatches first, and then the graph's other independences. The rule "
        "for zeros decides what counts as 0.",
        _coverage(report, found),
    )


def _picture(graph: str, report: Faithfulness | SampleFaithfulness, found: Comparison | None) -> None:
    classes = figures.minimal_classes(found, state.drawing) if found and not projector.crowded() else []
    table = figures.independences(report, state.study().names)
    show.picture("faithfulness", figures.beside_table([graph, *classes], table))


def _classes_below(found: Comparison | None) -> None:
    if found and projector.crowded():
        show.picture("minimal-classes", panels.row(figures.minimal_classes(found, state.drawing), 30))


def _choose_edge(sem: LinearSEM) -> Edge:
    model = state.scenario().diagram.model_key
    default = jobs.compute(
        "telling-edge", model, "Choosing an edge", lambda _: cancellation.telling_edge(sem)
    )
    by_name = {f"{i},{j}": (i, j) for i, j in edges(sem.weights)}
    labels = {name: f"{sem.names[i]} → {sem.names[j]}" for name, (i, j) in by_name.items()}
    return by_name[
        controls.select(
            MINIMALITY_EDGE.with_default("{},{}".format(*default)),
            "Edge",
            labels,
            label_visibility="collapsed",
        )
    ]


def _choose_weight(sem: LinearSEM, edge: Edge) -> tuple[float, str]:
    """The weight to try, and a sentence on where this edge cancels."""
    key = state.scenario().diagram.model_key, edge
    found = jobs.compute(
        "cancelling",
        key,
        "Finding the weights at which paths cancel",
        lambda _: cancellation.cancellations(sem, edge),
    )
    own, cancelling = float(sem.weights[edge]), [c.weight for c in found]
    # A saved step names its model and edge, so that any other starts at its own weight.
    owner = crc32(repr(key).encode())
    names = {weight: f"{owner}:{weight!r}" for weight in cancellation.weight_steps(own, cancelling)}
    # The slider tells steps apart by their labels.
    digits = next(d for d in range(3, 18) if len({number(weight, d) for weight in names}) == len(names))
    labels = {
        name: number(w, digits) + (" (cancels)" if w in cancelling else "") for w, name in names.items()
    }
    with controls.bar("weight"):
        chosen = controls.steps(
            MINIMALITY_WEIGHT.with_default(names[own]),
            "Preview another weight",
            labels,
            width="stretch",
        )
        for weight in cancelling:
            st.button(
                f"Cancel at {number(weight, digits)}",
                on_click=state.set_setting,
                args=(MINIMALITY_WEIGHT, names[weight]),
            )
        st.button(
            "Reset", on_click=state.set_setting, args=(MINIMALITY_WEIGHT, None), disabled=chosen == names[own]
        )
    places = [f"at {number(c.weight, 10)}, which gives {c.statement.text(sem.names)}" for c in found]
    hint = (
        f"Paths cancel when this edge's weight is {'; '.join(places)}. Other weights may cancel too."
        if found
        else "No weight was found at which this edge makes paths cancel. Try another edge."
    )
    return next(weight for weight, name in names.items() if name == chosen), hint


def _keep(sem: LinearSEM) -> None:
    try:
        weighted = Diagram.of(sem, np.array(state.positions())).edges
        state.update(diagram=replace(state.scenario().diagram, edges=weighted))
    except InputError as error:
        state.refuse(error)


def _coverage(report: Faithfulness | SampleFaithfulness, found: Comparison | None) -> str:
    checked = count(report.n_statements, "possible independence")
    text = f"Of {checked} checked, the graph implies {report.n_separated:,}."
    if len(report.findings) < report.n_statements:
        text += f" The table lists the first {len(report.findings)}."
    if report.set_limit is not None:
        text += (
            f" In a model this large, the check holds at most {count(report.set_limit, 'variable')} fixed."
        )
    if not found:
        return f"{text} The search for minimal members takes at most {MAX_SUBSET_VARIABLES} variables."
    return f"{text} {figures.classes_note(found)}"
