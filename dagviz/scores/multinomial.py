"""The categorical model's score: a table of probabilities for each combination of the parents' levels."""

import math
from typing import NamedTuple, final

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.dag import bits
from dagviz.jit import lean_kernel
from dagviz.models.table import Table
from dagviz.scores.by_parameter import dense_codes
from dagviz.scores.joint import JointScore


class Rows(NamedTuple):
    """A table's distinct rows, with room to count them."""

    codes: np.ndarray
    """[variable, row]"""
    repeats: np.ndarray
    """[set of rows, row]: how often it occurs there."""
    levels: np.ndarray
    terms: np.ndarray
    """For each count c, −c log(c) / n."""
    cells: np.ndarray
    """Room for each row's cell."""
    counts: np.ndarray
    """Zeros, one for each row of the table. No table of counts may have more cells."""
    chosen: np.ndarray
    """The variables to count."""


@final
class MultinomialScore(JointScore):
    """With r levels, and q combinations of its parents' levels, a variable has q(r − 1) parameters.

    Only levels that occur count. A variable and its parents may have as many cells as there are rows.
    """

    def __init__(self, table: Table, price: float):
        super().__init__(table, price)
        codes = np.array([dense_codes(column) for column in table.values.T], np.uint8)
        levels = codes.max(axis=1).astype(np.int64) + 1
        self._levels = levels.tolist()
        self._check_pairs()
        keys = np.ascontiguousarray(codes.T).view(f"V{len(codes)}").ravel()
        _, first, places = np.unique(keys, return_index=True, return_inverse=True)
        repeats = np.array([np.bincount(places[rows], minlength=len(first)) for rows in self.row_sets])
        counts = np.arange(self.n + 1)
        self.rows = Rows(
            np.ascontiguousarray(codes[:, first]),
            repeats.astype(np.uint32),
            levels,
            -counts * np.log(np.maximum(counts, 1)) / self.n,
            np.zeros(len(first), np.uint32),
            np.zeros(self.n, np.uint32),
            np.zeros(len(codes), np.int64),
        )

    def _check_pairs(self) -> None:
        widest = sorted(range(len(self.names)), key=lambda j: -self._levels[j])[:2]
        sizes = [self._levels[j] for j in widest]
        if math.prod(sizes) > self.n:
            first, second = (quoted([self.names[j]]) for j in widest)
            raise InputError(
                f"Column {first} has {sizes[0]} levels and {second} has {sizes[1]}, so their table has "
                f"{math.prod(sizes):,} cells. That is too many for {self.n:,} rows to fill. Merge some "
                f"levels of {first}, or leave it out."
            )

    def parameters(self, node: int, parents: int) -> int:
        return (self._levels[node] - 1) * math.prod(self._levels[i] for i in bits(parents))

    def joint_parameters(self, members: np.ndarray) -> np.ndarray:
        return np.where(members, self.rows.levels, 1.0).prod(axis=1)

    def joint_misfits(self, base: int, members: np.ndarray) -> np.ndarray:
        found = np.empty(len(members))
        _entropies(self.rows, base, members, found)
        return found

    def _pair_misfits(self) -> np.ndarray:
        p = len(self.names)
        single, changes = np.eye(p, dtype=bool), np.zeros((p, p))
        for base in range(len(self.row_sets)):
            alone = self.joint_misfits(base, single)
            nothing = self.joint_misfits(base, np.zeros((1, p), bool))
            for j in np.flatnonzero(self.bases == base):
                changes[j] = self.joint_misfits(base, single | single[j]) - alone - alone[j] + nothing
        return np.where(single, 0, changes).sum(axis=0)


@lean_kernel
def entropy(rows: Rows, base: int, size: int) -> float:
    """−Σ c log(c) / n over the table of counts of the first `size` chosen variables."""
    cells, counts, repeats, total = rows.cells, rows.counts, rows.repeats[base], 1
    for k in range(size):
        total *= rows.levels[rows.chosen[k]]
        if total > len(counts):
            return math.inf
    for row in range(len(cells)):
        cells[row] = 0
    for k in range(size):
        column, levels = rows.codes[rows.chosen[k]], np.uint32(rows.levels[rows.chosen[k]])
        for row in range(len(cells)):
            cells[row] = cells[row] * levels + column[row]
    for row in range(len(cells)):
        counts[cells[row]] += repeats[row]
    value = 0.0
    for cell in range(total):
        value += rows.terms[counts[cell]]
        counts[cell] = 0
    return value


@lean_kernel
def _entropies(rows: Rows, base: int, members: np.ndarray, found: np.ndarray) -> None:
    for which in range(len(members)):
        size = np.int64(0)
        for node in range(members.shape[1]):
            if members[which, node]:
                rows.chosen[size] = node
                size += 1
        found[which] = entropy(rows, base, size)  # type: ignore[arg-type]
