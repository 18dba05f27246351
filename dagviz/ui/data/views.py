"""Three looks at the data, raw beside standardized."""

import numpy as np
import streamlit as st

from dagviz.figures import panels
from dagviz.figures.markup import joined
from dagviz.graphs.dag import topological_order
from dagviz.inference.sortability import r2_sortability, varsortability
from dagviz.models.covariance import Covariance
from dagviz.ui import show, state, study_notices
from dagviz.ui.data.scatter_matrix import MAX_SCATTER_ROWS, MAX_SCATTER_VARIABLES, scatter_matrix
from dagviz.ui.data.variance_chart import variance_bars
from dagviz.words import number

_MOST_FOR_TWO_ROWS, _MOST_FOR_THREE_ACROSS = 4, 5
"""Variables whose matrices a projector shows in that way."""


def scatter() -> None:
    study = state.study()
    if study.table.sample_size:
        show.stop("A covariance matrix has no rows to plot. See the Covariance view.")
    names = study.names[:MAX_SCATTER_VARIABLES]
    if study.p > len(names):
        names = (
            tuple(st.multiselect("Variables to plot", study.names, names, max_selections=len(names))) or names
        )
    columns = [study.names.index(name) for name in names]
    sides = {"Raw": study.table, "Standardized": study.table.standardized()}
    if study.has_categories:
        sides = {"": study.table}
    coded = {name: study.table.levels[name] for name in (*study.table.unordered, *study.table.ordinal)}
    cards = [
        panels.card(scatter_matrix(table.adjusted_values()[:, columns], names, coded), side)
        for side, table in sides.items()
    ]
    with show.main_figure():
        show.picture("scatter", panels.row(cards, 56))
    some = (
        f" The dots are the first {MAX_SCATTER_ROWS:,} of the {study.n:,} rows; all rows count for the rest."
    )
    show.caption(
        (
            ""
            if study.has_categories
            else (
                "Standardizing changes only the numbers on the axes. Each shape, and each correlation r, "
                "stays the same."
            )
        )
        + (
            " The levels of a category or a rank stand side by side, with their dots spread out. Such a "
            "pair gets no r."
            if coded
            else ""
        )
        + (some if study.n > MAX_SCATTER_ROWS else "")
    )


def covariance() -> None:
    study_notices.need_numbers("This view")
    study = state.study()
    sources = {f"sample, n = {study.n:,}": study.covariance}
    if study.is_linear:
        sources["population"] = study.population
    rows = []
    for title, part in (("Raw covariance", "matrix"), ("Standardized", "correlation")):
        matrices = {f"{title}: {source}": getattr(data, part) for source, data in sources.items()}
        tables = {name: panels.matrix(values, study.names) for name, values in matrices.items()}
        if study.is_linear:
            error = np.subtract(*matrices.values())
            largest = np.abs(error).max()
            table = panels.matrix(error, study.names, decimals=3 - int(np.log10(largest or 1)))
            tables[f"Sampling error, at most {number(largest, 2)}"] = table
        rows.append([panels.card(table, name) for name, table in tables.items()])
    below = []
    if state.presenting() and study.p > _MOST_FOR_TWO_ROWS:
        across = 2 if _MOST_FOR_THREE_ACROSS < study.p <= panels.MAX_MATRIX_TEXT or not study.is_linear else 3
        cards = [*rows[0], *rows[1]]
        rows, below = [cards[:across]], cards[across:]
    with show.main_figure():
        show.picture("covariances", joined(map(panels.row, rows)))
    if below:
        show.picture("further-covariances", panels.row(below))
    exact = " The population is the model's exact covariance, and sampling error is the sample's minus that."
    show.caption(
        "A linear method sees the data only through their covariances. After standardizing, these are the "
        "correlations." + (exact if study.is_linear else "")
    )


def variances() -> None:
    study_notices.need_numbers("This view")
    study = state.study()
    values = np.diag(study.covariance.matrix)
    truth = study.true_arrows
    order = list(range(study.p)) if truth is None else topological_order(truth)
    with show.main_figure():
        plot, words = st.columns([3, 1])
        with plot:
            axis = "Variables" if truth is None else "Variables, causes before effects"
            show.chart("variances", variance_bars(values, study.names, order, axis), 385)
        with words:
            if truth is None and study.reference:
                cause = study.reference.fault or "The reference graph has undirected edges"
                show.say(
                    f"{cause}, so it gives no order of causes and effects to compare the variances with."
                )
                return
            if truth is None or not truth.any():
                show.say(
                    "To see whether effects vary more than their causes, this view needs a true or "
                    "reference graph with at least one edge."
                )
                return
            _sortabilities(study.covariance, truth)
    st.markdown(
        "Varsortability is the share of directed paths whose end has a larger variance than their start. "
        "Near 1, sorting by variance gives the causal order away; at 0.5 it says nothing. R²-sortability "
        "is the same for each variable's R² when regressed on all the others. Standardizing removes the "
        "first clue, but not the second."
    )


def _sortabilities(data: Covariance, truth: np.ndarray) -> None:
    for label, measure in (("Varsortability", varsortability), ("R²-sortability", r2_sortability)):
        st.markdown(f"**{label}**")
        with st.container(horizontal=True):
            st.metric("Raw", f"{measure(data, truth):.2f}")
            st.metric("Standardized", f"{measure(data.standardized(), truth):.2f}")
