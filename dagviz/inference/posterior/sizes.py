"""The sizes of many small classes, far faster than `member_count` finds them one by one.

A member is built by taking away sinks. A node can be a sink if no arrow leaves it, and if each line at it can
point into it with no new v-structure (Dor and Tarsi 1992). A member with several sinks must count once, which
inclusion and exclusion over the sets of sinks sees to.
"""

import numpy as np

from dagviz.graphs.members import member_count
from dagviz.graphs.patterns import lines_of
from dagviz.jit import kernel

_MOST_NODES_WITH_LINES = 12


def class_size(pattern: np.ndarray) -> int | None:
    """As `member_count`."""
    lined = np.flatnonzero(lines_of(pattern).any(axis=0))
    if len(lined) > _MOST_NODES_WITH_LINES:
        return member_count(pattern)
    among, bits = pattern[lined][:, lined], 1 << np.arange(len(lined), dtype=np.int64)
    return int(_extensions(among @ bits, among.T @ bits))


@kernel
def _extensions(leaving: np.ndarray, entering: np.ndarray) -> int:
    """Each node's neighbours as bits. A line both leaves and enters."""
    k, joined = len(leaving), leaving | entering
    # A set's sign is 0 if two of its nodes are joined, since they cannot both be sinks.
    sign, ways = np.full(1 << k, -1), np.zeros(1 << k, np.int64)
    for node in range(k):
        for others in range(1 << node):
            sign[others | 1 << node] = 0 if others & joined[node] else -sign[others]
    ways[0] = 1
    for nodes in range(1, 1 << k):
        possible = 0
        for node in range(k):
            if nodes >> node & 1 and not leaving[node] & ~entering[node] & nodes:
                possible |= 1 << node
                for other in range(k):
                    apart = joined[node] & nodes & ~joined[other] & ~(1 << other)
                    if apart and (leaving[node] & nodes) >> other & 1:
                        possible &= ~(1 << node)
        sinks = possible
        while sinks:
            ways[nodes] += sign[sinks] * ways[nodes ^ sinks]
            sinks = (sinks - 1) & possible
    return ways[-1]
