"""Variances in causal order."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from dagviz.figures.charts import chart, plain
from dagviz.figures.style import BLUE, GREY
from dagviz.words import number


def variance_bars(
    variances: np.ndarray, names: Sequence[str], order: Sequence[int], x_title: str
) -> go.Figure:
    """Raw variances, against the 1 that standardizing makes of each."""
    places, heights = list(range(len(order))), variances[list(order)]
    labels = [plain(names[i]) for i in order]
    raw = go.Bar(x=places, y=heights, name="raw", marker_color=BLUE, hovertext=labels, hoverinfo="text+y")
    if len(order) <= 12:
        raw.update(text=[number(height) for height in heights], textposition="outside", cliponaxis=False)
    flat = go.Bar(
        x=places, y=[1] * len(order), name="standardized", marker={"color": GREY, "pattern_shape": "/"}
    )
    spread = max(heights.max(), 1) / min(heights.min(), 1)
    return chart(
        x_title,
        "Variance",
        [raw, flat],
        xaxis={"tickvals": places, "ticktext": labels},
        yaxis={"type": "log" if spread > 200 else "linear", "exponentformat": "power"},
    )
