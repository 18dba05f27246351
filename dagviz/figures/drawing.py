"""What a picture of a graph holds, whichever format it is written in."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from dagviz.display import Marked
from dagviz.figures.geometry.scene import Places
from dagviz.figures.style import BLUE, GOLD, GREEN, GREY, INK, ORANGE, PURPLE, stroke_width
from dagviz.graphs.dag import Edge, edge_list_text, edges
from dagviz.graphs.marks import HEAD, SIGNS, TAIL, edge_texts, links_of_graph
from dagviz.graphs.patterns import edge_differences
from dagviz.words import number

MARKS = {"right": (INK, ""), "reversed": (PURPLE, "↺"), "extra": (GOLD, "+"), "missing": (GREY, "−")}
MOST_WEIGHTS_ON_A_PAGE = 20
HIDDEN_DASH = "6 4"
_ENDS = {sign: ends for ends, sign in SIGNS.items()}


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
    first_mark: int = TAIL
    """At the source. A circle there with no head at the target means circles at both ends."""

    @property
    def last_mark(self) -> int:
        return HEAD if self.directed else self.first_mark

    @property
    def sign(self) -> str:
        return SIGNS[self.first_mark, self.last_mark]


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
    hidden: frozenset[int] = frozenset()
    """The nodes that are not measured, which are dashed."""
    marked: Marked | None = None
    """The graph itself, if a matrix cannot hold its marks. `against` and `known` do not apply to it."""
    chosen_end: Edge | None = None
    """(far, node) for the end mark at `node` that should stand out."""

    @property
    def edge_summary(self) -> str:
        if self.marked is None:
            return edge_list_text(self.oriented, self.names)
        return ", ".join(edge_texts(self.marked, self.names))

    @property
    def oriented(self) -> np.ndarray:
        graph = self.graph.copy()
        for i, j in self.known:
            graph[j, i] = False
        return graph

    def strokes(self, most_weights: int = MOST_WEIGHTS_ON_A_PAGE) -> list[Stroke]:
        """The edges carry their weights if there are at most `most_weights`."""
        if self.marked is not None:
            return self._suspected() + self._marked(self.marked, len(edges(self.graph)) <= most_weights)
        if self.graph.dtype != bool:
            labelled = len(edges(self.graph)) <= most_weights
            return [self._weighted(i, j, labelled) for i, j in edges(self.graph)]
        marks = {} if self.against is None else edge_differences(self.graph, self.against)
        shown = self.oriented
        if self.against is not None:
            shown |= self.against & ~(self.graph | self.graph.T)
        strokes = self._suspected()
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

    def _suspected(self) -> list[Stroke]:
        return [Stroke(i, j, False, ORANGE, 2.8, "2 6", text, True) for (i, j), text in self.suspects.items()]

    def _marked(self, graph: Marked, labelled: bool) -> list[Stroke]:
        strokes = []
        for i, sign, j in links_of_graph(graph):
            if i == j:
                continue
            if sign == "→" and self.graph.dtype != bool:
                strokes.append(self._weighted(i, j, labelled))
                continue
            # Where a pair has two edges, each arrow keeps its own key, and the ↔ takes the other.
            keys = [key for key in ((i, j), (j, i)) if not graph.arrows[key]]
            if sign == "→":
                keys = [(i, j)] if graph.two_headed[i, j] else [(i, j), *keys]
            label = next((self.labels[key] for key in keys if key in self.labels), "")
            opacity = next((round(self.probabilities[k], 2) for k in keys if k in self.probabilities), 1.0)
            glow, (first, last) = not self.glow.isdisjoint(keys), _ENDS[sign]
            strokes.append(Stroke(i, j, last == HEAD, INK, 2.8, "", label, glow, opacity, first))
        return strokes

    def _weighted(self, i: int, j: int, labelled: bool) -> Stroke:
        weight = float(self.graph[i, j])
        colour, dash = (BLUE, "") if weight > 0 else (ORANGE, "9 5")
        label = self.labels.get((i, j), number(weight, 2) if labelled else "")
        return Stroke(i, j, True, colour, stroke_width(weight), dash, label, (i, j) in self.glow)


def drawing_of(graph: Marked, positions: Places | np.ndarray, **options: Any) -> Drawing:
    """Any graph, with all its marks and its hidden nodes. `options` are a Drawing's other fields.

    `glow`, `labels` and `probabilities` name an edge by its nodes. Of i → j and i ↔ j on one pair, (i, j) is
    the arrow and (j, i) the two-headed edge.
    """
    places = tuple((x, y) for x, y in np.asarray(positions).tolist())
    marked = graph if graph.is_mixed or graph.feedback else None
    matrix = graph.weights if graph.weighted else graph.pattern
    return Drawing(
        matrix, graph.names, places, **{"hidden": frozenset(graph.hidden), **options}, marked=marked
    )
