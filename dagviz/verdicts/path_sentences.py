"""What a pair's paths say, and whether the population agrees."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from dagviz.equivalence.regressions import VANISHING
from dagviz.graphs.separation import Junction, Path, junctions
from dagviz.words import number


class PathVerdict(NamedTuple):
    text: str
    tone: Literal["note", "warn"] = "note"
    unfaithful: bool = False


def path_text(dag: np.ndarray, path: Path, names: Sequence[str]) -> str:
    steps = (f" {'→' if dag[a, b] else '←'} {names[b]}" for a, b in pairwise(path))
    return names[path[0]] + "".join(steps)


def reason(dag: np.ndarray, path: Path, given: Sequence[int], names: Sequence[str]) -> tuple[bool, str]:
    """Whether the path is open, and the nodes that decide it."""
    found = junctions(dag, path, given)
    if blocking := [junction for junction in found if junction.blocks]:
        return False, _why(blocking[0], names)
    deciding = [junction for junction in found if junction.kind == "collider"] or found
    if len(deciding) > 2 and deciding[0].kind != "collider":
        return True, "It has only chains and forks, and none is given."
    return True, " ".join(_why(junction, names) for junction in deciding) or "Nothing can block an edge."


def _why(junction: Junction, names: Sequence[str]) -> str:
    opening = f"{names[junction.node]} is a {junction.kind}"
    if junction.given is None:
        lack = "neither it nor a descendant is" if junction.kind == "collider" else "is not"
        return f"{opening}, and {lack} given."
    if junction.given == junction.node:
        return f"{opening}, and is given."
    return f"{opening}, and its descendant {names[junction.given]} is given."


def verdict(pair: str, is_open: bool, population: float | None, graph_is_true: bool) -> PathVerdict:
    """`pair` reads "A and B, given C". `population` is their partial correlation there, if it is known."""
    opening = f"A path is open between {pair}" if is_open else f"No path is open between {pair}"
    if population is None:
        return PathVerdict(
            f"{opening}, so the graph {'lets them be dependent' if is_open else 'makes them independent'}."
        )
    if is_open == (abs(population) > VANISHING):
        return PathVerdict(
            f"{opening}, and in the population they are {'in' if not is_open else ''}dependent."
        )
    size = "zero" if is_open else number(population)
    found = f"{opening}, yet their partial correlation in the population is {size}"
    if not graph_is_true:
        return PathVerdict(f"{found}. The learned graph does not show that.", "warn")
    if is_open:
        return PathVerdict(f"{found}, to within {VANISHING:.0e}: faithfulness fails.", "warn", True)
    return PathVerdict(f"{found}. That is rounding error: the covariance is ill-conditioned.", "warn")
