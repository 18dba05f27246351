"""The charts of the repeated samples and of the δ study."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from dagviz.experiments.consistency import OURS, SCORES, SIZES, Tally, wilson_band
from dagviz.experiments.delta_study import DELTAS, DeltaStudy
from dagviz.figures.charts import chart, series
from dagviz.figures.style import DASHES, PURPLE, SERIES, count, number

_SHARE_AXIS = {"range": [-0.05, 1.05], "tickformat": ".0%", "dtick": 0.25}


def share_panels(tally: Tally) -> list[dict[str, Any]]:
    """The two panels, as plain data for the browser to draw."""

    def curve(index: int, name: str, successes: np.ndarray) -> dict[str, Any]:
        low, high = wilson_band(successes, tally.repeats)
        # Lines often coincide at 0% or 100%, so each is thinner than the one below it.
        look = {"colour": SERIES[index], "dash": DASHES[index], "width": 6 - index}
        points = np.column_stack([SIZES, successes / tally.repeats])
        band = np.column_stack([SIZES + SIZES[::-1], [*high, *low[::-1]]])
        return {"name": name, "points": points.tolist(), "band": band.tolist(), **look}

    questions = {
        "Every optimal graph is in E_min": tally.in_minimal,
        "The optimal graphs are the MEC": tally.is_mec,
    }
    return [
        {"title": title, "series": [curve(index, name, successes[name]) for index, name in enumerate(SCORES)]}
        for title, successes in questions.items()
    ]


def shares_sentence(tally: Tally) -> str:
    total = tally.repeats * len(SIZES)
    if tally.certified == total:
        proof = "are certified in every sample"
    elif tally.certified:
        proof = f"are certified in {count(tally.certified)} of {count(total)} samples, else the best found"
    else:
        proof = "are the best found, not certified"
    return (
        f"At n = 10⁶, {OURS} lands in E_min in {tally.in_minimal[OURS][-1]} of {tally.repeats} samples, "
        f"and on the MEC in {tally.is_mec[OURS][-1]}. Its optima {proof}."
    )


def delta_chart(study: DeltaStudy) -> go.Figure:
    optimum = _line(DELTAS, study.optimum_shd, "optimum over all orders (best found)", 1, 1)
    traces = [
        _line(DELTAS, study.shd, "gradient solver", 0, 1),
        optimum | {"marker": optimum["marker"] | {"size": 7}},
        _line(DELTAS, study.distance, "gradient solver", 0, 2) | {"showlegend": False},
        *_share(DELTAS, study.reached, study.starts, "gradient solver", 0, 3),
    ]
    traces[-1]["showlegend"] = False
    most, farthest = max(study.shd.max(), study.optimum_shd.max(), 1), max(study.distance.max(), 0.1)
    layout = _panels(
        {
            "SHD of the best start": {"range": [-0.05 * most, 1.05 * most], "dtick": 1},
            "Its distance to E<sub>min</sub>": {"range": [-0.05 * farthest, 1.05 * farthest]},
            "Starts that reach E<sub>min</sub>": _SHARE_AXIS,
        },
        {"title": {"text": "δ"}, "range": [-0.03, 1.04], "dtick": 0.25, "zeroline": False},
    )
    layout["shapes"] = [
        {
            **{"type": "line", "xref": f"x{panel}", "yref": "paper", "x0": study.tau, "x1": study.tau},
            **{"y0": 0, "y1": 1, "line": {"color": PURPLE, "dash": "dot", "width": 3}},
            **{"name": f"τ = {number(study.tau)}", "showlegend": not panel},
        }
        for panel in ("", 2, 3)
    ]
    return chart(traces=traces, **layout)


def _line(x: tuple[float, ...], y: np.ndarray, name: str, index: int, panel: int) -> dict[str, Any]:
    place = {"xaxis": f"x{panel}", "yaxis": f"y{panel}", "legendgroup": name}
    return {"x": x, "y": y.tolist(), "name": name, "mode": "lines+markers", **place, **series(index)}


def _share(
    x: tuple[float, ...], successes: np.ndarray, trials: int, name: str, index: int, panel: int
) -> list[dict[str, Any]]:
    """A confidence band, and its line."""
    line = _line(x, successes / trials, name, index, panel)
    low, high = wilson_band(successes, trials)
    band = line | {"x": x + x[::-1], "y": [*high, *low[::-1]], "mode": "none", "fill": "toself"}
    band |= {"fillcolor": line["line"]["color"], "opacity": 0.16, "showlegend": False, "hoverinfo": "skip"}
    return [band, line]


def _panels(y_axes: dict[str, dict[str, Any]], x_axis: dict[str, Any]) -> dict[str, Any]:
    """The layout of titled panels side by side, under one legend."""
    layout: dict[str, Any] = {
        "annotations": [],
        "margin": {"l": 10, "r": 10, "t": 75, "b": 10},
        "legend": {
            "orientation": "h",
            "x": 0.5,
            "xanchor": "center",
            "y": 0.99,
            "yanchor": "top",
            "yref": "container",
        },
    }
    gap = 0.07
    step = (1 + gap) / len(y_axes)
    for index, (title, y_axis) in enumerate(y_axes.items()):
        suffix, left, right = index + 1 if index else "", index * step, min((index + 1) * step - gap, 1)
        layout[f"xaxis{suffix}"] = x_axis | {"domain": [left, right], "anchor": f"y{suffix}"}
        layout[f"yaxis{suffix}"] = y_axis | {"anchor": f"x{suffix}"}
        place = {"x": (left + right) / 2, "y": 1, "xanchor": "center", "yanchor": "bottom"}
        layout["annotations"].append(
            {"text": f"<b>{title}</b>", "xref": "paper", "yref": "paper", "showarrow": False, **place}
        )
    return layout
