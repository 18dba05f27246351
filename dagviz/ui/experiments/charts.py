"""An experiment's summary as the panels that the browser draws.

Several sizes p give a line for each method. One or two give a row for each method, which reads better.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from dagviz.experiments.contenders import EMPTY, labels_of
from dagviz.experiments.run import GridCell, Record, Run
from dagviz.experiments.summary import Cell, summarize
from dagviz.figures.looks import looks_of
from dagviz.figures.style import SERIES, SERIES_NAMES

MAX_PANELS = 24
_AXIS_LABELS = {"shd": "SHD (wrong pairs; lower is better)", "seconds": "CPU seconds"}
_SHORTEST_TIME = 1e-4
_COLOURS = {"ink": "var(--ink)"} | dict(zip(SERIES_NAMES, SERIES, strict=True))


def describe(setting: GridCell, label: str, n_varies: bool) -> str:
    size = f"p = {setting.p}, n = {setting.n:,}" if n_varies else f"{setting.p} variables"
    return f"{label} on {setting.model} {setting.graphs}, {size}, {setting.scaling}"


def outcome(record: Record) -> str:
    result = record.status if record.shd is None else f"SHD {record.shd:g}"
    return f"seed {record.run.seed}: {result}"


def browser_fields(run: Run) -> dict[str, Any]:
    """A run as it goes to the browser, and as a click sends it back."""
    return run._asdict() | {"variant": list(run.variant)}


def experiment_chart(planned: Sequence[Run], records: Sequence[Record], measure: str) -> dict[str, Any]:
    """`planned` fixes the panels and the legend, so that nothing moves as the records arrive."""
    settings = sorted({run.setting for run in planned})
    present = {run.method for run in planned} - ({EMPTY.name} if measure == "seconds" else set())
    labels = labels_of(present)
    looks = looks_of(labels)
    few = len({s.p for s in settings}) <= 2 and len({s.unscaled for s in settings}) <= 3
    in_rows = few or any(s.fingerprint for s in settings)  # a user's graph has one size
    groups: dict[GridCell, list[GridCell]] = defaultdict(list)
    for setting in settings:
        groups[setting.unscaled if in_rows else setting._replace(p=0)].append(setting)
    table = summarize(records)
    n_varies, model_varies = (len({getattr(s, axis) for s in settings}) > 1 for axis in ("n", "model"))
    panels = [
        {
            "title": _title(members, in_rows, n_varies, model_varies),
            "sizes": sorted({setting.p for setting in members}),
            "scalings": sorted({setting.scaling for setting in members}),
            "points": [
                _point(setting, method, describe(setting, labels[method], n_varies), cell, measure)
                for setting in members
                for method, cell in table.get(setting, {}).items()
                if method in present
            ],
        }
        for members in list(groups.values())[:MAX_PANELS]
    ]
    return {
        "inRows": in_rows,
        "label": _AXIS_LABELS[measure],
        "log": measure == "seconds",
        "methods": [
            {"id": name, "name": labels[name], **look._asdict(), "colour": _COLOURS[look.colour]}
            for name, look in looks.items()
        ],
        "baseline": EMPTY.name,
        "panels": panels,
        "hiddenPanels": len(groups) - len(panels),
    }


def _title(members: list[GridCell], in_rows: bool, n_varies: bool, model_varies: bool) -> str:
    first = members[0]
    parts = {
        first.model: model_varies,
        first.graphs: True,
        f"p = {first.p}" if n_varies else f"{first.p} variables": in_rows and not first.fingerprint,
        f"n = {first.n:,}": n_varies,
        first.scaling: len({setting.scaling for setting in members}) == 1,
    }
    return ", ".join(part for part, is_shown in parts.items() if is_shown)


def _point(setting: GridCell, method: str, name: str, cell: Cell, measure: str) -> dict[str, Any]:
    mean, error = cell.estimate(measure)
    return {
        "method": method,
        "p": setting.p,
        "scaling": setting.scaling,
        "mean": max(mean, _SHORTEST_TIME) if mean is not None and measure == "seconds" else mean,
        "error": error,
        "value": cell.value(measure),
        "losses": cell.losses,
        "name": name,
        "run": browser_fields(cell.records[0].run),
        "repeats": [{"seed": record.run.seed, "label": outcome(record)} for record in cell.records[:20]],
    }
