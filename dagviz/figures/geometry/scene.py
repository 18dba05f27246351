"""Nodes as ellipses that hold their names and keep their distance.

Positions in the unit square are stretched until every two nodes have a gap between them. Where that would
take too much room, as when two stand on one spot, the crowded ones are pushed apart instead.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from dagviz.figures.geometry.names import short_names, text_width, wrap

Places = tuple[tuple[float, float], ...]

FONT = 17
"""Of every name and number in a graph, so that one scale makes all of them legible."""
LINE_HEIGHT = 19
RADIUS = 19
GAP = 34
"""Between two nodes: an arrowhead, and enough of its line to show the colour."""
LABELLED_GAP = 64
MARKED_GAP = 56
"""Where both ends of an edge may have a mark."""
LONGEST_ON_A_PAGE = 60
_PADDING = 4
_LANE = 8
"""Between the nodes of a packed scene and its walls."""
_CANVAS_ZOOMS = (0.86, 1.15)


class Node(NamedTuple):
    name: str
    lines: tuple[str, ...]
    x: float
    y: float
    rx: float
    ry: float

    @property
    def centre(self) -> complex:
        return complex(self.x, self.y)

    def norm(self, offset: complex) -> float:
        """The length of an offset from the centre, where the rim is at 1."""
        return math.hypot(offset.real / self.rx, offset.imag / self.ry)


@dataclass(frozen=True, eq=False)
class Scene:
    width: float
    height: float
    nodes: tuple[Node, ...]
    walled: bool = False
    """Whether the picture cannot grow to hold an edge's detour."""

    @cached_property
    def ellipses(self) -> np.ndarray:
        """Four rows: x, y, rx and ry."""
        return np.array([node[2:] for node in self.nodes]).T


@lru_cache(maxsize=32)
def scene(names: tuple[str, ...], positions: Places, gap: float = GAP, whole_names: bool = False) -> Scene:
    """The smallest picture, so that its type is as large as a card allows."""
    lines, radii = _shapes(names, math.inf if whole_names else LONGEST_ON_A_PAGE)
    reach, places = _reach(radii, gap), np.array(positions, dtype=float)
    span = np.ptp(places, axis=0)
    places = (places - places.min(axis=0)) / (span.max() or 1)
    cells, row = 2 * radii + gap, min(1.3, 4 / math.sqrt(len(names)))

    def stretch(aspect: float) -> np.ndarray:
        shape = np.array([aspect, 1])
        width, height = np.ptp(places, axis=0) * shape
        # Enough for a row of a dozen, or for a loose scatter. Beyond it, pushing a few nodes costs less.
        most = min(
            row * cells[:, 0].sum() / (width or 1e-9),
            row * cells[:, 1].sum() / (height or 1e-9),
            math.sqrt(2.2 * cells.prod(axis=1).sum() / (width * height or 1e-9)),
        )
        return shape * min(most, 1 / max(_closest(places * shape, reach), 1e-9))

    def bulk(points: np.ndarray) -> float:
        width, height = np.ptp(points, axis=0) + cells.mean(axis=0)
        # Screens are wide, so width costs nothing until the picture is square.
        return (max(width, height) + 0.1 * width + 1.5 * height) * (2 - min(1, _closest(points, reach)))

    aspects = cells[:, 0].mean() / cells[:, 1].mean() * np.array([1, 1.2, 0.8, 1.5, 0.65, 2, 0.5])
    points = _pushed_apart(min((places * stretch(aspect) for aspect in aspects), key=bulk), reach)
    points /= min(1, _closest(points, reach))
    points -= (points - radii).min(axis=0) - _PADDING
    return _scene(names, lines, points, radii, (points + radii).max(axis=0) + _PADDING)


@lru_cache(maxsize=8)
def canvas(names: tuple[str, ...], positions: Places, box: tuple[int, int]) -> Scene:
    """A scene of the shape of `box`, where a position keeps its spot however the other nodes change.

    Shapes shrink to make room, though not below legible type unless the box cannot hold them otherwise.
    """
    lines, radii = _shapes(names, LONGEST_ON_A_PAGE)
    margins, reach = np.array(canvas_margins(box)), _reach(radii, GAP)
    shares = margins + np.array(positions) * (1 - 2 * margins)
    zoom = np.clip(_closest(shares * box, _reach(radii, LABELLED_GAP)), *_CANVAS_ZOOMS)
    zoom = min(zoom, math.sqrt(0.8 * math.prod(box) / (2 * radii + GAP).prod(axis=1).sum()))
    while True:
        size = np.array(box) / zoom
        edge = radii + RADIUS
        points = _pushed_apart(shares * size, reach, (edge, size - edge))
        if _closest(points, reach) > 0.98 and (2 * edge < size).all():
            return replace(_scene(names, lines, points, radii, size), walled=True)
        zoom *= 0.9


def packed(
    names: tuple[str, ...], labels: tuple[str, ...], positions: Places, gap: float, room: tuple[float, float]
) -> Scene | None:
    """The scene with these labels, pressed together until it fits the room. None if its nodes cannot."""
    free = scene(labels, positions, gap)
    points, radii = free.ellipses[:2].T, free.ellipses[2:].T
    edge, reach = radii + _LANE, _reach(radii, gap)
    # What a picture loses in height it may gain in width.
    width, height = free.width + 2 * _LANE, free.height + 2 * _LANE
    size = np.minimum(room, [width * max(1, height / room[1]) ** 2, height * max(1, width / room[0]) ** 2])
    shares = (points - points.min(axis=0) + 1e-9) / (np.ptp(points, axis=0) + 2e-9)
    points = _pushed_apart(edge + shares * (size - 2 * edge), reach, (edge, size - edge))
    if _closest(points, reach) < 0.97 or (2 * edge > size + 1).any():
        return None
    return replace(_scene(names, [node.lines for node in free.nodes], points, radii, size), walled=True)


def canvas_margins(box: tuple[int, int]) -> tuple[float, float]:
    """The shares of the box that lie to each side of the unit square."""
    return 0.13, 56 / box[1]


def _shapes(names: tuple[str, ...], longest: float) -> tuple[list[tuple[str, ...]], np.ndarray]:
    lines = [wrap(label) for label in short_names(names, longest)]
    return lines, np.array([_radii(block) for block in lines])


def _radii(lines: tuple[str, ...]) -> tuple[float, float]:
    ry = RADIUS + 0.68 * LINE_HEIGHT * (len(lines) - 1)
    # Each line's outer corners lie inside the rim.
    heights = (abs(row - (len(lines) - 1) / 2) * LINE_HEIGHT + 0.36 * FONT for row in range(len(lines)))
    reaches = (
        FONT * text_width(line) / 2 / math.sqrt(1 - (height / ry) ** 2)
        for line, height in zip(lines, heights, strict=True)
    )
    return max(ry, max(reaches) + 3), ry


def _reach(radii: np.ndarray, gap: float) -> np.ndarray:
    """For each pair, the radii of the ellipse round one centre that the other must stay out of."""
    return radii[:, None] + radii + gap


def _distances(points: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Between all pairs, where 1 is just far enough."""
    offsets = (points[:, None] - points) / reach
    distances = np.sqrt(offsets[..., 0] ** 2 + offsets[..., 1] ** 2)
    np.fill_diagonal(distances, np.inf)
    return distances


def _closest(points: np.ndarray, reach: np.ndarray) -> float:
    return float(_distances(points, reach).min())


def _pushed_apart(
    points: np.ndarray, reach: np.ndarray, bounds: tuple[np.ndarray, np.ndarray] | None = None
) -> np.ndarray:
    turns = 2.4 * np.arange(len(points))
    # Nodes on one spot, or pressed into one line, need a direction to part in.
    unrest = np.column_stack([np.cos(turns), np.sin(turns)]) * (1 + turns[:, None] / turns.size / 2.4)
    for _ in range(120):
        points = np.clip(points, *bounds) if bounds else points
        distances = _distances(points, reach)
        if distances.min() > 0.99:
            break
        own, other = np.nonzero(distances < 1)
        offsets = points[own] - points[other] + 0.3 * (unrest[own] - unrest[other])
        lengths = np.linalg.norm(offsets / reach[own, other], axis=1)
        points = points.copy()
        np.add.at(points, own, 0.55 * offsets * ((1.01 - distances[own, other]) / lengths)[:, None])
    return np.clip(points, *bounds) if bounds else points


def _scene(
    names: tuple[str, ...],
    lines: list[tuple[str, ...]],
    points: np.ndarray,
    radii: np.ndarray,
    size: np.ndarray,
) -> Scene:
    shapes = np.hstack([points, radii]).round(1).tolist()
    nodes = tuple(Node(name, block, *shape) for name, block, shape in zip(names, lines, shapes, strict=True))
    return Scene(round(float(size[0]), 1), round(float(size[1]), 1), nodes)
