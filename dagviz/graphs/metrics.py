"""How two graphs differ."""

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import InputError, check_square
from dagviz.graphs.dag import edges


def shd(a: ArrayLike, b: ArrayLike) -> int:
    """Structural Hamming distance, on the graphs as given. To compare Markov classes, pass CPDAGs.

    Args:
        a, b: square matrices over the same nodes, in which a non-zero [i, j] is i → j.

    Returns:
        The number of node pairs whose marks differ. A reversed edge counts once.

    Example:
        >>> import dagviz
        >>> dagviz.shd(dagviz.preset("chain").weights, dagviz.preset("fork").weights)
        2
    """
    first, second = check_square(a, "The first graph") != 0, check_square(b, "The second graph") != 0
    if first.shape != second.shape:
        raise InputError(f"The graphs have {len(first)} and {len(second)} nodes; SHD needs the same nodes.")
    differs = first != second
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
