"""Marks a drawn DAG by the evidence that its student could see.

A DAG can deny a dependence that was seen, which is always wrong. Or it can claim one that was not seen, which
is wrong only if it does so more often than the hidden graph does. Where the evidence shows every edge and
every v-structure, that leaves just the DAGs that are Markov equivalent to the hidden one and agree with it on
the edges at each variable that was set: all that such evidence can tell (Hauser and Bühlmann, JMLR 2012).
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dagviz.graphs.dag import bits
from dagviz.lessons.all_tests import is_given
from dagviz.lessons.evidence import Evidence

Moves = Mapping[int, np.ndarray]
"""For each variable that was set, which others were seen to move."""


class Faults(NamedTuple):
    """Each is a matrix over pairs of variables."""

    denied: np.ndarray
    """Pairs that are not joined, though no test parts them in the way that the DAG says."""
    backward: np.ndarray
    """Arrows into a variable that was set, from one that it moved."""
    needless: np.ndarray
    """Arrows between two variables that some test parts."""
    idle: np.ndarray
    """Arrows from a variable that was set, to one that it did not move."""

    @property
    def unseen_claims(self) -> int:
        return int(self.needless.sum() + self.idle.sum())


class Marker:
    """A test "parts" two variables if it sees no dependence between them."""

    def __init__(self, truth: np.ndarray, observed: Evidence):
        self._truth, self._observed = truth, observed
        self.parted = observed.unseen.any(axis=0)
        given = is_given(len(truth))
        # Indexed by [middle, first, second].
        self._parted_with = np.array([observed.unseen[sets].any(axis=0) for sets in given.T])
        self._parted_without = np.array([observed.unseen[~sets].any(axis=0) for sets in given.T])

    def faults(self, dag: np.ndarray, moves: Moves) -> Faults:
        colliders, others = _triples(dag)
        misjoined = (colliders & ~self._parted_without | others & ~self._parted_with).any(axis=0)
        moved, still = np.zeros_like(dag), np.zeros_like(dag)
        for target, seen in moves.items():
            moved[target], still[target] = seen, ~seen
        denied = np.triu(~(dag | dag.T) & ~self.parted | misjoined, 1)
        return Faults(denied, dag & moved.T, dag & self.parted, dag & still)

    def allows(self, dag: np.ndarray, moves: Moves) -> bool:
        own, key = self.faults(dag, moves), self.faults(self._truth, moves)
        return not (own.denied.any() or own.backward.any()) and own.unseen_claims <= key.unseen_claims

    def open_triples(self) -> list[list[int]]:
        """Each [middle, first, second] of the hidden graph that the tests show as a collider, and as none."""
        colliders, others = _triples(self._truth)
        return np.argwhere(np.triu((colliders | others) & self._parted_with & self._parted_without)).tolist()

    def parting_set(self, first: int, second: int) -> tuple[int, ...] | None:
        """The smallest. One that parts them only because their dependence is faint comes last."""
        for tests in (self._observed.separated, self._observed.unseen):
            if tests[:, first, second].any():
                return smallest_set(tests, first, second)
        return None


def smallest_set(tests: np.ndarray, first: int, second: int) -> tuple[int, ...]:
    """What is given in the simplest of those tests of the pair."""
    sets = (tuple(bits(mask)) for mask in np.flatnonzero(tests[:, first, second]).tolist())
    return min(sets, key=lambda given: (len(given), given))


def _triples(dag: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two variables that are joined to a middle one and not to each other: the v-structures, and the rest."""
    joined = dag | dag.T
    triples = joined[:, :, None] & joined[:, None, :] & ~joined & ~np.eye(len(dag), dtype=bool)
    colliders = triples & dag.T[:, :, None] & dag.T[:, None, :]
    return colliders, triples & ~colliders
