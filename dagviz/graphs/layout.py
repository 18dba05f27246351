"""Places for nodes in the unit square, with y pointing down."""

import numpy as np

from dagviz.graphs.dag import topological_order

_LARGEST_RING = 12


def layout(dag: np.ndarray) -> np.ndarray:
    """Causes above effects: small graphs on a ring, where no edge hides behind a node; others in rows."""
    p = len(dag)
    order = topological_order(dag)
    places = np.full((p, 2), 0.5)
    if p > _LARGEST_RING and dag.any():
        return _rows(dag != 0, order)
    if p == 2:
        places[order, 0] = 0, 1
    elif p > 2:
        steps = np.arange(p)
        angles = 2 * np.pi / p * ((steps + 1) // 2) * np.where(steps % 2, -1, 1)
        places[order] = fit_to_square(np.column_stack([np.sin(angles), -np.cos(angles)]))
    return places


def fit_to_square(points: np.ndarray) -> np.ndarray:
    span = np.ptp(points, axis=0)
    return np.where(span > 1e-12, (points - points.min(axis=0)) / np.maximum(span, 1e-12), 0.5)


def free_place(taken: np.ndarray) -> np.ndarray:
    """The point of a coarse grid that is farthest from all taken places."""
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 21)] * 2), axis=-1).reshape(-1, 2)
    return grid[np.linalg.norm(grid[:, None] - taken, axis=2).min(axis=1).argmax()]


def _rows(dag: np.ndarray, order: list[int]) -> np.ndarray:
    depth = np.zeros(len(dag), dtype=int)
    for node in order:
        depth[node] = depth[dag[:, node]].max(initial=-1) + 1
    rows = np.array_split(np.argsort(depth, kind="stable"), round(np.sqrt(0.8 * len(dag))))
    joined = (dag | dag.T) + 1e-3 * np.eye(len(dag))
    places = np.full((len(dag), 2), 0.5)
    for _ in range(6):
        for level, row in enumerate(rows):
            pull = joined[row] @ places[:, 0] / joined[row].sum(axis=1)
            # Staggered, so that an edge within a row or down a column clears the nodes between.
            slots = np.arange(len(row))
            across = (slots + 0.5 * (level % 2)) / len(row)
            places[row[np.argsort(pull, kind="stable")]] = np.column_stack(
                [across, level + 0.3 * (slots % 2)]
            )
    return fit_to_square(places)
