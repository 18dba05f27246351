"""Results against the factor on one variable."""

import math
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from dagviz.demonstrations.units import LimitPoint, Sweep
from dagviz.figures.charts import chart, plain
from dagviz.figures.geometry.names import short_names
from dagviz.figures.style import BLUE, GREEN, GREY, ORANGE, PURPLE
from dagviz.solvers.methods import AUTO
from dagviz.ui.scale.cards import described, proof_of
from dagviz.words import number

# Longer names stack the legend, which squeezes the lanes.
_LEGEND_NAME = 12


def _factor_axis(factors: Sequence[float], most: int = 7) -> dict[str, Any]:
    low, high = math.log10(factors[0]), math.log10(factors[-1])
    ticks = (
        [0.1, 0.3, 1, 3, 10]
        if high <= 1
        else [10 ** (low + (high - low) * k / (most - 1)) for k in range(most)]
    )
    margin = (high - low) / 30
    return {
        "type": "log",
        "range": [low - margin, high + margin],
        "tickvals": ticks,
        "ticktext": [number(tick) for tick in ticks],
    }


def _upright(at: float, colour: str, dash: str) -> dict[str, Any]:
    line = {"color": colour, "dash": dash, "width": 2}
    return {
        "type": "line",
        "x0": at,
        "x1": at,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": line,
        "layer": "below",
    }


def sweep_chart(found: Sweep, names: Sequence[str]) -> go.Figure:
    """A lane for each method: its arrow at each factor, over the count of pairs that changed."""
    labels = short_names(names, _LEGEND_NAME)
    name, partner = plain(labels[found.variable]), plain(labels[found.partner])
    lanes = {method: title for method, (title, _) in described(len(names)).items()}
    marks = {
        "out": (f"{name} → {partner}", "triangle-right", BLUE),
        "in": (f"{name} ← {partner}", "triangle-left", ORANGE),
        "undirected": (f"{name} — {partner} (either way)", "square", GREEN),
        "none": ("no edge", "circle-open", GREY),
    }
    traces = []
    for mark, (label, symbol, colour) in marks.items():
        points = [
            (factor, lane, str(change))
            for lane, method in enumerate(lanes)
            for factor, arrow, change in zip(
                found.factors, found.arrows[method], found.changes[method], strict=True
            )
            if arrow == mark
        ]
        if points:
            x, y, text = zip(*points, strict=True)
            traces.append(
                go.Scatter(
                    x=x,
                    y=y,
                    text=text,
                    name=label,
                    mode="markers+text",
                    textposition="bottom center",
                    marker={"symbol": symbol, "color": colour, "size": 19},
                    hovertemplate="× %{x:.3g}: %{text} pairs changed",
                )
            )
    lanes[AUTO] += "<br>(sees only correlations)"
    yaxis = {
        "tickvals": list(range(len(lanes))),
        "ticktext": list(lanes.values()),
        "range": [len(lanes) - 0.35, -0.5],
        "zeroline": False,
    }
    figure = chart(
        f"Factor on {plain(names[found.variable])}",
        "",
        traces,
        xaxis=_factor_axis(found.factors),
        yaxis=yaxis,
        showlegend=True,
    )
    if found.flip:
        at = math.sqrt(found.flip[0] * found.flip[1])
        figure.add_shape(_upright(at, PURPLE, "dash"), name="least squares flips", showlegend=True)
    return figure


def limit_chart(points: Sequence[LimitPoint], name: str, delta: float, chosen: float) -> go.Figure:
    """The optimum's smallest weight at each factor, marked by whether its CPDAG is the original one."""
    factors = [point.factor for point in points]
    line = {"color": PURPLE, "dash": "dash", "width": 3}
    traces = [go.Scatter(x=[factors[0], factors[-1]], y=[delta] * 2, name="δ", mode="lines", line=line)]
    for changed, label, symbol, colour in (
        (False, "same graph", "circle", GREEN),
        (True, "graph changed", "x", ORANGE),
    ):
        group = [point for point in points if bool(point.change) == changed]
        traces.append(
            go.Scatter(
                x=[point.factor for point in group],
                y=[point.smallest for point in group],
                text=[proof_of(point) for point in group],
                name=label,
                mode="markers",
                marker={"symbol": symbol, "color": colour, "size": 14},
                hovertemplate="× %{x:.3g}: %{y:.3g}, %{text}",
            )
        )
    return chart(
        f"Factor on {plain(name)}",
        "Smallest weight",
        traces,
        xaxis=_factor_axis(factors, 5),
        yaxis={"type": "log", "exponentformat": "e", "dtick": 2},
        shapes=[_upright(chosen, GREY, "dot")],
    )
