"""The total effects of one variable on another that a class of DAGs allows.

In one DAG the effect is the sum, over directed paths, of the products of their weights. Members that give the
cause the same parents agree on it, so one member for each possible set of parents is enough. This is IDA
(Maathuis, Kalisch and Bühlmann, Annals of Statistics 2009).

The weights are fitted by regression, and the delta method gives the interval. Often one regression gives the
same number: the outcome on the cause, and on the other parents of the variables along the paths. That is the
optimal adjustment set of Henckel, Perković and Maathuis (JRSS B 2022). The recipe is that regression where it
does, and else the regressions along the paths.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import InputError, quoted
from dagviz.graphs.arguments import GraphLike
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import reachable, topological_order
from dagviz.graphs.graph import Graph, member_of
from dagviz.graphs.meek import closed
from dagviz.graphs.members import by_parents, member_count, one_member, part_of
from dagviz.graphs.names import node_named
from dagviz.inference.category_effects import ASSUMPTIONS, CategoryQuestion, meaning_of
from dagviz.inference.effect_estimates import SAME, Steps, contrast_of, estimate_by, recipe_of, robustness_of
from dagviz.inference.effect_report import NO_PATH, Effects, Group, Rule
from dagviz.inference.hidden_effects import hidden_effects
from dagviz.inference.independence import WITH_CATEGORIES
from dagviz.inference.matching import Matched, laid_on, with_own_dag
from dagviz.inference.posterior.obstacle import NO_INTERVAL, obstacle
from dagviz.models.conditions import MixedRows
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM
from dagviz.models.ranks import Ordinal
from dagviz.models.table import Data, Table, as_covariance
from dagviz.solvers.result import Result
from dagviz.words import count

_CLASS_ASSUMPTIONS = (
    "These effects assume that effects are linear, that no common cause is hidden, and that the class is the "
    "right one. The intervals take the class as given, so they are too narrow "
    "if it was learned from these data."
)
_DAG_ASSUMPTIONS = (
    "This number assumes that every effect is linear, that no common cause is hidden, and that every arrow "
    "points the right way. Observed data alone cannot confirm all three."
)
_NO_LEARNED_PATH = "no directed path here, but the learned graph may be wrong"
_UNSOUND = ("cyclic", "inconsistent")


def effects(
    graph: GraphLike,
    data: Data,
    cause: str | int,
    outcome: str | int,
    *,
    ordinal: Ordinal | None = None,
    missing: str | None = None,
    adjust_for: Any = (),
    conditions: ArrayLike | None = None,
    targets: Mapping[Any, Sequence[str | int]] | None = None,
    known: bool = False,
) -> Effects:
    """How much the outcome rises if the cause is raised by 1, in each DAG of a graph's class.

    This takes the graph as right. If it was learned from the same data, use `posterior(data).effect`, whose
    interval allows for the choice of graph.

    A diagram with latent variables or two-headed edges is taken as it is. Its effect comes from the first
    rule that applies: adjustment, an instrument, or the front door. If none does, there are no `.values`.

    The cause and the outcome may be numbers, ranks or two-level variables, and the graph's other variables
    may be categories. `.verdict` then says in what units the effect is.

    Args:
        graph: a DAG, which stands for its Markov class, a CPDAG, such a diagram, a MAG or a PAG. A result
            stands for its `.graph`.
            Weights are ignored, and nodes are matched to the data's columns by name.
        data: an array or a DataFrame, a Table, or a Covariance. Columns that the graph lacks are left out.
        cause, outcome: two variables' names.
        ordinal, missing, adjust_for, conditions, targets: as in `fit`. A result remembers its own.
        known: True takes a DAG as it is, for a diagram whose arrows you are sure of.

    Returns:
        Effects, with the distinct `.values` in order, the plain `.regression`, `.verdict` and `.notes`.
        `.to_frame()` adds each value's interval, its number of DAGs, what is adjusted for, and a
        recipe in words that gives that value. `.rule` names the rule, and `.robustness` says for each value
        how strong an unknown hidden cause would have to be to erase it.

    Example:
        >>> import dagviz
        >>> chain = dagviz.preset("chain")
        >>> dagviz.effects(chain, dagviz.Covariance(chain.covariance()), "X2", "X3").values.round(6).tolist()
        [0.0, 1.0]
    """
    if not isinstance(known, bool | np.bool_):
        raise InputError(f"known must be True or False, not {repr(known)[:40]}.")
    found = laid_on(
        graph,
        data,
        ordinal=ordinal,
        missing=missing,
        adjust_for=adjust_for,
        conditions=conditions,
        targets=targets,
    )
    names = found.graph.names
    if unseen := [name for name in found.hidden if name in (str(cause), str(outcome))]:
        raise InputError(f"{quoted(unseen)} is marked as latent. The cause and the outcome must be measured.")
    ends = node_named(cause, names, "The cause"), node_named(outcome, names, "The outcome")
    if isinstance(graph, Result) and not (graph.pattern_is_cpdag or known) and found.graph.kind in _UNSOUND:
        note = (
            f"The arrows that '{graph.method}' found fit no DAG. These effects are for a similar DAG that "
            "stands in for those arrows, and for the other DAGs of its class."
        )
        found = with_own_dag(found, graph)._replace(notes=(*found.notes, note))
    provenance = getattr(graph, "provenance", None)
    answer = effects_in(found, *ends, bool(known), learned=provenance is not None)
    if provenance is None or found.has_hidden_causes:
        return answer
    has_n = isinstance(found.data, Table) or found.data.n is not None
    reason = obstacle(len(names), has_n, provenance.family.gaussian)
    advice = (
        "For an interval that allows for that, and the probability of no effect, use "
        f"dagviz.posterior(data).effect({answer.cause!r}, {answer.outcome!r})"
    )
    prepared = provenance.knowledge or provenance.missing or provenance.adjust_for or provenance.experiments
    prepared = prepared or provenance.data.ordinal
    advice += ", with the knowledge and the preparation of the data that the fit had." if prepared else "."
    return replace(answer, advice=f"{NO_INTERVAL} {reason}" if reason else advice)


def effects_in(
    found: Matched, cause: int, outcome: int, known: bool = False, learned: bool = False
) -> Effects:
    names, source = found.graph.names, found.data
    if cause == outcome:
        raise InputError(f"The cause and the outcome are both '{names[cause]}'. Choose two variables.")
    if found.family in WITH_CATEGORIES:
        return _category_effects(found, cause, outcome, known, learned)
    if found.has_hidden_causes:
        answer = hidden_effects(found, cause, outcome, learned)
    else:
        answer = _linear_effects(found, cause, outcome, known, learned)
    if isinstance(source, Table) and source.ordinal:
        return replace(answer, meaning=meaning_of(source, names, cause, outcome, steps=False))
    return answer


def _subclasses(
    graph: Graph, cause: int, known: bool, learned: bool, targets: Iterable[Sequence[int]]
) -> Iterator[Group]:
    """The members for each set of parents that the cause can have, as yet with no effect."""
    dag = member_of(graph)
    if known and graph.undirected.any():
        i, j = np.argwhere(graph.undirected)[0]
        raise InputError(
            f"known=True needs a DAG, and {graph.title} leaves {quoted([graph.names[i]])} — "
            f"{quoted([graph.names[j]])} without a direction. Direct every edge, or leave known out."
        )
    # The rows of experiments would refute the rest of a DAG's Markov class.
    pdag = dag if known else cpdag(dag, targets) if graph.kind == "dag" else closed(graph.pattern)
    part = part_of(pdag, cause)
    block = np.ix_(part, part)
    rest = pdag.copy()
    rest[block] = False
    elsewhere, no_path = member_count(rest), _NO_LEARNED_PATH if learned else NO_PATH
    for subclass in by_parents(pdag[block], int(np.searchsorted(part, cause)), graph.names[cause]):
        member, size = dag.copy(), member_count(subclass)
        member[block] = one_member(subclass)
        members, parents = size and elsewhere and size * elsewhere, np.flatnonzero(member[:, cause]).tolist()
        yield Group(0.0, 0.0, 0.0, members, None, member, frozenset([tuple(parents)]), no_path)


def _category_effects(found: Matched, cause: int, outcome: int, known: bool, learned: bool) -> Effects:
    graph, question = found.graph, CategoryQuestion(found, cause, outcome)
    groups: tuple[Group, ...]
    if found.has_hidden_causes:
        groups, known = (question.despite_hidden_causes(graph),), True
    else:
        candidates = [
            question.adjusted(group, *group.parent_sets) if causal_nodes(group.dag, cause, outcome) else group
            for group in _subclasses(graph, cause, known, learned, question.targets)
        ]
        groups = _distinct(candidates, SAME * max(abs(group.effect) for group in candidates))
    names, (slope, contrast), notes = (
        graph.names,
        question.plain,
        (*found.notes, *question.notes, ASSUMPTIONS),
    )
    answer = Effects(
        names[cause], names[outcome], groups, slope, notes, graph.title, known, contrast, learned
    )
    rule: Rule = "no path" if found.has_hidden_causes and groups[0].adjust_for is None else "adjustment"
    meaning = meaning_of(question.table, names, cause, outcome, steps=not question.ranked)
    return replace(answer, rule=rule, robustness=(None,) * len(groups), meaning=meaning)


def _linear_effects(found: Matched, cause: int, outcome: int, known: bool, learned: bool) -> Effects:
    graph, source, data = found.graph, found.data, as_covariance(found.data)
    targets = data.experiments.targets.values() if isinstance(data, MixedRows) else ()
    estimate = cache(partial(estimate_by, data, cause))
    categories = source.adjust_for if isinstance(source, Table) else ()
    same, candidates = SAME * data.scales[outcome] / data.scales[cause], []
    for group in _subclasses(graph, cause, known, learned, targets):
        if between := causal_nodes(group.dag, cause, outcome):
            steps = _regressions(group.dag, between, data, estimate)
            effect, reach = estimate(steps)
            effect = effect if abs(effect) > same else 0.0
            others = sorted({node for _, inputs in steps for node in inputs} - set(between))
            adjusting = (*(graph.names[node] for node in others), *categories)
            recipe = recipe_of(source, data, graph.names, steps, adjusting)
            group = group._replace(
                effect=effect, low=effect - reach, high=effect + reach, adjust_for=adjusting, recipe=recipe
            )
        candidates.append(group)
    groups = _distinct(candidates, same)
    notes = (*found.notes, _DAG_ASSUMPTIONS if known else _CLASS_ASSUMPTIONS)
    names, (slope, contrast) = graph.names, contrast_of(source, graph.names, cause, outcome)
    robustness = tuple(robustness_of(data, names, cause, outcome, group) for group in groups)
    answer = Effects(
        names[cause], names[outcome], groups, slope, notes, graph.title, known, contrast, learned
    )
    return replace(answer, robustness=robustness)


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


def _distinct(candidates: list[Group], same: float) -> tuple[Group, ...]:
    alike: list[list[Group]] = []
    for group in sorted(candidates, key=lambda group: group.effect):
        if alike and group.effect - alike[-1][0].effect <= same:
            alike[-1].append(group)
        else:
            alike.append([group])
    return tuple(map(_joined, alike))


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
    dag: np.ndarray, between: list[int], data: Covariance, estimate: Callable[[Steps], tuple[float, float]]
) -> Steps:
    """One for each variable along the paths, or a single one if that gives the same effect."""
    each = tuple((node, tuple(np.flatnonzero(dag[:, node]).tolist())) for node in between[1:])
    inputs = {parent for _, parents in each for parent in parents}.difference(between[1:])
    single = ((between[-1], tuple(sorted(inputs))),)
    if len({data.bases[node] for node in between[1:]}) > 1:
        if ranks := [data.names[node] for node in between[1:-1] if data.names[node] in data.ordinal]:
            raise InputError(
                f"This effect passes through the rank {quoted(ranks)}, and its steps are estimated on the "
                "rows of different experiments, in which a rank has different units. Use the rows of "
                "observation alone, or take the rank as a number."
            )
        return each
    apart = abs(estimate(single)[0] - estimate(each)[0]) * data.scales[between[0]] / data.scales[between[-1]]
    return single if apart <= SAME or data.n is None else each
