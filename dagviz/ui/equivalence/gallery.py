"""The distinct members, sorted and filtered, a page at a time."""

from functools import partial
from itertools import groupby, permutations
from math import ceil

import numpy as np
import streamlit as st

from dagviz.equivalence.catalogue import Catalogue
from dagviz.equivalence.listing import SORTS, select_rows, table_header, table_rows
from dagviz.figures import panels
from dagviz.figures.markup import joined
from dagviz.figures.svg import graph_svg
from dagviz.io.csv_export import write_csv
from dagviz.models.settings import (
    EQUIVALENCE_EDGES,
    EQUIVALENCE_HAVING,
    EQUIVALENCE_LACKING,
    EQUIVALENCE_ORDER,
    EQUIVALENCE_PAGE,
    EQUIVALENCE_SORT,
    EQUIVALENCE_VIEW,
)
from dagviz.ui import controls, jobs, projector, show, state
from dagviz.ui.source_controls import Source
from dagviz.verdicts.distribution import MOST_WINNERS, NO_TEST
from dagviz.verdicts.standings import listed_members
from dagviz.words import count, number

_MOST_FOR_EDGE_FILTERS = 30
_READING = (
    "The number on an arrow is its weight: blue if positive, orange and dashed if negative. ω is a "
    "variable's noise variance, the part that its parents leave unexplained. Large graphs leave these "
    "numbers out. Several orders can give the same member, and each card says how many do."
)


def members_of(source: Source) -> Catalogue:
    seed = state.study().seed
    return jobs.compute(
        _slot("catalogue", source),
        source.key,
        "Going through the orders",
        lambda _: listed_members(source.distribution, source.zeros, seed),
    )


def _slot(name: str, source: Source) -> str:
    """The population and the sample each keep their own, since users go back and forth to compare them."""
    return f"{name}-{source.distribution.scope}"


def render(source: Source) -> None:
    members, names = members_of(source), state.study().names
    across, down = (6, 2) if len(names) <= 5 else (4, 2) if len(names) <= 20 else (3, 1)
    if projector.crowded():
        across, down = 2, ceil(across * down / 2)
    elif projector.crowded_in_a_gallery():
        across, down = 4, ceil(across * down / 4)
    title = count(len(members), "distinct member")
    title = (
        f"A selection: {title}" if members.sampled else f"{title} from {count(members.total_orders, 'order')}"
    )
    if state.hidden("controls"):
        st.subheader(title, anchor=False)
    with controls.bar("members"):
        st.subheader(title, anchor=False, width="stretch")
        with controls.drawer("Sort and filter", "members-drawer"):
            sort = controls.select(EQUIVALENCE_SORT, "Sort", SORTS, width=300)
            filters = _filters(members, names)
        listing = source.key, sort, filters
        rows = state.memo(_slot("member-rows", source), listing, lambda: select_rows(members, sort, *filters))
        pages = ceil(len(rows) / (across * down))
        page = _page(pages, listing)
        st.download_button(
            "CSV",
            lambda: write_csv(table_header(members, names), table_rows(members, rows, names)),
            "sampled-members.csv" if members.sampled else "members.csv",
            "text/csv",
            help="Save every member that passes the filters, with its weights to six digits",
            on_click="ignore",
            icon=":material/download:",
        )
    shown = rows[(page - 1) * across * down :][: across * down].tolist()
    passing = f"The filters leave {count(len(rows), 'member')}. " if len(rows) < len(members) else ""
    paging = f" Page {page:,} of {pages:,}." if pages > 1 else ""
    clicking = "Click a member to see how it is built." if shown else ""
    show.caption(f"{_fit_sentence(source, members)} {passing}{clicking}{paging}")
    first, rest = state.memo(
        _slot("member-cards", source),
        (listing, page, state.positions(), state.presenting()),
        lambda: _sections(members, rows, shown, sort, across),
    )
    with st.container(key="gallery", gap="xsmall"):
        with show.main_figure():
            show.picture("first-members", first, partial(_open, members))
        show.picture("further-members", rest, partial(_open, members))
    source.details(_READING, _selection_note(source, members) if members.sampled else "")


def _fit_sentence(source: Source, members: Catalogue) -> str:
    closely = "exactly" if source.zeros == NO_TEST else "roughly"
    unsearched = members.sampled and not source.distribution.searchable
    caveat = " Only random orders were tried, so members with fewer edges may exist." if unsearched else ""
    return f"Each gives {closely} the same covariance.{caveat}"


def _selection_note(source: Source, members: Catalogue) -> str:
    tried = count(members.total_orders, "random order")
    truth = "" if source.distribution.truth is None else ", and from one order that fits the known graph"
    text = f"There are too many orders to go through, so these members come from {tried}{truth}."
    if not source.distribution.searchable:
        return text
    cut = (members.edge_counts == members.edge_counts[0]).sum() > MOST_WINNERS
    ties = " More members may have just as few." if cut else ""
    return f"{text} A search of all orders added the members with the fewest edges.{ties}"


def _filters(
    members: Catalogue, names: tuple[str, ...]
) -> tuple[int | None, tuple[tuple[int, int], ...], tuple[tuple[int, int], ...]]:
    sizes = {-1: "Any number"} | {
        edges: count(edges, "edge") for edges in np.unique(members.edge_counts).tolist()
    }
    size = controls.select(EQUIVALENCE_EDGES, "Edge count", sizes, width=300)
    pairs = permutations(range(len(names)), 2) if len(names) <= _MOST_FOR_EDGE_FILTERS else ()
    ends = {f"{i}>{j}": (i, j) for i, j in pairs}
    labels = {key: f"{names[i]} → {names[j]}" for key, (i, j) in ends.items()}
    having, lacking = (
        tuple(ends[edge] for edge in controls.several(setting, label, labels, width=300)) if ends else ()
        for setting, label in (
            (EQUIVALENCE_HAVING, "With the edges"),
            (EQUIVALENCE_LACKING, "Without the edges"),
        )
    )
    return None if size < 0 else size, having, lacking


def _page(pages: int, listing: object) -> int:
    """Another listing starts on its first page, but a link opens on the page that it names."""
    if st.session_state.get("member_listing", listing) != listing:
        state.set_setting(EQUIVALENCE_PAGE, None)
    st.session_state.member_listing = listing
    if pages <= 1:
        return 1
    st.caption("Page", width="content")
    return controls.number(EQUIVALENCE_PAGE, "Page", 1, pages, label_visibility="collapsed")


def _sections(
    members: Catalogue, rows: np.ndarray, shown: list[int], sort: str, across: int
) -> tuple[str, str]:
    """The first row of cards, and the others."""
    if not shown:
        return panels.sentence("No member passes these filters. Remove one under “Sort and filter”."), ""
    width = (60 if state.presenting() else 69) / across
    by_edges = sort in ("fewest", "most")
    sections: list[str] = []
    for edges, group in groupby(shown, lambda row: int(members.edge_counts[row]) * by_edges):
        cards = [_card(members, row, sort) for row in group]
        alike = rows[members.edge_counts[rows] == edges] if by_edges else rows
        heading = count(edges, "edge") if by_edges else SORTS[sort]
        note = f"{count(len(alike), 'member')}, {_origin(members, members.order_counts[alike].sum())}"
        split = len(cards) if sections else across
        sections.append(panels.gallery(cards[:split], heading, note, width))
        if cards[split:]:
            sections.append(panels.gallery(cards[split:], width=width))
    return sections[0], joined(sections[1:])


def _origin(members: Catalogue, orders: int) -> str:
    if not orders:
        return "missed by the random orders"
    return count(orders, "random order" if members.sampled else "order")


def _card(members: Catalogue, row: int, sort: str) -> str:
    member, truth = members.sem(row), state.study().true_arrows
    is_true = truth is not None and np.array_equal(member.weights != 0, truth != 0)
    edges = count(members.edge_counts[row], "edge")
    orders = _origin(members, members.order_counts[row])
    note = {
        "orders": f"{orders} · {edges}",
        "l1": f"sum of sizes {number(members.l1_norms[row])} · {edges}",
        "noise": f"total noise {number(members.total_noise[row])} · {edges}",
    }.get(sort, orders) + (" · the true graph" if is_true else "")
    return panels.card(
        graph_svg(projector.drawer(2, 375)(member)),
        note=note,
        tone="accent" if is_true else "",
        pick=str(row),
    )


def _open(members: Catalogue, row: str) -> None:
    state.set_setting(EQUIVALENCE_ORDER, tuple(members.orders[int(row)].tolist()))
    state.set_setting(EQUIVALENCE_VIEW, "order")
