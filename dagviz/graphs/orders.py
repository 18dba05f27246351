"""The distinct DAGs that a family of orders gives, listed without visiting the orders.

An order is a path from the empty set to the full one, so a family of orders is a list of sets, each with
the variables that may end it. Fixing one variable's parents at a time narrows the family. Steps that lie
on no whole path are removed each time, so every branch ends in a DAG, and no DAG is met twice.
"""

from collections.abc import Callable, Iterator

import numpy as np

from dagviz.graphs.dag import Parents
from dagviz.graphs.subsets import slots
from dagviz.jit import kernel

Choices = Callable[[int, np.ndarray], Iterator[tuple[int, np.ndarray]]]
"""Given j and some columns of row j: each parent set that j takes there, and at which of them."""


def distinct_dags(sinks: np.ndarray, choices: Choices) -> Iterator[Parents]:
    """Lazily, each DAG of the orders in which every leading set S ends with a variable of sinks[S]."""
    p = len(sinks).bit_length() - 1

    def branch(sets: np.ndarray, ends: np.ndarray, fixed: Parents) -> Iterator[Parents]:
        j = len(fixed)
        steps = np.flatnonzero(ends & (1 << j))
        for family, taken in choices(j, slots(sets[steps], j)):
            if j == p - 1:
                yield (*fixed, family)
            elif taken.all():
                yield from branch(sets, ends, (*fixed, family))
            else:
                narrowed = ends.copy()
                narrowed[steps[~taken]] ^= 1 << j
                yield from branch(*_whole_paths(sets, narrowed), (*fixed, family))

    return branch(*_whole_paths(np.arange(len(sinks), dtype=np.int32), sinks.copy()), ())


def _whole_paths(sets: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    _clear_dead_ends(sets, ends, np.zeros(sets[-1] + 1, np.uint8))
    kept = ends != 0
    return sets[kept], ends[kept]


@kernel
def _clear_dead_ends(sets: np.ndarray, ends: np.ndarray, state: np.ndarray) -> None:
    from_empty, to_full = 1, 2
    state[0] = from_empty
    for row in range(len(sets)):
        rest = np.int64(ends[row])
        while rest:
            step = rest & -rest
            rest ^= step
            if not state[sets[row] ^ step]:
                ends[row] ^= step
        if ends[row]:
            state[sets[row]] = from_empty
    state[-1] = to_full
    for row in range(len(sets) - 1, -1, -1):
        if state[sets[row]] != to_full:
            ends[row] = 0
        rest = np.int64(ends[row])
        while rest:
            state[sets[row] ^ (rest & -rest)] = to_full
            rest &= rest - 1
