"""Free spots for what stands beside nodes and on edges: numbers, marks and the editor's handles."""

from collections.abc import Sequence

import numpy as np

from dagviz.figures.geometry.routes import Route
from dagviz.figures.geometry.scene import Node, Scene

# What it costs to cover a square pixel of each.
_HEAD, _NODE, _PLACED, _LINE, _OUTSIDE = 60.0, 20.0, 12.0, 0.35, 1.5
_ALONG = np.array([10, 8, 12, 6, 14, 4, 16])
_AROUND = np.exp(2j * np.pi / 16 * np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 8]))


class Spots:
    """Places boxes in turn, each where it covers least. A size is (width + i height) / 2."""

    def __init__(self, view: Scene, routes: Sequence[Route], directed: Sequence[bool], margin: complex):
        """Boxes stay within `margin` of the scene if they can."""
        self._view, self._routes, self._margin = view, routes, margin
        # Rows of centre, size, cost and the edge that may cover it.
        rows: list[tuple[complex, complex, float, int]] = []
        for edge, (found, has_head) in enumerate(zip(routes, directed, strict=True)):
            rows += [(point, 4 + 4j, _LINE, edge) for point in found.trace.tolist()]
            if has_head:
                rows.append(((found.points[-1] + 1.6 * found.points[-2]) / 2.6, 10 + 10j, _HEAD, -1))
        self._taken = np.array(rows, dtype=complex).reshape(-1, 4)

    def keep_clear(self, mark: complex) -> None:
        self._taken = np.vstack([self._taken, [mark, 10 + 10j, _HEAD, -1]])

    def on_edge(self, edge: int, size: complex) -> complex:
        """On the line if there is room, else right beside it."""
        trace = self._routes[edge].trace
        aside = 1j * (trace[_ALONG + 1] - trace[_ALONG - 1])
        aside /= np.abs(aside)
        aside *= np.abs(aside.real) * size.real + np.abs(aside.imag) * size.imag + 3
        rows = [trace[_ALONG] + side * aside for side in (0, 1, -1, 1.6, -1.6)]
        return self._take(np.concatenate(rows), size, edge)

    def by_node(self, node: Node, size: complex, facing: complex, touching: bool = False) -> complex:
        """Outside the rim, as near to the direction `facing` as is free."""
        ways = _AROUND * facing / abs(facing)
        rim = node.rx * ways.real + 1j * node.ry * ways.imag
        out = node.ry * ways.real + 1j * node.rx * ways.imag
        out /= np.abs(out)
        depth = size.real - 2 if touching else np.abs(out.real) * size.real + np.abs(out.imag) * size.imag + 2
        rings = [node.centre + rim + out * (depth + further) for further in (0, 20)]
        return self._take(np.concatenate(rings), size, None, node if touching else None)

    def _within_reach(self, choices: np.ndarray, size: complex) -> np.ndarray:
        """The rows that a box at any of the choices could cover."""
        middle = (choices.max() + choices.min()) / 2
        reach = np.abs(choices - middle).max() + abs(size)
        return self._taken[np.abs(self._taken[:, 0] - middle) < reach + np.abs(self._taken[:, 1])]

    def _take(
        self, choices: np.ndarray, size: complex, edge: int | None, host: Node | None = None
    ) -> complex:
        """`choices` are in order of preference."""
        centres, sizes, costs, owners = self._within_reach(choices, size).T
        across = np.clip(
            sizes.real + size.real - np.abs(choices.real[:, None] - centres.real), 0, 2 * sizes.real
        )
        down = np.clip(
            sizes.imag + size.imag - np.abs(choices.imag[:, None] - centres.imag), 0, 2 * sizes.imag
        )
        cost = (across * down) @ (costs.real * (owners.real != edge)) + 2.0 * np.arange(len(choices))
        x, y, rx, ry = self._view.ellipses
        nearest = np.hypot(
            np.maximum(np.abs(choices.real[:, None] - x) - size.real, 0) / rx,
            np.maximum(np.abs(choices.imag[:, None] - y) - size.imag, 0) / ry,
        )
        cost += (
            _NODE * np.maximum(1 - nearest, 0) @ (rx * ry * [node is not host for node in self._view.nodes])
        )
        half = complex(self._view.width, self._view.height) / 2
        offsets, room = choices - half, half + self._margin - size
        cost += _OUTSIDE * 2 * size.imag * np.maximum(np.abs(offsets.real) - room.real, 0)
        cost += _OUTSIDE * 2 * size.real * np.maximum(np.abs(offsets.imag) - room.imag, 0)
        spot = complex(choices[cost.argmin()])
        self._taken = np.vstack([self._taken, [spot, size, _PLACED, -1]])
        return spot
