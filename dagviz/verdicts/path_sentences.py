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
    """A node beyond the names is the hidden cause behind a two-headed edge."""
    signs = {(a, b): "↔" if a >= len(names) else "→" if dag[a, b] else "←" for a, b in pairwise(path)}
    return names[path[0]] + "".join(f" {sign} {names[b]}" for (_, b), sign in signs.items() if b < len(names))


def reason(dag: np.ndarray, path: Path, given: Sequence[int], names: Sequence[str]) -> tuple[bool, str]:
    """Whether the path is open, and the nodes that decide it."""
    found = [junction for junction in junctions(dag, path, given) if junction.node < len(names)]
    if blocking := [junction for junction in found if junction.blocks]:
        return False, _why(blocking[0], names)
    deciding = [junction for junction in found if junction.kind == "collider"] or found
    if len(deciding) > 2 and deciding[0].kind != "collider":
        return True, "Every variable on the way is a chain or a fork, and is not given."
    return True, " ".join(
        _why(junction, names) for junction in deciding
    ) or "An edge has no variable on the way to block it."


def _why(junction: Junction, names: Sequence[str]) -> str:
    opening = f"{names[junction.node]} is a {junction.kind}"
    if junction.given is None:
        if junction.kind == "collider":
            return f"{opening}, is not given, and has no descendant that is given."
        return f"{opening}, and is not given."
    if junction.given == junction.node:
        return f"{opening}, and is given."
    return f"{opening}, and its descendant {names[junction.given]} is given."


def verdict(
    pair: str,
    is_open: bool,
    population: float | None,
    graph_is_true: bool,
    independent: bool | None = True,
) -> PathVerdict:
    """`pair` reads "A and B, given C". `population` is their partial correlation there, if it is known.

    `independent` is whether a zero there means independence, as it always does with Gaussian noise. It is
    None if that is not known.
    """
    opening = f"A path is open between {pair}" if is_open else f"No path is open between {pair}"
    if population is None:
        claim = "lets them be dependent" if is_open else "says that they are independent"
        return PathVerdict(f"{opening}, so the graph {claim}.")
    if is_open == (abs(population) > VANISHING):
        kind = "dependent" if is_open else "independent"
        return PathVerdict(f"{opening}, and in the population they are {kind}.")
    size = "zero" if is_open else number(population)
    found = f"{opening}, yet their partial correlation in the population is {size}."
    if not graph_is_true:
        cause = "This path is an error" if is_open else "The missing path is an error"
        unless = ", unless paths cancel in the true model" if is_open else ""
        return PathVerdict(f"{found} {cause} of the learned graph{unless}.", "warn")
    if not is_open:
        return PathVerdict(
            f"{found} That is only rounding error, because some variables are almost copies of others.",
            "warn",
        )
    if independent:
        return PathVerdict(
            f"{opening}, yet in the population they are independent, as when paths cancel: "
            "faithfulness fails.",
            "warn",
            True,
        )
    fact = "may still be" if independent is None else "are still"
    return PathVerdict(
        f"{found} They {fact} dependent: the noise is not Gaussian, and a correlation sees only "
        "straight-line dependence. With Gaussian noise they would be independent."
    )
