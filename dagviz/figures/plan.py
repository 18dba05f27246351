"""A Drawing laid out in full: every node, path, arrowhead and label, for any format to copy."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dagviz.figures.drawing import Drawing, Stroke
from dagviz.figures.geometry.names import text_width
from dagviz.figures.geometry.routes import HEAD_LENGTH, Route, route_edges
from dagviz.figures.geometry.scene import FONT, GAP, LABELLED_GAP, MARKED_GAP, Node, Scene, scene
from dagviz.figures.geometry.spots import Spots
from dagviz.figures.geometry.squeeze import NOISE_MARGIN, Squeezed, squeezed
from dagviz.figures.style import GREY
from dagviz.graphs.marks import TAIL
from dagviz.words import number

MAX_DRAWN_EDGES = 2500
_MOST_WEIGHTS_IN_A_FILE = 150
MOST_NOISES_ON_A_PAGE = 16
_MOST_SOUGHT_SPOTS = 200
_MARK_FONT = 24


class Label(NamedTuple):
    text: str
    colour: str
    centre: complex

    @property
    def font(self) -> int:
        return FONT if self.text[-1:].isdigit() or len(self.text) > 1 else _MARK_FONT

    @property
    def size(self) -> complex:
        """Half the width and half the height of the patch behind the text."""
        return complex(0.47 * self.font * text_width(self.text) + 1.5, 0.47 * FONT)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class End(NamedTuple):
    """The mark at `node` of its edge with `far`."""

    far: int
    node: int
    mark: int
    stroke: Stroke
    route: Route
    """Towards `node`."""


@dataclass(frozen=True)
class Plan:
    nodes: tuple[Node, ...]
    edges: list[tuple[Stroke, Route]]
    """Widest first, so that thin ones lie on top."""
    labels: list[Label]
    box: Box
    left_out: int
    """The number of weaker edges that are not drawn."""

    @property
    def ends(self) -> list[End]:
        return [
            end
            for stroke, route in self.edges
            for end in (
                End(stroke.target, stroke.source, stroke.first_mark, stroke, route.reversed()),
                End(stroke.source, stroke.target, stroke.last_mark, stroke, route),
            )
        ]


def on_a_page(drawing: Drawing) -> Squeezed:
    placed = drawing.names, drawing.positions, _gap(drawing)
    marked = drawing.marked is not None
    return squeezed(*placed, drawing.room, marked) if drawing.room else Squeezed(scene(*placed), True, {})


def page_plan(drawing: Drawing) -> Plan:
    view, numbered, _ = on_a_page(drawing)
    noises = numbered and len(drawing.names) <= MOST_NOISES_ON_A_PAGE
    strokes = drawing.strokes() if numbered else drawing.strokes(most_weights=0)
    return _plan(drawing, view, strokes, MAX_DRAWN_EDGES, noises)


def squeeze_note(drawings: Iterable[Drawing]) -> str:
    """What these graphs gave up to fit their room, if anything."""
    pages = [(drawing, on_a_page(drawing)) for drawing in drawings]
    key = {label: name for _, page in pages for label, name in page.shortened.items()}
    names = ", ".join(f"{label} is {name}" for label, name in key.items())
    bare = any(
        drawing.noise_variances is not None or drawing.strokes() != drawing.strokes(most_weights=0)
        for drawing, page in pages
        if not page.numbered
    )
    notes = [
        f"Names are shortened to fit the screen: {names}." if key else "",
        "The graphs' numbers do not fit the screen. Switch off Present to see them." if bare else "",
    ]
    return " ".join(filter(None, notes))


def file_plan(drawing: Drawing) -> Plan:
    """With whole names, every edge, and more of the numbers than a page has room for."""
    strokes = drawing.strokes(_MOST_WEIGHTS_IN_A_FILE)
    view = scene(drawing.names, drawing.positions, _gap(drawing), whole_names=True)
    return _plan(drawing, view, strokes, len(strokes), noises=True)


def _gap(drawing: Drawing) -> float:
    # By the kind of graph, not by its labels, so that nodes stand still from one member to the next.
    labelled = drawing.graph.dtype != bool or drawing.labels or drawing.suspects
    widest = max((2 * Label(text, GREY, 0).size.real for text in drawing.labels.values()), default=0)
    if drawing.marked is not None:
        return max(LABELLED_GAP, round(widest)) + HEAD_LENGTH if labelled else MARKED_GAP
    return max(LABELLED_GAP, round(widest)) if labelled else GAP


def _plan(drawing: Drawing, view: Scene, strokes: list[Stroke], most_edges: int, noises: bool) -> Plan:
    # Of two edges on one pair the later one bows, and that should be the two-headed one.
    shown = sorted(strokes, key=lambda stroke: (stroke.sign == "↔", -stroke.width))[:most_edges]
    routes = route_edges(view, [stroke[:3] for stroke in shown], drawing.marked is not None)
    variances = drawing.noise_variances if noises else None
    margin = 0 if variances is None else NOISE_MARGIN
    labels = []
    if variances is not None or any(stroke.label for stroke in shown):
        spots = spots_among(view, shown, routes, margin)
        labels = edge_labels(shown, routes, spots)
        if variances is not None:
            labels += noise_labels(view, variances, spots)
    edges = list(zip(shown, routes, strict=True))
    return Plan(view.nodes, edges, labels, frame(view, routes, labels, margin), len(strokes) - len(shown))


def spots_among(view: Scene, strokes: list[Stroke], routes: list[Route], margin: complex = 0) -> Spots:
    """In a tangle no spot is free of edges, and only nodes are avoided."""
    if len(routes) > _MOST_SOUGHT_SPOTS:
        return Spots(view, [], [], margin)
    spots = Spots(view, routes, [stroke.last_mark != TAIL for stroke in strokes], margin)
    for stroke, route in zip(strokes, routes, strict=True):
        if stroke.first_mark != TAIL:
            spots.keep_clear(route.reversed().mark_centre)
    return spots


def edge_labels(strokes: list[Stroke], routes: list[Route], spots: Spots) -> list[Label]:
    """Of the strokes that have one, in their order."""
    labels = {k: Label(stroke.label, stroke.colour, 0) for k, stroke in enumerate(strokes) if stroke.label}
    # Short edges first, since they have the fewest spots.
    for k in sorted(labels, key=lambda k: abs(routes[k].points[0] - routes[k].points[-1])):
        crowded = len(routes) > _MOST_SOUGHT_SPOTS
        centre = complex(routes[k].trace[10]) if crowded else spots.on_edge(k, labels[k].size)
        labels[k] = labels[k]._replace(centre=centre)
    return list(labels.values())


def noise_labels(view: Scene, variances: np.ndarray, spots: Spots) -> list[Label]:
    labels = []
    for node, variance in zip(view.nodes, variances, strict=True):
        label = Label(f"ω {number(variance, 2)}", GREY, 0)
        facing = -1j if node.y < view.height / 2 - 1 else 1j
        labels.append(label._replace(centre=spots.by_node(node, label.size, facing)))
    return labels


def frame(view: Scene, routes: list[Route], labels: list[Label], margin: complex = 0) -> Box:
    """The scene with a margin, and whatever reaches beyond it."""
    corners = [-margin, complex(view.width, view.height) + margin]
    corners += [label.centre + side * label.size for label in labels for side in (1, -1)]
    bent = [found.trace + side for found in routes if found.curves for side in (6 + 6j, -6 - 6j)]
    points = np.concatenate([corners, *bent])
    left, top = int(np.floor(points.real.min())), int(np.floor(points.imag.min()))
    return Box(left, top, int(np.ceil(points.real.max())) - left, int(np.ceil(points.imag.max())) - top)
