"""What a solver reports while it runs, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from dagviz.graphs.cpdag import cpdag
from dagviz.lazy import cached_property
from dagviz.words import count

Status = Literal["converged", "not converged", "stopped"]


@dataclass(frozen=True, eq=False)
class Frame:
    """One moment of a run."""

    phase: str
    """Such as "warm start" or "round 2". Frames of one phase are consecutive."""
    done: float
    """A rough share of the work, from 0 to 1."""
    weights: np.ndarray | None = None
    """Not thresholded and perhaps cyclic. None if the method has no graph to show yet."""
    score: float | None = None
    """Loss plus penalty: what this phase minimises."""
    h: float = 0.0
    lam: float | None = None
    delta: float | None = None
    loss: float | None = None
    """The likelihood by itself, from a method that holds it level."""


class DroppedEdge(NamedTuple):
    source: int
    target: int
    weight: float
    reason: Literal["threshold", "cycle"]


@dataclass(frozen=True, eq=False)
class Result:
    weights: np.ndarray
    """Always a DAG, in the data's own units."""
    names: tuple[str, ...]
    status: Status = "converged"
    message: str = ""
    """Why the method ended, in a sentence."""
    certified: bool = False
    """Whether the result is proven to be a global optimum of its score."""
    score: float | None = None
    """The graph's edge-count score, by which any two linear results compare; None for other models."""
    method: str = ""
    """The method that ran: never "auto"."""
    dropped: tuple[DroppedEdge, ...] = ()
    predict: Callable[[np.ndarray], np.ndarray] | None = None
    """For logistic and neural fits: from rows of data to each variable's fitted mean given its parents."""
    pattern: np.ndarray | None = None
    """A learner's graph, if it came with undirected edges. `weights` is then one way to orient them."""

    def __repr__(self) -> str:
        size = f"{count(np.count_nonzero(self.weights), 'edge')} on {count(len(self.names), 'variable')}"
        return f"<Result of {self.method}: {size}, {'optimal' if self.certified else self.status}>"

    @cached_property
    def unthresholded(self) -> np.ndarray:
        """The weights with the `dropped` edges."""
        weights = self.weights.copy()
        for edge in self.dropped:
            weights[edge.source, edge.target] = edge.weight
        return weights

    @cached_property
    def cpdag(self) -> np.ndarray:
        """The DAG's Markov class: what the data can orient. Background knowledge adds no arrows to it."""
        return cpdag(self.weights) if self.pattern is None else self.pattern
