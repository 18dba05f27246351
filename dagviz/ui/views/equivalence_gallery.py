"""The distinct members, a page at a time."""

from functools import partial
from itertools import groupby

import numpy as np
import streamlit as st

from dagviz.equivalence.catalogue import MAX_CATALOGUE_VARIABLES, Catalogue, catalogue, sample_catalogue
from dagviz.figures import panels
from dagviz.figures.style import count
from dagviz.figures.svg import graph_svg
from dagviz.ui import jobs, show, state
from dagviz.ui.views.equivalence_source import Source


def members_of(source: Source) -> Catalogue:
    """All members up to p = 9, and beyond that those of a sample of orders."""
    p, seed = state.study().p, state.study().seed

    def list_members(_: object) -> Catalogue:
        if p <= MAX_CATALOGUE_VARIABLES:
            return catalogue(source.eq)
        return sample_catalogue(source.eq, int(np.clip(3e7 // p**3, 4, 2000)), seed)

    return jobs.compute("catalogue", source.key, "Going through the orders", list_members)


def render(source: Source) -> None:
    members = members_of(source)
    orders = count(members.total_orders, "random order" if members.sampled else "order")
    st.subheader(
        f"{'A sample: ' * members.sampled}{count(len(members), 'distinct member')} from {orders}", False
    )
    rows = list(range(min(len(members), 24)))
    sections = []
    for edges, group in groupby(rows, members.edge_counts.__getitem__):
        alike = members.edge_counts == edges
        note = (
            f"{count(int(alike.sum()), 'member')}, {count(int(members.order_counts[alike].sum()), 'order')}"
        )
        sections.append(
            panels.gallery((_card(members, row) for row in group), count(int(edges), "edge"), note)
        )
    show.picture("gallery", "".join(sections), partial(_open, members))


def _card(members: Catalogue, row: int) -> str:
    member, truth = members.sem(row), state.study().truth
    is_true = truth is not None and np.array_equal(member.weights != 0, truth != 0)
    note = count(int(members.order_counts[row]), "order") + " · the true graph" * is_true
    return panels.card(graph_svg(state.drawing(member)), note=note, tone="accent" * is_true, pick=str(row))


def _open(members: Catalogue, row: str) -> None:
    state.set_setting("equivalence.order", members.orders[int(row)].tolist())
    state.set_setting("equivalence.view", "order")
