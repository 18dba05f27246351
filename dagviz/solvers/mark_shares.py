"""The shares of a bootstrap whose method returns PAGs."""

from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from dagviz.display import Display
from dagviz.errors import InputError
from dagviz.graphs.dag import edges
from dagviz.graphs.graph import Graph
from dagviz.graphs.marks import CIRCLE, HEAD, TAIL
from dagviz.solvers.credit import tiers_of
from dagviz.solvers.frequencies import EdgeFrequencies
from dagviz.words import count


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MarkShares(EdgeFrequencies):
    """`directed` counts i → j, and `undirected` i o–o j. The two further kinds of edge make up `adjacent`."""

    partly_directed: np.ndarray
    """[i, j] is the share with i o→ j."""
    two_headed: np.ndarray
    """The share with i ↔ j. Symmetric."""

    def _columns(self) -> dict[str, np.ndarray]:
        partly = {"circle_forward": self.partly_directed, "circle_backward": self.partly_directed.T}
        return super()._columns() | partly | {"two_headed": self.two_headed}

    def _support(self) -> tuple[np.ndarray, np.ndarray]:
        # Knowledge never rules out a hidden cause, so only an arrow can contradict it.
        return self.directed + self.directed.T, self.directed

    def _meaning(self) -> list[str]:
        both = ": first with the knowledge, then without it" if self.without_knowledge else ""
        resamples = count(self.resamples, "resample")
        return [f"A percentage says how many of {resamples} joined that pair, by any kind of edge{both}."]

    def majority(self) -> NoReturn:
        raise InputError("These shares are of PAGs, so no DAG or CPDAG sums them up. Use .to_frame().")

    def _picture(self, headline: str, title: str, sentences: list[str]) -> Display:
        """An end is a circle unless most of the resamples that join the pair agree on another mark."""
        half = self.adjacent / 2 + 1e-9
        heads = self.directed + self.partly_directed + self.two_headed > half
        marks = np.select([heads, half < self.directed.T], [HEAD, TAIL], CIRCLE) * (self.adjacent >= 0.5)
        graph = Graph(self.names, marks, ancestral=True, is_class=True)
        labels = {(i, j): self._label(i, j, False) for i, j in edges(marks)}
        said, tiers = [*self._meaning(), *self.conflicts, *sentences], tiers_of(self._knowledge, self.names)
        return Display(headline, said, {title: graph}, self.names, labels, tiers=tiers)


def kinds_of_edge(graph: Graph) -> list[np.ndarray]:
    """A PAG's →, o–o, o→ and ↔."""
    circles = graph.marks == CIRCLE
    return [graph.arrows, circles & circles.T, (graph.marks == HEAD) & circles.T, graph.two_headed]
