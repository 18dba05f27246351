"""Places for nodes in the unit square, with y pointing down.

Nodes go into layers, each below its causes. Then each in turn slides along its layer to where the picture is
plainest: no two nodes close together, no edge through a node, few crossings, and short edges.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from dagviz.graphs.dag import break_cycles, topological_order

_LARGEST_RING = 16
_MOST_SLID_NODES, _MOST_SLID_EDGES = 40, 120
_CROWDING, _BURIAL, _CROSSING, _LENGTH = 60, 5, 1.5, 0.25


def layout(dag: np.ndarray, tiers: Sequence[Sequence[int]] = ()) -> np.ndarray:
    """Every cause stands above its effects, or to the left if there are just two nodes.

    So does every tier above the next. With no edges and no tiers, nodes stand on a ring, where any two
    can be joined.
    """
    p, dag = len(dag), np.asarray(dag) != 0
    above = _with_tiers(dag, tiers)
    if p == 2:
        return np.array([[0, 0.5], [1, 0.5]])[topological_order(above)]
    if p <= _LARGEST_RING and not above.any():
        steps = np.arange(p)
        angles = 2 * np.pi / p * ((steps + 1) // 2) * np.where(steps % 2, -1, 1)
        return fit_to_square(np.column_stack([np.sin(angles), -np.cos(angles)]))
    if p > _MOST_SLID_NODES or not 0 < dag.sum() <= _MOST_SLID_EDGES:
        return fit_to_square(_rows(dag, above))
    layers = _layers(above)
    # In units of one node's room. Deep graphs zigzag in closer layers, to stay within a screen.
    heights = layers * min(1, max(3, 1.45 * np.sqrt(p)) / layers.max())
    half_width = max(np.bincount(layers).max(), p / (heights.max() + 1) + 1) / 2 + 0.5 * (dag.sum() > p)
    slots = np.arange(-np.ceil(2 * half_width), np.ceil(2 * half_width) + 1) / 2
    rng = np.random.default_rng(0)
    tries = [_slide(dag, rng.choice(slots, p) + 1j * heights, slots) for _ in range(max(2, min(6, 60 // p)))]
    best = min(tries, key=lambda found: round(found[1], 6))[0]
    # Of the two mirror images, the one whose names read from left to right.
    across = best.real if np.cov(best.real, np.arange(p))[0, 1] >= 0 else -best.real
    return fit_to_square(np.column_stack([across, heights]))


def fit_to_square(points: np.ndarray) -> np.ndarray:
    span = np.ptp(points, axis=0)
    return np.where(span > 1e-12, (points - points.min(axis=0)) / np.maximum(span, 1e-12), 0.5)


def free_place(taken: np.ndarray) -> np.ndarray:
    """The point of a coarse grid that is farthest from all taken places."""
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 21)] * 2), axis=-1).reshape(-1, 2)
    return grid[np.linalg.norm(grid[:, None] - taken, axis=2).min(axis=1).argmax()]


def _with_tiers(dag: np.ndarray, tiers: Sequence[Sequence[int]]) -> np.ndarray:
    """[i, j] says that i is to stand above j. The tiers win over a path back through a node in no tier."""
    earlier = np.zeros_like(dag)
    for first, second in pairwise(filter(len, tiers)):
        earlier[np.ix_(first, second)] = True
    return break_cycles((dag | earlier) * 1.0, earlier) != 0 if earlier.any() else dag


def _depths(dag: np.ndarray) -> np.ndarray:
    """The longest path to each node, except that a node with no causes stands just above its first effect."""
    depth = np.zeros(len(dag), dtype=int)
    for node in topological_order(dag):
        depth[node] = depth[dag[:, node]].max(initial=-1) + 1
    for node in np.flatnonzero(dag.any(axis=1) & ~dag.any(axis=0)).tolist():
        depth[node] = depth[dag[node]].min() - 1
    return depth


def _layers(dag: np.ndarray) -> np.ndarray:
    """A layer that is full hands its nodes on to the next."""
    depth, widest = _depths(dag), np.ceil(np.sqrt(len(dag))) + 1
    layers, filled = np.zeros_like(depth), np.zeros(2 * len(dag), dtype=int)
    alone = ~(dag | dag.T).any(axis=0)
    for node in np.lexsort((depth, alone)):
        layer = max(depth[node], layers[dag[:, node]].max(initial=-1) + 1)
        if alone[node]:
            layer = int(filled[: layers.max() + 1].argmin())
        layers[node] = layer + (filled[layer:] < widest).argmax()
        filled[layers[node]] += 1
    return layers


def _slide(dag: np.ndarray, points: np.ndarray, slots: np.ndarray) -> tuple[np.ndarray, float]:
    """Moves one node at a time to its best slot. Points are complex; the result comes with its untidiness."""
    edges = np.argwhere(dag)
    for _ in range(5):
        before, total = points.copy(), 0.0
        for node in range(len(dag)):
            choices = slots + 1j * points[node].imag
            costs = _untidiness(edges, points, node, choices) + 1e-3 * np.abs(slots)
            points[node] = choices[costs.argmin()]
            total += costs.min()
        if np.array_equal(before, points):
            break
    return points, total


def _untidiness(edges: np.ndarray, points: np.ndarray, node: int, choices: np.ndarray) -> np.ndarray:
    """What `node` and its edges add to the picture's faults, at each of the `choices`."""
    own = (edges == node).any(axis=1)
    neighbours = points[edges[own].sum(axis=1) - node]
    starts, ends = points[edges[~own].T]
    others, here = np.delete(points, node), choices[:, None]
    cost = _CROWDING * np.maximum(1 / (np.abs(here - others) + 1e-6) - 1, 0).sum(axis=1)
    cost += _LENGTH * ((here - neighbours).real ** 2).sum(axis=1)
    cost += _BURIAL * _burial(starts, ends, here).sum(axis=1)
    here, neighbours = here[..., None], neighbours[:, None]
    cost += _BURIAL * _burial(here, neighbours, others).sum(axis=(1, 2))
    crossing = _parts(here, neighbours, starts, ends) & _parts(starts, ends, here, neighbours)
    return cost + _CROSSING * crossing.sum(axis=(1, 2))


def _burial(start: np.ndarray, end: np.ndarray, point: np.ndarray) -> np.ndarray:
    """From 1 for a point on the segment, down to 0 for one that it clears."""
    seen = (point - start) / (end - start)
    between = (seen.real > 0.01) & (seen.real < 0.99)
    return between * np.maximum(1 - np.abs(seen.imag * (end - start)) / 0.45, 0)


def _parts(start: np.ndarray, end: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Whether two points lie on opposite sides of a line."""
    turn = np.conj(end - start)
    return ((first - start) * turn).imag * ((second - start) * turn).imag < -1e-9


def _rows(dag: np.ndarray, above: np.ndarray) -> np.ndarray:
    """For large graphs: rows of equal length, each sloping down so that a cause in it is above its effect."""
    depth = _depths(above)
    rows = np.array_split(np.argsort(depth, kind="stable"), round(np.sqrt(0.8 * len(dag))))
    joined = (dag | dag.T) + 1e-3 * np.eye(len(dag))
    places = np.full((len(dag), 2), 0.5)
    for _ in range(6):
        for level, row in enumerate(rows):
            pull = joined[row] @ places[:, 0] / joined[row].sum(axis=1)
            places[row[np.argsort(pull, kind="stable")], 0] = (np.arange(len(row)) + level % 2 / 2) / len(row)
            places[row, 1] = level + 0.35 * (depth[row] - depth[row].min()) / max(np.ptp(depth[row]), 1)
    return places
