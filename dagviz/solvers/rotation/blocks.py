"""Blocks: neighbouring variables whose equations can be rotated while all others stay as they are.

No path leaves a block and comes back. So whatever DAG the block takes, on itself and on variables that are
not below it, the whole graph stays acyclic.
"""

import numpy as np

from dagviz.jit import kernel


@kernel
def choose_block(
    dag: np.ndarray, order: np.ndarray, seed: int, chances: np.ndarray, inside: np.ndarray, below: np.ndarray
) -> None:
    """Grow a block from `seed`, to at most one variable for each of the `chances`. `below` includes it."""
    p = len(dag)
    tried, above, grown = np.zeros(p, np.bool_), np.zeros(p, np.bool_), np.zeros(p, np.bool_)
    inside[seed], size, odds = True, 1, np.zeros(p)
    for chance in chances:
        total = 0.0
        for j in range(p):
            links = 0
            for i in range(p if not (inside[j] or tried[j]) else 0):
                links += inside[i] and (dag[i, j] or dag[j, i])
            # Well joined neighbours first: their edges can only turn together.
            total += links * links
            odds[j] = total
        if total == 0 or size == len(chances):
            break
        new = 0
        while odds[new] <= chance * total:
            new += 1
        tried[new] = True
        for i in range(p):
            below[i] = above[i] = inside[i] or i == new
        _spread(dag, order, below, above)
        count = 0
        for i in range(p):
            grown[i] = below[i] and above[i]
            count += grown[i]
        if count <= len(chances):
            size = count
            for i in range(p):
                inside[i] = grown[i]
    for i in range(p):
        below[i] = inside[i]
    _spread(dag, order, below, above)


@kernel
def _spread(dag: np.ndarray, order: np.ndarray, below: np.ndarray, above: np.ndarray) -> None:
    """Add the descendants to `below`, and the ancestors to `above`."""
    p = len(dag)
    for place in range(p):
        node, late, leads = order[place], order[p - 1 - place], False
        for j in range(p if below[node] else 0):
            below[j] |= dag[node, j]
        for j in range(p):
            leads |= dag[late, j] & above[j]
        above[late] |= leads
