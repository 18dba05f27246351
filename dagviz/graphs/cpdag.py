"""The CPDAG: the arrows on which all Markov equivalent DAGs agree.

An experiment shows the direction of each edge that has just one end among its targets, and Meek's rules
give the rest (Hauser and Bühlmann, JMLR 2012).
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from dagviz.errors import InputError, check_list, check_names
from dagviz.graphs.arguments import GraphLike, as_graph
from dagviz.graphs.dag import bits, edges, to_parents
from dagviz.graphs.graph import member_of
from dagviz.graphs.meek import closed
from dagviz.graphs.names import nodes_named
from dagviz.graphs.patterns import pattern_of


def cpdag(weights: GraphLike, targets: Iterable[Iterable[int | str]] = ()) -> np.ndarray:
    """The arrows on which a DAG and all its Markov equivalents agree.

    Args:
        weights: a DAG: a square matrix in which a non-zero [i, j] is i → j, a labelled DataFrame, a
            networkx graph, a model or a result. Without `targets` it may be a CPDAG already.
        targets: for each experiment, the variables that it sets, by place or by name. The result is then
            the essential graph: what those experiments and observation together reveal.

    Returns:
        A boolean matrix. An undirected edge is True both ways.

    Example:
        >>> import dagviz
        >>> dagviz.cpdag([[0, 0.5], [0, 0]]).tolist()
        [[False, True], [True, False]]
        >>> dagviz.cpdag([[0, 0.5], [0, 0]], targets=[[1]]).tolist()
        [[False, True], [False, False]]
    """
    given = as_graph(weights, "The weight matrix")
    dag = member_of(given)
    pattern = pattern_of(dag)
    if not (experiments := check_list(targets, "targets")):
        return pattern
    if given.undirected.any():
        raise InputError(
            "What experiments reveal depends on which DAG is the true one, and this graph has undirected "
            "edges. Give every edge a direction."
        )
    names = given.names if given.labelled else check_names(None, len(dag))
    for target in experiments:
        chosen = np.zeros(len(dag), dtype=bool)
        chosen[list(nodes_named(target, names, "The target"))] = True
        pattern &= dag | (chosen == chosen[:, None])
    return closed(pattern)


def v_structures(dag: np.ndarray) -> list[tuple[int, int, int]]:
    """Every (a, c, b) with a → c ← b and no edge between a and b."""
    return [
        (a, child, b)
        for child, mask in enumerate(to_parents(dag))
        for a, b in combinations(bits(mask), 2)
        if not (dag[a, b] or dag[b, a])
    ]


def covered_edges(dag: np.ndarray) -> list[tuple[int, int]]:
    """The edges whose ends share all other parents: just these reverse without leaving the class."""
    parents = to_parents(dag)
    return [(i, j) for i, j in edges(dag) if parents[j] == parents[i] | 1 << i]
