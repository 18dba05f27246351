"""The steps of `AnyScoreWalk`, compiled for the multinomial score. A set of variables is 63 bits.

Counting rows is nearly all of the work, so each set's joint cost is remembered. One count then serves
every variable of the set.
"""

import math
from typing import NamedTuple

import numpy as np

from dagviz.jit import lean_kernel
from dagviz.scores.multinomial import Rows, entropy
from dagviz.solvers.order_search.moves import WORK_PER_CALL, draw_place
from dagviz.solvers.order_search.tables import as_index

MOST_VARIABLES = 63
# The rows of `Search.sets`. The first four go by variable, and the last two by place in the order.
ALLOWED, REQUIRED, PARENTS, BEST, _MOVERS, _PASSED = range(6)
_MOST_SLOT_BITS, _PROBES = 19, 8
# 2⁶⁴ over the golden ratio, as a signed number.
_SCATTER = -7046029254386353131


class Search(NamedTuple):
    rows: Rows
    bases: np.ndarray
    """Which set of rows each variable reads."""
    sets: np.ndarray
    order: np.ndarray
    losses: np.ndarray
    """By place: the rise in the score if the moving variable goes there."""
    keys: np.ndarray
    """For each slot of the memory: a set of variables, or −1, and its set of rows."""
    joints: np.ndarray
    work: np.ndarray
    """One number: the rows read."""
    price: float
    tie: float

    @classmethod
    def empty(cls, rows: Rows, bases: np.ndarray, price: float, tie: float) -> "Search":
        p = len(bases)
        slots = 1 << min(p + len(rows.repeats), _MOST_SLOT_BITS)
        sets, keys = np.zeros((6, p), np.int64), np.full((slots, 2), -1, np.int64)
        order = np.arange(p, dtype=np.int64)
        return cls(rows, bases, sets, order, np.zeros(p), keys, np.zeros(slots), np.zeros(1), price, tie)


@lean_kernel
def _joint(s: Search, base: int, nodes: int) -> float:
    """The set's entropy, plus the price of its table's cells. A full memory forgets an earlier set."""
    slot = (nodes + base) * _SCATTER >> 64 - _MOST_SLOT_BITS
    for _ in range(_PROBES):
        slot = slot + 1 & len(s.joints) - 1
        if s.keys[slot, 0] == nodes and s.keys[slot, 1] == base:
            return s.joints[slot]
        if s.keys[slot, 0] < 0:
            break
    size, cells = as_index(0), 1.0
    for node in range(len(s.order)):
        if nodes >> node & 1:
            s.rows.chosen[size], size, cells = node, size + 1, cells * s.rows.levels[node]
    s.keys[slot, 0], s.keys[slot, 1] = nodes, base
    s.joints[slot] = entropy(s.rows, base, size) + s.price * cells
    s.work[0] += len(s.rows.cells)
    return s.joints[slot]


@lean_kernel
def cost(s: Search, node: int, parents: int) -> float:
    family = _joint(s, s.bases[node], parents | 1 << node)
    return family - _joint(s, s.bases[node], parents) if family < math.inf else family


@lean_kernel
def _settle(s: Search, node: int, parents: int, before: int) -> int:
    """Drop the parent, or else add the one, that lowers the cost most, until none does."""
    optional = before & s.sets[ALLOWED, node] & ~s.sets[REQUIRED, node]
    least, adding = cost(s, node, parents), False
    while True:
        best, candidates = parents, optional & (~parents if adding else parents)
        for other in range(len(s.order)):
            changed = cost(s, node, parents ^ 1 << other) if candidates >> other & 1 else math.inf
            if changed < least - s.tie:
                best, least = parents ^ 1 << other, changed
        if adding and best == parents:
            return parents
        adding, parents = best == parents, best


@lean_kernel
def _after_passing(s: Search, node: int, parents: int, before: int, other: int) -> tuple[int, float]:
    bit = 1 << other
    if not (parents | before & s.sets[ALLOWED, node]) & bit:
        return parents, 0.0
    old = cost(s, node, parents)
    if before & bit and cost(s, node, parents | bit) >= old - s.tie:
        return parents, 0.0
    parents = _settle(s, node, parents ^ bit, before)
    return parents, cost(s, node, parents) - old


@lean_kernel
def _explore(s: Search, home: int, before: int, step: int, reach: float) -> int:
    """Try places in one direction until the loss passes `reach`. Returns the last one."""
    node, place, loss = s.order[home], home, 0.0
    parents = s.sets[PARENTS, node]
    while 0 <= place + step < len(s.order) and loss < reach:
        other = s.order[place + step]
        if (s.sets[REQUIRED, other] >> node if step > 0 else s.sets[REQUIRED, node] >> other) & 1:
            break
        before_other = before if step > 0 else before ^ 1 << other | 1 << node
        before, place = before ^ 1 << other, place + step
        parents, own_loss = _after_passing(s, node, parents, before, other)
        theirs, their_loss = _after_passing(s, other, s.sets[PARENTS, other], before_other, node)
        loss += own_loss + their_loss
        s.sets[_MOVERS, place], s.sets[_PASSED, place] = parents, theirs
        s.losses[place] = loss if abs(loss) > s.tie else 0.0
    return place


@lean_kernel
def _exchange(s: Search, node: int, before: int) -> None:
    parents = first = _settle(s, node, s.sets[PARENTS, node], before)
    for barred in range(len(s.order)):
        if (first & ~s.sets[REQUIRED, node]) >> barred & 1:
            others = _settle(
                s, node, _settle(s, node, parents & ~(1 << barred), before ^ 1 << barred), before
            )
            if cost(s, node, others) < cost(s, node, parents) - s.tie:
                parents = others
    s.sets[PARENTS, node] = parents


@lean_kernel
def advance(
    s: Search, nodes: np.ndarray, chances: np.ndarray, temperature: float, reach: float, best_score: float
) -> tuple[int, float]:
    """As in moves.py. Returns how many nodes were done, and the best score."""
    done, s.work[0] = 0, 0.0
    while done < len(nodes) and s.work[0] < WORK_PER_CALL:
        node, home, before = nodes[done], as_index(0), as_index(0)
        while s.order[home] != node:
            home, before = home + 1, before | 1 << s.order[home]
        if temperature > 0:
            first = _explore(s, home, before, as_index(-1), reach)
            last, s.losses[home] = _explore(s, home, before, as_index(1), reach), 0.0
            target = draw_place(s.losses, first, last, temperature, chances[done])
            step = 1 if target > home else -1
            for place in range(home + step, target + step, step):
                other = s.order[place]
                s.order[place - step], s.order[place] = other, node
                s.sets[PARENTS, node], s.sets[PARENTS, other] = s.sets[_MOVERS, place], s.sets[_PASSED, place]
        else:
            _exchange(s, node, before)
        done, score = done + 1, 0.0
        s.work[0] += 100 * len(s.order)
        for node in range(len(s.order)):
            score += cost(s, node, s.sets[PARENTS, node])
        if score < best_score - s.tie:
            best_score = score
            for node in range(len(s.order)):
                s.sets[BEST, node] = s.sets[PARENTS, node]
    return done, best_score
