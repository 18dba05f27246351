"""A Drawing as SVG. Attributes give the colours of a saved file; on a page, CSS classes override them."""

import math
import re
from html import escape

from dagviz.figures import attachments
from dagviz.figures.drawing import Drawing, Node, Scene, Stroke, control_point
from dagviz.figures.style import GOLD, GREY, INK, PAPER, number
from dagviz.graphs.dag import edge_list_text

Point = tuple[float, float]
MAX_DRAWN_EDGES = 2500
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def graph_svg(drawing: Drawing, pick_glowing: bool = False) -> str:
    """With `pick_glowing`, the glowing edges are buttons whose value is "source,target"."""
    return _svg(drawing, attachments.of_graph(drawing), MAX_DRAWN_EDGES, pick_glowing)


def graph_svg_file(drawing: Drawing) -> str:
    """With every edge, and a size of its own."""
    size = f'width="{drawing.scene.width:.0f}" height="{drawing.scene.height:.0f}"'
    markup = _svg(drawing, f'{size} style="background:{PAPER}"', drawing.graph.size, pick_glowing=False)
    return _NOT_IN_XML.sub(" ", markup) + "\n"


def _svg(drawing: Drawing, attributes: str, most_edges: int, pick_glowing: bool) -> str:
    view = drawing.scene
    strokes = sorted(drawing.strokes(), key=lambda stroke: -stroke.width)
    hidden = max(0, len(strokes) - most_edges)
    lines, labels = [], []
    for stroke in strokes[:most_edges]:
        line, middle = _edge(view.nodes, stroke)
        if pick_glowing and stroke.glow:
            name = escape(f"{drawing.names[stroke.source]} → {drawing.names[stroke.target]}")
            pick = (
                f'data-pick="{stroke.source},{stroke.target}" tabindex="0" role="button" aria-label="{name}"'
            )
            line = f"<g {pick}>{line}</g>"
        lines.append(line)
        if stroke.label:
            labels.append(_label(middle, stroke.label, stroke.colour, 17 if len(stroke.label) > 1 else 26))
    nodes = [_node(node) for node in view.nodes]
    if drawing.noise_variances is not None:
        labels += [_noise(view, *pair) for pair in zip(view.nodes, drawing.noise_variances, strict=True)]
    if hidden:
        labels.append(
            _label((view.width / 2, 20), f"{hidden:,} weaker edges are not drawn", INK, view.width / 30)
        )
    summary = edge_list_text(drawing.graph, drawing.names) if len(strokes) <= 30 else f"{len(strokes)} edges"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="dag" role="group" '
        f'viewBox="0 0 {view.width:.0f} {view.height:.0f}" aria-label="{escape(summary or "no edges")}" '
        f'font-family="sans-serif" text-anchor="middle" {attributes}>'
        f"{''.join(lines + nodes + labels)}</svg>"
    )


def _rim(node: Node, toward: Point, gap: float) -> Point:
    dx, dy = toward[0] - node.x, toward[1] - node.y
    reach = math.hypot(dx / (node.rx + gap), dy / (node.ry + gap)) or 1
    return node.x + dx / reach, node.y + dy / reach


def _edge(nodes: tuple[Node, ...], stroke: Stroke) -> tuple[str, Point]:
    a, b = nodes[stroke.source], nodes[stroke.target]
    cx, cy = control_point(nodes, stroke.source, stroke.target)
    (sx, sy), (tx, ty) = _rim(a, (cx, cy), 1), _rim(b, (cx, cy), 2)
    length = math.hypot(tx - cx, ty - cy) or 1
    head = (9 + 1.7 * stroke.width) * stroke.directed
    ux, uy = (tx - cx) / length * head, (ty - cy) / length * head
    ex, ey = tx - ux, ty - uy
    path = f'd="M{sx:.1f} {sy:.1f}Q{cx:.1f} {cy:.1f} {ex:.1f} {ey:.1f}" fill="none"'
    ink = ' class="ink"' * (stroke.colour == INK)
    markup = f'<g{ink} stroke="{stroke.colour}" fill="{stroke.colour}">'
    if stroke.glow:
        markup += f'<path class="glow" {path} stroke="{GOLD}" stroke-width="20" opacity=".4"/>'
    dash = f' stroke-dasharray="{stroke.dash}"' if stroke.dash else ""
    markup += f'<path {path} stroke-width="{stroke.width:.1f}"{dash}/>'
    if stroke.directed:
        wings = f"{ex - 0.45 * uy:.1f} {ey + 0.45 * ux:.1f} {ex + 0.45 * uy:.1f} {ey - 0.45 * ux:.1f}"
        markup += f'<path d="M{tx:.1f} {ty:.1f}L{wings}Z" stroke="none"/>'
    # Off centre on long edges, so that the labels of two that cross stay apart.
    t = 0.27 if math.hypot(tx - sx, ty - sy) > 125 else 0.45
    weights = (1 - t) ** 2, 2 * t * (1 - t), t * t
    x, y = (sum(w * v for w, v in zip(weights, axis, strict=True)) for axis in ((sx, cx, ex), (sy, cy, ey)))
    return markup + "</g>", (x, y)


def _label(at: Point, text: str, colour: str, size: float) -> str:
    place = f'x="{at[0]:.1f}" y="{at[1] + size / 3:.1f}" font-size="{size:.0f}" font-weight="600"'
    ink = ' class="ink-text"' * (colour == INK)
    # A patch, not an outline: a line that shows above a decimal point makes 1.2 read as 1:2.
    width = 0.52 * size * len(text) + 2
    x, y = at[0] - width / 2, at[1] - 0.47 * size
    patch = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{0.9 * size:.1f}"'
    return (
        f'<rect class="halo" {patch} rx="5" fill="{PAPER}" pointer-events="none"/>'
        f'<text{ink} {place} fill="{colour}">{escape(text)}</text>'
    )


def _node(node: Node) -> str:
    return (
        f'<g class="node"><title>{escape(node.name)}</title>'
        f'<ellipse cx="{node.x:.1f}" cy="{node.y:.1f}" rx="{node.rx:.1f}" ry="{node.ry:.0f}" fill="{PAPER}" '
        f'stroke="{INK}" stroke-width="2"/><text x="{node.x:.1f}" y="{node.y + 6:.1f}" font-size="18" '
        f'font-weight="600" fill="{INK}">{escape(node.label)}</text></g>'
    )


def _noise(view: Scene, node: Node, variance: float) -> str:
    above = node.y < view.height / 2 - 1
    return _label((node.x, node.y + (-33 if above else 33)), f"ω {number(variance, 2)}", GREY, 15)
