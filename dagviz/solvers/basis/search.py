"""The cheapest DAG, given what each variable costs with each set of parents."""

import numpy as np

from dagviz.graphs.subsets import cheapest_orders, cheapest_sinks, slot, subset_at

_TIE = 1e-9


def cheapest_dag(costs: np.ndarray, rank: np.ndarray) -> tuple[np.ndarray, float]:
    """And its cost. `costs` is laid out as in graphs/subsets.py; a tie goes to the lower `rank`."""
    p = len(costs)
    within = costs.copy()
    for bit in range(p - 1):
        halves = within.reshape(p, -1, 2, 1 << bit)
        np.minimum(halves[:, :, 1], halves[:, :, 0], out=halves[:, :, 1])
    total = cheapest_orders(within)
    sinks = cheapest_sinks(within, total, _TIE)
    dag, rest = np.zeros((p, p), bool), (1 << p) - 1
    every = np.arange(costs.shape[1])
    while rest:
        j = min(_members(int(sinks[rest])), key=rank.__getitem__)
        rest ^= 1 << j
        before = slot(rest, j)
        tied = every[(every & ~before == 0) & (costs[j] <= within[j, before] + _TIE)]
        families = [_members(subset_at(int(column), j)) for column in tied]
        dag[min(families, key=lambda parents: (len(parents), sorted(rank[parents]))), j] = True
    return dag, float(total[-1])


def _members(subset: int) -> list[int]:
    return [i for i in range(subset.bit_length()) if subset >> i & 1]
