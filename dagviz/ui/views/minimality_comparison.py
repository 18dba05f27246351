"""The minimal members against the true graph's Markov equivalence class."""

from collections.abc import Sequence

import numpy as np

from dagviz.equivalence.equivalence_class import MAX_TABLE_VARIABLES
from dagviz.equivalence.minimality import compare
from dagviz.figures import panels
from dagviz.figures.style import count
from dagviz.figures.svg import graph_svg
from dagviz.models.linear import LinearSEM
from dagviz.ui import jobs, show, state
from dagviz.ui.views.equivalence_source import Source


def render(source: Source) -> None:
    study = state.study()
    truth = study.truth
    if truth is None:
        show.stop("Uploaded data have no true graph to compare with.")
    if study.p > MAX_TABLE_VARIABLES:
        show.stop(
            f"Finding the minimal members takes at most {MAX_TABLE_VARIABLES} variables; there are {study.p}."
        )
    found = jobs.compute(
        "comparison", source.key, "Searching all orders", lambda _: compare(source.eq, truth, 6)
    )
    groups = [
        _group("In both", found.n_both, found.both, "good"),
        _group("Minimal only", found.n_minimal_only, found.minimal_only, "bad"),
        _group("MEC only", found.n_mec_only, found.mec_only, "bad"),
    ]
    with show.main_figure():
        show.say(found.verdict, "warn" if found.n_minimal_only or found.n_mec_only else "good")
        show.picture("comparison", panels.row(groups))


def _group(title: str, total: int, examples: Sequence[LinearSEM | np.ndarray], tone: str) -> str:
    cards = [panels.card(graph_svg(state.drawing(example)), tone=tone) for example in examples]
    note = count(total) + f", {len(examples)} shown" * (len(examples) < total)
    return panels.gallery(
        cards or [panels.sentence("none")], title, note, width=8.5, share=min(len(cards), 3) or 0.5
    )
