"""The CPDAG: the arrows on which all Markov equivalent DAGs agree.

Two DAGs are equivalent just when they have the same skeleton and v-structures (Verma and Pearl, UAI 1990).
So an edge is compelled if it is part of a v-structure, or if turning it would make a new one or a cycle.
Nodes are visited in causal order, so the edges into a node's parents are always settled before its own.

After Chickering, "A Transformational Characterization of Equivalent Bayesian Network Structures" (UAI 1995).

An experiment also shows the direction of each edge that has just one end among its targets, and Meek's rules
give the rest (Hauser and Bühlmann, JMLR 2012).
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from dagviz.errors import check_list, check_names
from dagviz.graphs.arguments import GraphLike, as_graph, nodes_named
from dagviz.graphs.dag import bits, check_dag, edges, from_parents, to_parents, topological_order
from dagviz.graphs.meek import closed


def cpdag(weights: GraphLike, targets: Iterable[Iterable[int | str]] = ()) -> np.ndarray:
    """The arrows on which a DAG and all its Markov equivalents agree.

    Follows Chickering's labelling: in causal order, the edges into a node are settled by comparing
    its parents with those of its latest parent.

    Args:
        weights: a DAG: a square matrix in which a non-zero [i, j] is i → j, a labelled DataFrame, a
            networkx graph, a model or a result.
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
    dag = check_dag(given) != 0
    parents = to_parents(dag)
    order = topological_order(dag)
    place = {node: index for index, node in enumerate(order)}
    compelled = [0] * len(dag)
    for node in order:
        if not parents[node]:
            continue
        latest = max(bits(parents[node]), key=place.__getitem__)
        continues_arrow = compelled[latest] & ~parents[node]
        is_collider = parents[node] & ~parents[latest] & ~(1 << latest)
        compelled[node] = parents[node] if continues_arrow or is_collider else compelled[latest]
    pattern = dag | (dag & ~from_parents(compelled)).T
    if not (experiments := check_list(targets, "targets")):
        return pattern
    for target in experiments:
        chosen = np.zeros(len(dag), dtype=bool)
        chosen[list(nodes_named(target, check_names(given.names, len(dag)), "The target"))] = True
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


def extend_to_dag(pattern: np.ndarray) -> tuple[np.ndarray, bool]:
    """Orient a partly directed graph, and say whether its arrows and v-structures all survived.

    Dor and Tarsi's method: keep removing a node that can be a sink.
    """
    remaining = pattern.astype(bool)
    dag = np.zeros_like(remaining)
    nodes = list(range(len(pattern)))
    consistent = True

    def obstacles(node: int) -> int:
        adjacent = remaining | remaining.T | np.eye(len(pattern), dtype=bool)
        undirected = remaining[node] & remaining[:, node]
        unshielded = not adjacent[np.ix_(undirected, adjacent[node])].all()
        return 2 * int((remaining[node] & ~undirected).sum()) + unshielded

    while nodes:
        sink = next((node for node in nodes if not obstacles(node)), None)
        if sink is None:
            sink, consistent = min(nodes, key=obstacles), False
        dag[:, sink] = remaining[sink] | remaining[:, sink]
        remaining[sink] = remaining[:, sink] = False
        nodes.remove(sink)
    return dag, consistent
