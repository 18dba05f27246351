"""What a report shows of itself, for `figures/notebook.py` to draw."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np


class Marked(Protocol):
    """What a picture needs of a `Graph`. A graph draws itself, so the drawing code cannot import it."""

    @property
    def names(self) -> tuple[str, ...]: ...
    @property
    def marks(self) -> np.ndarray: ...
    @property
    def weights(self) -> np.ndarray: ...
    @property
    def weighted(self) -> bool: ...
    @property
    def arrows(self) -> np.ndarray: ...
    @property
    def two_headed(self) -> np.ndarray: ...
    @property
    def pattern(self) -> np.ndarray: ...
    @property
    def feedback(self) -> frozenset[tuple[int, int]]: ...
    @property
    def bows(self) -> frozenset[tuple[int, int]]: ...
    @property
    def hidden(self) -> tuple[int, ...]: ...
    @property
    def is_mixed(self) -> bool: ...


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
