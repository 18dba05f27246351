"""Edits of a drawn model. Each returns a new Diagram, or raises InputError and changes nothing.

Nodes are addressed by name, since a number would point at another node after a deletion.
"""

from dataclasses import replace
from itertools import count
from typing import TypeVar

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.layout import free_place
from dagviz.models.diagram import Diagram

T = TypeVar("T")
Place = tuple[float, float]


def add_node(diagram: Diagram, place: Place | None = None) -> Diagram:
    """The new node takes the first unused name of X1, X2, …, and by default the emptiest place."""
    name = next(name for i in count(1) if (name := f"X{i}") not in diagram.names)
    x, y = place or emptiest_place(diagram)
    return replace(
        diagram,
        names=(*diagram.names, name),
        noise_variances=(*diagram.noise_variances, 1.0),
        positions=(*diagram.positions, (x, y)),
    )


def emptiest_place(diagram: Diagram) -> Place:
    x, y = free_place(np.array(diagram.positions)).round(4).tolist()
    return x, y


def rename_node(diagram: Diagram, node: str, name: str) -> Diagram:
    return replace(diagram, names=_with(diagram.names, _index(diagram, node), name.strip()))


def move_node(diagram: Diagram, node: str, place: Place) -> Diagram:
    x, y = place
    return replace(diagram, positions=_with(diagram.positions, _index(diagram, node), (x, y)))


def set_noise(diagram: Diagram, node: str, variance: float | str) -> Diagram:
    value = _number(variance, f"The noise variance of {quoted([node])}")
    return replace(diagram, noise_variances=_with(diagram.noise_variances, _index(diagram, node), value))


def set_hidden(diagram: Diagram, node: str, hidden: bool) -> Diagram:
    role = _index(diagram, node), "latent"
    if hidden:
        _check_another_is_observed(diagram, role[0], "hidden")
    others = tuple(each for each in diagram.roles if each != role)
    return replace(diagram, roles=(*others, role) if hidden else others)


def _check_another_is_observed(diagram: Diagram, node: int, done: str) -> None:
    if diagram.observed == (node,):
        raise InputError(
            f"{quoted([diagram.names[node]])} cannot be {done}: it is the last observed variable, and the "
            "data need one."
        )


def delete_node(diagram: Diagram, node: str) -> Diagram:
    gone = _index(diagram, node)
    if diagram.hidden:
        _check_another_is_observed(diagram, gone, "deleted")
    return Diagram(
        _without(diagram.names, gone),
        tuple((i - (i > gone), j - (j > gone), w) for i, j, w in diagram.edges if gone not in (i, j)),
        _without(diagram.noise_variances, gone),
        _without(diagram.positions, gone),
        tuple((i - (i > gone), role) for i, role in diagram.roles if i != gone),
    )


def add_edge(diagram: Diagram, source: str, target: str, weight: float | str = 1.0) -> Diagram:
    return replace(diagram, edges=(*diagram.edges, _edge(diagram, source, target, weight)))


def set_weight(diagram: Diagram, source: str, target: str, weight: float | str) -> Diagram:
    row = _edge_index(diagram, source, target)
    return replace(diagram, edges=_with(diagram.edges, row, _edge(diagram, source, target, weight)))


def move_edge(diagram: Diagram, source: str, target: str, new_source: str, new_target: str) -> Diagram:
    """The edge keeps its weight. Swapping its ends reverses it."""
    row = _edge_index(diagram, source, target)
    moved = _edge(diagram, new_source, new_target, diagram.edges[row][2])
    return replace(diagram, edges=_with(diagram.edges, row, moved))


def delete_edge(diagram: Diagram, source: str, target: str) -> Diagram:
    return replace(diagram, edges=_without(diagram.edges, _edge_index(diagram, source, target)))


def tidy(diagram: Diagram) -> Diagram:
    return replace(diagram, positions=Diagram.of(diagram.sem).positions)


def clear(_: Diagram) -> Diagram:
    """One node is left, since a model cannot be empty."""
    return Diagram(("X1",), (), (1.0,), ((0.5, 0.0),))


def _index(diagram: Diagram, node: str) -> int:
    for name in (node, node.strip()):
        if name in diagram.names:
            return diagram.names.index(name)
    raise InputError(f"No node is named {quoted([node])}. The nodes are {quoted(diagram.names)}.")


def _edge(diagram: Diagram, source: str, target: str, weight: float | str) -> tuple[int, int, float]:
    ends = _index(diagram, source), _index(diagram, target)
    return *ends, _number(weight, f"The weight of {source} → {target}")


def _edge_index(diagram: Diagram, source: str, target: str) -> int:
    ends = _index(diagram, source), _index(diagram, target)
    for row, edge in enumerate(diagram.edges):
        if edge[:2] == ends:
            return row
    raise InputError(f"There is no edge {source} → {target}.")


def _number(value: float | str, what: str) -> float:
    """A number as people type it. Fractions let paths cancel to the last digit."""
    above, slash, below = str(value).replace("−", "-").partition("/")
    try:
        return float(above) / (float(below) if slash else 1)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{what} must be a number such as 0.5 or 1/3, not {quoted([value])}.") from None


def _with(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def _without(items: tuple[T, ...], index: int) -> tuple[T, ...]:
    return items[:index] + items[index + 1 :]
