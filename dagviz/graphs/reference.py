"""A graph that results are compared with. It may be a DAG, a CPDAG, or have a cycle."""

from dataclasses import dataclass

import numpy as np

from dagviz.graphs.cpdag import cpdag, extend_to_dag
from dagviz.graphs.dag import find_cycle

_FAULTS = {"cyclic": "has a cycle", "inconsistent": "has undirected edges that fit no DAG"}


@dataclass(frozen=True, eq=False)
class Reference:
    kind: str
    """"dag", "cpdag", "cyclic", or "inconsistent" if its lines cannot all be given a direction."""
    given: np.ndarray
    """Its own edges, as a boolean matrix without loops."""
    dag: np.ndarray | None
    """Itself, or a member of the class for which it stands, if there is one."""

    @classmethod
    def of(cls, weights: np.ndarray, undirected: np.ndarray | None = None) -> "Reference":
        joined = weights != 0
        lines = np.zeros_like(joined) if undirected is None else undirected
        given = joined & ~np.eye(len(joined), dtype=bool)
        if find_cycle(joined & ~lines):
            return cls("cyclic", given, None)
        if not lines.any():
            return cls("dag", given, weights.astype(float))
        member, consistent = extend_to_dag(given)
        return cls("cpdag", given, member.astype(float)) if consistent else cls("inconsistent", given, None)

    @property
    def pattern(self) -> np.ndarray:
        """Its CPDAG or, failing that, its adjacencies."""
        return self.given | self.given.T if self.dag is None else cpdag(self.dag)

    def comparable(self, pattern: np.ndarray) -> np.ndarray:
        """As much of a CPDAG as can be held against `self.pattern`."""
        return pattern | pattern.T if self.dag is None else pattern

    @property
    def fault(self) -> str:
        """Why it gives no DAG, if it gives none."""
        return f"The reference graph {_FAULTS[self.kind]}" if self.dag is None else ""

    @property
    def notes(self) -> tuple[str, ...]:
        if self.fault:
            return (f"{self.fault}, so only adjacencies are compared: which pairs are joined.",)
        if self.kind == "cpdag":
            return ("The reference graph has undirected edges, so it stands for its whole Markov class.",)
        return ()
