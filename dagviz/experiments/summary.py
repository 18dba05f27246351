"""Means over repeats, which always say how many runs they leave out."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dagviz.experiments.contenders import all_contenders
from dagviz.experiments.grid import FAILED, TIMED_OUT, Record, Run
from dagviz.models.variant import Variant

MEASURES = {"shd": "SHD", "seconds": "CPU seconds"}


class GridCell(NamedTuple):
    """A kind of data set: a run without its method and its seed."""

    model: str
    graph: str
    k: float
    p: int
    n: int
    scaling: str
    variant: Variant

    @classmethod
    def of(cls, run: Run) -> "GridCell":
        return cls(run.model, run.graph, run.k, run.p, run.n, run.scaling, run.variant)

    @property
    def graphs(self) -> str:
        return f"{self.graph}{self.k:g}" + (f" ({label})" if (label := self.variant.label) else "")


class Cell(NamedTuple):
    """The repeats of one method in one setting."""

    records: list[Record]

    def estimate(self, measure: str) -> tuple[float | None, float | None]:
        """The mean over the finished runs, and its standard error if there are two or more."""
        values = [getattr(record, measure) for record in self.records if record.shd is not None]
        error = statistics.stdev(values) / math.sqrt(len(values)) if len(values) > 1 else None
        return statistics.fmean(values) if values else None, error

    @property
    def losses(self) -> str:
        """Such as "2 of 5 timed out"; empty if every run finished."""
        statuses = [record.status for record in self.records]
        lost = [status for status in (TIMED_OUT, FAILED) if status in statuses]
        return ", ".join(f"{statuses.count(status)} of {len(statuses)} {status}" for status in lost)

    def value(self, measure: str) -> str:
        mean, error = self.estimate(measure)
        if mean is None:
            return "none"
        # Two significant digits of a short time.
        places = 1 if measure == "shd" or mean >= 1 else 1 - math.floor(math.log10(max(mean, 1e-3)))
        return f"{mean:.{places}f}" + ("" if error is None else f" ± {error:.{places}f}")

    def text(self, measure: str) -> str:
        return self.value(measure) + (f" ({self.losses})" if self.losses else "")


def summarize(records: Iterable[Record]) -> dict[GridCell, dict[str, Cell]]:
    """Settings, methods and seeds come sorted, whatever the order in which the runs ended."""
    records = list(records)
    rank = {method: place for place, method in enumerate(all_contenders(r.run.method for r in records))}
    table: dict[GridCell, dict[str, Cell]] = defaultdict(dict)
    for record in sorted(records, key=lambda r: (GridCell.of(r.run), rank[r.run.method], r.run.seed)):
        table[GridCell.of(record.run)].setdefault(record.run.method, Cell([])).records.append(record)
    return dict(table)


def tally(records: Sequence[Record]) -> str:
    statuses = [record.status for record in records]
    notes = {
        TIMED_OUT: "Left out of the means, for passing the time limit",
        FAILED: "Left out of the means, for failing",
        "not converged": "In the means, though the solver ended before it settled",
    }
    lost = [f"{note}: {statuses.count(status):,}." for status, note in notes.items() if status in statuses]
    whole = [] if {TIMED_OUT, FAILED} & set(statuses) else ["None failed or timed out."]
    return " ".join([f"Runs: {len(statuses):,}.", *whole, *lost])


def markdown(records: Sequence[Record]) -> str:
    """A table for each measure, with a row for each setting and a column for each method."""
    table = summarize(records)
    contenders = all_contenders(record.run.method for record in records)
    methods = [method for method in contenders if any(method in cells for cells in table.values())]
    lines = []
    for measure, title in MEASURES.items():
        rows = [
            ["Data", "p", "n", *(contenders[method].label for method in methods)],
            ["---"] * (3 + len(methods)),
        ]
        for setting, cells in table.items():
            data = f"{setting.model} {setting.graphs}, {setting.scaling}"
            texts = (cells[method].text(measure) if method in cells else "" for method in methods)
            rows.append([data, str(setting.p), str(setting.n), *texts])
        heading = f"{title}, mean ± standard error over the finished runs:"
        lines += [heading, "", *(f"| {' | '.join(row)} |" for row in rows), ""]
    return "\n".join([*lines, tally(records)])
