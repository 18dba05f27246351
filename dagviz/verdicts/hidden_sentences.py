"""What hidden causes do to a graph, and what a PAG's marks claim."""

from collections.abc import Sequence

import numpy as np

from dagviz.graphs.adjustment import is_visible
from dagviz.graphs.ancestral import mag_marks, projection
from dagviz.graphs.dag import Edge, edges
from dagviz.graphs.graph import Graph
from dagviz.graphs.marks import CIRCLE, HEAD
from dagviz.models.study import Study
from dagviz.words import count, listed, number

_MOST_NAMED = 3


def few(words: Sequence[str]) -> str:
    rest = [f"{len(words) - _MOST_NAMED:,} more"] if len(words) > _MOST_NAMED else []
    return listed([*words[:_MOST_NAMED], *rest])


def who_is_hidden(study: Study) -> str:
    return f"{few(study.hidden)} {'is' if len(study.hidden) == 1 else 'are'} hidden"


def cost_of_ignoring(study: Study) -> str:
    """For a page that assumes no hidden common cause, of a study that has one."""
    arrows, shared = projection(study.full.weights != 0, list(study.observed))
    false = edges(np.triu((mag_marks(arrows, shared) != 0) & ~arrows & ~arrows.T))
    names, costs = study.names, []
    if false:
        (i, j), others = false[0], len(false) - 1
        costs.append(
            f"a DAG can fit the data only with a false edge between {names[i]} and {names[j]}"
            + (f", and between {count(others, 'other pair')}" if others else "")
        )
    if biased := edges(arrows & shared):
        (i, j), true = biased[0], study.drawn.weights
        costs.append(
            f"regression gives {names[i]} → {names[j]} the weight "
            f"{number(study.population.regress(arrows)[0][i, j], 2)}, where the truth is "
            f"{number(true[i, j], 2)}"
            if study.family.gaussian
            else f"the hidden cause is mistaken for part of the effect of {names[i]} on {names[j]}"
        )
    return (
        f"{who_is_hidden(study)}, but this page assumes no hidden common cause. So even with unlimited "
        f"rows, {', and '.join(costs)}."
    )


def findings(pag: Graph, learned: bool) -> list[str]:
    """Where a PAG shows a hidden cause, and where it rules one out."""
    names, said = pag.names, []
    subject, proves, rules_out = (
        ("The learned PAG", "points to", "speaks against") if learned else ("The data", "prove", "rule out")
    )
    if shared := [f"{names[i]} ↔ {names[j]}" for i, j in edges(np.triu(pag.two_headed))]:
        said.append(f"{subject} {proves} a hidden cause behind {few(shared)}.")
    if plain := [f"{names[i]} → {names[j]}" for i, j in edges(pag.arrows) if is_visible(pag, i, j)]:
        said.append(f"{subject} {rules_out} a hidden cause behind {few(plain)}.")
    if not said and pag.marks.any():
        said.append(
            f"{subject} {'neither shows nor rules out' if learned else 'can neither prove nor rule out'} a "
            "hidden cause behind any edge."
        )
    if not plain and (arrows := edges(pag.arrows)):
        i, j = arrows[0]
        said.append(f"To see why {names[i]} → {names[j]} may still have one, click its plain end.")
    return said


def false_edges_sentence(false: list[Edge], names: Sequence[str]) -> str:
    if not false:
        return "The best DAG needs no false edge."
    arrows = few([f"{names[i]} → {names[j]}" for i, j in false])
    return (
        f"A DAG cannot show a hidden cause, so the best one needs {count(len(false), 'false edge')}: "
        f"{arrows}."
    )


def claim_of_mark(pag: Graph, far: int, node: int) -> str:
    """Of the mark at `node`, on its edge to `far`."""
    here, there = pag.names[node], pag.names[far]
    if pag.marks[far, node] == CIRCLE:
        return f"The circle at {here} says that the data cannot tell whether {here} is a cause of {there}."
    if pag.marks[far, node] == HEAD:
        opening = (
            f"The arrowhead at {here} says that {here} is not a cause of {there}, directly or indirectly."
        )
        if pag.two_headed[far, node]:
            return (
                f"{opening} The other arrowhead says the reverse. Yet the two stay dependent whatever you "
                "hold fixed, so a hidden cause must link them."
            )
        if pag.arrows[far, node]:
            return opening
        return f"{opening} Either {there} causes {here}, or they share a hidden cause, or both."
    opening = f"The plain end at {here}, called a tail, says that {here} is a cause of {there}."
    if is_visible(pag, node, far):
        return (
            f"{opening} They cannot also share a hidden cause: that would create a dependence between "
            f"{there} and a variable that points towards {here}, which no adjustment could remove."
        )
    return (
        f"{opening} They may also share a hidden cause. To rule that out, the PAG itself would need an "
        f"arrowhead at {here}, from a variable that has no edge to {there}."
    )
