"""What the check of scale invariance found, in words and as a table."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dagviz.display import Display
from dagviz.errors import quoted
from dagviz.graphs.graph import Graph
from dagviz.report import Report
from dagviz.solvers.pag_result import differing_pairs
from dagviz.words import count, listed

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("units", "fits", "changed", "largest SHD")
_VERDICTS = {True: "no change found", False: "depends on the units", None: "cannot tell"}
_MOST_LISTED = 8


class UnitTrial(NamedTuple):
    units: str
    factors: np.ndarray
    cpdag: np.ndarray
    shd: int
    """From the first answer."""


@dataclass(frozen=True, eq=False, repr=False)
class ScaleCheck(Report):
    method: str
    names: tuple[str, ...]
    original: np.ndarray
    """The CPDAG in the data's own units."""
    trials: tuple[UnitTrial, ...] = ()
    """Every fit, in order."""
    invariant: bool | None = None
    """None if the method's own randomness hides the answer, or the check was stopped."""
    factors: np.ndarray | None = None
    """The smallest change of units found that changes the answer: a factor for each column."""
    changed: np.ndarray | None = None
    """The CPDAG in those units."""
    stopped: bool = False
    of_pags: bool = False
    """Whether the method returns PAGs. Each graph here is then a matrix of marks, and no CPDAG."""
    coded: tuple[str, ...] = ()
    """The categories and ranks. For them, any factor but 1 stands for renamed and reordered levels."""

    @property
    def verdict(self) -> str:
        if self.coded and self.invariant is False:
            return f"depends on {self._varied}"
        return _VERDICTS[self.invariant]

    @property
    def _varied(self) -> str:
        units = ["the units"] if len(self.coded) < len(self.names) else []
        return listed([*units, *(["the names and order of the levels"] if self.coded else [])])

    @property
    def steady(self) -> bool:
        """Whether the same data always gave the same answer."""
        seen: dict[bytes, np.ndarray] = {}
        return all(
            np.array_equal(seen.setdefault(trial.factors.tobytes(), trial.cpdag), trial.cpdag)
            for trial in self.trials
        )

    def sentences(self) -> list[str]:
        if self.stopped:
            return ["The check was stopped before it reached a verdict."]
        if self.invariant and self.coded:
            return [
                f"All {len(self.trials)} fits gave the same graph, whatever {self._varied}. A category has "
                "no units, so the check renamed and reordered its levels, and reversed those of any rank. "
                "This is evidence, and no proof: other data may still change the graph."
            ]
        if self.invariant:
            return [
                f"All {len(self.trials)} fits gave the same graph, whatever the units. This is evidence, "
                "and no proof: other data or other units may still change the graph."
            ]
        if self.factors is None or self.changed is None:
            return [
                "The method gave different graphs on the very same data, and new units changed them no more "
                "than chance would. Give the method a fixed random seed, and check again."
            ]
        factors = zip(self.names, self.factors, strict=True)
        moved = [f"{name} × {s:.4g}" for name, s in factors if s != 1 and name not in self.coded]
        shown = ", ".join(moved[:_MOST_LISTED])
        shown += f" and {len(moved) - _MOST_LISTED} more" if len(moved) > _MOST_LISTED else ""
        pairs = count(differing_pairs(self.original, self.changed), "pair")
        if self.coded:
            also = f", and multiply the numbers like this: {shown}" if moved else ""
            return [
                f"Its graph changes at {pairs} of variables if you rename and reorder the levels of "
                f"{quoted(self.coded, _MOST_LISTED)}{also}."
            ]
        return [
            f"Its graph changes at {pairs} of variables if you multiply the data like this: {shown}.",
            "That is the smallest such change that the check found."
            if self.steady
            else "The graph also varies on the very same data, but new units change it by more than chance.",
        ]

    def summary(self) -> str:
        return " ".join([f"{self._display().headline}.", *self.sentences()])

    def rows(self) -> list[tuple[str, int, int, int]]:
        """For each kind of units, as COLUMNS says."""
        kinds: dict[str, list[int]] = {}
        for trial in self.trials:
            kinds.setdefault(trial.units.partition(",")[0], []).append(trial.shd)
        return [(units, len(found), sum(map(bool, found)), max(found)) for units, found in kinds.items()]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows(), columns=list(COLUMNS))

    def _drawn(self, graph: np.ndarray) -> Graph | np.ndarray:
        return Graph(self.names, graph, ancestral=True, is_class=True) if self.of_pags else graph

    def _display(self) -> Display:
        graphs = {"Original units": self.original}
        if self.changed is not None:
            graphs["Changed units"] = self.changed
        shown = {title: self._drawn(graph) for title, graph in graphs.items()}
        return Display(f"{self.method}: {self.verdict}", self.sentences(), shown, self.names)
