"""The geometry of the graphs that the browser draws itself, as plain data for ui/web/graph.js."""

from itertools import combinations
from typing import Any

from dagviz.figures.drawing import Drawing
from dagviz.figures.geometry.names import short_names
from dagviz.figures.geometry.routes import MAX_ROUTED_NODES, Route, route, route_edges
from dagviz.figures.geometry.scene import GAP, Node, Places, canvas, canvas_margins, scene
from dagviz.figures.geometry.squeeze import squeezed
from dagviz.figures.plan import MOST_NOISES_ON_A_PAGE, edge_labels, frame, noise_labels, spots_among

MAX_CANVAS_EDGES = 1000
MAX_ROUTED_PLAYER_NODES = 30
_HANDLE = 9 + 9j
_MATRIX_NAME_LENGTH = 11


def canvas_plans(drawing: Drawing) -> list[dict[str, Any]]:
    """For a wide window and for a narrow one. The height steps up with the nodes, and is otherwise steady."""
    p = len(drawing.names)
    taller = (p > 7) + (p > 11)
    # Up to 16 nodes, the wide one ends within a projector's screen.
    wide, narrow = (790, 328 if p <= 7 else 400 if p <= 16 else 528), (340, 350 + 130 * taller)
    return [_canvas_plan(drawing, box) for box in ([wide, narrow] if p <= MAX_ROUTED_NODES else [wide])]


def _canvas_plan(drawing: Drawing, box: tuple[int, int]) -> dict[str, Any]:
    view = canvas(drawing.names, drawing.positions, box)
    strokes = sorted(drawing.strokes(), key=lambda stroke: -stroke.width)[:MAX_CANVAS_EDGES]
    routes = route_edges(view, [stroke[:3] for stroke in strokes])
    spots = spots_among(view, strokes, routes)
    nodes = [
        node._asdict()
        | {"handle": _flat(spots.by_node(node, _HANDLE, _outward(node, view.width), touching=True))}
        for node in view.nodes
    ]
    edges: dict[str, Any] = {
        f"{s.source},{s.target}": {"route": _route(r)} for s, r in zip(strokes, routes, strict=True)
    }
    for edge, label in zip(edges.values(), edge_labels(strokes, routes, spots), strict=False):
        edge["label"] = _flat(label.centre)
    if drawing.noise_variances is not None and len(nodes) <= MOST_NOISES_ON_A_PAGE:
        for node, label in zip(nodes, noise_labels(view, drawing.noise_variances, spots), strict=True):
            node["noise"] = _flat(label.centre)
    return {"size": [view.width, view.height], "margins": canvas_margins(box), "nodes": nodes, "edges": edges}


def _outward(node: Node, width: float) -> complex:
    return -1 if node.x < 0.45 * width else 1


def player_plan(
    names: tuple[str, ...], positions: Places, gap: float = GAP, room: tuple[int, int] | None = None
) -> dict[str, Any]:
    """Any two nodes may be joined in some frame. `routes` go from the lower number to the higher."""
    view = squeezed(names, positions, gap, room).scene if room else scene(names, positions, gap)
    pairs = combinations(range(len(names)), 2) if len(names) <= MAX_ROUTED_PLAYER_NODES else ()
    routes = {f"{i},{j}": route(view, i, j) for i, j in pairs}
    return {
        "box": frame(view, list(routes.values()), []),
        "nodes": [node._asdict() for node in view.nodes],
        "routes": {pair: _route(found) for pair, found in routes.items()} or None,
        "shortNames": short_names(names, _MATRIX_NAME_LENGTH),
    }


def _route(found: Route) -> list[list[float]]:
    return [_flat(point) for point in found.points]


def _flat(point: complex) -> list[float]:
    return [round(point.real, 1), round(point.imag, 1)]
