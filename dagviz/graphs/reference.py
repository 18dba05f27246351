"""A graph that results are compared with. It may be a DAG or a CPDAG, have a cycle, or have hidden causes."""

from dataclasses import dataclass

import numpy as np

from dagviz.graphs.dag import edges
from dagviz.graphs.graph import Graph, member_of
from dagviz.graphs.patterns import arrows_of, pattern_of
from dagviz.lazy import cached_property
from dagviz.words import listed

_FAULTS = {
    "cyclic": "has a cycle",
    "inconsistent": "has undirected edges that fit no DAG",
    "mag": "is a MAG, whose edges need not be direct effects",
    "pag": "is a PAG, whose edges need not be direct effects",
}
_MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class Reference:
    graph: Graph

    @property
    def kind(self) -> str:
        """The graph's, but part of a Markov class stands for all of it."""
        return "cpdag" if self.graph.kind == "pdag" else self.graph.kind

    @cached_property
    def dag(self) -> np.ndarray | None:
        """Its own weights, or a member of the class for which it stands, if there is one."""
        if self.fault:
            return None
        return (self.graph.weights if self.kind in ("dag", "admg") else member_of(self.graph)).astype(float)

    @cached_property
    def pattern(self) -> np.ndarray:
        """Its CPDAG or, failing that, its adjacencies."""
        if self.dag is None:
            return (self.graph.marks != 0) & ~np.eye(len(self.graph.names), dtype=bool)
        return pattern_of(self.dag != 0)

    def comparable(self, pattern: np.ndarray) -> np.ndarray:
        """As much of a CPDAG as can be held against `self.pattern`."""
        return pattern | pattern.T if self.dag is None else pattern

    @property
    def fault(self) -> str:
        """Why it gives no DAG, if it gives none."""
        return f"The reference graph {_FAULTS[self.kind]}" if self.kind in _FAULTS else ""

    @property
    def notes(self) -> tuple[str, ...]:
        if self.fault:
            return (
                f"{self.fault}, so only adjacencies are compared: which pairs are joined, whichever way "
                "the arrows point.",
            )
        if self.kind == "admg":
            return (
                "The reference graph has hidden common causes, which a DAG cannot show, so only its arrows "
                "are compared. A learned DAG may need further edges to stand in for those causes.",
            )
        if self.graph.undirected.any():
            return (
                "The reference graph has undirected edges, so it stands for its whole Markov class: all "
                "the DAGs with the same independences.",
            )
        return ()

    def opposed(self, pattern: np.ndarray, pdag: np.ndarray) -> list[tuple[int, int]]:
        """The arrows that `pdag` adds to the CPDAG `pattern`, and that the reference has the other way."""
        return edges(arrows_of(pdag) & pattern.T & arrows_of(self.graph.arrows).T)


def opposition(opposed: list[tuple[int, int]], names: tuple[str, ...], source: str) -> str:
    """The sentence for `Reference.opposed`. `source` is what gave the arrows, such as "the experiments"."""
    if not opposed:
        return ""
    arrows = [f"{names[i]} → {names[j]}" for i, j in opposed[:_MOST_NAMED]]
    arrows += [f"{len(opposed) - _MOST_NAMED:,} more"] if len(opposed) > _MOST_NAMED else []
    which = {1: "this arrow", 2: "both arrows"}.get(len(opposed), "all these arrows")
    return (
        f"By {source}, the learned graph has {listed(arrows)}. The reference has {which} the opposite way. "
        "The SHD compares only Markov classes, so it may not count these reversals as errors."
    )
