"""A Gibbs sampler on DAGs that redraws the parents of a few related variables at once.

Cut all edges into a block of variables. What is left does not change in this step, and in it every other
variable descends from some of the block. A parent outside the block then counts as those ancestors, and the
whole graph is acyclic just when these stand-ins form a DAG on the block. layers.py draws that small DAG
exactly. So one step can turn several edges round and swap their parents, which no single change could afford.

Each variable keeps its parents but for a few candidates. The block and the candidates are chosen without a
look at the edges that are redrawn, so every step leaves the posterior as it is, and none is ever rejected.

After Goudie and Mukherjee, "A Gibbs Sampler for Learning DAGs" (JMLR 2016).
"""

import math
from typing import NamedTuple

import numpy as np

from dagviz.graphs.constraints import OPTIONAL
from dagviz.graphs.subsets import lowest, size_of, slot
from dagviz.inference.posterior.layers import draw_one
from dagviz.jit import kernel

_LARGEST_BLOCK, _CANDIDATES = 6, 8


class Landscape(NamedTuple):
    """The Gaussian score, and what guides the sampler."""

    correlations: np.ndarray
    bases: np.ndarray
    """Which matrix each variable reads."""
    rows: np.ndarray
    """How many rows each variable's regression has."""
    charge: float
    """What a parent takes off the logarithm of the weight."""
    rules: np.ndarray
    affinity: np.ndarray
    """Positive and symmetric. Pairs with a high one are more often redrawn together."""


@kernel
def _pick(weights: np.ndarray, rng: np.random.Generator) -> int:
    """A place, in proportion to its weight, or −1 if all are 0."""
    left, last = rng.random() * weights.sum(), -1
    for place in range(len(weights)):
        if weights[place] > 0:
            left, last = left - weights[place], place
            if left < 0:
                break
    return last


@kernel
def _choose_block(affinity: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Its members, and each other variable's affinity to them."""
    p = len(affinity)
    block, near = np.empty(1 + int(rng.random() * min(_LARGEST_BLOCK, p)), np.int64), np.zeros(p)
    for place in range(len(block)):
        block[place] = _pick(near, rng) if place else int(rng.random() * p)
        near += affinity[block[place]]
        for member in block[: place + 1]:
            near[member] = 0
    return block, near


@kernel
def _ancestors_in(block: np.ndarray, dag: np.ndarray) -> np.ndarray:
    """For each variable, the places in the block from which it descends, with no edge into the block."""
    p = len(dag)
    ancestors, inside, pending = np.zeros(p, np.int64), np.zeros(p, np.bool_), np.empty(p, np.int64)
    inside[block] = True
    for place in range(len(block)):
        ancestors[block[place]], pending[0], size = 1 << place, block[place], 1
        while size:
            size -= 1
            parent = pending[size]
            for child in range(p):
                if dag[parent, child] and not (inside[child] or ancestors[child] >> place & 1):
                    ancestors[child] |= 1 << place
                    pending[size], size = child, size + 1
    return ancestors


@kernel
def _weigh(
    land: Landscape, j: int, free: np.ndarray, kept: np.ndarray, stack: np.ndarray, weights: np.ndarray
) -> None:
    """The logarithm of the weight of each subset of `free`, as parents of j beside `kept`."""
    nodes, correlation = np.concatenate((np.full(1, j), free, kept)), land.correlations[land.bases[j]]
    left = np.empty((len(nodes), len(nodes)))
    for a in range(len(nodes)):
        for b in range(a + 1):
            left[a, b] = correlation[nodes[a], nodes[b]]
    for k in range(len(nodes) - 1, len(free), -1):
        for a in range(k):
            factor = left[k, a] / max(left[k, k], 1e-16)
            for b in range(a + 1):
                left[a, b] -= factor * left[k, b]
    for a in range(len(free) + 1):
        for b in range(a + 1):
            stack[0, a, b] = left[a, b]
    # As in scores/gaussian.py, sets grow only by lower indices.
    for subset in range(1 << len(free)):
        size = size_of(subset)
        if subset:
            k = lowest(subset) + 1
            for a in range(k):
                factor = stack[size - 1, k, a] / max(stack[size - 1, k, k], 1e-16)
                for b in range(a + 1):
                    stack[size, a, b] = stack[size - 1, a, b] - factor * stack[size - 1, k, b]
        weights[subset] = -land.rows[j] * math.log(max(stack[size, 0, 0], 1e-16)) / 2 - land.charge * size


@kernel
def _candidates(
    rules: np.ndarray,
    block: np.ndarray,
    place: int,
    ancestors: np.ndarray,
    near: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """The rest of the block, and then variables near it that could be parents of this member."""
    j, free, size = block[place], np.empty(_CANDIDATES, np.int64), 0
    for other in block:
        if rules[other, j] == OPTIONAL:
            free[size], size = other, size + 1
    chances = near.copy()
    for other in range(len(near)):
        if rules[other, j] != OPTIONAL or ancestors[other] >> place & 1:
            chances[other] = 0
    for _ in range(_CANDIDATES - size):
        chosen = _pick(chances, rng)
        if chosen < 0:
            break
        free[size], size, chances[chosen] = chosen, size + 1, 0
    return free[:size]


@kernel
def advance(dag: np.ndarray, land: Landscape, steps: int, rng: np.random.Generator) -> None:
    stack = np.empty((_CANDIDATES + 1, _CANDIDATES + 1, _CANDIDATES + 1))
    shares, stand_ins = (
        np.empty((_LARGEST_BLOCK, 1 << _CANDIDATES)),
        np.empty((_LARGEST_BLOCK, 1 << _CANDIDATES), np.int64),
    )
    frees, sizes = np.empty((_LARGEST_BLOCK, _CANDIDATES), np.int64), np.empty(_LARGEST_BLOCK, np.int64)
    for _ in range(steps):
        block, near = _choose_block(land.affinity, rng)
        ancestors = _ancestors_in(block, dag)
        table = np.full((len(block), 1 << len(block) - 1), -np.inf)
        for place, j in enumerate(block):
            free = _candidates(land.rules, block, place, ancestors, near, rng)
            sizes[place] = len(free)
            for k in range(len(free)):
                frees[place, k], dag[free[k], j] = free[k], False
            kept, own, columns = np.flatnonzero(dag[:, j]), shares[place], stand_ins[place]
            _weigh(land, j, free, kept, stack, own)
            columns[0] = 0
            for parent in kept:
                columns[0] |= slot(ancestors[parent], place)
            for subset in range(1, 1 << len(free)):
                columns[subset] = columns[subset & subset - 1] | slot(ancestors[free[lowest(subset)]], place)
            _pool(own[: 1 << len(free)], columns, table[place])
        drawn = draw_one(table, rng)
        for place, j in enumerate(block):
            own = shares[place, : 1 << sizes[place]]
            for subset in range(len(own)):
                if stand_ins[place, subset] != slot(drawn[place], place):
                    own[subset] = 0
            chosen = _pick(own, rng)
            for k in range(sizes[place]):
                dag[frees[place, k], j] = chosen >> k & 1


@kernel
def _pool(weights: np.ndarray, columns: np.ndarray, row: np.ndarray) -> None:
    """Sum the weights into their columns of `row`. Each then holds its size beside its column's largest."""
    sums = np.zeros(len(row))
    for subset in range(len(weights)):
        row[columns[subset]] = max(row[columns[subset]], weights[subset])
    for subset in range(len(weights)):
        gap = weights[subset] - row[columns[subset]]
        weights[subset] = math.exp(gap) if gap > -36 else 0.0
        sums[columns[subset]] += weights[subset]
    for column in range(len(row)):
        row[column] += math.log(sums[column]) if sums[column] else 0.0
