"""How far a learned class is from the true one, and the class as one cell of a file."""

import re
from collections.abc import Sequence

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.markov import markov_class_size
from dagviz.graphs.patterns import lines_of, links_of, pattern_of
from dagviz.inference.accuracy import pattern_shares

_EDGE = re.compile(r"([1-9]\d{0,3})(<?)>([1-9]\d{0,3})", re.ASCII)


def class_of(graph: np.ndarray) -> np.ndarray:
    """A DAG's CPDAG. A graph with undirected edges stands as it is."""
    joined = graph != 0
    return joined if lines_of(joined).any() else pattern_of(joined)


def measured(classes: Sequence[np.ndarray], truth: np.ndarray) -> list[float]:
    """The SHD and then the `SHARES`, as means over the DAGs of all these classes."""
    if len(classes) == 1:
        return _of_one(classes[0], truth)
    sizes = [markov_class_size(found) for found in classes]
    return np.average([_of_one(found, truth) for found in classes], 0, np.array(sizes, float)).tolist()


def _of_one(found: np.ndarray, truth: np.ndarray) -> list[float]:
    differs = found != truth
    adjacencies, arrows = pattern_shares(found, truth)
    return [np.count_nonzero(differs | differs.T) / 2, *adjacencies[:2], *arrows[:2]]


def edge_text(pattern: np.ndarray) -> str:
    """Such as "1>2 2<>3", by the places of the variables. A spreadsheet would take 2-3 for a date."""
    return " ".join(f"{i + 1}{'>' if is_arrow else '<>'}{j + 1}" for i, j, is_arrow in links_of(pattern))


def edges_in(text: str, p: int, what: str = "The learned graph") -> list[tuple[int, int]]:
    """The entries of the pattern that `edge_text` wrote."""
    found = []
    for word in text.split():
        if not (match := _EDGE.fullmatch(word)) or max(ends := (int(match[1]), int(match[3]))) > p:
            raise InputError(f"{what} has '{word[:20]}', which is no edge such as 1>2 among {p} variables.")
        i, j = ends[0] - 1, ends[1] - 1
        found += [(i, j), (j, i)] if match[2] else [(i, j)]
    return found
