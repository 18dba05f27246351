"""How two graphs differ."""

import numpy as np

from dagviz.graphs.arguments import GraphLike, as_graph, matched
from dagviz.graphs.graph import labels_in


def shd(a: GraphLike, b: GraphLike) -> int:
    """Structural Hamming distance, on the graphs as given. `compare` is for Markov classes.

    Args:
        a, b: square matrices in which a non-zero [i, j] is i → j, labelled DataFrames, networkx graphs,
            models or results. Nodes are matched by name, and a plain matrix's are X1, X2, …

    Returns:
        The number of node pairs whose marks differ. A reversed edge counts once.

    Example:
        >>> import dagviz
        >>> dagviz.shd(dagviz.preset("chain").weights, dagviz.preset("fork").weights)
        2
    """
    first = as_graph(a, "The first graph")
    second = matched(as_graph(b, "The second graph"), labels_in(first), "The second graph")
    differs = (first.marks != second.marks) | (first.two_headed != second.two_headed)
    if not (first.is_mixed or second.is_mixed):
        differs = first.pattern != second.pattern
    return int(np.triu(differs | differs.T, 1).sum())
