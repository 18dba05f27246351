"""The first page for data with categories: equivalent networks, with their fit to the rows."""

import streamlit as st

from dagviz.demonstrations.equal_fits import Fit, equal_fits
from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.graphs.markov import markov_class_size
from dagviz.models.families import MIXED
from dagviz.ui import hidden_causes, jobs, projector, show, state, subject
from dagviz.words import count


def render() -> None:
    study = state.study()
    hidden_causes.notice()
    shown = subject.subject("learned" if study.upload else "truth")
    most = 3 - projector.crowded() if study.p <= 6 else 2 - projector.crowded()
    found = jobs.compute(
        "equal-fits",
        (shown.key, most),
        "Fitting the networks",
        lambda _: equal_fits(study.table, study.family, shown.dag, most),
    )
    draw, first = projector.drawer(most + 1, 330), found.members[0]

    def card(fit: Fit, title: str, tone: str = "") -> str:
        changed = frozenset(edges(fit.dag & ~first.dag))
        note = f"Log-likelihood {fit.shown}, with {count(fit.parameters, 'parameter')}"
        return panels.card(graph_svg(draw(fit.dag, glow=changed)), title, note, tone)

    cards = [card(first, shown.name.capitalize(), "accent")]
    cards += [card(fit, "Fits just as well") for fit in found.members[1:]]
    cards += [card(found.outsider, "Not equivalent", "bad")] if found.outsider else []
    size = markov_class_size(shown.dag)
    with show.main_figure():
        show.picture("networks", panels.row(cards, 34))
        st.subheader(
            f"{count(size, 'DAG')} fit these {count(study.n, 'row')} exactly equally well."
            if size > 1
            else "No other DAG is equivalent to this one.",
            anchor=False,
        )
    show.caption(
        "Each DAG is fitted to the same rows. The log-likelihood says how probable the rows are under the "
        "best fit, and higher is better. DAGs that imply the same independences get the same value and need "
        "the same number of parameters, whatever the rows. The glowing arrows are reversed."
        + (
            " Here the log-likelihood and the parameters are what each DAG adds to a graph with no edges."
            if study.family is MIXED
            else ""
        )
    )
