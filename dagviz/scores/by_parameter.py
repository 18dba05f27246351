"""Local scores that read a table's rows, and charge a price for each parameter."""

import math
from abc import abstractmethod

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.dag import bits, to_parents
from dagviz.models.table import Table
from dagviz.scores.local import LocalScore

# A required edge may gain nothing, and a weight of 0 would mean that it is absent.
LEAST_WEIGHT = 1e-12


class ParameterScore(LocalScore):
    """After experiments, a variable is fitted only to the rows that did not set it."""

    def __init__(self, table: Table, price: float):
        super().__init__(table.names, price)
        self.n = len(table.values)
        self.row_sets, self.bases = _row_sets(table)
        """A mask for each set of rows, and which of them each variable reads."""

    @abstractmethod
    def misfit(self, node: int, parents: int) -> float:
        """The variable's negative log-likelihood, divided by the number of all rows."""

    @abstractmethod
    def parameters(self, node: int, parents: int) -> int:
        """Those that the score charges for."""

    def cost(self, node: int, parents: int) -> float:
        misfit = self.misfit(node, parents)
        return misfit + self.price * self.parameters(node, parents) if misfit < math.inf else misfit

    def total(self, dag: np.ndarray, price: float) -> float:
        """The DAG's score at that price."""
        families = enumerate(to_parents(dag))
        return sum(self.misfit(*family) + price * self.parameters(*family) for family in families)

    def weights(self, dag: np.ndarray) -> np.ndarray:
        """Each edge's strength √(1 − exp(−2g)), if the child's log-likelihood a row falls by g without it.

        Between Gaussian variables that is the size of their partial correlation (Linfoot 1957).
        """
        strengths = np.zeros(dag.shape)
        for node, parents in enumerate(to_parents(dag)):
            share = self.row_sets[self.bases[node]].mean()
            for parent in bits(parents):
                gain = (self.misfit(node, parents ^ 1 << parent) - self.misfit(node, parents)) / share
                strengths[parent, node] = max(math.sqrt(-math.expm1(-2 * max(gain, 0))), LEAST_WEIGHT)
        return strengths

    def tie_order(self) -> np.ndarray:
        """Those that tell most of the others first, whatever the levels' names and the columns' order."""
        alone = np.array([self.misfit(node, 0) for node in range(len(self.names))])
        return np.lexsort([alone.round(9), self._pair_misfits().round(9)])

    def _pair_misfits(self) -> np.ndarray:
        """For each variable, the change in all the others' misfit if it is their one parent."""
        nodes = range(len(self.names))
        return np.array(
            [sum(self.misfit(j, 1 << i) - self.misfit(j, 0) for j in nodes if j != i) for i in nodes]
        )


def _row_sets(table: Table) -> tuple[list[np.ndarray], np.ndarray]:
    n, p = table.values.shape
    if not (experiments := table.experiments):
        return [np.ones(n, bool)], np.zeros(p, np.int64)
    settings = [experiments.setting([node]) for node in range(p)]
    distinct = list(dict.fromkeys(settings))
    masks = [~np.isin(table.categories[experiments.column], list(labels)) for labels in distinct]
    bases = np.array([distinct.index(labels) for labels in settings], np.int64)
    if always := [name for name, base in zip(table.names, bases, strict=True) if not masks[base].any()]:
        raise InputError(
            f"Every condition sets {quoted(always)}, so no row shows what causes it. Add rows in which it is "
            "only observed, or leave it out."
        )
    return masks, bases


def dense_codes(column: np.ndarray) -> np.ndarray:
    """A category's codes, renumbered without the levels that do not occur."""
    codes = column.astype(np.intp)
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
