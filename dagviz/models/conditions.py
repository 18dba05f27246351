"""Rows from several conditions, in some of which an experiment has set variables.

Setting a variable cuts the edges into it, and leaves every other equation as it was. So the likelihood is
still a sum over variables, each on the rows in which it was not set (Hauser and Bühlmann, JMLR 2012).
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.arguments import nodes_named
from dagviz.models.covariance import Contrast, Covariance
from dagviz.models.linear import LinearSEM, generator
from dagviz.models.preparation import prepared, with_categories
from dagviz.models.table import Table, as_table
from dagviz.words import count

MOST_CONDITIONS = 50
_LABELS = "conditions"
_FIRST_EXPERIMENT_STREAM = 100
ASSUMPTION = (
    "Each experiment is taken to be perfect: it cuts its targets off from their causes, and changes nothing "
    "else. A drug or a policy seldom is."
)


class MixedRows(Covariance):
    """Its matrix is that of all rows, but each variable is regressed on the rows that did not set it."""

    def __init__(self, table: Table, labels: np.ndarray, targets: Mapping[str, tuple[int, ...]]):
        super().__init__(table.covariance.matrix, len(table.values), table.names)
        self.targets = targets
        setters = [frozenset(c for c, nodes in targets.items() if j in nodes) for j in range(len(self.names))]
        if always := [name for name, own in zip(self.names, setters, strict=True) if own >= set(labels)]:
            raise InputError(
                f"Every condition sets {quoted(always)}, so no row shows what causes it. Add rows in "
                "which it is only observed, or leave it out."
            )
        distinct = {own: self._without(table, labels, own) for own in dict.fromkeys(setters)}
        self._bases = [distinct[own] for own in setters]

    @staticmethod
    def _without(table: Table, labels: np.ndarray, left_out: frozenset[str]) -> Covariance:
        try:
            return (table.take(~np.isin(labels, list(left_out))) if left_out else table).covariance
        except InputError as error:
            raise InputError(f"In the rows outside {quoted(sorted(left_out))}: {error}") from None

    @property
    def bases(self) -> list[Covariance]:
        return self._bases

    def regress(self, dag: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        weights, residuals = np.zeros_like(self.matrix), np.zeros(len(self.names))
        for base, _, nodes in self.groups():
            slopes, rest = base.regress(dag * nodes)
            weights, residuals = weights + slopes, residuals + rest * nodes
        return weights, residuals

    def loss(self, residuals: np.ndarray) -> float:
        terms = (share * np.log(residuals / base.scales**2)[nodes] for base, share, nodes in self.groups())
        return float(sum(term.sum() for term in terms) / 2)

    def slope_errors(self, node: int, parents: list[int]) -> np.ndarray:
        return self._bases[node].slope_errors(node, parents)

    def standard_error(self, contrasts: Sequence[Contrast]) -> float:
        parts = [
            base.standard_error([c for c in contrasts if nodes[c.node]]) for base, _, nodes in self.groups()
        ]
        return float(np.linalg.norm(parts))


def mixed_rows(
    data: Any, conditions: Any, targets: Any, names: Sequence[str] | None = None, **options: Any
) -> tuple[Table, MixedRows]:
    """`conditions` is a label for each row, or the name of a column of them. `options` are `prepared`'s."""
    if conditions is None or not isinstance(targets, Mapping):
        raise InputError(
            "conditions and targets go together: a label for each row, and a dict from a label to the "
            "variables that it sets, such as {'drug': ['X1']}."
        )
    if isinstance(data, Covariance) or getattr(data, "sample_size", None):
        raise InputError("conditions needs rows of data, and a covariance matrix has none.")
    if isinstance(conditions, str):
        column, table = conditions, with_conditions(data, names, conditions)
    else:
        column, table = _LABELS, as_table(data, names)
        table = replace(table, categories={**table.categories, column: conditions})
    table = as_table(prepared(table, **options))
    if table.adjust_for or (table.has_blanks and table.missing == "em"):
        raise InputError('conditions cannot be combined with adjust_for or with missing="em".')
    labels = table.categories[column]
    if (blank := np.flatnonzero(labels == "")).size:
        raise InputError(
            f"{count(blank.size, 'row has', 'rows have')} no condition: first, row {blank[0] + 1}."
        )
    if len(targets) > MOST_CONDITIONS:
        raise InputError(f"targets has {len(targets)} conditions, and the limit is {MOST_CONDITIONS}.")
    present = np.unique(labels).tolist()
    chosen = {_label_among(label, present): nodes for label, nodes in targets.items()}
    sets = {
        label: nodes_named(nodes, table.names, f"The target of '{label}'") for label, nodes in chosen.items()
    }
    return table, MixedRows(table, labels, {label: nodes for label, nodes in sets.items() if nodes})


def with_conditions(data: Any, names: Sequence[str] | None, column: str) -> Table:
    """The data with that column among the categories, and not among the variables."""
    known = data if isinstance(data, Table) or hasattr(data, "columns") else as_table(data, names)
    columns = [*known.categories, *known.names] if isinstance(known, Table) else list(map(str, known.columns))
    if column not in columns:
        raise InputError(f"conditions names '{column}', which is no column. There are {quoted(columns, 20)}.")
    table = with_categories(data, names, [column])
    return replace(table.adjusted_for([column]), adjust_for=table.adjust_for)


def _label_among(label: object, present: list[str]) -> str:
    """A column of codes holds 1 as "1.0"."""
    for text in (str(label), f"{label}.0", str(label).removesuffix(".0")):
        if text in present:
            return text
    raise InputError(
        f"targets names the condition {quoted([label])}, and the rows have {quoted(present, 20)}."
    )


def experiment_rows(sem: LinearSEM, target: int, n: int, seed: int, noise: str) -> np.ndarray:
    """Rows in which the target is drawn at random, with the spread that it has when only observed."""
    own_seed = int(generator(seed, _FIRST_EXPERIMENT_STREAM + target).integers(2**63))
    weights, variances = sem.weights.copy(), sem.noise_variances.copy()
    weights[:, target], variances[target] = 0, sem.covariance()[target, target]
    return LinearSEM(weights, variances).sample(n, own_seed, noise)
