"""Each pair's probability of an edge, as a graph whose edges fade and as a table."""

from dataclasses import replace
from typing import Any

import numpy as np

from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.inference.posterior.report import Posterior
from dagviz.inference.posterior.weighing import CROWDING
from dagviz.solvers.shares import DASHED, SUPPORT_HEADER, owed_to_knowledge, support_table
from dagviz.ui import projector, resampling, show, state
from dagviz.ui.sure import weighed
from dagviz.verdicts.account import Account
from dagviz.words import chance, count

_RARE, _SURE = 0.1, 0.9
_MOST_LABELS = 12


def render(bar: Any) -> None:
    weighed.choose_rows(bar)
    found = weighed.weigh("likely-edges", None, Account.posterior)
    with show.main_figure():
        weighed.answer(found, _verdict(found))
        show.picture("likely-edges", panels.row([_graph(found), _table(found)], 44))
    show.caption(
        "The fainter an edge, the less likely it is. It has an arrowhead if that direction has most of the "
        "edge's probability. In the table, Joined is the probability of any edge between A and B. The next "
        "three columns divide that up: the data show the direction A → B, they show B → A, or they cannot "
        "tell (A — B), although the real edge does point one way. "
        f"Pairs under {_RARE:.0%} are left out."
    )
    if CROWDING in found.notes:
        show.caption(CROWDING)
    weighed.details(replace(found, notes=tuple(note for note in found.notes if note != CROWDING)))


def _verdict(found: Posterior) -> str:
    pairs = np.triu(found.adjacent)
    sure, doubtful = pairs >= _SURE, int(((pairs >= _RARE) & (pairs < _SURE)).sum())
    total, arrows = int(sure.sum()), int((found.directed >= _SURE).sum())
    level = f"nearly sure, with a probability of {_SURE:.0%} or more"
    said = f"No edge is {level}."
    if total:
        said = f"{count(total, 'edge is', 'edges are')} {level}. "
        ways = count(arrows, "direction is", "directions are") if arrows else "No direction is"
        said += f"{ways} nearly sure"
        if arrows and (alone := found.without_knowledge):
            kept = int(((found.directed >= _SURE) & (alone.directed >= _SURE)).sum())
            said += f", and {kept or 'none'} of them would be from the data alone"
        said += "."
    if doubtful:
        said += f" {count(doubtful, 'pair is', 'pairs are')} in doubt, at {_RARE:.0%} to {_SURE:.0%}."
    if (reference := state.study().reference) and total:
        wrong = int((sure & ~(reference.pattern | reference.pattern.T)).sum())
        missing = count(wrong, "nearly sure edge is", "nearly sure edges are")
        said += f" {missing} not in" if wrong else " Every nearly sure edge is in"
        said += f" the {weighed.truth_word()} graph."
    return said


def _graph(found: Posterior) -> str:
    pattern = (found.adjacent >= _RARE) & ~(found.directed > found.adjacent / 2).T
    unsure = edges(pattern & (found.adjacent <= 0.99))
    labelled = len({frozenset(edge) for edge in unsure}) <= _MOST_LABELS
    known = owed_to_knowledge(found, pattern)
    drawing = projector.drawer(2, 320)(
        pattern,
        known=known,
        probabilities={edge: float(found.adjacent[edge]) for edge in edges(pattern)},
        labels={edge: chance(found.adjacent[edge]) for edge in unsure} if labelled else {},
    )
    notes = ["An edge with no number is over 99%." if labelled else "", DASHED if known else ""]
    return panels.card(graph_svg(drawing), note=" ".join(filter(None, notes)))


def _table(found: Posterior) -> str:
    study = state.study()
    header = list(SUPPORT_HEADER)
    rows, listed = support_table(found, _RARE), found.rows()
    if not rows:
        return ""
    if (truth := study.truth) is not None and study.reference:
        header.append(weighed.truth_word().capitalize())
        marks = study.reference.pattern if study.truth_is_class else truth != 0
        for row in rows:
            i, j = map(study.names.index, row[:2])
            row.append(("none", "A → B", "B → A", "A — B")[marks[i, j] + 2 * marks[j, i]])
    saved = [list(listed[0]), *(list(row.values()) for row in listed)]
    return resampling.pairs_card(found, panels.text_table(header, rows, saved=saved), len(rows))
