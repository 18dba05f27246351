"""From the cost of every parent set to a cheapest DAG, in the tables of graphs/subsets.py."""

import numpy as np

from dagviz.graphs.subsets import lowest, slot
from dagviz.jit import kernel


@kernel
def take_best_subsets(row: np.ndarray) -> None:
    """Replace each set's cost by the least among its subsets."""
    step = 1
    while step < len(row):
        for block in range(0, len(row), 2 * step):
            for column in range(block, block + step):
                # Unsigned indices spare the check for negative ones.
                without, within = np.uint64(column), np.uint64(column + step)
                row[within] = min(row[within], row[without])
        step *= 2


@kernel
def peel_sinks(cost: np.ndarray, total: np.ndarray, tolerance: float, dag: np.ndarray) -> None:
    """Write a cheapest DAG. Among ties, the highest index comes last and is the first parent to go."""
    p = len(cost)
    subset = len(total) - 1
    while subset:
        j = p - 1
        while j > lowest(subset) and not (
            subset >> j & 1
            and total[subset ^ (1 << j)] + cost[j, slot(subset, j)] <= total[subset] + tolerance
        ):
            j -= 1
        subset ^= 1 << j
        family, enough = subset, cost[j, slot(subset, j)] + tolerance
        for i in range(p - 1, -1, -1):
            if cost[j, slot(family & ~(1 << i), j)] <= enough:
                family &= ~(1 << i)
            else:
                dag[i, j] = True
