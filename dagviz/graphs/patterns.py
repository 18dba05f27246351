"""A class of DAGs as the algorithms hold it: a boolean matrix whose [i, j] says that some member has i → j.

So a line is True both ways, and a pattern cannot hold a cycle of two. What a user passes or gets is a
`Graph`, which can tell the two apart.

Two DAGs are equivalent just when they have the same skeleton and v-structures (Verma and Pearl, UAI 1990).
So an edge is compelled if it is part of a v-structure, or if turning it would make a new one or a cycle.
`pattern_of` follows Chickering, "A Transformational Characterization of Equivalent Bayesian Network
Structures" (UAI 1995).
"""

from collections.abc import Iterator

import numpy as np

from dagviz.graphs.dag import Edge, bits, edges, from_parents, to_parents, topological_order


def arrows_of(pattern: np.ndarray) -> np.ndarray:
    return pattern & ~pattern.T


def lines_of(pattern: np.ndarray) -> np.ndarray:
    return pattern & pattern.T


def links_of(pattern: np.ndarray) -> Iterator[tuple[int, int, bool]]:
    """Each edge once, and whether it is an arrow."""
    return ((i, j, not pattern[j, i]) for i, j in edges(pattern) if i <= j or not pattern[j, i])


def pattern_of(dag: np.ndarray) -> np.ndarray:
    """The CPDAG of a boolean DAG. In causal order, a node's edges are settled by its latest parent's."""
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
    return dag | (dag & ~from_parents(compelled)).T


def extend_to_dag(pattern: np.ndarray) -> tuple[np.ndarray, bool]:
    """Orient a partly directed graph, and say whether its arrows and v-structures all survived.

    Dor and Tarsi's method: keep removing a node that can be a sink.
    """
    into, out_of = to_parents(pattern), to_parents(pattern.T)
    near = [into[node] | out_of[node] | 1 << node for node in range(len(pattern))]
    parents, left, consistent = [0] * len(pattern), (1 << len(pattern)) - 1, True

    def count_obstacles(node: int) -> int:
        lines = into[node] & out_of[node] & left
        unshielded = any(near[node] & left & ~near[other] for other in bits(lines))
        return 2 * (out_of[node] & left & ~lines).bit_count() + unshielded

    obstacles = {node: count_obstacles(node) for node in range(len(pattern))}
    while obstacles:
        sink = min(obstacles, key=obstacles.__getitem__)
        consistent &= obstacles.pop(sink) == 0
        left ^= 1 << sink
        parents[sink] = near[sink] & left
        obstacles |= {node: count_obstacles(node) for node in bits(parents[sink])}
    return from_parents(parents), consistent


def edge_differences(found: np.ndarray, truth: np.ndarray) -> dict[Edge, str]:
    """For each pair i < j joined in either CPDAG: right, reversed, extra or missing.

    "reversed" covers every wrong orientation, so that the kinds other than "right" add up to the SHD.
    """
    kinds = {}
    for i, j in edges(np.triu(found | found.T | truth | truth.T)):
        ours, true = (found[i, j], found[j, i]), (truth[i, j], truth[j, i])
        if ours == true:
            kinds[i, j] = "right"
        else:
            kinds[i, j] = "missing" if not any(ours) else "extra" if not any(true) else "reversed"
    return kinds
