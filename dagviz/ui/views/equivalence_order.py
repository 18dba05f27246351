"""One order, and the member that it gives."""

import streamlit as st

from dagviz.equivalence.showcase import precision_error
from dagviz.figures import panels
from dagviz.figures.style import number
from dagviz.figures.svg import graph_svg
from dagviz.ui import controls, show, state
from dagviz.ui.views.equivalence_source import Source


def render(source: Source) -> None:
    names = state.study().names
    first = controls.several("equivalence.order", "The order starts with", dict(enumerate(names)), ())
    order = [*first, *(i for i in reversed(range(len(names))) if i not in first)]
    member = source.eq.member(order)
    st.subheader(show.literal(" ≺ ".join(names[i] for i in order)), anchor=False)
    error = f"Largest difference from Θ: {number(precision_error(member, source.covariance.matrix), 1)}"
    cards = [
        panels.card(graph_svg(state.drawing(member)), "The member (B, Ω)"),
        panels.card(panels.matrix(member.precision(), names), "Θ rebuilt from it", error),
    ]
    with show.main_figure():
        show.picture("member", panels.row(cards))
