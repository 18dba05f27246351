"""What causal-learn's searches return, as a matrix whose non-zero [i, j] is i → j.

They are known by their attributes, so that reading one does not import causal-learn.
"""

from typing import Any

import numpy as np

from dagviz.errors import InputError

_TAIL, _HEAD = -1, 1


def from_causal_learn(answer: Any) -> Any:
    """Any other answer is passed on as it is."""
    if isinstance(answer, tuple) and answer and _is_general_graph(answer[0]):  # FCI's, with its edges
        answer = answer[0]
    elif isinstance(answer, dict) and _is_general_graph(answer.get("G")):  # GES's
        answer = answer["G"]
    elif _is_general_graph(getattr(answer, "G", None)):  # PC's
        answer = answer.G
    if _is_general_graph(answer):
        return _pattern(answer.graph)
    if isinstance(weights := getattr(answer, "adjacency_matrix_", None), np.ndarray):
        return weights.T  # a LiNGAM model has a row for each effect
    return _pattern(answer) if _has_marks(answer) else answer


def _is_general_graph(answer: Any) -> bool:
    return hasattr(answer, "get_graph_edges") and isinstance(getattr(answer, "graph", None), np.ndarray)


def _has_marks(answer: Any) -> bool:
    """As weights, an entry of −1 opposite one of 1 would be a cycle."""
    if not isinstance(answer, np.ndarray) or answer.ndim != 2 or answer.shape != answer.T.shape:
        return False
    marks_only = np.isin(answer, (0, _TAIL, _HEAD)).all() and np.array_equal(answer != 0, answer.T != 0)
    return bool(marks_only and (answer == _TAIL).any())


def _pattern(marks: np.ndarray) -> np.ndarray:
    """[i, j] is the mark at i. PC gives two heads where its tests disagree, which is taken as a line."""
    if not np.isin(marks, (0, _TAIL, _HEAD)).all():
        raise InputError(
            "Its graph has circles, so it is a PAG, which allows for hidden causes. Return a DAG or a CPDAG."
        )
    return (marks == _TAIL) | ((marks == _HEAD) & (marks.T == _HEAD))
