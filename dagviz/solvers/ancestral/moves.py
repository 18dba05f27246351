"""The steps of the walk over maximal ancestral graphs.

A step redraws the edges of one to three neighbouring pairs. It refits only the districts that it touches, and
remembers each district's cost. Sets of nodes are bits.
"""

import math
from typing import NamedTuple

import numpy as np

from dagviz.graphs.constraints import FORBIDDEN, REQUIRED
from dagviz.graphs.marks import HEAD, NO_EDGE, TAIL
from dagviz.graphs.subsets import lowest, size_of
from dagviz.jit import kernel
from dagviz.scores.ricf import fit_district

TWO_HEADED_PRICE = 1.25
"""In prices of an arrow. Of two graphs that fit alike, the one that needs fewer hidden causes wins."""
TIE = 1e-3
"""In prices."""
_MOST_PAIRS, _MOST_SWEEPS = 3, 60
DRAWS_A_STEP = 3 + 3 * _MOST_PAIRS


class Walk(NamedTuple):
    correlation: np.ndarray
    rules: np.ndarray
    price: float
    marks: np.ndarray
    parents: np.ndarray
    spouses: np.ndarray
    best: np.ndarray
    """The marks with the lowest score so far."""
    scores: np.ndarray
    """That of `marks`, and that of `best`."""
    keys: np.ndarray
    costs: np.ndarray
    """With `keys`, a hash table of districts, in which a new entry replaces an old one."""


@kernel
def move_to(walk: Walk, marks: np.ndarray) -> None:
    for a in range(len(marks)):
        for b in range(a):
            _join(walk, a, b, np.int64(marks[b, a]), np.int64(marks[a, b]))
    walk.scores[0] = _cost_around(walk, (1 << len(marks)) - 1)
    _keep_if_best(walk)


@kernel
def advance(walk: Walk, draws: np.ndarray, heats: np.ndarray) -> None:
    """One step for each row of uniform `draws`, at its temperature in prices."""
    p = len(walk.marks)
    # For each pair: its two nodes, the new marks at them, and the old ones.
    changes, ancestors = np.empty((_MOST_PAIRS, 6), np.int64), np.empty(p, np.int64)
    for step in range(len(draws)):
        count = _propose(walk, draws[step], changes)
        touched = 0
        for k in range(count):
            touched |= 1 << changes[k, 0] | 1 << changes[k, 1]
        _apply(walk, changes, count, 2)
        sound = count > 0 and _is_ancestral(walk, ancestors) and _is_maximal(walk, ancestors)
        after = _cost_around(walk, touched) if sound else np.inf
        _apply(walk, changes, count, 4)
        if not sound:
            continue
        rise = after - _cost_around(walk, touched)
        if rise < walk.price * (TIE - heats[step] * math.log(1 - draws[step, 0])):
            _apply(walk, changes, count, 2)
            walk.scores[0] += rise
            _keep_if_best(walk)


@kernel
def _keep_if_best(walk: Walk) -> None:
    if walk.scores[0] < walk.scores[1] - 10 * TIE * walk.price:
        walk.scores[1] = walk.scores[0]
        for a in range(len(walk.marks)):
            for b in range(len(walk.marks)):
                walk.best[a, b] = walk.marks[a, b]


@kernel
def _propose(walk: Walk, draws: np.ndarray, changes: np.ndarray) -> int:
    """Fills `changes` with different pairs and new edges that the knowledge allows, and says how many."""
    marks, p, count = walk.marks, len(walk.marks), 0
    a = b = int(draws[1] * p)
    for k in range(1 + int(draws[2] * _MOST_PAIRS)):
        where, which, what = draws[3 + 3 * k], draws[4 + 3 * k], draws[5 + 3 * k]
        if where < 0.5:
            a, b = b, a
        # Most gains lie in an edge that is there, or in one that closes a triangle.
        near, sort = _neighbours(marks, a), where * 2 % 1
        pool = near if sort < 0.5 else 0
        if 0.5 <= sort < 0.9:
            for other in range(p):
                if other == b or (a == b and near >> other & 1):
                    pool |= _neighbours(marks, other)
        pool &= ~(1 << a | 1 << b)
        if not pool:
            pool = ((1 << p) - 1) & ~(1 << a)
        for _ in range(int(which * size_of(pool))):
            pool &= pool - 1
        b = lowest(pool)
        old_a, old_b = np.int64(marks[b, a]), np.int64(marks[a, b])
        # The four edges are numbered by their heads: 1 for one at a, plus 2 for one at b.
        edge = ((old_a == HEAD) + 2 * (old_b == HEAD) + 1 + int(what * 3)) % 4
        fresh = REQUIRED not in (walk.rules[a, b], walk.rules[b, a])
        fresh &= not (edge == 1 and walk.rules[b, a] == FORBIDDEN)
        fresh &= not (edge == 2 and walk.rules[a, b] == FORBIDDEN)
        for earlier in range(count):
            fresh &= 1 << changes[earlier, 0] | 1 << changes[earlier, 1] != 1 << a | 1 << b
        if fresh:
            changes[count, 0], changes[count, 1], changes[count, 4], changes[count, 5] = a, b, old_a, old_b
            changes[count, 2] = HEAD if edge & 1 else TAIL if edge else NO_EDGE
            changes[count, 3] = HEAD if edge & 2 else TAIL if edge else NO_EDGE
            count += 1
    return count


@kernel
def _neighbours(marks: np.ndarray, node: int) -> int:
    near = 0
    for other in range(len(marks)):
        near |= (marks[node, other] != NO_EDGE) << other
    return near


@kernel
def _apply(walk: Walk, changes: np.ndarray, count: int, column: int) -> None:
    for k in range(count):
        _join(walk, changes[k, 0], changes[k, 1], changes[k, column], changes[k, column + 1])


@kernel
def _join(walk: Walk, a: int, b: int, at_a: int | np.integer, at_b: int | np.integer) -> None:
    for node, other, here, there in ((a, b, at_a, at_b), (b, a, at_b, at_a)):
        walk.marks[other, node] = here
        walk.parents[node] = walk.parents[node] & ~(1 << other) | (here == HEAD and there == TAIL) << other
        walk.spouses[node] = walk.spouses[node] & ~(1 << other) | (here == HEAD and there == HEAD) << other


@kernel
def _union(sets: np.ndarray, nodes: int) -> int:
    found = 0
    while nodes:
        found |= sets[lowest(nodes)]
        nodes &= nodes - 1
    return found


@kernel
def _is_ancestral(walk: Walk, ancestors: np.ndarray) -> bool:
    """If it is, `ancestors` then holds those of each node, with itself."""
    waiting, before = (1 << len(ancestors)) - 1, 0
    while waiting != before:
        rest = before = waiting
        while rest:
            node, rest = lowest(rest), rest & (rest - 1)
            if not walk.parents[node] & waiting:
                ancestors[node] = _union(ancestors, walk.parents[node]) | 1 << node
                waiting ^= 1 << node
                if ancestors[node] & walk.spouses[node]:
                    return False
    return not waiting


@kernel
def _is_maximal(walk: Walk, ancestors: np.ndarray) -> bool:
    """In an ancestral graph, an inducing path between nodes that are not joined has only two-headed edges."""
    for a in range(len(ancestors)):
        for b in range(a if walk.spouses[a] else 0):
            suspect = walk.marks[a, b] == NO_EDGE and walk.spouses[b] & ancestors[a] != 0
            if suspect and _district(walk.spouses, a, ancestors[a] | ancestors[b]) >> b & 1:
                return False
    return True


@kernel
def _district(spouses: np.ndarray, node: int, within: int) -> int:
    district = frontier = 1 << node
    while frontier:
        frontier = _union(spouses, frontier) & within & ~district
        district |= frontier
    return district


@kernel
def _cost_around(walk: Walk, nodes: int) -> float:
    """Of all the districts that hold any of the nodes."""
    total, everyone = 0.0, (1 << len(walk.marks)) - 1
    while nodes:
        rest = district = _district(walk.spouses, lowest(nodes), everyone)
        nodes &= ~district
        key, edges = np.uint64(district), 0.0
        while rest:
            node, rest = lowest(rest), rest & (rest - 1)
            key = _mixed(_mixed(key) ^ np.uint64(walk.parents[node] << 32 | walk.spouses[node]))
            edges += size_of(walk.parents[node]) + TWO_HEADED_PRICE * size_of(walk.spouses[node]) / 2
        slot = key % np.uint64(len(walk.keys))
        if walk.keys[slot] != key:
            walk.keys[slot], walk.costs[slot] = key, _loss(walk, district)
        total += walk.costs[slot] + walk.price * edges
    return total


@kernel
def _loss(walk: Walk, district: int) -> float:
    members = np.empty(size_of(district), np.int64)
    for k in range(len(members)):
        members[k], district = lowest(district), district & (district - 1)
    return fit_district(walk.correlation, walk.marks, members, TIE * walk.price, np.int64(_MOST_SWEEPS))[0]


@kernel
def _mixed(key: np.uint64) -> np.uint64:
    """SplitMix64's scrambling of the bits."""
    key = (key ^ key >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    key = (key ^ key >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return key ^ key >> np.uint64(31)
