"""What a solver reports while it runs, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.arguments import places_of
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import Edge, edges
from dagviz.graphs.meek import added_arrows, with_knowledge
from dagviz.lazy import cached_property
from dagviz.report import Display, NamedGraph
from dagviz.solvers.provenance import Provenance
from dagviz.words import count, number

if TYPE_CHECKING:
    from dagviz.figures.notebook import Figure
    from dagviz.solvers.shares import EdgeShares

# Smaller weights are what the acyclicity term has crushed, not what the threshold took.
VISIBLE_WEIGHT = 1e-3
_MOST_NAMED = 8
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
class Result(NamedGraph):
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
    provenance: Provenance | None = None
    """Filled in by `fit`."""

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

    @cached_property
    def pdag(self) -> np.ndarray:
        """The CPDAG, with the arrows that experiments and knowledge add."""
        if not (self.provenance and self.provenance.knowledge):
            return essential_graph(self)
        return with_knowledge(essential_graph(self), self.provenance.knowledge.constraints(self.names))

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """Sentences on what may make the graph wrong."""
        found = self.provenance.data_warnings() if self.provenance else []
        if self.status != "converged":
            found.append(f"The method did not converge. {self.message}")
        apart = (self.weights == 0) & (self.weights.T == 0)
        for reason, opening in (
            ("threshold", "Lost to the threshold"),
            ("cycle", "Dropped to break a cycle"),
        ):
            lost = [
                f"{self.names[i]} → {self.names[j]} ({number(weight, 2)})"
                for i, j, weight, why in self.dropped
                if why == reason and (why == "cycle" or (apart[i, j] and abs(weight) >= VISIBLE_WEIGHT))
            ]
            if lost:
                more = f" and {len(lost) - _MOST_NAMED:,} more" if len(lost) > _MOST_NAMED else ""
                advice = " The threshold is in the data's own units." if reason == "threshold" else ""
                found.append(f"{opening}: {', '.join(lost[:_MOST_NAMED])}{more}.{advice}")
        return tuple(found)

    def summary(self) -> str:
        """The data, the rows used, the method, its settings, the seed and the version; then the outcome."""
        score = "" if self.score is None else f" Edge-count score: {self.score:.6f}."
        return "\n".join(
            [
                *(self.provenance.lines(self.method) if self.provenance else ()),
                f"Result: {count(np.count_nonzero(self.weights), 'edge')}. {self.message}{score}",
                *(f"Warning: {warning}" for warning in self.warnings),
            ]
        )

    def figure(self, shares: "EdgeShares | None" = None) -> "Figure":
        """The `pdag` with its weights, and with a bootstrap's shares if given.

        It draws itself in a notebook, and has `.svg`, `.tikz`, `.caption` and `.save(path)`.
        """
        return self._picture(shares).figure()

    def _display(self) -> Display:
        shown = self._picture(None)
        return shown._replace(sentences=[*shown.sentences, self.message, *self.warnings])

    def _picture(self, shares: "EdgeShares | None") -> Display:
        if shares is not None and not hasattr(shares, "adjacent"):
            raise InputError(f"shares must be what bootstrap returns, not {repr(shares)[:40]}.")
        at = places_of(self.names, shares.names, "The bootstrap") if shares else []
        labels: dict[Edge, str] = {}
        for i, j in edges(self.weights):
            weight = number(self.weights[i, j], 2)
            share = f" · {shares.adjacent[at[i], at[j]]:.0%}" if shares else ""
            labels[i, j] = labels[j, i] = (f"({weight})" if self.pdag[j, i] else weight) + share
        known, way = (
            added_arrows(self.cpdag, self.pdag),
            "left to right" if len(self.names) == 2 else "downwards",
        )
        # Knowledge also decides which class wins, and so can be behind a compelled arrow.
        obeyed = self.provenance and self.provenance.knowledge
        orienting = (
            "Among the graphs that obey the knowledge, the data orient" if obeyed else "The data orient"
        )
        tried = added_arrows(self.cpdag, essential_graph(self))
        legend = {
            "Numbers are weights, in the data's units.": labels,
            f"{orienting} the solid arrows.": (self.cpdag & ~self.cpdag.T).any(),
            "Dashed green arrows follow from the knowledge, not from the data.": known and not tried,
            "Dashed green arrows follow from the experiments.": tried and tried == known,
            "Dashed green arrows follow from the experiments and the knowledge.": tried and tried != known,
            f"A line may point either way; its weight, in brackets, is that of the arrow {way}.": (
                self.pdag & self.pdag.T
            ).any(),
        }
        sentences = [sentence for sentence, applies in legend.items() if applies]
        if shares and labels:
            sentences.append(f"Percentages are of {count(shares.resamples, 'resample')} that join the pair.")
        return Display(repr(self)[1:-1], sentences, {"": self.cpdag}, self.names, labels, known, self.weights)


def essential_graph(result: Result) -> np.ndarray:
    """Its CPDAG, with the arrows that experiments add."""
    targets = result.provenance.targets.values() if result.provenance else ()
    return cpdag(result.weights, targets) if targets else result.cpdag
