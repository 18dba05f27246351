"""A neural fit's functions against the true ones, an edge at a time."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from dagviz.figures.charts import chart, plain, series
from dagviz.figures.style import GREY

Predictor = Callable[[np.ndarray], np.ndarray]
_POINTS, _ROWS = 25, 40


def in_raw_units(predict: Predictor, values: np.ndarray) -> Predictor:
    """A predictor that was fitted to the standardized `values`, for raw rows."""
    mean, scale = values.mean(axis=0), values.std(axis=0)
    return lambda rows: predict((rows - mean) / scale) * scale + mean


def dependence(
    predict: Predictor, values: np.ndarray, edge: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """The child's mean as the parent moves over its range, with the other inputs as in the first rows."""
    parent, child = edge
    low, high = np.quantile(values[:, parent], [0.01, 0.99])
    grid = np.linspace(low, high, _POINTS)
    rows = np.tile(values[:_ROWS], (_POINTS, 1, 1))
    rows[:, :, parent] = grid[:, None]
    return grid, predict(rows.reshape(-1, values.shape[1]))[:, child].reshape(_POINTS, -1).mean(axis=1)


def function_chart(
    predictors: Mapping[str, Predictor],
    values: np.ndarray,
    names: Sequence[str],
    edges: Sequence[tuple[int, int]],
) -> go.Figure:
    """One panel for each edge. The predictor named "true" is a broad grey band behind the fits."""
    traces = []
    axes: dict[str, Any] = {}
    for place, edge in enumerate(edges):
        suffix = str(place + 1) if place else ""
        for index, (name, predict) in enumerate(predictors.items()):
            x, y = dependence(predict, values, edge)
            line = (
                {"color": GREY, "width": 11}
                if name == "true"
                else series(index - ("true" in predictors))["line"]
            )
            where = {
                "xaxis": f"x{suffix}",
                "yaxis": f"y{suffix}",
                "legendgroup": name,
                "showlegend": not place,
            }
            traces.append(go.Scatter(x=x, y=y, name=name, mode="lines", line=line, **where))
        room = [(place + 0.24 * bool(place)) / len(edges), (place + 1) / len(edges)]
        parent, child = (plain(names[node]) for node in edge)
        axes[f"xaxis{suffix}"] = {"domain": room, "anchor": f"y{suffix}", "title": {"text": parent}}
        axes[f"yaxis{suffix}"] = {
            "anchor": f"x{suffix}",
            "title": {"text": f"mean of {child}", "standoff": 4},
        }
    return chart(traces=traces, **axes)
