"""How many orders give each edge count: exactly while that is possible, and from a sample beyond."""

import math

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
    sampled, fewest, tau = study.p > MAX_HISTOGRAM_VARIABLES, None, None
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
        facts = f"The best of these orders gives {count(min(orders), 'edge')}, and others may give fewer."
    elif sampled:
        facts = f"A search of all orders shows that the simplest members have {count(fewest, 'edge')}."
    else:
        reached = count(orders[fewest], "order")
        facts = f"The simplest members have {count(fewest, 'edge')}, and come from {reached}."
    true_edges = None if study.truth is None else int((study.truth != 0).sum())
    with show.main_figure():
        with controls.bar("histogram"):
            counted = count(total, "random order") if sampled else f"All {count(total, 'order')}"
            st.subheader(f"{counted}, by number of edges", anchor=False, width="stretch")
            log = controls.toggle(
                EQUIVALENCE_LOG.with_default(max(orders.values()) > 200 * min(orders.values())), "Log scale"
            )
        st.markdown(show.literal(facts))
        show.chart("edge-counts", histogram(orders, sampled, fewest, true_edges, log), 350)
    limit = (
        f"All orders are counted for up to {MAX_HISTOGRAM_VARIABLES} variables, and searched for up to "
        f"{MAX_SUBSET_VARIABLES}. Beyond that, random orders stand in for them."
    )
    source.details(_tau_note(tau), limit)


def _tau_note(tau: float | None) -> str:
    if tau is None:
        return ""
    if math.isinf(tau):
        return "No member has an edge, so there is no smallest weight: τ = ∞."
    return (
        f"The smallest weight on any edge of any member has the size τ = {number(tau)}. The paper's proofs "
        "need the penalty's δ to be below τ."
    )
