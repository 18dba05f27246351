"""The two steps of the Gaussian order search: move a variable through the order, and exchange its parents."""

import math
from typing import NamedTuple

import numpy as np

from dagviz.graphs.constraints import FORBIDDEN, REQUIRED
from dagviz.jit import lean_kernel
from dagviz.solvers.order_search.tables import (
    DIAGONAL,
    OWN,
    Tables,
    as_index,
    copy_slot,
    cost,
    load,
    note_parents,
    settle,
    toggle,
)

# In prices. Smaller differences count as ties: Markov equivalent graphs differ by rounding.
TOLERANCE = 1e-4
# In multiplications, roughly: a few hundredths of a second.
WORK_PER_CALL = 3e7


class Places(NamedTuple):
    """The current order, and what each place tried for the moving variable would bring."""

    order: np.ndarray
    costs: np.ndarray
    """Each variable's term of the score."""
    losses: np.ndarray
    """By place: the rise in the score."""
    mover_parents: np.ndarray
    """By place: the mover's parents, where they differ from those one place nearer home."""
    passed_parents: np.ndarray
    """By place: the new parents of the variable that was passed there."""
    changed: np.ndarray
    """By place: whether each of the two lists above was written."""

    @classmethod
    def empty(cls, p: int) -> "Places":
        lists = np.zeros((2, p, p + 1), dtype=np.uint32)
        order, changed = np.arange(p, dtype=np.uint32), np.zeros((p, 2), dtype=bool)
        return cls(order, np.zeros(p), np.zeros(p), lists[0], lists[1], changed)


@lean_kernel
def _shift(order: np.ndarray, source: int, target: int) -> None:
    node, step = order[source], 1 if target > source else -1
    for place in range(source, target, step):
        order[place] = order[place + step]
    order[target] = node


@lean_kernel
def _explore(t: Tables, w: Places, home: int, step: int, price: float, reach: float) -> tuple[int, float]:
    """Try places in one direction until the loss passes `reach`. Returns the last one, and the work."""
    p = len(w.order)
    node, place = as_index(w.order[home]), home
    mover, mover_cost, loss, work = node, w.costs[node], 0.0, 0.0
    while 0 <= place + step < p and loss < reach and work < WORK_PER_CALL:
        other = as_index(w.order[place + step])
        if (t.rules[other, node] if step > 0 else t.rules[node, other]) == REQUIRED:
            break
        w.order[place], w.order[place + step] = other, node
        place += step
        for side in range(2):
            slot, child, parent = (mover, node, other) if side == 0 else (other, other, node)
            child_place = place if side == 0 else place - step
            own, variance = t.row_ids[slot, OWN], t.rows[t.row_ids[slot, DIAGONAL], parent]
            if (side == 0) == (step > 0):
                changes = t.rows[own, parent] ** 2 > t.bars[child] * t.rows[own, child] * variance > 0
                changes = changes and t.rules[child, parent] != FORBIDDEN
            else:
                changes = variance < 0
            w.changed[place, side] = changes
            if not changes:
                continue
            trial = p + side
            if slot != trial:
                copy_slot(t, slot, trial)
            if variance < 0:
                toggle(t, trial, parent)
            settle(t, trial, child, w.order, child_place, as_index(-1))
            new_cost = cost(t, trial, child, price)
            work += p * (t.parents[trial, 0] + 8.0) ** 2
            if side == 0:
                loss += new_cost - mover_cost
                mover, mover_cost = trial, new_cost
                note_parents(t, trial, w.mover_parents, place)
            else:
                loss += new_cost - w.costs[other]
                note_parents(t, trial, w.passed_parents, place)
        w.losses[place] = loss if abs(loss) > TOLERANCE * price else 0.0
    _shift(w.order, place, home)
    return place, work


@lean_kernel
def draw_place(losses: np.ndarray, first: int, last: int, temperature: float, chance: float) -> int:
    """A place from first to last, with odds exp(−loss / temperature). Overwrites the losses."""
    least = 0.0
    for place in range(first, last + 1):
        least = min(least, losses[place])
    total, previous, odds = 0.0, least, 1.0
    for place in range(first, last + 1):
        if losses[place] != previous:
            previous = losses[place]
            odds = math.exp((least - previous) / temperature)
        total += odds
        losses[place] = total
    while first < last and losses[first] <= chance * total:
        first += 1
    return first


@lean_kernel
def _move(t: Tables, w: Places, home: int, price: float, heat: float, reach: float, chance: float) -> float:
    node = as_index(w.order[home])
    first, work = _explore(t, w, home, as_index(-1), price, reach * price)
    last, more_work = _explore(t, w, home, as_index(1), price, reach * price)
    w.losses[home] = 0.0
    target = draw_place(w.losses, first, last, heat * price, chance)
    mover_done = False
    for place in range(target, home, 1 if target < home else -1):
        if w.changed[place, 0] and not mover_done:
            load(t, node, w.mover_parents, place)
            w.costs[node], mover_done = cost(t, node, node, price), True
        if w.changed[place, 1]:
            other = as_index(w.order[place])
            load(t, other, w.passed_parents, place)
            w.costs[other] = cost(t, other, other, price)
    _shift(w.order, home, target)
    return work + more_work


@lean_kernel
def _exchange(t: Tables, w: Places, place: int, price: float) -> float:
    """Settle a variable's parents, then see whether others would do better than any one of them."""
    p, node = len(w.order), as_index(w.order[place])
    work, k = 0.0, 0
    while k <= t.parents[node, 0] and work < WORK_PER_CALL:
        barred = as_index(t.parents[node, k]) if k else -1
        k += 1
        if barred >= 0 and t.rules[node, barred] == REQUIRED:
            continue
        copy_slot(t, node, p)
        if barred >= 0:
            toggle(t, p, barred)
            settle(t, p, node, w.order, place, barred)
        settle(t, p, node, w.order, place, as_index(-1))
        work += p * (t.parents[p, 0] + 8.0) * 16
        if cost(t, p, node, price) < w.costs[node] - TOLERANCE * price:
            note_parents(t, p, w.mover_parents, place)
            load(t, node, w.mover_parents, place)
            w.costs[node] = cost(t, node, node, price)
            work += p * (t.parents[p, 0] + 8.0) ** 2
    return work


@lean_kernel
def advance(
    t: Tables,
    w: Places,
    nodes: np.ndarray,
    chances: np.ndarray,
    price: float,
    heat: float,
    reach: float,
    best_parents: np.ndarray,
    best_score: float,
) -> tuple[int, float, float]:
    """Move each of `nodes` in turn; with no heat, exchange its parents instead. Keeps the best graph.

    Returns how many were done before the work ran out, that work, and the best score.
    """
    p, done, work = len(w.order), 0, 0.0
    while done < len(nodes) and work < WORK_PER_CALL:
        place = as_index(0)
        while w.order[place] != nodes[done]:
            place += 1
        if heat > 0:
            work += _move(t, w, place, price, heat, reach, chances[done])
        else:
            work += _exchange(t, w, place, price)
        done, work, score = done + 1, work + 16 * p, 0.0
        for node in range(p):
            score += w.costs[node]
        if score < best_score - TOLERANCE * price:
            best_score = score
            for node in range(p):
                note_parents(t, node, best_parents, node)
    return done, work, best_score
