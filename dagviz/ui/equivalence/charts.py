"""All orders at once: their map, and the histogram of their edge counts."""

from collections.abc import Sequence
from html import escape

import plotly.graph_objects as go

from dagviz.equivalence.order_map import Order, OrderMap
from dagviz.figures.charts import chart
from dagviz.figures.geometry.names import text_width
from dagviz.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PAPER, PURPLE, sized
from dagviz.words import count

_WIDTH, _HEIGHT = 840, 410
_LIGHTEST, _DARKEST = (214, 230, 250), (20, 62, 128)


def order_text(order: Order, names: Sequence[str]) -> str:
    return ", ".join(names[i] for i in order)


def map_summary(found: OrderMap) -> str:
    """The key to the marks that this map has."""
    minimal = count(sum(map(len, found.minimal_regions)), "order")
    fewest = count(min(found.edge_counts.values()), "edge")
    groups = f", in {len(found.minimal_regions)} separate groups" if len(found.minimal_regions) > 1 else ""
    key = [f"■ The simplest: {minimal} with {fewest}{groups}."]
    if found.local_minima:
        key.append(f"◆ {count(len(found.local_minima), 'dead end')}: every way out adds edges.")
    if level := found.stalls.difference(*found.local_minima):
        key.append(f"◌ {count(len(level), 'order')} on a plateau: it takes several swaps to lose an edge.")
    return " ".join(key)


def map_svg(found: OrderMap, names: Sequence[str], chosen: Order) -> str:
    """Each order is a button whose value is its indices, joined by commas."""
    crowded = len(found.edge_counts) > 24
    radius = 14.5 if crowded else 19 if len(names) == 4 else 30
    places = _places(found.layers, crowded)
    kinds = {order: "minimal" for region in found.minimal_regions for order in region}
    kinds |= {order: "local" for region in found.local_minima for order in region}
    links = []
    for a, b in found.swaps:
        colour, width, opacity = GREY, 1.3, 0.5
        if a in kinds and b in kinds:
            colour, width, opacity = GREEN if kinds[a] == "minimal" else ORANGE, radius * 0.6, 0.55
        elif chosen in (a, b):
            colour, width, opacity = PURPLE, 3.5, 1
        path = "M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*places[a], *places[b])
        links.append(f'<path d="{path}" stroke="{colour}" stroke-width="{width}" opacity="{opacity}"/>')
    low, high = min(found.edge_counts.values()), max(found.edge_counts.values())
    marks, initials = [], _initials(names, _WIDTH / len(found.layers) / _caption_size(radius))
    for order, edges in found.edge_counts.items():
        kind = kinds.get(order, "plateau" if order in found.stalls else "")
        hint = escape(f"{order_text(order, names)}: {count(edges, 'edge')}")
        hint += {"minimal": ", the fewest", "local": ", a dead end", "plateau": ", on a plateau", "": ""}[
            kind
        ]
        body = _mark(kind, edges, (edges - low) / (high - low or 1), radius)
        if order == chosen:
            body = f'<circle r="{radius * 1.4:.0f}" fill="none" stroke="{PURPLE}" stroke-width="5"/>{body}'
        if not crowded:
            body += _caption(" ".join(initials[i] for i in order), radius)
        marks.append(
            f'<g class="order {kind}" transform="translate({places[order][0]:.0f} {places[order][1]:.0f})" '
            f'data-pick="{",".join(map(str, order))}" tabindex="0" role="button" '
            f'aria-pressed="{str(order == chosen).lower()}"><title>{hint}</title>{body}</g>'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {sized(_WIDTH, _HEIGHT)} role="group" '
        f'aria-label="Map of all orders" text-anchor="middle">{"".join(links + marks)}</svg>'
    )


def _places(layers: list[list[Order]], crowded: bool) -> dict[Order, tuple[float, float]]:
    """Layers run left to right, or top to bottom if they are too long to stand upright."""
    longest = max(map(len, layers))
    places = {}
    for depth, layer in enumerate(layers):
        for k, order in enumerate(layer):
            along, across = (depth + 0.5) / len(layers), 0.5 + (k - (len(layer) - 1) / 2) / longest
            x, y = (across, along) if crowded else (along, across - 0.015)
            places[order] = x * _WIDTH, y * _HEIGHT
    return places


def _mark(kind: str, edges: int, height: float, radius: float) -> str:
    square = f'<rect x="{-radius}" y="{-radius}" width="{2 * radius}" height="{2 * radius}" rx="4"'
    if kind == "minimal":
        shape, ink = f'{square} fill="{GREEN}"/>', "#000"
    elif kind == "local":
        shape, ink = f'{square} fill="{ORANGE}" transform="rotate(45) scale(.92)"/>', "#000"
    else:
        shade = ",".join(f"{a + height * (b - a):.0f}" for a, b in zip(_LIGHTEST, _DARKEST, strict=True))
        shape = f'<circle r="{radius}" fill="rgb({shade})" stroke="{BLUE}"/>'
        ink = PAPER if height > 0.6 else "#000"
    size = radius * 1.25
    if kind == "plateau":
        shape += f'<circle r="{radius + 1}" fill="none" stroke="{ORANGE}" stroke-width="4" '
        shape += 'stroke-dasharray="7 4"/>'
    font = f'font-size="{size:.0f}" font-weight="700" fill="{ink}"'
    return f'{shape}<text y="{size * 0.35:.1f}" {font}>{edges}</text>'


def _initials(names: Sequence[str], ems: float) -> list[str]:
    """The starts of the names, short enough for a line of that width, or numbers if two would be alike."""
    for length in (3, 2, 1):
        starts = [name[:length] for name in names]
        if len(set(starts)) == len(names) and text_width(" ".join(starts)) <= ems:
            return starts
    return [str(i + 1) for i in range(len(names))]


def _caption_size(radius: float) -> float:
    return max(17, 8 + radius * 0.42)


def _caption(text: str, radius: float) -> str:
    place = f'y="{radius * 1.6 + 6:.0f}" font-size="{_caption_size(radius):.0f}"'
    return (
        f'<text class="halo" {place} stroke="{PAPER}" stroke-width="5">{escape(text)}</text>'
        f'<text class="ink-text" {place} fill="{INK}">{escape(text)}</text>'
    )


def histogram(
    orders: dict[int, int], sampled: bool, fewest: int | None, true_edges: int | None, log: bool
) -> go.Figure:
    """`fewest` is the least edge count over all orders, if that is known."""
    total, few = sum(orders.values()), len(orders) <= 12 and max(orders.values()) < 10**7
    bars = go.Bar(
        x=list(orders),
        y=list(orders.values()),
        width=0.85,
        marker={"color": [GREEN if edges == fewest else BLUE for edges in orders]},
        text=[count(n) for n in orders.values()] if few else None,
        textposition="outside",
        cliponaxis=False,
        hovertext=[
            f"{count(edges, 'edge')}: {count(n, 'order')} ({100 * n / total:.3g}%)"
            for edges, n in orders.items()
        ],
        hoverinfo="text",
    )
    marked = [edges for edges in (fewest, true_edges) if edges is not None]
    low, high = min([*orders, *marked]), max([*orders, *marked])
    margin = 1 + (high - low) / 30
    figure = chart(
        "Edges in the model that the order gives",
        ("Random orders" if sampled else "Orders") + (" (log scale)" if log else ""),
        [bars],
        xaxis={"range": [max(low - margin, -0.6), high + margin], "dtick": 1 if high - low < 25 else None},
        yaxis={"type": "log" if log else "linear", "exponentformat": "B"},
    )
    for edges in set(marked):
        label = " = ".join(
            (["fewest"] if edges == fewest else []) + (["true graph"] if edges == true_edges else [])
        )
        if not (few and edges in orders):
            figure.add_vline(edges, line={"color": GREY, "dash": "dot"}, layer="below")
        side = "center" if len(set(marked)) == 1 else "left" if edges == max(marked) else "right"
        figure.add_annotation(
            x=edges, y=1, yref="paper", yanchor="bottom", yshift=12, xanchor=side, text=label, showarrow=False
        )
    return figure
