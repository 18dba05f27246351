"""A few members that show the problem at a glance. Plain numpy, for the first page."""

from typing import NamedTuple

import numpy as np

from dagviz.equivalence.catalogue import catalogue, sample_catalogue
from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.models.linear import LinearSEM

_LARGEST_LISTED = 6


class Showcase(NamedTuple):
    rivals: list[LinearSEM]
    """Members other than the true model, from the sparsest to the densest."""
    members: int
    sampled: bool
    """If so, `members` is only a lower bound."""


def showcase(eq: EquivalenceClass, truth: np.ndarray | None, count: int = 3) -> Showcase:
    found = catalogue(eq) if len(eq.names) <= _LARGEST_LISTED else sample_catalogue(eq, 12)
    spread = np.linspace(0, len(found) - 1, count).round().astype(int).tolist()
    rivals: dict[int, LinearSEM] = {}
    for row in [*spread, *range(min(len(found), count + 1))]:
        member = found.sem(row)
        if len(rivals) < count and (truth is None or not np.array_equal(member.weights != 0, truth != 0)):
            rivals[row] = member
    return Showcase([rivals[row] for row in sorted(rivals)], len(found), found.sampled)
