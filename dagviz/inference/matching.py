"""A user's graph, laid on their data. A result's data are prepared as the result's own were."""

from dataclasses import replace
from typing import Any, NamedTuple, Unpack, cast

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.arguments import GraphLike, claimed_graph
from dagviz.graphs.graph import Graph, among, graph_of, labels_in
from dagviz.graphs.hidden import projected
from dagviz.graphs.names import Labels, places_of, unlabelled
from dagviz.models.covariance import Covariance
from dagviz.models.families import CATEGORICAL, LINEAR, LOGISTIC, MIXED, Family, families_for, family_named
from dagviz.models.preparation import (
    Preparation,
    Prepared,
    arranged,
    columns_named,
    columns_of,
    with_assumptions,
)
from dagviz.models.ranks import Ordinal, wanted_orders
from dagviz.models.table import Table, as_covariance
from dagviz.solvers.provenance import Provenance
from dagviz.solvers.result import Result
from dagviz.words import listed

_TESTED = LINEAR, CATEGORICAL, MIXED, LOGISTIC


class Matched(NamedTuple):
    graph: Graph
    """With its nodes in the order of the data's variables, and named as the answer should name them."""
    data: Prepared
    notes: tuple[str, ...]
    nodes: tuple[int, ...] = ()
    """Where each of the graph's nodes stood as it was passed."""
    hidden: tuple[str, ...] = ()
    """The latent variables that it had. Arrows and two-headed edges now stand for the paths through them."""
    family: Family = LINEAR
    intercepts: bool = False
    """Whether a logistic model has them."""

    @property
    def has_hidden_causes(self) -> bool:
        return bool(self.hidden) or self.graph.is_mixed


def laid_on(graph: GraphLike, data: Any, model: str | None = None, **options: Unpack[Preparation]) -> Matched:
    """The data are cut to the graph's variables. With no `model`, a result or the variables' kinds choose."""
    claimed, provenance = claimed_graph(graph), getattr(graph, "provenance", None)
    family = None if model is None else family_named(model, "The model", _TESTED)
    if provenance:
        own = provenance.family if provenance.family in _TESTED else None
        found = _as_learned(claimed, provenance, data, options, family or own)
        return found._replace(intercepts=own is not LOGISTIC or bool(provenance.options.get("intercepts")))
    columns = columns_of(data)
    if claimed.hidden:
        return _without_hidden(claimed, data, model, options)
    # A model's own samples are arrays in its order, whatever its names.
    if hasattr(graph, "sample") and not hasattr(data, "columns") and len(columns.names) == len(claimed.names):
        options["names"] = None if columns.given else claimed.names
    found = _match(claimed, data, True, options, family)
    by_place = (options.get("names") or not claimed.labelled) and _is_shuffled(found.graph.names)
    return found._replace(notes=(*found.notes, *([_order_note(found.graph.names)] if by_place else ())))


def _without_hidden(graph: Graph, data: Any, model: str | None, options: Preparation) -> Matched:
    hidden, columns = tuple(graph.names[node] for node in graph.hidden), columns_of(data)
    if not (columns.given or hasattr(data, "columns")) and len(columns.names) == len(graph.names):
        options["names"] = options.get("names") or (
            graph.names if set(columns.names) != set(graph.names) else None
        )
    found = laid_on(projected(graph), data, model, **options)._replace(hidden=hidden)
    if not (unused := [name for name in hidden if name in (options.get("names") or columns.names)]):
        return found
    note = (
        f"The diagram marks {quoted(unused)} as latent, so the data's values of {listed(unused)} were not "
        "used. To use them, remove that mark."
    )
    cut = f"The graph has no node for {quoted(unused)},"
    return found._replace(notes=(note, *(other for other in found.notes if not other.startswith(cut))))


def with_own_dag(found: Matched, result: Result) -> Matched:
    """With the result's DAG in place of its class."""
    dag = result.weights[np.ix_(found.nodes, found.nodes)] != 0
    return found._replace(graph=graph_of(dag, found.graph.names, title=found.graph.title))


def _match(
    graph: Graph, data: Any, all_targets: bool, options: Preparation, family: Family | None
) -> Matched:
    places: list[int] = []
    named: list[bool] = []

    def choose(variables: Labels) -> list[int]:
        wanted = labels_in(graph)
        if wanted == unlabelled(len(graph.names)):
            # A plain matrix follows the data's order, as those that we return do.
            variables = unlabelled(len(variables.names))
        named.append(variables.given or not graph.labelled)
        try:
            places.extend(places_of(wanted, variables, "The table", spare=True))
        except InputError as error:
            raise InputError(f"The graph does not match the data. {error}{_set_aside(graph, data)}") from None
        return places

    names_spare = isinstance(data, Table) and not data.spare.keys().isdisjoint(graph.names)
    variables = family.variables if family else "mixed" if names_spare else "numbers"
    source = arranged(data, choose, all_targets, variables, **options)
    if family is None and isinstance(source, Table) and source.unordered:
        family = families_for(source)[0]
        source = arranged(source, variables=family.variables)
    source = with_assumptions(source, (family or LINEAR).variables)
    laid = among(graph, nodes := np.argsort(places).tolist())
    if named[0]:
        own = source.names if graph.labelled or columns_of(data).given else unlabelled(len(places)).names
        laid = replace(laid, names=own, labelled=True)
    return Matched(
        laid, source, tuple(getattr(source, "notes", ())), tuple(nodes), (), family or LINEAR, True
    )


def _as_learned(
    graph: Graph, provenance: Provenance, data: Any, given: Preparation, family: Family | None
) -> Matched:
    """What the caller says goes first. The rest is as it was for the result."""
    columns, options = columns_of(data), Preparation(missing=given.get("missing") or provenance.missing)
    own, ranks = provenance.data, wanted_orders(given.get("ordinal"))
    if isinstance(own, Table) and not (isinstance(data, Covariance) or getattr(data, "sample_size", None)):
        ranks = {name: list(own.levels[name]) for name in own.ordinal} | ranks
    options["ordinal"] = cast(Ordinal, ranks)
    if not (columns.given or hasattr(data, "columns")) and len(columns.names) == len(provenance.columns):
        options["names"] = provenance.columns
        if _is_shuffled(provenance.columns) and not _has_own_rows(graph, provenance, data, options):
            options["names"] = None
    known = options.get("names") or columns.names

    experiments, conditions = provenance.experiments, given.get("conditions")
    lacking = [f"adjusted for {quoted([name])}" for name in provenance.adjust_for if name not in known]
    if experiments and conditions is None and not getattr(data, "experiments", None):
        if experiments.column and experiments.column in known:
            conditions = experiments.column
        else:
            source = quoted([experiments.column]) if experiments.column else "a list"
            lacking.append(f"told by {source} which rows are experiments")
    is_population = isinstance(data, Covariance) and data.n is None
    if lacking and not is_population:
        if _has_own_rows(graph, provenance, data, options):
            return _match(graph, provenance.data, False, given, family)
        remedy = "Pass a table with the columns that the fit had"
        if lacking[0].startswith("told"):
            remedy += ", or give the conditions of these rows as conditions="
        raise InputError(
            f"This result was {listed(lacking)}, and these data lack that information about their rows. "
            f"Ignoring it would give a wrong answer. {remedy}."
        )
    targets = given.get("targets")
    if conditions is not None and targets is None and experiments:
        targets = experiments.by_name(provenance.data.names)
    adjust_for = [*(() if is_population else provenance.adjust_for), *columns_named(given.get("adjust_for"))]
    options |= {"adjust_for": adjust_for, "conditions": conditions, "targets": targets}
    return _match(graph, data, given.get("targets") is not None, options, family)


def _has_own_rows(graph: Graph, provenance: Provenance, data: Any, options: Preparation) -> bool:
    """Whether the data hold just the values that the result was fitted to, in any order."""
    own = provenance.data
    try:
        other = arranged(
            data,
            lambda found: places_of(labels_in(graph), found, "", spare=True),
            variables=provenance.family.variables,
            **options,
        )
        places = places_of(Labels(own.names), Labels(other.names), "")
    except InputError:
        return False
    if isinstance(other, Covariance) or other.sample_size:
        matrix = other.matrix if isinstance(other, Covariance) else other.values
        return np.array_equal(matrix[np.ix_(places, places)], as_covariance(own).matrix)
    if isinstance(own, Covariance):
        return False
    ours, theirs = (rows[np.lexsort(rows.T)] for rows in (own.values, other.values[:, places]))
    return np.array_equal(ours, theirs, equal_nan=True)


def _is_shuffled(names: tuple[str, ...]) -> bool:
    """Whether they are X1, X2, … in another order, so that going by place and by name differ."""
    defaults = unlabelled(len(names)).names
    return names != defaults and set(names) == set(defaults)


def _order_note(names: tuple[str, ...]) -> str:
    return (
        f"An array has no names, so its columns were taken to be {quoted(names)}, in that order. To go by "
        "name, pass a labelled DataFrame."
    )


def _set_aside(graph: Graph, data: Any) -> str:
    unused = [name for name in graph.names if name in getattr(data, "left_out", ())]
    return f" The file has {quoted(unused)}, but not among the variables that were read." if unused else ""


def canonical_ranks(data: Covariance) -> np.ndarray:
    """An order of the variables that their names, units and places do not change. It breaks our ties."""
    return np.argsort(np.argsort(-np.square(data.correlation).sum(axis=0).round(7), kind="stable"))
