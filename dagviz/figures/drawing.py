"""What a picture of a graph holds, whichever format it is written in."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dagviz.figures.style import BLUE, GOLD, GREY, INK, ORANGE, PURPLE, number, stroke_width
from dagviz.graphs.dag import edges
from dagviz.graphs.metrics import edge_marks

Places = tuple[tuple[float, float], ...]
Edge = tuple[int, int]

MARKS = {"right": (INK, ""), "reversed": (PURPLE, "↺"), "extra": (GOLD, "+"), "missing": (GREY, "−")}
_MOST_LABELS = 16
_LONGEST_LABEL = 14


class Node(NamedTuple):
    name: str
    label: str
    x: float
    y: float
    rx: float
    ry: float


class Scene(NamedTuple):
    width: float
    height: float
    nodes: tuple[Node, ...]


@lru_cache(maxsize=8)
def scene(names: tuple[str, ...], positions: Places) -> Scene:
    """Pixel geometry. The canvas grows with the node count, so type and arrows keep their proportions."""
    labels = [name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…" for name in names]
    radii = [max(22.0, 8 + 5.2 * len(label)) for label in labels]
    growth = max(1.0, math.sqrt(len(names) / 4.5))
    margin = max(radii) + 14
    across, down = (200 + 3 * (max(radii) - 22)) * growth, 180 * growth
    nodes = tuple(
        Node(name, label, margin + x * across, 44 + y * down, rx, 22.0)
        for name, label, (x, y), rx in zip(names, labels, positions, radii, strict=True)
    )
    return Scene(across + 2 * margin, down + 88, nodes)


class Stroke(NamedTuple):
    source: int
    target: int
    directed: bool
    colour: str
    width: float
    dash: str
    label: str
    glow: bool


@dataclass(frozen=True, eq=False)
class Drawing:
    """A weight matrix, or a boolean DAG or CPDAG, on placed nodes."""

    graph: np.ndarray
    names: tuple[str, ...]
    positions: Places
    noise_variances: np.ndarray | None = None
    glow: frozenset[Edge] = frozenset()
    """Edges that should stand out."""
    against: np.ndarray | None = None
    """A true CPDAG by which to mark edges right, reversed, extra or missing."""
    labels: dict[Edge, str] = field(default_factory=dict)

    @property
    def scene(self) -> Scene:
        return scene(self.names, self.positions)

    def strokes(self) -> list[Stroke]:
        if self.graph.dtype != bool:
            labelled = len(edges(self.graph)) <= _MOST_LABELS
            return [self._weighted(i, j, labelled) for i, j in edges(self.graph)]
        marks = {} if self.against is None else edge_marks(self.graph, self.against)
        shown = (
            self.graph if self.against is None else self.graph | self.against & ~(self.graph | self.graph.T)
        )
        strokes = []
        for i, j in edges(shown):
            if i < j or not shown[j, i]:
                mark = marks.get((min(i, j), max(i, j)), "right")
                colour, sign = MARKS[mark]
                dash, label = "2 6" if mark == "missing" else "", self.labels.get((i, j), sign)
                strokes.append(Stroke(i, j, not shown[j, i], colour, 2.8, dash, label, (i, j) in self.glow))
        return strokes

    def _weighted(self, i: int, j: int, labelled: bool) -> Stroke:
        weight = float(self.graph[i, j])
        colour, dash = (BLUE, "") if weight > 0 else (ORANGE, "9 5")
        label = self.labels.get((i, j), number(weight, 2) if labelled else "")
        return Stroke(i, j, True, colour, stroke_width(weight), dash, label, (i, j) in self.glow)


def bend(nodes: tuple[Node, ...], source: int, target: int) -> float:
    """How far an edge's control point must stand aside for the edge to clear the nodes on its way."""
    a, b = nodes[source], nodes[target]
    length = math.hypot(b.x - a.x, b.y - a.y)
    if length < 1 or len(nodes) > 40:
        return 0
    ux, uy = (b.x - a.x) / length, (b.y - a.y) / length
    for node in nodes:
        along = ((node.x - a.x) * ux + (node.y - a.y) * uy) / length
        aside = (node.y - a.y) * ux - (node.x - a.x) * uy
        room = math.hypot(node.rx * uy, node.ry * ux) + 7
        if 0.1 < along < 0.9 and abs(aside) < room:
            return (aside - math.copysign(room, aside)) / (2 * along * (1 - along))
    return 0


def control_point(nodes: tuple[Node, ...], source: int, target: int) -> tuple[float, float]:
    """Of the edge as a quadratic curve: its midpoint, if it is straight."""
    a, b = nodes[source], nodes[target]
    aside = bend(nodes, source, target) / (math.hypot(b.x - a.x, b.y - a.y) or 1)
    return (a.x + b.x) / 2 - aside * (b.y - a.y), (a.y + b.y) / 2 + aside * (b.x - a.x)
