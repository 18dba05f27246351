"""What a method that allows for hidden causes returns: a PAG, and nothing that could pass for a DAG."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from dagviz.display import Display
from dagviz.errors import InputError
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import edges
from dagviz.graphs.graph import Graph, marks_of
from dagviz.graphs.marks import CIRCLE, HEAD, TAIL, links_in
from dagviz.graphs.partial_ancestral import pag_marks
from dagviz.lazy import cached_property
from dagviz.solvers.credit import tiers_of
from dagviz.solvers.mark_shares import MarkShares
from dagviz.solvers.result import LearnedGraph, Result
from dagviz.solvers.shares import EdgeShares
from dagviz.words import count

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

MEANINGS = {
    "→": "{a} causes {b}, directly or not",
    "↔": "neither causes the other: {a} and {b} share a hidden cause",
    "o→": "{b} does not cause {a}: either {a} causes {b}, or they share a hidden cause, or both",
    "o–o": "either may cause the other, or {a} and {b} may share a hidden cause",
}
"""What the edge from a to b claims, by its sign."""
LEGEND = (
    "An arrowhead at a variable says that it does not cause the variable at the other end. A plain end says "
    "that it does, directly or not. A circle (o) says that the data cannot tell."
)


def _refused(name: str) -> Any:
    def refuse(result: "PagResult") -> NoReturn:
        raise InputError(
            f"The method '{result.method}' allows for hidden causes, so it finds no DAG, and its result has "
            f"no .{name}. Its answer is .graph, a PAG, and .to_frame() lists the edges."
        )

    return property(refuse)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PagResult(Result):
    weights: np.ndarray = field(init=False, default=_refused("weights"))
    pag_marks: np.ndarray
    mag_marks: np.ndarray | None = None

    cpdag = _refused("cpdag")
    pdag = _refused("pdag")
    unthresholded = _refused("unthresholded")

    @classmethod
    def of_dag(cls, result: Result) -> "PagResult":
        marks = marks_of(result.weights != 0)[0]
        kept: dict[str, Any] = {name: getattr(result, name) for name in ("method", "provenance")}
        return cls(
            result.names, result.status, result.message, pag_marks=pag_marks(marks), mag_marks=marks, **kept
        )

    @cached_property
    def graph(self) -> Graph:
        """The PAG: what independences can tell. Knowledge settles none of its circles."""
        return LearnedGraph(
            self.names,
            self.pag_marks,
            is_class=True,
            ancestral=True,
            title="the learned graph",
            provenance=self.provenance,
        )

    @cached_property
    def mag(self) -> Graph | None:
        """One MAG of the class, which obeys any knowledge. FCI gives none."""
        if self.mag_marks is None:
            return None
        return replace(self.graph, marks=self.mag_marks, weights=None, is_class=False)  # type: ignore[arg-type]

    @cached_property
    def with_knowledge(self) -> Graph:
        """The PAG with the circles that the knowledge settles. It is for reading: to test, use `graph`."""
        if not (self.provenance and self.provenance.knowledge):
            return self.graph
        marks = _settled(self.pag_marks, self.provenance.knowledge.constraints(self.names))
        return replace(self.graph, marks=marks, weights=None)  # type: ignore[arg-type]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each edge of the PAG."""
        return self.graph.to_frame()

    def to_networkx(self) -> "nx.DiGraph":
        return self.graph.to_networkx()

    @property
    def _edge_count(self) -> int:
        return int(np.count_nonzero(self.pag_marks)) // 2

    def __repr__(self) -> str:
        size = f"{count(self._edge_count, 'edge')} on {count(len(self.names), 'variable')}"
        return f"<Result of {self.method}: a PAG with {size}, {self.status}>"

    def _claims(self) -> tuple[np.ndarray, np.ndarray]:
        # Knowledge never rules out a hidden cause, so only an arrow can contradict it.
        return self.graph.arrows | self.graph.arrows.T, self.graph.arrows

    def _losses(self) -> list[str]:
        return []

    def _picture(self, shares: EdgeShares | None) -> Display:
        if shares is not None and not isinstance(shares, MarkShares):
            raise InputError(
                f"shares must be what bootstrap returns for the method '{self.method}', which counts the "
                f"edges of PAGs, not {repr(shares)[:40]}."
            )
        shown, sentences, labels = self.with_knowledge, [LEGEND], {}
        told = frozenset(edges((shown.marks != self.pag_marks) | (shown.marks != self.pag_marks).T))
        told &= {(i, j) for i, _, j in links_in(shown.marks)}
        if told:
            sentences.append("On a dashed green edge, the knowledge settles an end that would be a circle.")
        if shares:
            at = self._places_in(shares)
            labels = {(i, j): shares._label(at[i], at[j], False) for i, j in edges(shown.marks)}
            sentences += shares._meaning()
        sentences += shares.conflicts if shares and shares.without_knowledge else self.conflicts
        tiers = tiers_of(self.provenance.knowledge if self.provenance else None, self.names)
        return Display(repr(self)[1:-1], sentences, {"": shown}, self.names, labels, told, tiers=tiers)


def differing_pairs(first: np.ndarray, second: np.ndarray) -> int:
    """The SHD between two matrices of marks, or between two patterns."""
    return int(np.triu((first != second) | (first != second).T).sum())


def _settled(pag: np.ndarray, constraints: Constraints) -> np.ndarray:
    """Every mark that this sets holds in all the class's MAGs that obey. It may leave some that do."""
    marks, joined, before = pag.copy(), pag != 0, np.zeros_like(pag)
    marks[(marks == CIRCLE) & ~constraints.allowed.T] = HEAD
    marks[constraints.required.T] = TAIL
    apart = ~joined & ~np.eye(len(pag), dtype=bool)
    while not np.array_equal(marks, before):
        before = marks.copy()
        # A second head, from a node apart from the first's, would be a collider that the class lacks.
        marks[(marks == CIRCLE) & (apart @ (marks == HEAD))] = TAIL
        marks[marks.T == TAIL] = HEAD
    return marks
