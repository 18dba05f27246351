"""The path of each edge, from rim to rim and round the nodes between.

A path leaves the straight line by a sum of sine waves. Of a fixed stock of such shapes, it takes the calmest
that touches no other node. Points are complex numbers, x + iy.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from itertools import pairwise

import numpy as np

from dagviz.figures.geometry.scene import Node, Scene

HEAD_LENGTH = 14
CIRCLE_RADIUS = 6
MAX_ROUTED_NODES = 40
"""Edges among more nodes are straight, since detours would only add to the tangle."""
_MOST_PARTED_EDGES = 150
_CLEARANCE = 8
_STANDOFF = 1.5
_HEAD_ROOM = 13
_MARK_ROOM = 17
_BOW_DEPTH = 26
"""Between the middles of two edges that join the same nodes."""
_AIMS = (0, 0.36, -0.36, 0.72, -0.72)
_WAVES = np.arange(1, 7)
_STATIONS = np.linspace(0, 1, 193)
_STATION_SPACING = 12


@dataclass(frozen=True)
class Route:
    """Its first and last steps are straight and HEAD_LENGTH long, so either end can take an arrowhead."""

    points: tuple[complex, ...]
    """Rim, neck, three points for each cubic Bézier curve, and rim. A straight route is just four points."""

    def reversed(self) -> "Route":
        return Route(self.points[::-1])

    @property
    def curves(self) -> list[tuple[complex, ...]]:
        """Two controls and an end for each curve between the necks."""
        inner = self.points[2:-1]
        return [inner[k : k + 3] for k in range(0, len(inner) - 2, 3)]

    def head(self, stroke_width: float) -> tuple[complex, complex, complex]:
        """The tip and the wings of an arrowhead at the last end."""
        neck, tip = self.points[-2:]
        wing = 1j * (tip - neck) / HEAD_LENGTH * head_width(stroke_width) / 2
        return tip, neck + wing, neck - wing

    @property
    def mark_centre(self) -> complex:
        """Of an arrowhead or a circle at the last end."""
        return (self.points[-2] + self.points[-1]) / 2

    @cached_property
    def trace(self) -> np.ndarray:
        """Points at 21 even steps from rim to rim."""
        t = np.linspace(0, 1, 7)[1:]
        line = list(self.points[:2])
        for first, second, end in self.curves:
            line += list(
                (1 - t) ** 3 * line[-1] + 3 * t * (1 - t) * ((1 - t) * first + t * second) + t**3 * end
            )
        line.append(self.points[-1])
        walked = np.cumsum(np.abs(np.diff(line, prepend=line[0])))
        return np.interp(np.linspace(0, walked[-1], 21), walked, line)


def head_width(stroke_width: float) -> float:
    return 8.5 + 1.3 * stroke_width


def route_edges(view: Scene, edges: Sequence[tuple[int, int, bool]], marked: bool = False) -> list[Route]:
    """A route for each (source, target, directed). No end lies under another's arrowhead, given room.

    If they are `marked`, every end needs room for a mark, and a pair's second edge bows away from its first.
    """
    crowded = len(edges) > _MOST_PARTED_EDGES or len(view.nodes) > MAX_ROUTED_NODES
    taken: list[list[tuple[complex, bool]]] = [[] for _ in view.nodes]
    middles: dict[frozenset[int], complex] = {}

    def roomiest(aimed: Callable[[float], Route], node: int, is_head: bool) -> float:
        """The aim at which the last end of a route best clears the ends that `node` has already."""
        rivals = [spot for spot, has_head in taken[node] if is_head or has_head or marked]
        rooms = {}
        for aim in _AIMS:
            rooms[aim] = _room(_end(aimed(aim)), rivals) if rivals else math.inf
            if rooms[aim] >= (_MARK_ROOM if marked else _HEAD_ROOM):
                break
        return max(rooms, key=rooms.__getitem__)

    def settle(source: int, target: int, directed: bool) -> Route:
        pair = frozenset((source, target))
        aimed = partial(route, view, source, target, shunned=middles.get(pair))
        last = 0 if crowded else roomiest(lambda aim: aimed(0, aim), target, directed)
        first = 0 if crowded else roomiest(lambda aim: aimed(aim, last).reversed(), source, False)
        found = aimed(first, last)
        if marked:
            middles[pair] = complex(found.trace[10])
        taken[source].append((_end(found.reversed()), False))
        taken[target].append((_end(found), directed))
        return found

    # Short edges first: a long one gives way with the least turn.
    lengths = [abs(view.nodes[source].centre - view.nodes[target].centre) for source, target, _ in edges]
    settled = {k: settle(*edges[k]) for k in sorted(range(len(edges)), key=lengths.__getitem__)}
    return [settled[k] for k in range(len(edges))]


def _end(found: Route) -> complex:
    return (found.points[-1] + 2 * found.points[-2]) / 3


def _room(spot: complex, rivals: Iterable[complex]) -> float:
    return min(abs(spot - rival) for rival in rivals)


def route(
    view: Scene,
    source: int,
    target: int,
    first_aim: float = 0,
    last_aim: float = 0,
    shunned: complex | None = None,
) -> Route:
    """An aim moves an end sideways from its node's centre, by that share of the way to the rim.

    The route's middle keeps away from the point `shunned`.
    """
    if source > target:
        return _route(view, target, source, last_aim, first_aim, shunned).reversed()
    return _route(view, source, target, first_aim, last_aim, shunned)


@lru_cache(maxsize=8192)
def _route(
    view: Scene, source: int, target: int, first_aim: float, last_aim: float, shunned: complex | None
) -> Route:
    a, b = view.nodes[source], view.nodes[target]
    aside = 1j * (b.centre - a.centre)
    start, end = a.centre + first_aim * aside / a.norm(aside), b.centre + last_aim * aside / b.norm(aside)
    routed = len(view.nodes) <= MAX_ROUTED_NODES or shunned is not None
    waves = _detour(view, (source, target), start, end, shunned) if routed else []

    def at(t: float) -> complex:
        return start + (end - start) * complex(t, sum(size * math.sin(rate * t) for rate, size in waves))

    def velocity(t: float) -> complex:
        return (end - start) * complex(1, sum(size * rate * math.cos(rate * t) for rate, size in waves))

    first_rim, first_neck, low = _leaving(a, at, abs(end - start))
    last_rim, last_neck, short_of = _leaving(b, lambda t: at(1 - t), abs(end - start))
    if not waves:
        return Route((first_rim, first_neck, last_neck, last_rim))
    curves = []
    pieces = round(waves[-1][0] / math.pi) + 1
    for begin, stop in pairwise(np.linspace(low, 1 - short_of, pieces + 1).tolist()):
        third = (stop - begin) / 3
        curves += [at(begin) + third * velocity(begin), at(stop) - third * velocity(stop), at(stop)]
    return Route((first_rim, first_neck, *curves[:-1], last_neck, last_rim))


def _leaving(node: Node, at: Callable[[float], complex], length: float) -> tuple[complex, complex, float]:
    """Where a path that starts inside `node` crosses its rim; its neck; and the parameter at the neck."""
    grown = node._replace(rx=node.rx + _STANDOFF, ry=node.ry + _STANDOFF)
    t = node.ry / length
    for _ in range(30):
        norm = grown.norm(at(t) - node.centre)
        if abs(norm - 1) < 0.002:
            break
        t /= norm
    rim, step = at(t), HEAD_LENGTH / length
    step *= HEAD_LENGTH / abs(at(t + step) - rim)
    heading = at(t + step) - rim
    return rim, rim + HEAD_LENGTH * heading / abs(heading), t + step


def _detour(
    view: Scene, ends: tuple[int, int], start: complex, end: complex, shunned: complex | None
) -> list[tuple[float, float]]:
    """The rate and the size of each wave. Sizes are shares of the edge's length."""
    x, y, rx, ry = view.ellipses
    rx, ry, aside = rx + _CLEARANCE, ry + _CLEARANCE, 1j * (end - start)
    # At each station along the line, each node blocks an interval of sideways steps: a quadratic's roots.
    stride = min(8, max(1, int(_STATION_SPACING * len(_STATIONS) / abs(end - start))))
    line = (start + (end - start) * _STATIONS[::stride])[:, None]
    dx, dy, ux, uy = (line.real - x) / rx, (line.imag - y) / ry, aside.real / rx, aside.imag / ry
    square = ux**2 + uy**2
    middle = -(dx * ux + dy * uy) / square
    spread = middle**2 - (dx**2 + dy**2 - 1) / square
    spread[:, ends] = 0
    if shunned is None and not (middle**2 < spread).any():
        return []
    blocked = spread > 0
    stations, middle, spread = stride * np.nonzero(blocked)[0], middle[blocked], spread[blocked]
    steepness = np.broadcast_to(square, blocked.shape)[blocked][:, None]
    sizes, steps = _stock()
    for tried in (150, 1200, len(sizes)):
        inside = spread[:, None] - (steps[stations, :tried] - middle[:, None]) ** 2
        depths = (steepness * inside).max(axis=0, initial=0)
        if view.walled:
            paths = line + aside * steps[::stride, :tried] - complex(view.width, view.height) / 2
            beyond = np.maximum(np.abs(paths.real) - view.width / 2, np.abs(paths.imag) - view.height / 2)
            depths = depths + (beyond.max(axis=0) > -_STANDOFF)
        if shunned is not None:
            apart = np.abs(steps[len(_STATIONS) // 2, :tried] - ((shunned - start) / (end - start)).imag)
            depths = depths + 2 * (apart < min(0.3, _BOW_DEPTH / abs(end - start)))
        if not depths.all():
            break
    # The first that is clear, or else the one that cuts least into a node's clearance.
    chosen = sizes[depths.argmin()].tolist()
    return [(math.pi * wave, size) for wave, size in enumerate(chosen, 1) if size]


@cache
def _stock() -> tuple[np.ndarray, np.ndarray]:
    """The sizes of the waves in each shape, calmest first, and the shapes' sideways steps at each station."""
    arcs = np.linspace(-0.45, 0.45, 120)[:, None] * (_WAVES == 1)
    rng = np.random.default_rng(0)
    wavy = rng.normal(size=(8000, len(_WAVES))) * rng.uniform(0.03, 0.2, (8000, 1)) / _WAVES
    wavy *= rng.choice([2, 2, 3, 3, 4, 6], (8000, 1)) >= _WAVES
    sizes = np.vstack([arcs, wavy])
    # A second wave counts against a shape even when it is small, so that a plain arc wins where it can.
    unrest = np.linalg.norm(sizes * _WAVES**1.5, axis=1) + 0.04 * np.count_nonzero(sizes, axis=1)
    sizes = sizes[unrest.argsort(kind="stable")]
    return sizes, np.sin(np.pi * _STATIONS[:, None] * _WAVES) @ sizes.T
