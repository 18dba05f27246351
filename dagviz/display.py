"""What a report shows of itself, for `figures/notebook.py` to draw."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np


class Marked(Protocol):
    """A `Graph`, which this layer cannot import."""

    @property
    def marks(self) -> np.ndarray: ...


class Display(NamedTuple):
    headline: str
    """One line, which is also the repr."""
    sentences: Sequence[str] = ()
    graphs: Mapping[str, np.ndarray | Marked] = {}
    """Weights, boolean DAGs and CPDAGs, or Graphs, by their titles. All have the same nodes."""
    names: Sequence[str] = ()
    labels: Mapping[tuple[int, int], str] = {}
    known: frozenset[tuple[int, int]] = frozenset()
    """Arrows that only knowledge gives."""
    dag: np.ndarray | None = None
    """What lays the nodes out, if not the first graph."""
    tiers: Sequence[Sequence[int]] = ()
    """Groups of nodes, to stand one above another."""
