"""Partial ancestral graphs (PAGs): the marks on which all MAGs with the same separations agree.

The PAG has a circle wherever they differ. It follows from the skeleton, the unshielded colliders and rules 1
to 4 and 8 to 10 of Zhang, "On the completeness of orientation rules for causal discovery in the presence of
latent confounders and selection bias" (Artificial Intelligence 2008). His other rules are for selection bias.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from dagviz.graphs.ancestral import arrows_in, is_ancestral, mag_marks, two_headed_in
from dagviz.graphs.dag import bits, edges, to_parents
from dagviz.graphs.marks import CIRCLE, HEAD, TAIL

_MOST_STEPS = 5000


def pag_marks(mag: np.ndarray) -> np.ndarray:
    return _Orientation(mag).complete()


class _Orientation:
    """Every circle that a rule settles takes the mark that the MAG has there."""

    def __init__(self, mag: np.ndarray):
        self.mag, self.near = mag, to_parents(mag)
        self.marks = (mag != 0).astype(int).tolist()
        for middle, into in enumerate(to_parents(mag == HEAD)):
            for end in bits(into):
                if into & ~self.near[end] & ~(1 << end):
                    self.marks[end][middle] = HEAD

    def complete(self) -> np.ndarray:
        # The rules for tails add no head, so those for heads need not run again after them.
        for rules in ((self._is_no_collider, self._avoids_cycle, self._is_discriminated), (self._is_cause,)):
            changed = True
            while changed:
                changed = False
                for far, node in edges(np.array(self.marks) == CIRCLE):
                    if any(rule(node, far) for rule in rules):
                        self.marks[far][node], changed = int(self.mag[far, node]), True
                        if self.marks[far][node] == TAIL:
                            self.marks[node][far] = HEAD
        return np.array(self.marks, dtype=np.uint8).reshape(self.mag.shape)

    def _with(self, mark: int, node: int) -> list[int]:
        """The neighbours whose edge has this mark at `node`."""
        return [other for other in bits(self.near[node]) if self.marks[other][node] == mark]

    def _apart(self, a: int, b: int) -> bool:
        return a != b and not self.near[a] >> b & 1

    def _is_no_collider(self, node: int, far: int) -> bool:
        """Rule 1: a head here would make a new unshielded collider."""
        return any(self._apart(other, far) for other in self._with(HEAD, node))

    def _avoids_cycle(self, node: int, far: int) -> bool:
        """Rules 2 and 3: a tail here would make `node` an ancestor of something that points at it."""
        marks = self.marks
        between = [other for other in self._with(HEAD, node) if self.near[far] >> other & 1]
        if any(marks[far][b] == HEAD and TAIL in (marks[b][far], marks[node][b]) for b in between):
            return True
        open_ones = [other for other in between if marks[other][far] == CIRCLE]
        return any(self._apart(a, b) for a, b in combinations(open_ones, 2))

    def _is_discriminated(self, node: int, far: int) -> bool:
        """Rule 4: a path of colliders, all parents of `far`, leads here from a node apart from `far`."""
        parents = {other for other in self._with(HEAD, far) if self.marks[far][other] == TAIL}
        waiting = [other for other in parents if self.marks[node][other] == HEAD]
        seen = {node, far, *waiting}
        while waiting:
            collider = waiting.pop()
            for other in set(self._with(HEAD, collider)) - seen:
                if self._apart(other, far):
                    return True
                if other in parents and self.marks[collider][other] == HEAD:
                    seen.add(other)
                    waiting.append(other)
        return False

    def _is_cause(self, node: int, far: int) -> bool:
        """Rules 8 to 10, for node o→ far: with a head here, some possibly directed path would be directed."""
        if self.marks[node][far] != HEAD or self.mag[far, node] != TAIL:
            return False
        parents = {other for other in self._with(HEAD, far) if self.marks[far][other] == TAIL}
        if any(self.marks[other][node] == TAIL for other in parents):
            return True
        reach = {first: self._uncovered_reach(node, first) for first in self._onward(node) if first != far}
        if any(far in reached and self._apart(first, far) for first, reached in reach.items()):
            return True
        useful = [first for first, reached in reach.items() if reached & parents]
        return any(self._apart(a, b) for a, b in combinations(useful, 2))

    def _onward(self, node: int) -> list[int]:
        return [other for other in bits(self.near[node]) if self.marks[other][node] != HEAD]

    def _uncovered_reach(self, start: int, first: int) -> set[int]:
        """The ends of the possibly directed paths from start through first, with no shielded triple."""
        seen, waiting = {(start, first)}, [(start, first)]
        while waiting:
            last, node = waiting.pop()
            steps = {(node, other) for other in self._onward(node) if self._apart(last, other)} - seen
            seen |= steps
            waiting += steps
        return {node for _, node in seen}


def is_member(mag: np.ndarray, pag: np.ndarray) -> bool:
    return (
        is_ancestral(mag)
        and np.array_equal(mag_marks(arrows_in(mag), two_headed_in(mag)), mag)
        and np.array_equal(pag_marks(mag), pag)
    )


def plainest_member(pag: np.ndarray, root: int = 0) -> np.ndarray:
    """The MAG with no more two-headed edges than the PAG has, and a tail at each of the root's circles.

    Each o→ becomes →. The o–o edges follow a maximum cardinality search, which makes no new collider.
    """
    open_edges = (pag == CIRCLE) & (pag.T == CIRCLE)
    place, votes = np.zeros(len(pag), dtype=int), np.zeros(len(pag))
    votes[root] = 0.5
    for step in range(len(pag)):
        place[node := int(votes.argmax())] = step
        votes += open_edges[node]
        votes[node] = -np.inf
    mag = np.where(pag == CIRCLE, TAIL, pag).astype(np.uint8)
    mag[open_edges & (place[:, None] < place)] = HEAD
    return mag


def member_with(pag: np.ndarray, far: int, node: int, mark: int) -> np.ndarray | None:
    """A MAG of the class in which the circle pag[far, node] is this mark. None if the search gives up."""
    if mark == TAIL or pag[node, far] == CIRCLE:
        return plainest_member(pag, node if mark == TAIL else far)
    steps = iter(range(_MOST_STEPS))

    def completions(marks: np.ndarray | None) -> Iterator[np.ndarray]:
        if marks is None or next(steps, None) is None:
            return
        if not (circles := edges(marks == CIRCLE)):
            yield marks
            return
        # A wrong choice shows soonest beside the marks that are settled already.
        settled = (marks != pag).any(axis=0) | (marks != pag).any(axis=1)
        circle = max(circles, key=lambda ends: (ends[1] == node, settled[list(ends)].sum()))
        for choice in (TAIL, HEAD):
            yield from completions(_with_mark(marks, pag, *circle, choice))

    return next(
        (mag for mag in completions(_with_mark(pag, pag, far, node, HEAD)) if is_member(mag, pag)), None
    )


def _with_mark(marks: np.ndarray, pag: np.ndarray, far: int, node: int, mark: int) -> np.ndarray | None:
    """With what that mark forces, or None if it leads to a new unshielded collider or a cycle."""
    marks, waiting = marks.copy(), [(far, node, mark)]
    while waiting:
        far, node, mark = waiting.pop()
        if marks[far, node] == mark:
            continue
        if marks[far, node] != CIRCLE:
            return None
        marks[far, node] = mark
        if mark == TAIL:
            waiting.append((node, far, HEAD))
        else:
            unshielded = np.flatnonzero((pag[:, node] != 0) & (pag[:, far] == 0)).tolist()
            waiting += [(other, node, TAIL) for other in unshielded if other != far]
    return marks if is_ancestral(marks) else None
