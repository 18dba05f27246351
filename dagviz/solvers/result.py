"""What a solver reports while it runs, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from dagviz.display import Display
from dagviz.errors import InputError
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import Edge, edges
from dagviz.graphs.graph import Graph, marks_of
from dagviz.graphs.meek import added_arrows, with_knowledge
from dagviz.graphs.names import Labels, places_of
from dagviz.graphs.patterns import arrows_of, lines_of, pattern_of
from dagviz.lazy import cached_property
from dagviz.models.families import LINEAR, Family
from dagviz.report import NamedGraph, figure_of
from dagviz.solvers.credit import conflicts_of, tiers_of
from dagviz.solvers.provenance import Provenance
from dagviz.solvers.shares import DASHED, EdgeShares, owed_to_knowledge
from dagviz.words import count, number

if TYPE_CHECKING:
    import networkx as nx

    from dagviz.figures.notebook import Figure

# Smaller weights are what the acyclicity term has crushed, not what the threshold took.
VISIBLE_WEIGHT = 1e-3
_MOST_NAMED = 8
_ONE_GRAPH = "One graph can differ by chance. The posterior or the bootstrap says how sure the data are."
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


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LearnedGraph(Graph):
    """A result's graph, which remembers its data as the result does."""

    provenance: Provenance | None = None


@dataclass(frozen=True, eq=False)
class Result(NamedGraph):
    weights: np.ndarray
    """Always a DAG, in the data's own units. A method that returns a PAG has none: see `pag_result.py`.

    The categorical and mixed models give each edge a strength, which `fit` explains.
    """
    names: tuple[str, ...]
    status: Status = "converged"
    message: str = ""
    """Why the method ended, in a sentence."""
    certified: bool = False
    """Whether the result is proven to be a global optimum of its score."""
    score: float | None = None
    """The graph's score at the default price, by which two results of one model compare.

    In the linear model it is the edge-count score. None for a logistic descent, which minimises another
    score (see `graph_score`), and in the neural model.
    """
    method: str = ""
    """The method that ran: never "auto"."""
    dropped: tuple[DroppedEdge, ...] = ()
    predict: Callable[[np.ndarray], np.ndarray] | None = None
    """For logistic and neural fits: from rows of data to each variable's fitted mean given its parents."""
    pattern: np.ndarray | None = None
    """The method's own answer, if that has undirected edges. `weights` is then one way to orient them."""
    pattern_is_cpdag: bool = False
    """Whether `.cpdag` is `pattern` as it came, as for a user's learner, and not the class of `weights`."""
    provenance: Provenance | None = None
    """Filled in by `fit`."""

    @cached_property
    def graph_score(self) -> float | None:
        """`score`, or for a logistic descent the score of its graph once refitted, as "exact" counts it.

        Two logistic results compare if both have intercepts, or neither.
        """
        if self.provenance is None or self.provenance.family.gaussian:
            return self.score
        if self.score is not None or self.status == "stopped":
            return self.score
        return self.provenance.refitted_score(self.weights != 0)

    @property
    def _edge_count(self) -> int:
        return int(np.count_nonzero(self.weights))

    def __repr__(self) -> str:
        size = f"{count(self._edge_count, 'edge')} on {count(len(self.names), 'variable')}"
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
        return (
            self.pattern
            if self.pattern is not None and self.pattern_is_cpdag
            else pattern_of(self.weights != 0)
        )

    @cached_property
    def pdag(self) -> np.ndarray:
        """The CPDAG, with the arrows that experiments and knowledge add."""
        if not (self.provenance and self.provenance.knowledge):
            return essential_graph(self)
        return with_knowledge(essential_graph(self), self.provenance.knowledge.constraints(self.names))

    @cached_property
    def graph(self) -> Graph:
        """All that the result claims: an arrow where the direction is settled, and else a line."""
        marks, _ = marks_of(self.pdag if self.pattern is None else self.pattern)
        return LearnedGraph(
            self.names, marks, is_class=True, title="the learned graph", provenance=self.provenance
        )

    @cached_property
    def without_knowledge(self) -> "Result | None":
        """The same fit from the data alone, which is run on first use.

        None if no knowledge bound this fit, or if it was stopped.
        """
        refit = self.provenance and self.provenance.refit
        return refit() if refit and self.status != "stopped" else None

    @cached_property
    def conflicts(self) -> tuple[str, ...]:
        """Sentences on each arrow or edge that the knowledge rules out, and the fit without it has."""
        knowledge = self.provenance and self.provenance.knowledge
        if not knowledge or not (alone := self.without_knowledge):
            return ()
        joined, arrows = alone._claims()
        opening = "The graph learned from the data alone has"
        found = conflicts_of(
            knowledge, self.names, 1.0 * joined, 1.0 * arrows, lambda edge, _: f"{opening} {edge}"
        )
        return (*found, _ONE_GRAPH) if found else ()

    def _claims(self) -> tuple[np.ndarray, np.ndarray]:
        """The edges and the arrows that knowledge could rule out."""
        return self.graph.pattern | self.graph.pattern.T, arrows_of(self.graph.pattern)

    def to_networkx(self) -> "nx.DiGraph":
        """The DAG with its weights. A method that finds no DAG, such as PC, gives its `.graph` instead."""
        if self.pattern is None:
            return super().to_networkx()
        found = self.graph.to_networkx()
        for source, target, details in found.edges(data=True):
            i, j = self.names.index(source), self.names.index(target)
            details["weight"] = float(self.weights[i, j] or self.weights[j, i])
        return found

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """Sentences on what may make the graph wrong."""
        found = self.provenance.data_warnings() if self.provenance else []
        if self.status != "converged":
            found.append(f"The method did not converge. {self.message}")
        return (*found, *self._losses())

    def _losses(self) -> list[str]:
        """Sentences on the `dropped` edges."""
        found, apart = [], (self.weights == 0) & (self.weights.T == 0)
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
                advice = (
                    " The method ends by dropping small weights. A lower threshold would keep such edges."
                    if reason == "threshold"
                    else ""
                )
                found.append(f"{opening}: {', '.join(lost[:_MOST_NAMED])}{more}.{advice}")
        return found

    def summary(self) -> str:
        """The data, the rows used, the method, its settings, the seed and the version; then the outcome."""
        family = self.provenance.family if self.provenance else LINEAR
        score = "" if self.graph_score is None else f" {score_name(family)}: {self.graph_score:.6f}."
        return "\n".join(
            [
                *(self.provenance.lines(self.method) if self.provenance else ()),
                f"Result: {count(self._edge_count, 'edge')}. {self.message}{score}",
                *(f"Warning: {warning}" for warning in self.warnings),
            ]
        )

    def figure(self, shares: EdgeShares | None = None) -> "Figure":
        """The `graph` with its weights, and with a bootstrap's shares or a posterior's probabilities.

        It draws itself in a notebook, and has `.svg`, `.tikz`, `.caption` and `.save(path)`. With knowledge,
        an arrow is solid only if `without_knowledge` has it too, and the tiers stand one above another.
        """
        return figure_of(self._picture(shares))

    def _display(self) -> Display:
        shown = self._picture(None)
        return shown._replace(sentences=[*shown.sentences, self.message, *self.warnings])

    def _picture(self, shares: EdgeShares | None) -> Display:
        if shares is not None and not isinstance(shares, EdgeShares):
            raise InputError(f"shares must be what bootstrap or posterior returns, not {repr(shares)[:40]}.")
        if shares and hasattr(shares, "two_headed"):
            raise InputError(f"These shares are of PAGs, and the method '{self.method}' returns a DAG.")
        at = self._places_in(shares) if shares else []
        labels: dict[Edge, str] = {}
        claimed = self.graph.pattern
        drawn = self.cpdag if self.pattern is None else claimed
        for i, j in edges(self.weights):
            weight = number(self.weights[i, j], 2)
            share = f" · {shares._label(at[i], at[j], not claimed[j, i])}" if shares else ""
            labels[i, j] = labels[j, i] = (f"({weight})" if claimed[j, i] else weight) + share
        told, tried = credited_arrows(self, shares)
        way = "left to right" if len(self.names) == 2 else "downwards"
        knowledge = self.provenance.knowledge if self.provenance else None
        unchecked = bool(knowledge) and self.status == "stopped"
        orienting = "The data favour the directions of the solid arrows"
        if unchecked:
            orienting = f"Among the graphs that obey the knowledge, {orienting.lower()}"
        elif knowledge:
            orienting += ", also without the knowledge"
        meaning = self.provenance.weights_are(self.method) if self.provenance and labels else "weights"
        kind = "strength" if self.provenance and self.provenance.has_strengths else "weight"
        legend = {
            f"Numbers are {meaning}.": labels,
            f"{orienting}. Those directions are not proven.": set(edges(arrows_of(claimed))) - told - tried,
            DASHED: told and not tried,
            "Dashed green arrows follow from the experiments.": tried and not told,
            "Dashed green arrows follow from the experiments and the knowledge.": tried and told,
            f"A line may point either way; in brackets is its {kind} if it points {way}.": (
                lines_of(claimed)
            ).any(),
        }
        sentences = [sentence for sentence, applies in legend.items() if applies]
        sentences += shares._meaning() if shares and labels else []
        sentences += shares.conflicts if shares and shares.without_knowledge else self.conflicts
        tiers = tiers_of(knowledge, self.names)
        return Display(
            repr(self)[1:-1], sentences, {"": drawn}, self.names, labels, told | tried, self.weights, tiers
        )

    def _places_in(self, shares: EdgeShares) -> list[int]:
        return places_of(Labels(self.names), Labels(shares.names), shares._source)


def score_name(family: Family) -> str:
    return "Edge-count score" if family.gaussian else f"{family.name.capitalize()} score"


def credited_arrows(result: Result, shares: EdgeShares | None) -> tuple[frozenset[Edge], frozenset[Edge]]:
    """The arrows that are owed to the knowledge, and those that are owed to the experiments.

    An arrow is owed to the knowledge unless the fit without it has that arrow too, and any `shares` agree.
    """
    essential = essential_graph(result)
    told = added_arrows(essential, result.pdag)
    if alone := result.without_knowledge:
        told = frozenset(edges(arrows_of(result.pdag) & ~arrows_of(alone.graph.pattern)))
        if shares:
            own = np.argsort(result._places_in(shares))
            owed = owed_to_knowledge(shares, result.pdag[np.ix_(own, own)])
            told |= {(int(own[i]), int(own[j])) for i, j in owed}
    return told, added_arrows(result.cpdag, essential) - told


def essential_graph(result: Result) -> np.ndarray:
    """Its CPDAG, with the arrows that experiments add."""
    experiments = result.provenance and result.provenance.experiments
    return cpdag(result.weights, experiments.targets.values()) if experiments else result.cpdag
