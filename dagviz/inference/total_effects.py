"""The total effects of one variable on another that a class of DAGs allows.

In one DAG the effect is the sum, over directed paths, of the products of their weights. Members that give the
cause the same parents agree on it, so one member for each possible set of parents is enough. This is IDA
(Maathuis, Kalisch and Bühlmann, Annals of Statistics 2009).

The weights are fitted by regression, and the delta method gives the interval. Often one regression gives the
same number: the outcome on the cause, and on the other parents of the variables along the paths. That is the
optimal adjustment set of Henckel, Perković and Maathuis (JRSS B 2022). The recipe is that regression where it
does, and else the regressions along the paths.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from dagviz.display import Display
from dagviz.errors import InputError, quoted
from dagviz.graphs.arguments import GraphLike
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import reachable, topological_order
from dagviz.graphs.graph import member_of
from dagviz.graphs.meek import closed
from dagviz.graphs.members import by_parents, member_count, one_member, part_of
from dagviz.graphs.names import node_named
from dagviz.inference.matching import Matched, laid_on, with_own_dag
from dagviz.inference.posterior.obstacle import NO_INTERVAL, obstacle
from dagviz.models.conditions import MOST_CONDITIONS, MixedRows
from dagviz.models.covariance import Contrast, Covariance
from dagviz.models.linear import LinearSEM
from dagviz.models.table import Data, Table, as_covariance
from dagviz.report import Report
from dagviz.solvers.result import Result
from dagviz.words import count, listed, number

_CLASS_ASSUMPTIONS = (
    "These effects assume that effects are linear, that no common cause is hidden, and that the class is the "
    "right one. The intervals take the class as given, so they are too narrow "
    "if it was learned from these data."
)
_DAG_ASSUMPTIONS = (
    "This number assumes that every effect is linear, that no common cause is hidden, and that every arrow "
    "points the right way. Observed data alone cannot confirm all three."
)
# In standard units. Effects this close are one, and differ by rounding.
_SAME = 1e-9
_MOST_NAMED = 6
_NO_PATH = "no directed path leads from the cause to the outcome"
_NO_LEARNED_PATH = "no directed path here, but the learned graph may be wrong"
_UNSOUND = ("cyclic", "inconsistent")
_Steps = tuple[tuple[int, tuple[int, ...]], ...]
"""Regressions in causal order: a variable, and its inputs."""


class Group(NamedTuple):
    """The members that predict one effect."""

    effect: float
    low: float
    high: float
    """The 95% interval. In a population it is the effect alone."""
    members: int | None
    """None if the class is too large to count."""
    adjust_for: tuple[str, ...] | None
    """All that is adjusted for, in the regressions of `recipe`. None if no member has a directed path."""
    dag: np.ndarray
    """One of them."""
    parent_sets: frozenset[tuple[int, ...]]
    """The parents that they give the cause."""
    recipe: str
    """How to get this number from the table, in words. An effect of 0 also says why it is 0."""


@dataclass(frozen=True, eq=False, repr=False)
class Effects(Report):
    """The possible total effects of one variable on another, as `effects` returns them.

    Example:
        >>> import dagviz
        >>> chain = dagviz.preset("chain")
        >>> isinstance(dagviz.effects(chain, chain.sample(100), "X1", "X3"), dagviz.Effects)
        True
    """

    cause: str
    outcome: str
    groups: tuple[Group, ...]
    """By rising effect."""
    regression: float
    """The slope of the outcome on the cause, with no other variable. It is an effect only if nothing
    confounds them."""
    notes: tuple[str, ...]
    """The last is what the effects assume."""
    title: str
    """What the verdict calls the graph."""
    known: bool
    """Whether a DAG was taken as it is, and not as its class."""
    contrast: str
    """The plain regression in words."""
    learned: bool = False
    """Whether the graph came from a fit, and so may be wrong."""
    advice: str = ""
    """For a fit's graph: how to allow for the choice of graph, or why that cannot be done."""

    @property
    def values(self) -> np.ndarray:
        return np.array([group.effect for group in self.groups])

    @property
    def verdict(self) -> str:
        said = verdict_among(self, f"in the class of {self.title}")
        return f"{said} {self.advice}" if self.advice else said

    def to_frame(self) -> pd.DataFrame:
        """A row for each possible effect: effect, low, high, members, adjust_for and recipe."""
        rows = [(*group[:5], group.recipe) for group in self.groups]
        return pd.DataFrame(rows, columns=[*Group._fields[:5], "recipe"])

    def _display(self) -> Display:
        headline = f"{count(len(self.groups), 'possible effect')} of {self.cause} on {self.outcome}"
        headline += ", if the learned graph is right" if self.learned else ""
        recipes = [f"For {number(group.effect)}: {group.recipe}." for group in self.groups[:_MOST_NAMED]]
        return Display(headline, [self.verdict, self.contrast, *recipes, *self.notes])


def verdict_among(found: Effects, which: str) -> str:
    """`which` says what DAGs were asked, as in "every DAG that your experiment leaves"."""
    said = _values_among(found, which)
    if not found.learned:
        return said
    if 0 in found.values:
        return f"{said} The learned graph may be wrong, so a 0 here does not show that there is no effect."
    return f"{said} The learned graph may be wrong, and the effect with it."


def _values_among(found: Effects, which: str) -> str:
    subject, values = f"the effect of {found.cause} on {found.outcome}", [number(v) for v in found.values]
    if found.known:
        return f"If {found.title} is right, {subject} is {values[0]}."
    if len(values) == 1:
        return f"Every DAG {which} puts {subject} at {values[0]}."
    opening = f"The DAGs {which} disagree on {subject}"
    if len(values) > _MOST_NAMED:
        return f"{opening}: they give {count(len(values), 'value')}, from {values[0]} to {values[-1]}."
    return f"{opening}: it is {listed(values, 'or')}."


def effects(
    graph: GraphLike,
    data: Data,
    cause: str | int,
    outcome: str | int,
    *,
    missing: str | None = None,
    adjust_for: Any = (),
    conditions: ArrayLike | None = None,
    targets: Mapping[Any, Sequence[str | int]] | None = None,
    known: bool = False,
) -> Effects:
    """How much the outcome rises if the cause is raised by 1, in each DAG of a graph's class.

    This takes the graph as right. If it was learned from the same data, use `posterior(data).effect`, whose
    interval allows for the choice of graph.

    Args:
        graph: a DAG, which stands for its Markov class, or a CPDAG. A result stands for its `.graph`.
            Weights are ignored, and nodes are matched to the data's columns by name.
        data: an array or a DataFrame, a Table, or a Covariance. Columns that the graph lacks are left out.
        cause, outcome: two variables' names.
        missing, adjust_for, conditions, targets: as in `fit`. A result remembers its own.
        known: True takes a DAG as it is, for a diagram whose arrows you are sure of.

    Returns:
        Effects, with the distinct `.values` in order, the plain `.regression`, `.verdict` and `.notes`.
        `.to_frame()` adds each value's interval, its number of DAGs, what is adjusted for, and a
        recipe in words that gives that value.

    Example:
        >>> import dagviz
        >>> chain = dagviz.preset("chain")
        >>> dagviz.effects(chain, dagviz.Covariance(chain.covariance()), "X2", "X3").values.round(6).tolist()
        [0.0, 1.0]
    """
    if not isinstance(known, bool | np.bool_):
        raise InputError(f"known must be True or False, not {repr(known)[:40]}.")
    found = laid_on(
        graph, data, missing=missing, adjust_for=adjust_for, conditions=conditions, targets=targets
    )
    names = found.graph.names
    ends = node_named(cause, names, "The cause"), node_named(outcome, names, "The outcome")
    if isinstance(graph, Result) and not (graph.pattern_is_cpdag or known) and found.graph.kind in _UNSOUND:
        note = (
            f"The arrows that '{graph.method}' found fit no DAG. These effects are for a similar DAG that "
            "stands in for those arrows, and for the other DAGs of its class."
        )
        found = with_own_dag(found, graph)._replace(notes=(*found.notes, note))
    provenance = getattr(graph, "provenance", None)
    answer = effects_in(found, *ends, bool(known), learned=provenance is not None)
    if provenance is None:
        return answer
    reason = obstacle(len(names), as_covariance(found.data).n is not None, provenance.family.gaussian)
    advice = (
        "For an interval that allows for that, and the probability of no effect, use "
        f"dagviz.posterior(data).effect({answer.cause!r}, {answer.outcome!r})"
    )
    prepared = provenance.knowledge or provenance.missing or provenance.adjust_for or provenance.experiments
    advice += ", with the knowledge and the preparation of the data that the fit had." if prepared else "."
    return replace(answer, advice=f"{NO_INTERVAL} {reason}" if reason else advice)


def effects_in(
    found: Matched, cause: int, outcome: int, known: bool = False, learned: bool = False
) -> Effects:
    graph, source, data = found.graph, found.data, as_covariance(found.data)
    if cause == outcome:
        raise InputError(f"The cause and the outcome are both '{graph.names[cause]}'. Choose two variables.")
    dag = member_of(graph)
    if known and graph.undirected.any():
        i, j = np.argwhere(graph.undirected)[0]
        raise InputError(
            f"known=True needs a DAG, and {graph.title} leaves {quoted([graph.names[i]])} — "
            f"{quoted([graph.names[j]])} without a direction. Direct every edge, or leave known out."
        )
    # The rows of experiments would refute the rest of a DAG's Markov class.
    targets = data.experiments.targets.values() if isinstance(data, MixedRows) else ()
    pdag = dag if known else cpdag(dag, targets) if graph.kind == "dag" else closed(graph.pattern)
    part = part_of(pdag, cause)
    block = np.ix_(part, part)
    rest = pdag.copy()
    rest[block] = False
    elsewhere, estimate = member_count(rest), cache(partial(_estimate, data, cause))
    categories = source.adjust_for if isinstance(source, Table) else ()
    same, candidates = _SAME * data.scales[outcome] / data.scales[cause], []
    no_path = _NO_LEARNED_PATH if learned else _NO_PATH
    for subclass in by_parents(pdag[block], int(np.searchsorted(part, cause)), graph.names[cause]):
        member, size = dag.copy(), member_count(subclass)
        member[block] = one_member(subclass)
        members, parents = size and elsewhere and size * elsewhere, np.flatnonzero(member[:, cause]).tolist()
        group = Group(0.0, 0.0, 0.0, members, None, member, frozenset([tuple(parents)]), no_path)
        if between := causal_nodes(member, cause, outcome):
            steps = _regressions(member, between, data, estimate)
            effect, reach = estimate(steps)
            effect = effect if abs(effect) > same else 0.0
            others = sorted({node for _, inputs in steps for node in inputs} - set(between))
            adjusting = (*(graph.names[node] for node in others), *categories)
            recipe = _recipe(source, data, graph.names, steps, adjusting)
            group = group._replace(
                effect=effect, low=effect - reach, high=effect + reach, adjust_for=adjusting, recipe=recipe
            )
        candidates.append(group)
    alike: list[list[Group]] = []
    for group in sorted(candidates, key=lambda group: group.effect):
        if alike and group.effect - alike[-1][0].effect <= same:
            alike[-1].append(group)
        else:
            alike.append([group])
    groups = map(_joined, alike)
    slope = float(data.matrix[cause, outcome] / data.matrix[cause, cause])
    notes = (*found.notes, _DAG_ASSUMPTIONS if known else _CLASS_ASSUMPTIONS)
    names, rows = graph.names, ", in all rows," if isinstance(data, MixedRows) else ""
    inputs = listed([names[cause], *categories])
    shown = slope if abs(slope) > same else 0.0
    contrast = f"A regression of {names[outcome]} on {inputs} alone{rows} has the slope {number(shown)}."
    return Effects(
        names[cause], names[outcome], tuple(groups), slope, notes, graph.title, known, contrast, learned
    )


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


def _joined(alike: list[Group]) -> Group:
    """One group for those that give the same effect, with the shortest of their regressions."""
    with_path = [group for group in alike if group.adjust_for is not None]
    kept = min(with_path or alike, key=lambda group: len(group.adjust_for or ()))
    recipe = kept.recipe
    if with_path and kept.effect == 0:
        recipe += "; the directed paths add up to 0"
        if len(with_path) < len(alike):
            size = _size(with_path)
            recipe += f" in {count(size) if size else 'some'} of these DAGs, and the rest have no such path"
    parent_sets = frozenset().union(*(group.parent_sets for group in alike))
    return kept._replace(members=_size(alike), parent_sets=parent_sets, recipe=recipe)


def _size(groups: list[Group]) -> int | None:
    sizes = [group.members for group in groups if group.members]
    return sum(sizes) if len(sizes) == len(groups) else None


def _regressions(
    dag: np.ndarray, between: list[int], data: Covariance, estimate: Callable[[_Steps], tuple[float, float]]
) -> _Steps:
    """One for each variable along the paths, or a single one if that gives the same effect."""
    each = tuple((node, tuple(np.flatnonzero(dag[:, node]).tolist())) for node in between[1:])
    inputs = {parent for _, parents in each for parent in parents}.difference(between[1:])
    single = ((between[-1], tuple(sorted(inputs))),)
    if len({data.bases[node] for node in between[1:]}) > 1:
        return each
    apart = abs(estimate(single)[0] - estimate(each)[0]) * data.scales[between[0]] / data.scales[between[-1]]
    return single if apart <= _SAME or data.n is None else each


def _estimate(data: Covariance, cause: int, steps: _Steps) -> tuple[float, float]:
    """The effect, and how far its 95% interval reaches on each side."""
    from_cause, on_outcome = np.zeros((2, len(data.names)))
    from_cause[cause] = on_outcome[steps[-1][0]] = 1
    fits, bases = [], data.bases
    for node, inputs in steps:
        rows, parents = bases[node], list(inputs)
        standard = np.linalg.solve(
            rows.correlation[np.ix_(parents, parents)], rows.correlation[parents, node]
        )
        fits.append((node, parents, slopes := standard * rows.scales[node] / rows.scales[parents]))
        from_cause[node] = from_cause[parents] @ slopes
    effect, contrasts = float(from_cause[node]), []
    if data.n is None:
        return effect, 0.0
    for node, parents, slopes in reversed(fits):
        on_outcome[parents] += slopes * on_outcome[node]
        contrasts.append(Contrast(node, parents, on_outcome[node] * from_cause[parents]))
    freedom = min((bases[node].n or 0) - len(parents) - 1 for node, parents, _ in fits)
    return effect, float(data.standard_error(contrasts) * special.stdtrit(max(freedom, 1), 0.975))


def _recipe(
    source: Table | Covariance,
    data: Covariance,
    names: tuple[str, ...],
    steps: _Steps,
    adjusting: tuple[str, ...],
) -> str:
    table = source if isinstance(source, Table) else None
    levels = table.adjust_for if table else ()

    def terms(columns: Sequence[str]) -> str:
        return listed([f"the levels of {name}" if name in levels else name for name in columns]) or "nothing"

    def rows(node: int) -> str:
        labels = data.experiments.setting([node]) if isinstance(data, MixedRows) else ()
        return f", leaving out the rows of {quoted(sorted(labels), MOST_CONDITIONS)}" if labels else ""

    recipe = f"adjust for {terms(adjusting)}{rows(steps[0][0])}"
    if len(steps) > 1:
        regressions = (
            f"regress {names[node]} on {terms([*(names[j] for j in inputs), *levels])}{rows(node)}; "
            for node, inputs in steps
        )
        recipe = f"{''.join(regressions)}then multiply the slopes along each path, and add up the paths"
    return recipe + (
        " (a regression that drops the blanks will differ a little)" if table and table.has_blanks else ""
    )
