"""How many orders give each edge count: exactly while that is possible, and from a sample beyond."""

import streamlit as st

from dagviz.equivalence.equivalence_class import MAX_HISTOGRAM_VARIABLES
from dagviz.equivalence.listing import orders_by_edge_count
from dagviz.errors import MAX_SUBSET_VARIABLES
from dagviz.models.settings import EQUIVALENCE_LOG
from dagviz.ui import controls, jobs, show, state
from dagviz.ui.equivalence.charts import histogram
from dagviz.ui.equivalence.gallery import members_of
from dagviz.ui.source_controls import Source
from dagviz.words import count, number


def render(source: Source) -> None:
    study, eq = state.study(), source.eq
    sampled, fewest = study.p > MAX_HISTOGRAM_VARIABLES, None
    if study.p <= MAX_SUBSET_VARIABLES:
        fewest, tau = jobs.compute(
            "fewest-edges", source.key, "Searching all orders", lambda _: (eq.min_edges, eq.tau)
        )
    if sampled:
        orders = orders_by_edge_count(members_of(source))
    else:
        orders = jobs.compute("histogram", source.key, "Counting orders", lambda _: eq.orders_by_edge_count)
    total = sum(orders.values())
    if fewest is None:
        facts = (
            f"The sparsest member sampled has {count(min(orders), 'edge')}; others may have fewer. The "
            f"fewest edges and τ, the smallest weight in any member, are exact up to {MAX_SUBSET_VARIABLES} "
            "variables."
        )
    else:
        reached = "over all orders" if sampled else f"from {count(orders[fewest], 'order')}"
        smallest = f"τ = {number(tau)} is the smallest non-zero weight, in size, in any member."
        facts = f"Fewest edges: {fewest}, {reached}. {smallest if fewest else 'With no edges, τ = ∞.'}"
    true_edges = None if study.truth is None else int((study.truth != 0).sum())
    with show.main_figure():
        with controls.bar("histogram"):
            title = (
                f"A sample: {count(total, 'random order')}" if sampled else f"Exact: {count(total, 'order')}"
            )
            st.subheader(title, anchor=False, width="stretch")
            log = controls.toggle(
                EQUIVALENCE_LOG.with_default(max(orders.values()) > 200 * min(orders.values())), "Log scale"
            )
        st.markdown(show.literal(facts))
        show.chart("edge-counts", histogram(orders, sampled, fewest, true_edges, log), 350)
