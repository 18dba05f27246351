"""The marks at the ends of edges, in pcalg's coding: marks[i, j] is the mark at j's end."""

from collections.abc import Sequence

import numpy as np

from dagviz.display import Marked
from dagviz.graphs.dag import edges

NO_EDGE, CIRCLE, HEAD, TAIL = range(4)
SIGNS = {
    (TAIL, HEAD): "→",
    (TAIL, TAIL): "—",
    (HEAD, HEAD): "↔",
    (CIRCLE, HEAD): "o→",
    (CIRCLE, CIRCLE): "o–o",
}
"""By the marks at the first end and at the second."""


def links_in(marks: np.ndarray) -> list[tuple[int, str, int]]:
    """Each edge once, as (first, its sign, second), with a lone arrowhead at the second."""
    ends = {(i, j): (marks[j, i], marks[i, j]) for i, j in edges(marks)}
    return [(i, SIGNS[at], j) for (i, j), at in ends.items() if at in SIGNS and (i <= j or at[0] != at[1])]


def links_of_graph(graph: Marked) -> list[tuple[int, str, int]]:
    """Each edge as (first, its sign, second). A pair has two of them in a cycle of two, and in a bow."""
    links = [link for link in links_in(graph.marks) if (link[0], link[2]) not in graph.feedback]
    links += [(i, "→", j) for i, j in graph.feedback]
    links += {(min(pair), "↔", max(pair)) for pair in graph.bows}
    return sorted(links, key=lambda link: (link[0], link[2], link[1]))


def edge_texts(graph: Marked, names: Sequence[str] | None = None) -> list[str]:
    names = names or graph.names
    return [f"{names[i]} {sign} {names[j]}" for i, sign, j in links_of_graph(graph)]
