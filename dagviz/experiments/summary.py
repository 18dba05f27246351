"""Means over repeats, which always say how many runs they leave out."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from dagviz.experiments.contenders import labels_of
from dagviz.experiments.run import FAILED, SHARES, TIMED_OUT, GridCell, Record
from dagviz.words import listed

MEASURES = {
    "shd": "SHD",
    "precision": "Precision of adjacencies",
    "recall": "Recall of adjacencies",
    "arrow_precision": "Precision of arrows",
    "arrow_recall": "Recall of arrows",
    "gap": "Gap to the best score",
    "seconds": "CPU seconds",
}


class Cell(NamedTuple):
    """The repeats of one method in one setting."""

    records: list[Record]

    def _by_seed(self, measure: str) -> dict[int, float]:
        finished = {each.run.seed: getattr(each, measure) for each in self.records if each.shd is not None}
        return {seed: value for seed, value in finished.items() if value is not None}

    def values(self, measure: str, against: "Cell | None" = None) -> list[float]:
        """Of the finished runs. Less those of `against`, on the data sets that both finished."""
        own = self._by_seed(measure)
        if against is None:
            return list(own.values())
        return [own[seed] - value for seed, value in against._by_seed(measure).items() if seed in own]

    def estimate(self, measure: str, against: "Cell | None" = None) -> tuple[float | None, float | None]:
        """The mean of the `values`, and its standard error if there are two or more."""
        if not (values := self.values(measure, against)):
            return None, None
        mean, count = statistics.fmean(values), len(values)
        squares = math.fsum((value - mean) ** 2 for value in values)
        return mean, math.sqrt(squares / (count - 1) / count) if count > 1 else None

    @property
    def losses(self) -> str:
        """Such as "2 of 5 timed out"; empty if every run finished."""
        statuses = [record.status for record in self.records]
        lost = [status for status in (TIMED_OUT, FAILED) if status in statuses]
        return ", ".join(f"{statuses.count(status)} of {len(statuses)} {status}" for status in lost)

    def caveat(self, measure: str, against: "Cell | None" = None) -> str:
        """On the runs that the estimate leaves out."""
        if against is None and self.losses:
            return self.losses
        used = len(self.values(measure, against))
        return f"on {used} of {len(self.records)} data sets" if 0 < used < len(self.records) else ""

    def value(self, measure: str, against: "Cell | None" = None) -> str:
        mean, error = self.estimate(measure, against)
        if mean is None:
            return "none"
        places = _places(measure, max(abs(mean), error or 0))
        sign = "" if against is None else "+"
        return f"{mean:{sign}z.{places}f}" + ("" if error is None else f" ± {error:.{places}f}")

    def text(self, measure: str, against: "Cell | None" = None) -> str:
        caveat = self.caveat(measure, against)
        return self.value(measure, against) + (f" ({caveat})" if caveat else "")


def _places(measure: str, size: float) -> int:
    if measure in SHARES:
        return 2
    # Two significant digits of a short time or a small gap.
    return 1 if measure == "shd" or size >= 1 else 1 - math.floor(math.log10(max(size, 1e-3)))


Summary = dict[GridCell, dict[str, Cell]]


def summarize(records: Iterable[Record]) -> Summary:
    """Settings, methods and seeds come sorted, whatever the order in which the runs ended."""
    records = list(records)
    rank = {method: place for place, method in enumerate(labels_of(r.run.method for r in records))}
    table: Summary = defaultdict(dict)
    for record in sorted(records, key=lambda r: (r.run.setting, rank[r.run.method], r.run.seed)):
        table[record.run.setting].setdefault(record.run.method, Cell([])).records.append(record)
    return dict(table)


def failures(records: Iterable[Record], labels: Mapping[str, str]) -> list[str]:
    """A sentence on each method's first failure. Methods that failed together, for one cause, share it."""
    first: dict[str, Record] = {}
    for record in records:
        if record.status == FAILED:
            first.setdefault(record.run.method, record)
    who: dict[tuple[str, int, str], list[str]] = defaultdict(list)
    for method in filter(first.__contains__, labels):
        run = first[method].run
        who[f"{run.setting.graphs} with {run.p} variables", run.seed, first[method].message].append(
            labels[method]
        )
    return [
        f"The first failure of {listed(names)} was on {data}, with the seed {seed}. {cause}"
        for (data, seed, cause), names in who.items()
    ]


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
