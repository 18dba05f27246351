"""What a report shows of itself, for `figures/notebook.py` to draw."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np


class Display(NamedTuple):
    headline: str
    """One line, which is also the repr."""
    sentences: Sequence[str] = ()
    graphs: Mapping[str, np.ndarray] = {}
    """Weights, or boolean DAGs and CPDAGs, by their titles."""
    names: Sequence[str] = ()
    labels: Mapping[tuple[int, int], str] = {}
    known: frozenset[tuple[int, int]] = frozenset()
    """Arrows that only knowledge gives."""
    dag: np.ndarray | None = None
    """What lays the nodes out, if not the first graph."""
    tiers: Sequence[Sequence[int]] = ()
    """Groups of nodes, to stand one above another."""
