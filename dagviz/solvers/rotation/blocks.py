"""Blocks: neighbouring variables whose equations can be rotated while all others stay as they are.

No path leaves a block and comes back. So whatever DAG the block takes, on itself and on variables that are
not below it, the whole graph stays acyclic.
"""

import numpy as np

from dagviz.jit import kernel
from dagviz.solvers.rotation.factor import LEAST_VARIANCE, loadings

_MOST_NEW_PARENTS, _LEAST_PROMISE = 4, 0.5


@kernel
def choose_block(
    dag: np.ndarray, order: np.ndarray, seed: int, most: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Which variables are in a block of at most `most` grown from `seed`, and which are in or below it."""
    p = len(dag)
    inside, tried = np.zeros(p, np.bool_), np.zeros(p, np.bool_)
    below, above = np.zeros(p, np.bool_), np.zeros(p, np.bool_)
    links, odds, new, size = np.zeros(p), np.zeros(p), seed, 0
    # In a dense graph many a neighbour would bring too many others with it.
    for _ in range(2 * most):
        tried[new] = True
        for i in range(p):
            below[i] = above[i] = inside[i] or i == new
        _spread(dag, order, below, above)
        count = 0
        for i in range(p):
            count += below[i] & above[i]
        for i in range(p if count <= most else 0):
            if below[i] and above[i] and not inside[i]:
                inside[i], tried[i], size = True, True, size + 1
                for j in range(p):
                    links[j] += dag[i, j] | dag[j, i]
        total = 0.0
        for j in range(p):
            # Well joined neighbours first: their edges can only turn together.
            total += 0 if tried[j] else links[j] ** 2
            odds[j] = total
        if total == 0 or size == most:
            break
        new, drawn = 0, rng.random() * total
        while odds[new] <= drawn:
            new += 1
    for i in range(p):
        below[i] = inside[i]
    _spread(dag, order, below, above)
    return inside, below


@kernel
def with_parents(
    correlation: np.ndarray,
    dag: np.ndarray,
    order: np.ndarray,
    inside: np.ndarray,
    below: np.ndarray,
    price: float,
) -> tuple[np.ndarray, int]:
    """The variables that may be the block's parents, and then the block; and where the block begins.

    Besides its parents, those along whose zero weights into the block the likelihood falls most steeply.
    """
    p = len(dag)
    variables, strangers, first = np.empty(p, np.int64), np.zeros(p, np.bool_), 0
    for i in range(p):
        is_parent = False
        for j in range(0 if below[i] else p):
            is_parent |= dag[i, j] & inside[j]
        variables[first], strangers[i] = i, not (is_parent or below[i])
        first += is_parent
    size = append(variables, first, order, inside)
    shared, gains = loadings(correlation, variables[:size]), np.zeros(p)
    for i in range(p):
        unexplained = 1.0
        for j in range(size if strangers[i] else 0):
            if j < first:
                unexplained -= shared[j, i] ** 2
            else:
                gains[i] += shared[j, i] ** 2
        gains[i] /= max(unexplained, LEAST_VARIANCE)
    for _ in range(_MOST_NEW_PARENTS):
        steepest = 0
        for i in range(p):
            if gains[i] > gains[steepest]:
                steepest = i
        if gains[steepest] > _LEAST_PROMISE * price:
            variables[first], gains[steepest] = steepest, 0
            first += 1
    return variables[: append(variables, first, order, inside)], first


@kernel
def append(variables: np.ndarray, count: int, order: np.ndarray, chosen: np.ndarray) -> int:
    """Write the `chosen`, in their `order`, after the first `count` variables. Returns the new count."""
    for variable in order:
        if chosen[variable]:
            variables[count] = variable
            count += 1
    return count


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
