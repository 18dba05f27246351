"""Two ways to a total effect when no adjustment set exists: an instrument, and the front door.

Both are from Pearl, "Causality" (2000), and both may need other variables to be held fixed. Those are never
effects of the cause.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dagviz.graphs.adjustment import minimal_separators, possibly_between
from dagviz.graphs.dag import reachable, topological_order
from dagviz.graphs.separation import open_path


class Instrument(NamedTuple):
    """Given those variables, it moves with the cause, and with the outcome only through the cause."""

    node: int
    given: tuple[int, ...]


class FrontDoor(NamedTuple):
    """Every directed path passes a mediator. Hidden causes reach the mediators only through the cause."""

    mediators: tuple[int, ...]
    """In causal order."""
    given: tuple[int, ...]


def instruments(dag: np.ndarray, observed: Sequence[int], cause: int, outcome: int) -> Iterator[Instrument]:
    """Each with the separator nearest to the outcome, which blocks the fewest of its paths to the cause."""
    cut, earlier = _without_arrows_from(dag, [cause]), _unaffected(dag, observed, cause)
    for node in earlier:
        given = next(minimal_separators(cut, outcome, node, earlier), None)
        if given is not None and open_path(dag, node, cause, given):
            yield Instrument(node, given)


def front_door(dag: np.ndarray, observed: Sequence[int], cause: int, outcome: int) -> FrontDoor | None:
    """With no mediator, and no given variable, to spare."""
    between, order = possibly_between(dag, cause, outcome), topological_order(dag)
    above = reachable(dag.T, [outcome])
    before_cause = _without_arrows_from(dag, [cause])

    def usable(mediators: list[int], given: list[int]) -> list[int]:
        """The largest part of them that is not confounded. Dropping one can only expose others."""
        kept = [node for node in mediators if not open_path(before_cause, cause, node, given)]
        while True:
            cut = _without_arrows_from(dag, kept)
            if (
                safe := [node for node in kept if not open_path(cut, node, outcome, [cause, *given])]
            ) == kept:
                return kept
            kept = safe

    def works(mediators: list[int], given: list[int]) -> bool:
        intercepts = not reachable(_without_arrows_from(dag, mediators), [cause])[outcome]
        return intercepts and usable(mediators, given) == mediators

    candidates = [node for node in order if between[node] and node in observed and node != outcome]
    for given in ([], [node for node in _unaffected(dag, observed, cause) if above[node]]):
        if works(mediators := usable(candidates, given), given):
            for node in list(mediators):
                fewer = [other for other in mediators if other != node]
                mediators = fewer if works(fewer, given) else mediators
            for node in list(given):
                fewer = [other for other in given if other != node]
                given = fewer if works(mediators, fewer) else given
            return FrontDoor(tuple(mediators), tuple(given))
    return None


def _without_arrows_from(dag: np.ndarray, nodes: list[int]) -> np.ndarray:
    cut = dag.copy()
    cut[nodes] = False
    return cut


def _unaffected(dag: np.ndarray, observed: Sequence[int], cause: int) -> list[int]:
    below = reachable(dag, [cause])
    return [node for node in observed if not below[node]]
