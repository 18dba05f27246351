"""Maximal ancestral graphs (MAGs): what a DAG says about its observed variables, as a matrix of marks.

A MAG joins two variables if no set of the others separates them. The mark at a's end is a tail if a is an
ancestor of b, and a head otherwise (Richardson and Spirtes, Annals of Statistics 2002). We assume no
selection bias, so no edge has two tails.

Two variables cannot be separated just when an inducing path joins them: one on which every inner variable is
a collider, and an ancestor of one of the two ends.
"""

import numpy as np

from dagviz.graphs.dag import bits, from_parents, to_parents, topological_order
from dagviz.graphs.marks import HEAD, TAIL


def arrows_in(marks: np.ndarray) -> np.ndarray:
    return (marks == HEAD) & (marks.T == TAIL)


def two_headed_in(marks: np.ndarray) -> np.ndarray:
    return (marks == HEAD) & (marks.T == HEAD)


def ancestor_sets(arrows: np.ndarray) -> list[int]:
    """For each node of a DAG, its ancestors and itself, as bits."""
    parents, ancestors = to_parents(arrows), [1 << node for node in range(len(arrows))]
    for node in topological_order(arrows):
        for parent in bits(parents[node]):
            ancestors[node] |= ancestors[parent]
    return ancestors


def projection(dag: np.ndarray, observed: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """The arrows and two-headed edges among `observed` that stand for the paths through the other nodes."""
    hidden = sorted(set(range(len(dag))) - set(observed))
    reaches = dag.astype(bool)
    for node in hidden:
        reaches[reaches[:, node]] |= reaches[node]
    sources = reaches[np.ix_(hidden, observed)]
    return reaches[np.ix_(observed, observed)], (sources.T @ sources) & ~np.eye(len(observed), dtype=bool)


def mag_marks(arrows: np.ndarray, two_headed: np.ndarray) -> np.ndarray:
    """The MAG of an acyclic diagram whose variables are all observed."""
    ancestors, parents, spouses = ancestor_sets(arrows), to_parents(arrows), to_parents(two_headed)
    joined = arrows | two_headed
    for node in np.flatnonzero(two_headed.any(axis=0)).tolist():
        for other in np.flatnonzero(~joined[:, node]).tolist():
            within, reached, frontier, into = ancestors[node] | ancestors[other], 0, 1 << node, 0
            while frontier:
                reached, onward = reached | frontier, 0
                for collider in bits(frontier):
                    onward, into = onward | spouses[collider], into | parents[collider]
                frontier = onward & within & ~reached
            joined[other, node] = other != node and (reached | into) >> other & 1
    return np.where(joined | joined.T, np.where(from_parents(ancestors).T, TAIL, HEAD), 0).astype(np.uint8)


def is_ancestral(marks: np.ndarray) -> bool:
    """Whether no directed path leads from a node back to itself, or to the other end of a two-headed edge."""
    arrows = arrows_in(marks)
    if len(topological_order(arrows)) < len(marks):
        return False
    return not (from_parents(ancestor_sets(arrows)) & two_headed_in(marks)).any()


def with_common_causes(arrows: np.ndarray, two_headed: np.ndarray) -> np.ndarray:
    """A DAG with the same separations, in which a further node causes both ends of each two-headed edge."""
    pairs, p = np.argwhere(np.triu(two_headed)), len(arrows)
    dag = np.zeros((p + len(pairs),) * 2, dtype=bool)
    dag[:p, :p] = arrows
    dag[p + np.arange(len(pairs))[:, None], pairs] = True
    return dag
