"""The charts of the repeated samples and of the δ study."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from dagviz.demonstrations.consistency import OURS, SCORES, SIZES, Successes, wilson_band
from dagviz.demonstrations.delta_study import DELTAS, DeltaStudy
from dagviz.figures.charts import chart, series
from dagviz.figures.style import DASHES, PURPLE, SERIES
from dagviz.words import count, number

_SHARE_AXIS = {"range": [-0.05, 1.05], "tickformat": ".0%", "dtick": 0.25}


def share_panels(tally: Successes) -> list[dict[str, Any]]:
    """The two panels, as plain data for the browser to draw."""

    def curve(index: int, name: str, successes: np.ndarray) -> dict[str, Any]:
        low, high = wilson_band(successes, tally.repeats)
        # Lines often coincide at 0% or 100%, so each is thinner than the one below it.
        look = {"colour": SERIES[index], "dash": DASHES[index], "width": 6 - index}
        points = np.column_stack([SIZES, successes / tally.repeats])
        band = np.column_stack([SIZES + SIZES[::-1], [*high, *low[::-1]]])
        return {"name": name, "points": points.tolist(), "band": band.tolist(), **look}

    questions = {
        "Every best graph is a simplest one (E_min)": tally.in_minimal,
        "The best graphs are exactly the true class": tally.is_mec,
    }
    return [
        {"title": title, "series": [curve(index, name, successes[name]) for index, name in enumerate(SCORES)]}
        for title, successes in questions.items()
    ]


def shares_sentence(tally: Successes) -> str:
    total = tally.repeats * len(SIZES)
    proof = ""
    if tally.certified < total:
        where = (
            f"In {count(total - tally.certified)} of all {count(total)} samples"
            if tally.certified
            else "At this λ and δ"
        )
        proof = f" {where}, the best graphs found are not proved best."
    return (
        f"With a million rows, {OURS} picks only simplest graphs in {tally.in_minimal[OURS][-1]} of "
        f"{tally.repeats} samples, and exactly the true class in {tally.is_mec[OURS][-1]}.{proof}"
    )


def delta_sentence(study: DeltaStudy) -> str:
    right, below = study.shd == 0, np.array(DELTAS) < study.tau
    return (
        f"The best start finds the true class at {(right & below).sum()} of the "
        f"{count(below.sum(), 'value')} of δ under τ = {number(study.tau)}, and at {(right & ~below).sum()} "
        f"of the {(~below).sum()} above it."
    )


def delta_charts(study: DeltaStudy) -> list[go.Figure]:
    solver = _line(study.shd, "solver", 0)
    optimum = _line(study.optimum_shd, "search of all orders", 1)
    most, farthest = max(study.shd.max(), study.optimum_shd.max(), 1), max(study.distance.max(), 0.1)
    return [
        _against_delta(
            "Wrong pairs, best start",
            [solver, optimum | {"marker": optimum["marker"] | {"size": 7}}],
            {"range": [-0.05 * most, 1.05 * most], "dtick": 1},
            study.tau,
        ),
        _against_delta(
            "Its weights' distance to E_min",
            [_line(study.distance, "solver", 0)],
            {"range": [-0.05 * farthest, 1.05 * farthest]},
            study.tau,
        ),
        _against_delta(
            "Starts that end in E_min", _share(study.reached, study.starts), _SHARE_AXIS, study.tau
        ),
    ]


def _line(y: np.ndarray, name: str, index: int) -> dict[str, Any]:
    return {"x": DELTAS, "y": y.tolist(), "name": name, "mode": "lines+markers", **series(index)}


def _share(successes: np.ndarray, trials: int) -> list[dict[str, Any]]:
    """A confidence band, and its line."""
    line = _line(successes / trials, "solver", 0)
    low, high = wilson_band(successes, trials)
    band = line | {"x": DELTAS + DELTAS[::-1], "y": [*high, *low[::-1]], "mode": "none", "fill": "toself"}
    band |= {"fillcolor": line["line"]["color"], "opacity": 0.16, "showlegend": False, "hoverinfo": "skip"}
    return [band, line]


def _against_delta(title: str, traces: list[dict[str, Any]], y_axis: dict[str, Any], tau: float) -> go.Figure:
    upright = {"type": "line", "yref": "paper", "x0": tau, "x1": tau, "y0": 0, "y1": 1}
    heading = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"}
    mark = {"x": tau, "yref": "paper", "y": 0.93, "xanchor": "left", "xshift": 4}
    return chart(
        "δ",
        traces=traces,
        xaxis={"range": [-0.03, 1.04], "dtick": 0.25, "zeroline": False},
        yaxis=y_axis,
        shapes=[upright | {"line": {"color": PURPLE, "dash": "dot", "width": 3}}],
        annotations=[
            heading | {"text": f"<b>{title}</b>", "showarrow": False, "yshift": 34},
            mark | {"text": f"τ = {number(tau)}", "showarrow": False},
        ],
        margin={"l": 10, "r": 10, "t": 70, "b": 10},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        showlegend=True,
    )
