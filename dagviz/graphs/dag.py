"""Checks and conversions for DAGs given as matrices."""

import heapq
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import InputError, check_names, check_square
from dagviz.words import count

Edge = tuple[int, int]
Parents = tuple[int, ...]
"""A DAG in hashable form: bit i of entry j is set for i → j."""
_MOST_SUMMARISED = 8


def edges(graph: np.ndarray) -> list[tuple[int, int]]:
    return [(i, j) for i, j in np.argwhere(graph).tolist()]


def topological_order(graph: np.ndarray) -> list[int]:
    """Parents before children, lowest index first. Nodes on or below a cycle are left out."""
    waiting = np.count_nonzero(graph, axis=0).tolist()
    ready = [node for node, count in enumerate(waiting) if count == 0]
    order = []
    while ready:
        order.append(heapq.heappop(ready))
        for child in graph[order[-1]].nonzero()[0].tolist():
            waiting[child] -= 1
            if waiting[child] == 0:
                heapq.heappush(ready, child)
    return order


def reachable(graph: np.ndarray, starts: Iterable[int]) -> np.ndarray:
    """Which nodes a path along the edges reaches from any of `starts`, themselves included."""
    reached = np.zeros(len(graph), dtype=bool)
    reached[list(starts)] = True
    frontier = reached.copy()
    while frontier.any():
        frontier = graph[frontier].any(axis=0) & ~reached
        reached |= frontier
    return reached


def find_cycle(graph: np.ndarray) -> list[int]:
    """The nodes of one cycle in the direction of its arrows, or [] for a DAG."""
    stuck = np.ones(len(graph), dtype=bool)
    stuck[topological_order(graph)] = False
    if not stuck.any():
        return []
    # Every stuck node has a stuck parent, so walking upwards must repeat itself.
    path, node = [], int(stuck.argmax())
    while node not in path:
        path.append(node)
        node = int((stuck & (graph[:, node] != 0)).argmax())
    return [node, *path[: path.index(node) : -1]]


def check_dag(weights: ArrayLike, names: Sequence[str] | None = None) -> np.ndarray:
    """A float copy of `weights`. A cycle is refused by name."""
    matrix = check_square(weights, "The weight matrix")
    if cycle := find_cycle(matrix):
        labels = check_names(names, len(matrix))
        path = " → ".join(labels[node] for node in [*cycle, cycle[0]])
        raise InputError(f"A DAG cannot have the cycle {path}. Remove or reverse one of these arrows.")
    return matrix


def break_cycles(weights: np.ndarray, keep: np.ndarray | None = None) -> np.ndarray:
    """Take edges from the strongest down, those in `keep` first, and skip any that closes a cycle."""
    if len(topological_order(weights)) == len(weights):
        return weights.copy()
    strength = np.abs(weights) if keep is None else np.where(keep, np.inf, np.abs(weights))
    reaches = np.eye(len(weights), dtype=bool)
    dag = np.zeros_like(weights)
    for i, j in sorted(edges(weights), key=lambda edge: -strength[edge]):
        if not reaches[j, i]:
            dag[i, j] = weights[i, j]
            if not reaches[i, j]:
                reaches[reaches[:, i]] |= reaches[j]
    return dag


def bits(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def to_parents(graph: np.ndarray) -> Parents:
    columns = np.packbits(graph.T != 0, axis=1, bitorder="little")
    return tuple(int.from_bytes(column.tobytes(), "little") for column in columns)


def from_parents(parents: Sequence[int]) -> np.ndarray:
    graph = np.zeros((len(parents), len(parents)), dtype=bool)
    for child, mask in enumerate(parents):
        graph[list(bits(int(mask))), child] = True
    return graph


def graph_summary(graph: np.ndarray, names: Sequence[str]) -> str:
    """For a repr: the size and the first few edges."""
    return summary_of(_edge_texts(graph, [name[:60] for name in names]), names)


def summary_of(texts: Sequence[str], names: Sequence[str]) -> str:
    rest = f" and {count(len(texts) - _MOST_SUMMARISED)} more" if len(texts) > _MOST_SUMMARISED else ""
    return f"{count(len(names), 'variable')}: {', '.join(texts[:_MOST_SUMMARISED]) or 'no edges'}{rest}"


def edge_list_text(graph: np.ndarray, names: Sequence[str]) -> str:
    """The edges of a DAG or a pattern in words."""
    return ", ".join(_edge_texts(graph, names))


def _edge_texts(graph: np.ndarray, names: Sequence[str]) -> list[str]:
    signs = {(i, j): "—" if graph[j, i] else "→" for i, j in edges(graph)}
    return [f"{names[i]} {sign} {names[j]}" for (i, j), sign in signs.items() if i < j or sign == "→"]
