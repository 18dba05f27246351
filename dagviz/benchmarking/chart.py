"""A summary as a chart for a paper: it fits the width of a page, and reads without colour.

Three or more sizes give a line for each method. Fewer give a row for each method, which reads better.
"""

import io
import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dagviz.benchmarking.captions import Captions
from dagviz.benchmarking.destination import PICTURES, path_of, save
from dagviz.errors import InputError, check_choice
from dagviz.experiments.run import ALL_SCALINGS, SHARES, GridCell
from dagviz.experiments.summary import MEASURES, Cell, Summary
from dagviz.figures.looks import Look, looks_of
from dagviz.figures.style import GREY, INK, PAPER, SERIES, SERIES_NAMES

_MOST_PANELS, _MOST_ACROSS, _WIDTH_INCHES = 60, 3, 6.5
_COLOURS = {"ink": INK} | dict(zip(SERIES_NAMES, SERIES, strict=True))
_MARKERS = {"star": "*", "circle": "o", "square": "s", "diamond": "D", "hexagon": "h", "pentagon": "p"}
_MARKERS |= {"triangle-up": "^", "triangle-down": "v", "triangle-left": "<", "triangle-right": ">"}
_MARKERS |= {"bowtie": "d", "hourglass": "H", "cross": "P", "x": "X", "bar": "_"}
_DASHES = {"solid": "-", "dash": "--", "dot": ":", "dashdot": "-.", "longdash": (0, (7, 3))}
# Each scaling's marker, and whether it is filled.
_SCALINGS = dict(zip(ALL_SCALINGS, [("o", True), ("o", False), ("s", False)], strict=True))
_SIZES = {"p": "Variables p", "n": "Rows n"}
_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "text.usetex": False,
    # Publishers refuse Type 3 fonts.
    "pdf.fonttype": 42,
    "svg.hashsalt": "dagviz",
}


class Chart(Figure):
    """A matplotlib figure, so its axes can be changed before it is saved."""

    def _bytes(self, format: str) -> bytes:
        with rc_context(_STYLE):
            self.savefig(content := io.BytesIO(), format=format, dpi=300)
        return content.getvalue()

    @property
    def svg(self) -> str:
        return self._bytes("svg").decode()

    def save(self, path: Any) -> None:
        """As .pdf, .svg or .png."""
        suffix = check_choice(path_of(path).suffix.lower(), "A chart's extension", PICTURES)
        save(path, self._bytes(suffix[1:]))

    def _repr_html_(self) -> str:
        return "<svg" + self.svg.partition("<svg")[2]


def chart_of(summary: Summary, labels: Mapping[str, str], measure: str) -> Chart:
    along = _size_axis(list(summary))
    panels: dict[GridCell, Summary] = defaultdict(dict)
    for setting, cells in summary.items():
        varied: dict[str, Any] = {along or "scaling": None}
        panels[setting._replace(**varied)][setting] = cells
    if len(panels) > _MOST_PANELS:
        raise InputError(
            f"The chart would have {len(panels)} panels, and the limit is {_MOST_PANELS}. Chart a part of "
            "the grid: saved runs are not repeated."
        )
    captions, scalings = Captions(summary), list(dict.fromkeys(setting.scaling for setting in summary))
    across = (
        len(scalings)
        if along and len(scalings) > 1
        else 2
        if len(panels) == 4
        else min(len(panels), _MOST_ACROSS)
    )
    down = math.ceil(len(panels) / across)
    height = 1.7 if along else 0.55 + len(labels) * (0.11 + 0.07 * len(scalings))
    with rc_context(_STYLE):
        chart = Chart((_WIDTH_INCHES if across > 1 else 4.2, 0.8 + down * height), layout="constrained")
        places = chart.subplots(down, across, sharey="row", squeeze=False).ravel().tolist()
        first_of_graph: dict[tuple[str, int], Axes] = {}
        for axes, (setting, panel) in zip(places, panels.items(), strict=False):
            if not along and axes is not (
                first := first_of_graph.setdefault((setting.graph_name, setting.p), axes)
            ):
                axes.sharex(first)
            title = captions.of(next(iter(panel)), along or "scaling")
            axes.set_title(_wrapped(title, 100 // across - (2 if along else 9)), parse_math=False)
            if along:
                _lines(axes, panel, labels, measure, along)
            else:
                _rows(axes, panel, labels, measure, scalings)
        for spare in places[len(panels) :]:
            spare.remove()
        _legend(chart, labels if along else {}, scalings)
        lost = any(cell.losses for cells in summary.values() for cell in cells.values())
        notes = [
            f"Data: {captions.shared}." if captions.shared else "",
            "Bars: one standard error each way.",
        ]
        notes += ["At a !, runs that failed or timed out are left out."] if lost else []
        chart.supxlabel(" ".join(notes).strip(), fontsize=7, wrap=True)
    return chart


def _size_axis(settings: list[GridCell]) -> str | None:
    if not any(setting.fingerprint for setting in settings) and len({setting.p for setting in settings}) > 2:
        return "p"
    return "n" if len({setting.n for setting in settings}) > 2 else None


def _wrapped(text: str, width: int) -> str:
    """Lines break only at commas."""
    lines: list[str] = []
    for part in text.split(", "):
        if lines and len(lines[-1]) + len(part) + 2 <= width:
            lines[-1] += f", {part}"
        else:
            lines.append(part)
    return ",\n".join(lines)


def _estimate(cell: Cell, measure: str) -> tuple[float, float]:
    mean, error = cell.estimate(measure)
    return math.nan if mean is None else mean, error or 0


def _scale(axes: Axes, axis: str, measure: str) -> None:
    if measure == "seconds":
        axes.set(**{f"{axis}scale": "log"})
    elif measure in SHARES:
        axes.set(**{f"{axis}lim": (-0.04, 1.04)})
    else:
        axes.update_datalim([(0, 0)], updatex=axis == "x", updatey=axis == "y")
        axes.autoscale(axis=axis)  # type: ignore[arg-type]
    axes.grid(axis=axis, color=GREY, alpha=0.25, linewidth=0.5)  # type: ignore[arg-type]


def _rows(axes: Axes, panel: Summary, labels: Mapping[str, str], measure: str, scalings: list[str]) -> None:
    looks, rows = looks_of(labels), {method: row for row, method in enumerate(labels)}
    for setting, cells in panel.items():
        aside = 0.26 * (scalings.index(setting.scaling) - (len(scalings) - 1) / 2)
        for method, cell in cells.items():
            (mean, error), y = _estimate(cell, measure), rows[method] + aside
            marker = _scaling_marker(setting.scaling, _COLOURS[looks[method].colour])
            axes.errorbar(mean, y, xerr=error, elinewidth=0.9, **marker)
            if cell.losses:
                # With no mean, it stands at the left edge.
                x, frame = (0, axes.get_yaxis_transform()) if math.isnan(mean) else (mean + error, "data")
                axes.annotate(
                    "!", (x, y), (5, 0), frame, "offset points", va="center", weight="bold", size=6.5
                )
    _scale(axes, "x", measure)
    axes.set_xlabel(MEASURES[measure])
    axes.set_yticks(range(len(labels)), labels.values(), parse_math=False)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    for row in range(1, len(labels), 2):
        axes.axhspan(row - 0.5, row + 0.5, color=GREY, alpha=0.08, linewidth=0)


def _scaling_marker(scaling: str, colour: str) -> dict[str, Any]:
    marker, filled = _SCALINGS[scaling]
    return {"marker": marker, "color": colour, "mfc": colour if filled else PAPER, "ms": 4, "ls": "none"}


def _line(look: Look) -> dict[str, Any]:
    return {
        "marker": _MARKERS[look.symbol],
        "color": _COLOURS[look.colour],
        "ls": _DASHES[look.dash],
        "ms": 4,
        "lw": 1.1,
    }


def _lines(axes: Axes, panel: Summary, labels: Mapping[str, str], measure: str, along: str) -> None:
    by_size = dict(sorted((getattr(setting, along), cells) for setting, cells in panel.items()))
    for method, look in looks_of(labels).items():
        points = [(size, cells[method]) for size, cells in by_size.items() if method in cells]
        estimates = [_estimate(cell, measure) for _, cell in points]
        sizes, means = [size for size, _ in points], [mean for mean, _ in estimates]
        axes.errorbar(sizes, means, [error for _, error in estimates], elinewidth=0.7, **_line(look))
        for (size, cell), mean in zip(points, means, strict=True):
            if cell.losses and not math.isnan(mean):
                axes.annotate("!", (size, mean), (3, 3), textcoords="offset points", weight="bold")
    _scale(axes, "y", measure)
    axes.set(xlabel=_SIZES[along], xscale="log" if along == "n" else "linear")
    axes.set_xticks(list(by_size), [f"{size:,}" for size in by_size])
    axes.set_xticks([], minor=True)
    if (place := axes.get_subplotspec()) and place.is_first_col():
        axes.set_ylabel(MEASURES[measure])


def _legend(chart: Chart, labels: Mapping[str, str], scalings: list[str]) -> None:
    """Of the methods' lines, or with no `labels` of the scalings' markers."""
    if labels:
        keys = [(labels[method], _line(look)) for method, look in looks_of(labels).items()]
    elif len(scalings) > 1:
        keys = [(scaling, _scaling_marker(scaling, INK)) for scaling in scalings]
    else:
        return
    columns = max(
        1, min(len(keys), int(chart.get_figwidth() * 15) // (8 + max(len(name) for name, _ in keys)))
    )
    handles = [Line2D([], [], **look) for _, look in keys]
    # Named afterwards, since matplotlib passes over a name that begins with an underscore.
    legend = chart.legend(
        handles, ["name"] * len(keys), loc="outside upper center", ncols=columns, frameon=False
    )
    for text, (name, _) in zip(legend.get_texts(), keys, strict=True):
        text.set(text=name, parse_math=False)
