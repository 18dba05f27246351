"""What the bootstrap returns."""

from dataclasses import dataclass

import numpy as np

from dagviz.display import Display
from dagviz.graphs.knowledge import Knowledge
from dagviz.solvers.shares import EdgeShares
from dagviz.words import count


@dataclass(frozen=True, eq=False)
class EdgeFrequencies(EdgeShares):
    """Shares of the fitted resamples, by their CPDAGs. adjacent = directed + directed.T + undirected."""

    names: tuple[str, ...]
    adjacent: np.ndarray
    """The share in which i and j are joined in any way. Symmetric."""
    directed: np.ndarray
    """[i, j] is the share with a compelled i → j. Knowledge can be behind that: see `without_knowledge`."""
    undirected: np.ndarray
    """The share in which i and j are joined, and the Markov class has both directions. Symmetric."""
    resamples: int
    """How many were fitted. With none, every share is 0."""
    failed: int
    """How many more could not be fitted, since a column came out constant or collinear."""
    notes: tuple[str, ...] = ()
    """What a reader of the shares should be told."""
    by_knowledge: np.ndarray | None = None
    """[i, j] is the part of `undirected` in which knowledge gives i → j. None without knowledge."""
    without_knowledge: "EdgeFrequencies | None" = None
    """What the same resamples say by themselves. None unless knowledge was given."""
    _knowledge: Knowledge | None = None

    _source = "The bootstrap"

    def __repr__(self) -> str:
        size = f"{count(self.resamples, 'resample')} on {count(len(self.names), 'variable')}"
        failures = f", {count(self.failed)} more failed" if self.failed else ""
        return f"<EdgeFrequencies of {size}{failures}>"

    @property
    def _arrows(self) -> np.ndarray:
        return self.directed if self.by_knowledge is None else self.directed + self.by_knowledge

    def _columns(self) -> dict[str, np.ndarray]:
        if (known := self.by_knowledge) is None:
            return super()._columns()
        return super()._columns() | {"forward_by_knowledge": known, "backward_by_knowledge": known.T}

    def _percent(self, share: float) -> str:
        return f"{share:.0%}"

    def _meaning(self) -> list[str]:
        resamples = count(self.resamples, "resample")
        if not self.without_knowledge:
            return [f"A percentage says how many of {resamples} had that edge."]
        return [
            f"Two percentages say how many of {resamples} had that arrow: first with the knowledge, then "
            "without it. On a line, they count an edge in any direction."
        ]

    def _says(self, edge: str, share: float) -> str:
        return f"From the data alone, {share:.0%} of the resamples have {edge}"

    def _display(self) -> Display:
        return self._picture(repr(self)[1:-1], "Joined in at least half of the resamples", list(self.notes))
