"""A Drawing as one self-contained pyvis page, to zoom and to drag."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from dagviz.figures.drawing import HIDDEN_DASH, Drawing, Stroke
from dagviz.figures.geometry.routes import Route
from dagviz.figures.geometry.scene import FONT
from dagviz.figures.plan import file_plan
from dagviz.figures.style import GOLD, INK, PAPER
from dagviz.graphs.marks import CIRCLE, HEAD, TAIL
from dagviz.words import number

_OPTIONS = {
    "physics": {"enabled": False},
    "layout": {"improvedLayout": False},
    "interaction": {"tooltipDelay": 100, "keyboard": {"enabled": True, "bindToWindow": False}},
    "nodes": {"borderWidth": 2, "font": {"size": FONT, "face": "sans-serif", "color": INK}},
    "edges": {"arrowStrikethrough": False, "font": {"size": 16, "face": "sans-serif", "background": PAPER}},
}
_NODE_COLOURS = {"background": PAPER, "border": INK, "highlight": {"background": PAPER, "border": GOLD}}


def graph_page(drawing: Drawing) -> str:
    from pyvis.network import Network  # Slow to import.

    network = Network(directed=True, bgcolor=PAPER, cdn_resources="in_line")
    network.set_options(json.dumps(_OPTIONS))
    plan, noise = file_plan(drawing), drawing.noise_variances
    for i, node in enumerate(plan.nodes):
        title = node.name if noise is None else f"{node.name}: noise variance {number(noise[i], 6)}"
        label = "\n".join(node.lines)
        look = {}
        if i in drawing.hidden:
            title += " (hidden)"
            look["shapeProperties"] = {"borderDashes": [int(length) for length in HIDDEN_DASH.split()]}
        network.add_node(i, label, "ellipse", _NODE_COLOURS, title=title, x=node.x, y=node.y, **look)
    for stroke, route in plan.edges:
        network.add_edge(int(stroke.source), int(stroke.target), **_edge(drawing, stroke, route))
    # pyvis's own template links Bootstrap from a CDN, and runs a title that contains "href" as HTML.
    templates = network.templateEnv
    library = max(name for name in templates.list_templates() if name.endswith("/vis-network.min.js"))
    page = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    network.template = templates.from_string(page, {"library": library})
    return network.generate_html(notebook=True)  # Only so does it take the template given.


def _edge(drawing: Drawing, stroke: Stroke, route: Route) -> dict[str, Any]:
    # Nodes can be dragged here, so an edge keeps only the side and the depth of its detour.
    start, end = route.points[0], route.points[-1]
    aside = 2 * max(((route.trace - start) / (end - start)).imag.tolist(), key=abs) if route.curves else 0
    title = f"{drawing.names[stroke.source]} {stroke.sign} {drawing.names[stroke.target]}"
    if drawing.graph.dtype != bool and stroke.sign == "→":
        title += f": {number(drawing.graph[stroke.source, stroke.target], 6)}"
    curve = {"type": "curvedCCW" if aside > 0 else "curvedCW", "roundness": min(1, 1.1 * abs(aside))}
    arrows = {"to": _end(stroke.last_mark, stroke.colour)}
    if stroke.first_mark != TAIL:
        arrows["from"] = _end(stroke.first_mark, stroke.colour)
    return {
        "title": title,
        "label": stroke.label,
        "color": stroke.colour,
        "width": stroke.width,
        "arrows": arrows,
        "dashes": [int(length) for length in stroke.dash.split()] or False,
        "smooth": curve if aside else False,
        "background": {"enabled": stroke.glow, "color": f"{GOLD}66", "size": 20},
    }


def _end(mark: int, colour: str) -> dict[str, Any]:
    if mark != CIRCLE:
        return {"enabled": mark == HEAD, "scaleFactor": 0.5}
    # vis-network's own circle is filled.
    image = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="140" height="140">'
        f'<circle cx="70" cy="70" r="58" fill="{PAPER}" stroke="{colour}" stroke-width="22"/></svg>'
    )
    size = {"imageWidth": 14, "imageHeight": 14, "scaleFactor": 0.5}
    return {"enabled": True, "type": "image", "src": f"data:image/svg+xml,{quote(image)}", **size}
