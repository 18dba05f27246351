"""What a bootstrap and a posterior have in common: a support, from 0 to 1, for each edge and arrow."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from dagviz.display import Display
from dagviz.graphs.dag import Edge, edges
from dagviz.graphs.knowledge import Knowledge
from dagviz.graphs.patterns import arrows_of
from dagviz.report import Report
from dagviz.solvers.credit import conflicts_of, tiers_of

if TYPE_CHECKING:
    import pandas as pd

_ADVICE = (
    "The data speak against the knowledge there. If you are sure of the knowledge, keep it: the data can "
    "mislead when the model does not suit them, as when a common cause is hidden. Otherwise, check it."
)
DASHED = "Dashed green arrows follow from the knowledge: the data alone do not settle them that way."
BOTH_SUPPORTS = "With your knowledge / from the data alone"
SUPPORT_HEADER = "A", "B", "Joined", "A → B", "B → A", "A — B"


class EdgeShares(Report):
    names: tuple[str, ...]
    adjacent: np.ndarray
    directed: np.ndarray
    undirected: np.ndarray
    without_knowledge: "EdgeShares | None"
    _knowledge: Knowledge | None
    _source: ClassVar[str]
    """To open a sentence, as in "The bootstrap"."""

    @abstractmethod
    def _percent(self, share: float) -> str: ...

    @abstractmethod
    def _meaning(self) -> list[str]:
        """What the percentages of `_label` mean."""

    @abstractmethod
    def _says(self, edge: str, share: float) -> str:
        """That the data alone give an edge, which is in words, this support."""

    @property
    def _arrows(self) -> np.ndarray:
        """[i, j] is the support of i → j, whatever gave it the direction."""
        return self.directed

    def _support(self) -> tuple[np.ndarray, np.ndarray]:
        """That of the edges and of the arrows which knowledge could rule out."""
        return self.adjacent, self.directed

    @property
    def conflicts(self) -> tuple[str, ...]:
        """Sentences on what the knowledge rules out, and the data alone give 80% or more."""
        if not (alone := self.without_knowledge) or not self._knowledge:
            return ()
        found = conflicts_of(self._knowledge, self.names, *alone._support(), self._says)
        return (*found, _ADVICE) if found else ()

    def majority(self) -> tuple[np.ndarray, frozenset[Edge]]:
        """The pairs mostly joined, as an arrow only if that wins outright; and the knowledge's arrows."""
        pattern = (self.adjacent >= 0.5) & ~(self._arrows > self.adjacent / 2).T
        known = owed_to_knowledge(self, pattern)
        for source, target in known:
            pattern[target, source] = True
        return pattern, known

    def to_frame(self) -> "pd.DataFrame":
        """A row for each pair that was ever joined, with the knowledge or without, the surest first."""
        import pandas as pd

        return pd.DataFrame(self.rows(), columns=["source", "target", *self._all_columns()])

    def rows(self) -> list[dict[str, Any]]:
        ever, columns = self.adjacent + (self.without_knowledge or self).adjacent, self._all_columns()
        return [
            {"source": self.names[i], "target": self.names[j]}
            | {key: float(each[i, j]) for key, each in columns.items()}
            for i, j in sorted(edges(np.triu(ever)), key=lambda pair: -self.adjacent[pair])
        ]

    def _columns(self) -> dict[str, np.ndarray]:
        columns = {"adjacent": self.adjacent, "forward": self.directed, "backward": self.directed.T}
        return columns | {"undirected": self.undirected}

    def _all_columns(self) -> dict[str, np.ndarray]:
        alone = self.without_knowledge._columns() if self.without_knowledge else {}
        return self._columns() | {f"{key}_without_knowledge": each for key, each in alone.items()}

    def _label(self, i: int, j: int, arrow: bool) -> str:
        """With knowledge an arrow has its own two supports, since the direction is what is in question."""
        if not (alone := self.without_knowledge):
            return self._percent(self.adjacent[i, j])
        return " / ".join(
            self._percent((each._arrows if arrow else each.adjacent)[i, j]) for each in (self, alone)
        )

    def _labels(self) -> dict[Edge, str]:
        """For the majority graph."""
        pattern, known = self.majority()
        return {(i, j): self._label(i, j, (i, j) in known or not pattern[j, i]) for i, j in edges(pattern)}

    def _picture(self, headline: str, title: str, sentences: list[str]) -> Display:
        pattern, known = self.majority()
        legend = self._meaning()[:1] if self.without_knowledge and pattern.any() else []
        said = [*legend, *([DASHED] if known else []), *self.conflicts, *sentences]
        headline += ", with and without the knowledge" if self.without_knowledge else ""
        tiers = tiers_of(self._knowledge, self.names)
        return Display(headline, said, {title: pattern}, self.names, self._labels(), known, tiers=tiers)


def owed_to_knowledge(shares: EdgeShares, pattern: np.ndarray) -> frozenset[Edge]:
    """The pattern's arrows that the data alone do not mostly give: too seldom joined, or not that way."""
    if not (alone := shares.without_knowledge):
        return frozenset()
    # An edge that is faint either way is owed to the knowledge only if that more than doubles it.
    joined = (alone.adjacent >= 0.5) | (shares.adjacent < 0.5) & (alone.adjacent >= shares.adjacent / 2)
    return frozenset(edges(arrows_of(pattern) & ~(joined & (alone.directed > alone.adjacent / 2))))


def support_table(shares: EdgeShares, least: float) -> list[list[str]]:
    """The rows under SUPPORT_HEADER, for pairs that reach `least`; with knowledge, and without."""
    sides = [each for each in (shares, shares.without_knowledge) if each]
    columns = [
        (each.adjacent, each._arrows, each._arrows.T, each.adjacent - each._arrows - each._arrows.T)
        for each in sides
    ]
    listed = np.triu(np.max([each.adjacent for each in sides], axis=0)) >= least
    return [
        [shares.names[i], shares.names[j]]
        + [
            " / ".join(shares._percent(abs(each[i, j])) for each in column)
            for column in zip(*columns, strict=True)
        ]
        for i, j in sorted(edges(listed), key=lambda pair: -shares.adjacent[pair])
    ]
