"""A Drawing as SVG. Attributes give the colours of a saved file; on a page, CSS classes override them."""

import re
from collections.abc import Collection
from html import escape

from dagviz.figures.drawing import HIDDEN_DASH, Drawing, Stroke
from dagviz.figures.geometry.routes import CIRCLE_RADIUS, Route
from dagviz.figures.geometry.scene import FONT, LINE_HEIGHT, Node
from dagviz.figures.geometry.targets import touch_areas
from dagviz.figures.markup import Markup, savable
from dagviz.figures.plan import End, Label, Plan, file_plan, page_plan
from dagviz.figures.style import BLUE, GOLD, GREY, INK, PAPER
from dagviz.graphs.marks import CIRCLE, HEAD, TAIL

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MARK_WORDS = {CIRCLE: "Circle", HEAD: "Arrowhead", TAIL: "Tail"}
_END_RING = 12


def graph_svg(
    drawing: Drawing, pick_glowing: bool = False, pick_nodes: Collection[int] = (), pick_ends: bool = False
) -> Markup:
    """With `pick_glowing`, the glowing edges are buttons whose value is "source,target".

    The nodes in `pick_nodes` are buttons whose value is their number. With `pick_ends`, the mark at each end
    of each edge is a button whose value is "far,node", as in `marks[far, node]`.
    """
    plan = page_plan(drawing)
    size = f'style="--width:{plan.box.width};--height:{plan.box.height}"'
    save = savable("large-graph" if len(drawing.names) > 12 else "graph", drawing, drawing)
    return Markup(_svg(drawing, plan, f"{size} {save}", pick_glowing, pick_nodes, pick_ends), save)


def graph_svg_file(drawing: Drawing) -> str:
    """With every edge, and a size of its own."""
    plan = file_plan(drawing)
    size = f'width="{plan.box.width}" height="{plan.box.height}"'
    markup = _svg(drawing, plan, f'{size} style="background:{PAPER}"')
    return _NOT_IN_XML.sub(" ", markup) + "\n"


def _svg(
    drawing: Drawing,
    plan: Plan,
    attributes: str,
    pick_glowing: bool = False,
    pick_nodes: Collection[int] = (),
    pick_ends: bool = False,
) -> str:
    lines = []
    for stroke, route in plan.edges:
        line = _line(stroke, route)
        if pick_glowing and stroke.glow:
            name = escape(
                f"{drawing.names[stroke.source]} {_spoken_sign(stroke)} {drawing.names[stroke.target]}"
            )
            pick = (
                f'data-pick="{stroke.source},{stroke.target}" tabindex="0" role="button" aria-label="{name}"'
            )
            line = f"<g {pick}>{line}</g>"
        lines.append(line)
    # Heads lie above every line and label, so that nothing can hide one.
    ends = plan.ends
    heads = [_head(end) if end.mark == HEAD else _circle(end) for end in ends if end.mark != TAIL]
    own = [end for end in ends if _is_in_marks(drawing, end)]
    chosen = [_highlight(end) for end in own if end[:2] == drawing.chosen_end]
    parts = [*chosen, *lines, *map(_label, plan.labels), *heads]
    for index, node in enumerate(plan.nodes):
        shaded = index in drawing.shaded
        markup = _node(node, index in drawing.ringed, shaded, index in drawing.hidden)
        button = f'data-pick="{index}" tabindex="0" role="button" aria-pressed="{str(shaded).lower()}"'
        parts.append(
            f'<g {button} aria-label="{escape(node.name)}">{markup}</g>' if index in pick_nodes else markup
        )
    if pick_ends:
        parts += _end_buttons(drawing, own)
    if plan.left_out:
        font = plan.box.width / 30
        place = (
            f'x="{plan.box.x + plan.box.width / 2:.0f}" y="{plan.box.y + font:.0f}" font-size="{font:.0f}"'
        )
        words = f"{plan.left_out:,} weaker edges are not drawn"
        parts.append(f'<text class="halo" {place} stroke-width="{font / 2:.0f}">{words}</text>')
        parts.append(f'<text class="ink-text" {place}>{words}</text>')
    total = len(plan.edges) + plan.left_out
    summary = (drawing.edge_summary if total <= 30 else f"{total} edges") or "no edges"
    if drawing.hidden:
        summary += f". Hidden: {', '.join(drawing.names[node] for node in sorted(drawing.hidden))}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="dag sized graph" role="group" '
        f'viewBox="{" ".join(map(str, plan.box))}" aria-label="{escape(summary)}" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="{FONT}" font-weight="600" '
        f'text-anchor="middle" {attributes}>{"".join(parts)}</svg>'
    )


def _points(*points: complex) -> str:
    return " ".join(f"{point.real:.1f} {point.imag:.1f}" for point in points)


def _paint(stroke: Stroke, kind: str) -> str:
    ink = " ink" if stroke.colour == INK else ""
    faded = f' opacity="{stroke.opacity}"' if stroke.opacity < 1 else ""
    return f'class="{kind}{ink}" data-edge="{stroke.source},{stroke.target}"{faded}'


def _line(stroke: Stroke, route: Route) -> str:
    rim, neck, *_, last_neck, tip = route.points
    curves = "".join(f"C{_points(*curve)}" for curve in route.curves)
    steps = f"L{_points(neck)}{curves}" if curves else f"L{_points(last_neck)}"
    if stroke.last_mark == TAIL:
        steps += f"L{_points(tip)}"
    path = f'd="M{_points(rim if stroke.first_mark == TAIL else neck)}{steps}" fill="none"'
    markup = f'<g {_paint(stroke, "edge")} stroke="{stroke.colour}">'
    if stroke.glow:
        markup += f'<path class="glow" {path} stroke="{GOLD}" stroke-width="20" opacity=".4"/>'
    dash = f' stroke-dasharray="{stroke.dash}"' if stroke.dash else ""
    return f'{markup}<path {path} stroke-width="{stroke.width:.1f}"{dash}/></g>'


def _head(end: End) -> str:
    stroke = end.stroke
    tip, *wings = end.route.head(stroke.width)
    return f'<path {_paint(stroke, "head")} d="M{_points(tip)}L{_points(*wings)}Z" fill="{stroke.colour}"/>'


def _disc(end: End, radius: float) -> str:
    centre = end.route.mark_centre
    return f'cx="{centre.real:.1f}" cy="{centre.imag:.1f}" r="{radius}"'


def _circle(end: End) -> str:
    look = f'fill="{PAPER}" stroke="{end.stroke.colour}" stroke-width="2.2"'
    return f"<circle {_paint(end.stroke, 'open-end')} {_disc(end, CIRCLE_RADIUS)} {look}/>"


def _highlight(end: End) -> str:
    look = f'fill="{GOLD}" fill-opacity=".45" stroke="{GOLD}" stroke-width="2"'
    return f'<circle class="chosen-end" {_disc(end, _END_RING)} {look}/>'


def _is_in_marks(drawing: Drawing, end: End) -> bool:
    """A matrix of marks has neither the ↔ beside an arrow, nor a pair that is only suspected."""
    beside_arrow = drawing.graph[end.far, end.node] or drawing.graph[end.node, end.far]
    return end.stroke[:2] not in drawing.suspects and not (end.stroke.sign == "↔" and beside_arrow)


def _end_buttons(drawing: Drawing, ends: list[End]) -> list[str]:
    buttons = []
    for end, area in zip(ends, touch_areas([end.route.mark_centre for end in ends]), strict=True):
        words = (
            f"{_MARK_WORDS[end.mark]} at {drawing.names[end.node]}, on its edge with {drawing.names[end.far]}"
        )
        pressed = str(end[:2] == drawing.chosen_end).lower()
        buttons.append(
            f'<g class="end" data-pick="{end.far},{end.node}" tabindex="0" role="button" '
            f'aria-pressed="{pressed}" aria-label="{escape(words)}">'
            f'<circle {_disc(end, _END_RING)} fill="none"/>'
            f'<path d="M{_points(*area)}Z" fill="none" pointer-events="all"/></g>'
        )
    return buttons


def _spoken_sign(stroke: Stroke) -> str:
    return "→" if stroke.first_mark == TAIL else stroke.sign


def _label(label: Label) -> str:
    corner, size = label.centre - label.size, 2 * label.size
    place = f'x="{label.centre.real:.1f}" y="{label.centre.imag + label.font / 3:.1f}"'
    look = (' class="ink-text"' if label.colour == INK else "") + (
        f' font-size="{label.font}"' if label.font != FONT else ""
    )
    # A patch, not an outline: a line that shows above a decimal point makes 1.2 read as 1:2.
    patch = f'x="{corner.real:.1f}" y="{corner.imag:.1f}" width="{size.real:.1f}" height="{size.imag:.1f}"'
    return (
        f'<rect class="halo" {patch} rx="5" fill="{PAPER}" pointer-events="none"/>'
        f'<text{look} {place} fill="{label.colour}">{escape(label.text)}</text>'
    )


def _node(node: Node, ringed: bool, shaded: bool, hidden: bool) -> str:
    style = (f"stroke:{BLUE};stroke-width:5;" if ringed else "") + (
        f"fill:{GREY};fill-opacity:.6" if shaded else ""
    )
    mark = f' style="{style}"' if style else ""
    mark += f' stroke-dasharray="{HIDDEN_DASH}"' if hidden else ""
    title = f"{node.name} (hidden)" if hidden else node.name
    top = node.y + FONT / 3 - LINE_HEIGHT * (len(node.lines) - 1) / 2
    lines = "".join(
        f'<tspan x="{node.x}" y="{top + LINE_HEIGHT * row:.1f}">{escape(line)}</tspan>'
        for row, line in enumerate(node.lines)
    )
    return (
        f'<g class="node"><title>{escape(title)}</title>'
        f'<ellipse cx="{node.x}" cy="{node.y}" rx="{node.rx}" ry="{node.ry}" fill="{PAPER}" '
        f'stroke="{INK}" stroke-width="2"{mark}/><text fill="{INK}">{lines}</text></g>'
    )
