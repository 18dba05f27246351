"""The total effects of one variable on another that a class of DAGs allows.

In one DAG the effect is the sum, over directed paths, of the products of their weights: [(I − B)⁻¹]ᵢⱼ. All
members are fitted to one distribution, in which that equals the slope on i when j is regressed on i and its
parents. So members that give i the same parents agree, and one member for each possible set of parents is
enough. This is IDA (Maathuis, Kalisch and Bühlmann, Annals of Statistics 2009).

Each variable's weights are estimated independently of the others', so the delta method gives the interval.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from dagviz.errors import InputError
from dagviz.graphs.arguments import GivenGraph, GraphLike, as_graph, node_named
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import reachable, topological_order
from dagviz.graphs.meek import closed
from dagviz.graphs.members import by_parents, member_count, one_member, part_of
from dagviz.inference.matching import dag_of, laid_on
from dagviz.models.covariance import Contrast, Covariance
from dagviz.models.linear import LinearSEM
from dagviz.models.preparation import prepared
from dagviz.models.table import Data, as_covariance
from dagviz.report import Display, Report
from dagviz.solvers.result import Result
from dagviz.words import count, listed, number

ASSUMPTIONS = (
    "These effects assume that effects are linear, that no common cause is hidden, and that the class is the "
    "right one. The intervals take the class as given, so they are too narrow "
    "if it was learned from these data."
)
# In standard units. Effects this close are one, and differ by rounding.
_SAME = 1e-9
_MOST_NAMED = 6


class Group(NamedTuple):
    """The members that predict one effect."""

    effect: float
    low: float
    high: float
    """The 95% interval. In a population it is the effect alone."""
    members: int | None
    """None if the class is too large to count."""
    adjust_for: tuple[str, ...] | None
    """Regressing on these and on the cause gives this effect. None if there is no directed path."""
    dag: np.ndarray
    """One of them."""
    parent_sets: frozenset[tuple[int, ...]]
    """The parents that they give the cause."""


@dataclass(frozen=True, eq=False, repr=False)
class Effects(Report):
    cause: str
    outcome: str
    groups: tuple[Group, ...]
    """By rising effect."""
    regression: float
    """The slope of the outcome on the cause alone, which is an effect only if nothing confounds them."""
    notes: tuple[str, ...]

    @property
    def values(self) -> np.ndarray:
        return np.array([group.effect for group in self.groups])

    @property
    def verdict(self) -> str:
        subject = f"the effect of {self.cause} on {self.outcome}"
        if len(self.groups) == 1:
            return f"Every DAG of the class puts {subject} at {number(self.values[0])}."
        values = [number(value) for value in self.values]
        if len(values) > _MOST_NAMED:
            span = f"from {values[0]} to {values[-1]}"
            return f"The class leaves {subject} open: {count(len(values), 'value')}, {span}."
        return f"The class leaves {subject} open: it is {listed(values, 'or')}."

    def to_frame(self) -> pd.DataFrame:
        """A row for each possible effect: effect, low, high, members and adjust_for."""
        return pd.DataFrame([group[:5] for group in self.groups], columns=Group._fields[:5])

    def _display(self) -> Display:
        headline = f"{count(len(self.groups), 'possible effect')} of {self.cause} on {self.outcome}"
        contrast = f"The plain regression gives {number(self.regression)}."
        return Display(headline, [self.verdict, contrast, *self.notes])


def effects(
    graph: GraphLike,
    data: Data,
    cause: str,
    outcome: str,
    *,
    missing: str | None = None,
    adjust_for: Any = (),
) -> Effects:
    """How much the outcome rises if the cause is raised by 1, in each DAG of a graph's class.

    Args:
        graph: a DAG, which stands for its Markov class, or a CPDAG. A result stands for its `.pdag`.
            Weights are ignored, and labels are matched to the data's by name.
        data: an array or a DataFrame with a column for each variable, a Table, or a Covariance.
        cause, outcome: two variables' names.
        missing, adjust_for: as in `fit`.

    Returns:
        Effects, with the distinct `.values` in order, the plain `.regression`, `.verdict` and `.notes`.
        `.to_frame()` adds each value's interval, its number of DAGs and an adjustment set.

    Example:
        >>> import dagviz
        >>> chain = dagviz.preset("chain")
        >>> dagviz.effects(chain, dagviz.Covariance(chain.covariance()), "X2", "X3").values.round(6).tolist()
        [0.0, 1.0]
    """
    if isinstance(graph, Result) and graph.pattern is not None:  # a learner's own, which nothing has checked
        graph = GivenGraph(graph.pattern, graph.names)
    given, source = as_graph(graph), prepared(data, missing=missing, adjust_for=adjust_for)
    covariance = as_covariance(source)
    pattern, names = laid_on(given, data, covariance.names)
    dag = dag_of(pattern, names)
    if isinstance(graph, Result):
        pdag = laid_on(GivenGraph(graph.pdag, graph.names), data, covariance.names)[0]
        mixed = graph.provenance and graph.provenance.mixed
        if mixed and np.array_equal(mixed.matrix, covariance.matrix):
            covariance = mixed
    else:
        pdag = cpdag(dag) if dag is pattern else closed(pattern)
    ends = node_named(cause, names, "The cause"), node_named(outcome, names, "The outcome")
    return effects_in(dag, pdag, covariance, *ends, names, tuple(getattr(source, "notes", ())))


def effects_in(
    dag: np.ndarray,
    pdag: np.ndarray,
    data: Covariance,
    cause: int,
    outcome: int,
    names: tuple[str, ...],
    notes: tuple[str, ...] = (),
) -> Effects:
    """`dag` is any member of the class `pdag`."""
    if cause == outcome:
        raise InputError(f"The cause and the outcome are both '{names[cause]}'. Choose two variables.")
    part = part_of(pdag, cause)
    block = np.ix_(part, part)
    rest = pdag.copy()
    rest[block] = False
    elsewhere, fitted = member_count(rest), cache(lambda node, parents: _slopes(data, node, list(parents)))
    same, found = _SAME * data.scales[outcome] / data.scales[cause], []
    for subclass in by_parents(pdag[block], int(np.searchsorted(part, cause)), names[cause]):
        member, size = dag.copy(), member_count(subclass)
        member[block] = one_member(subclass)
        parents = tuple(np.flatnonzero(member[:, cause]).tolist())
        between = causal_nodes(member, cause, outcome)
        effect, error = _total(member, between, data, fitted)
        effect, reach = effect * (abs(effect) > same), error * special.ndtri(0.975)
        adjusting = tuple(names[parent] for parent in parents) if between else None
        members = size and elsewhere and size * elsewhere
        found.append(
            Group(
                effect + 0.0, effect - reach, effect + reach, members, adjusting, member, frozenset([parents])
            )
        )
    groups: list[Group] = []
    for group in sorted(found, key=lambda group: group.effect):
        joins = groups and group.effect - groups[-1].effect <= same
        groups.append(_joined(groups.pop(), group) if joins else group)
    slope = float(data.matrix[cause, outcome] / data.matrix[cause, cause])
    return Effects(names[cause], names[outcome], tuple(groups), slope, (*notes, ASSUMPTIONS))


def adjustment(names: tuple[str, ...] | None) -> str:
    return "no directed path" if names is None else f"adjust for {', '.join(names) or 'nothing'}"


def causal_nodes(dag: np.ndarray, cause: int, outcome: int) -> list[int]:
    """Those on directed paths from the cause to the outcome, in causal order. Empty if there is no path."""
    nodes = np.flatnonzero(reachable(dag, [cause]) & reachable(dag.T, [outcome]))
    return nodes[topological_order(dag[np.ix_(nodes, nodes)])].tolist()


def true_effect(sem: LinearSEM, cause: int, outcome: int) -> float:
    """Rounded, so that paths which cancel give zero."""
    if not (nodes := causal_nodes(sem.weights != 0, cause, outcome)):
        return 0.0
    return round(np.linalg.inv(np.eye(len(nodes)) - sem.weights[np.ix_(nodes, nodes)])[0, -1], 12)


def spread_when_set(dag: np.ndarray, data: Covariance, cause: int, outcome: int) -> float:
    """The outcome's standard deviation once the cause is held at any one value."""
    weights, residuals = data.regress(dag)
    weights[:, cause] = residuals[cause] = 0
    loadings = np.linalg.solve(np.eye(len(dag)) - weights, np.eye(len(dag))[outcome])
    return float(np.sqrt(residuals @ loadings**2))


def _joined(one: Group, other: Group) -> Group:
    kept = min(one, other, key=lambda group: -1 if group.adjust_for is None else len(group.adjust_for))
    members = one.members and other.members and one.members + other.members
    return kept._replace(members=members, parent_sets=one.parent_sets | other.parent_sets)


def _slopes(data: Covariance, node: int, parents: list[int]) -> np.ndarray:
    own = data.bases[node]
    standard = np.linalg.solve(own.correlation[np.ix_(parents, parents)], own.correlation[parents, node])
    return standard * own.scales[node] / own.scales[parents]


def _total(
    dag: np.ndarray, between: list[int], data: Covariance, slopes: Callable[..., np.ndarray]
) -> tuple[float, float]:
    """The effect of the first of `between` on the last, and its standard error."""
    if not between:
        return 0.0, 0.0
    from_cause, on_outcome, contrasts = np.zeros(len(dag)), np.zeros(len(dag)), []
    from_cause[between[0]] = on_outcome[between[-1]] = 1
    steps = [(node, np.flatnonzero(dag[:, node]).tolist()) for node in between[1:]]
    for node, parents in steps:
        from_cause[node] = from_cause[parents] @ slopes(node, tuple(parents))
    for node, parents in reversed(steps):
        on_outcome[parents] += slopes(node, tuple(parents)) * on_outcome[node]
        contrasts.append(Contrast(node, parents, on_outcome[node] * from_cause[parents]))
    return float(from_cause[between[-1]]), data.standard_error(contrasts)
