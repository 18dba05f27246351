"""What a picture of a graph holds, whichever format it is written in."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from dagviz.figures.geometry.scene import Places
from dagviz.figures.style import BLUE, GOLD, GREEN, GREY, INK, ORANGE, PURPLE, stroke_width
from dagviz.graphs.dag import Edge, edges
from dagviz.graphs.patterns import edge_differences
from dagviz.words import number

MARKS = {"right": (INK, ""), "reversed": (PURPLE, "↺"), "extra": (GOLD, "+"), "missing": (GREY, "−")}
MOST_WEIGHTS_ON_A_PAGE = 20


class Stroke(NamedTuple):
    source: int
    target: int
    directed: bool
    colour: str
    width: float
    dash: str
    label: str
    glow: bool
    opacity: float = 1.0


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
    known: frozenset[Edge] = frozenset()
    """Lines of a CPDAG that knowledge turns into these arrows."""
    suspects: dict[Edge, str] = field(default_factory=dict)
    """Pairs with no edge that a test speaks against, with their labels."""
    probabilities: dict[Edge, float] = field(default_factory=dict)
    """Edges of a DAG or CPDAG that fade as their probability falls."""
    ringed: frozenset[int] = frozenset()
    """The nodes that a question is about."""
    shaded: frozenset[int] = frozenset()
    """The nodes that are given, or set."""
    room: tuple[int, int] | None = None
    """The width and height into which a page squeezes it. A saved file takes what it needs."""

    @property
    def oriented(self) -> np.ndarray:
        graph = self.graph.copy()
        for i, j in self.known:
            graph[j, i] = False
        return graph

    def strokes(self, most_weights: int = MOST_WEIGHTS_ON_A_PAGE) -> list[Stroke]:
        """The edges carry their weights if there are at most `most_weights`."""
        if self.graph.dtype != bool:
            labelled = len(edges(self.graph)) <= most_weights
            return [self._weighted(i, j, labelled) for i, j in edges(self.graph)]
        marks = {} if self.against is None else edge_differences(self.graph, self.against)
        shown = self.oriented
        if self.against is not None:
            shown |= self.against & ~(self.graph | self.graph.T)
        strokes = [
            Stroke(i, j, False, ORANGE, 2.8, "2 6", text, True) for (i, j), text in self.suspects.items()
        ]
        for i, j in edges(shown):
            if i < j or not shown[j, i]:
                mark = marks.get((min(i, j), max(i, j)), "right")
                colour, sign = MARKS[mark]
                dash, label = "2 6" if mark == "missing" else "", self.labels.get((i, j), sign)
                if (i, j) in self.known:
                    colour, dash = GREEN if mark == "right" else colour, "12 4"
                glow, opacity = (i, j) in self.glow, round(self.probabilities.get((i, j), 1.0), 2)
                strokes.append(Stroke(i, j, not shown[j, i], colour, 2.8, dash, label, glow, opacity))
        return strokes

    def _weighted(self, i: int, j: int, labelled: bool) -> Stroke:
        weight = float(self.graph[i, j])
        colour, dash = (BLUE, "") if weight > 0 else (ORANGE, "9 5")
        label = self.labels.get((i, j), number(weight, 2) if labelled else "")
        return Stroke(i, j, True, colour, stroke_width(weight), dash, label, (i, j) in self.glow)
