"""The marks at the ends of edges, in pcalg's coding: marks[i, j] is the mark at j's end."""

import numpy as np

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
