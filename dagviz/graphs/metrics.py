"""How two graphs differ."""

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.arguments import GraphLike, as_graph
from dagviz.graphs.dag import edges


def shd(a: GraphLike, b: GraphLike) -> int:
    """Structural Hamming distance, on the graphs as given. To compare Markov classes, pass CPDAGs.

    Args:
        a, b: square matrices in which a non-zero [i, j] is i → j, labelled DataFrames, networkx graphs,
            models or results. If both have labels, nodes are matched by name.

    Returns:
        The number of node pairs whose marks differ. A reversed edge counts once.

    Example:
        >>> import dagviz
        >>> dagviz.shd(dagviz.preset("chain").weights, dagviz.preset("fork").weights)
        2
    """
    first, second = as_graph(a, "The first graph"), as_graph(b, "The second graph")
    sizes = len(first.weights), len(second.weights)
    if sizes[0] != sizes[1] and not (first.names and second.names):
        raise InputError(f"The graphs have {sizes[0]} and {sizes[1]} nodes; SHD needs the same nodes.")
    differs = (first.weights != 0) != (second.on(first.names, "The second graph") != 0)
    return int(np.triu(differs | differs.T, 1).sum())


def edge_marks(found: np.ndarray, truth: np.ndarray) -> dict[tuple[int, int], str]:
    """For each pair i < j joined in either CPDAG: right, reversed, extra or missing.

    "reversed" covers every wrong orientation, so that the marks other than "right" add up to the SHD.
    """
    marks = {}
    for i, j in edges(np.triu(found | found.T | truth | truth.T)):
        ours, true = (found[i, j], found[j, i]), (truth[i, j], truth[j, i])
        if ours == true:
            marks[i, j] = "right"
        else:
            marks[i, j] = "missing" if not any(ours) else "extra" if not any(true) else "reversed"
    return marks
