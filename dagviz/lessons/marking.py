"""Marks a drawn DAG against a hidden one, given the experiments that the student did.

Observation tells two DAGs apart just if they imply different independences. An experiment on one variable
adds the directions of the edges at it (Hauser and Bühlmann, JMLR 2012). So a wrong answer has one of three
faults: it implies an independence that is false; or it implies none, and then has an edge too many, since
of two DAGs with one skeleton neither implies strictly more; or it turns round an edge at a target.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from dagviz.graphs.dag import edges
from dagviz.graphs.separation import open_path

Claim = tuple[int, int, tuple[int, ...]]
"""That two variables are independent, given these others."""


def conditioning_sets(p: int, first: int, second: int) -> Iterator[tuple[int, ...]]:
    """All sets of the other variables, the smallest first."""
    others = [node for node in range(p) if node not in (first, second)]
    return (given for size in range(p - 1) for given in combinations(others, size))


def implied_only_by(ours: np.ndarray, theirs: np.ndarray) -> list[Claim]:
    """For each pair that has one: the smallest set that parts it in `ours`, and not in `theirs`."""
    found = []
    for pair in edges(np.triu(~(ours | ours.T), 1)):
        for given in conditioning_sets(len(ours), *pair):
            if not open_path(ours, *pair, given) and open_path(theirs, *pair, given):
                found.append((*pair, given))
                break
    return found


def needless_edges(answer: np.ndarray, truth: np.ndarray) -> list[Claim]:
    """Each with the smallest set that parts its ends in `truth`."""
    broken = implied_only_by(truth, answer)
    return [
        (i, j, given) if answer[i, j] else (j, i, given)
        for i, j, given in broken
        if answer[i, j] | answer[j, i]
    ]
