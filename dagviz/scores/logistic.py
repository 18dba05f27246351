"""The logistic model's score: a logistic regression of each variable on its parents.

The weights have the weak prior of the descents, so they stay finite if the parents separate the rows.
"""

import math

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.dag import bits, to_parents
from dagviz.jit import kernel, lean_kernel
from dagviz.models.table import Table
from dagviz.scores.by_parameter import LEAST_WEIGHT, ParameterScore
from dagviz.scores.logistic_loss import PRIOR_VARIANCE, collapse

_MOST_STEPS = 200
# Of the log-likelihood of all rows. Newton's last step, which is still taken, leaves about its square.
_LEAST_GAIN = 1e-7


def as_binary(table: Table) -> np.ndarray:
    """True for each column's higher value."""
    ones = table.values == table.values.max(axis=0)
    if (others := np.flatnonzero(~(ones | (table.values == table.values.min(axis=0))).all(axis=0))).size:
        raise InputError(
            f"The logistic model needs binary data, but column {quoted(table.names[i] for i in others)} "
            "has more than two values. Leave it out, or choose another model."
        )
    return ones


class LogisticScore(ParameterScore):
    """Each edge has one parameter, and so has each intercept."""

    # Reversing an edge can call for an interaction or an intercept, which the model lacks.
    equal_in_class = False

    def __init__(self, table: Table, price: float, intercepts: bool = False):
        super().__init__(table, price)
        ones, self._intercepts = as_binary(table), intercepts
        distinct = [collapse(ones[rows]) for rows in self.row_sets]
        self._rows = [(each[:-1].astype(np.uint8), each[-1].copy()) for each in distinct]
        # Centred parents make the fit the same whichever level counts as 1.
        self._centres = [ones[rows].mean(axis=0) * intercepts for rows in self.row_sets]

    def parameters(self, node: int, parents: int) -> int:
        return parents.bit_count() + self._intercepts

    def misfit(self, node: int, parents: int) -> float:
        return self._fit(node, parents)[0] / self.n

    def weights(self, dag: np.ndarray) -> np.ndarray:
        """Log-odds."""
        return self.regress(dag)[0]

    def regress(self, dag: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weights and the intercepts."""
        weights, offsets = np.zeros(dag.shape), np.zeros(len(dag))
        for node, parents in enumerate(to_parents(dag)):
            fitted, chosen = self._fit(node, parents)[1], list(bits(parents))
            slopes = fitted[: len(chosen)]
            weights[chosen, node] = np.where(slopes == 0, LEAST_WEIGHT, slopes)
            if self._intercepts:
                offsets[node] = fitted[-1] - self._centres[self.bases[node]][chosen] @ slopes
        return weights, offsets

    def _fit(self, node: int, parents: int) -> tuple[float, np.ndarray]:
        base, chosen = self.bases[node], np.fromiter(bits(parents), np.int64)
        (values, repeats), size = self._rows[base], self.parameters(node, parents)
        return _regress(values, repeats, self._centres[base], node, chosen, size)


@kernel
def _regress(
    values: np.ndarray, repeats: np.ndarray, centres: np.ndarray, node: int, parents: np.ndarray, size: int
) -> tuple[float, np.ndarray]:
    """The negative log-likelihood and `size` weights: the parents', and then perhaps an intercept."""
    rows, k = len(repeats), len(parents)
    # Rows with the same parents form one group, unless there are more such patterns than rows.
    grouped = k < 31 and 1 << k <= rows
    groups, places = 1 << k if grouped else rows, np.empty(rows, np.uint32)
    for row in range(rows):
        places[row] = 0 if grouped else row
    for a in range(k if grouped else 0):
        column = values[parents[a]]
        for row in range(rows):
            places[row] |= column[row] << a
    tallies, design, outcome = np.zeros((groups, 2)), np.empty((groups, size)), values[node]
    for row in range(rows):
        tallies[places[row], outcome[row]] += repeats[row]
    for group in range(groups):
        for a in range(size):
            design[group, a] = 1.0
            if a < k:
                design[group, a] = group >> a & 1 if grouped else values[parents[a], group]
                design[group, a] -= centres[parents[a]]
    vectors = np.zeros((3, size))
    return _newton(design, tallies, vectors, np.empty((size, size))), vectors[0]


@lean_kernel
def _newton(design: np.ndarray, tallies: np.ndarray, vectors: np.ndarray, curvature: np.ndarray) -> float:
    """Leaves the weights in vectors[0]. A step that does harm is halved."""
    weights, step, slope = vectors[0], vectors[1], vectors[2]
    size, least, gain, misfit = len(weights), math.inf, math.inf, 0.0
    for _ in range(_MOST_STEPS):
        misfit = prior = 0.0
        for a in range(size):
            slope[a] = weights[a] / PRIOR_VARIANCE
            prior += slope[a] * weights[a] / 2
            for b in range(a + 1):
                curvature[a, b] = 1 / PRIOR_VARIANCE if a == b else 0.0
        for group in range(len(design)):
            total, logit = tallies[group, 0] + tallies[group, 1], 0.0
            if not total:
                continue
            for a in range(size):
                logit += design[group, a] * weights[a]
            small = math.exp(-abs(logit))
            chance = (1.0 if logit > 0 else small) / (1 + small)
            misfit += total * (max(logit, 0.0) + math.log(1 + small)) - tallies[group, 1] * logit
            for a in range(size):
                slope[a] += (total * chance - tallies[group, 1]) * design[group, a]
                spread = total * chance * (1 - chance) * design[group, a]
                for b in range(a + 1):
                    curvature[a, b] += spread * design[group, b]
        if gain < _LEAST_GAIN:
            break
        if misfit + prior > least + _LEAST_GAIN:
            for a in range(size):
                step[a] /= 2
                weights[a] += step[a]
            continue
        least, gain = misfit + prior, _solve(curvature, slope, step)
        for a in range(size):
            weights[a] -= step[a]
    return misfit


@lean_kernel
def _solve(matrix: np.ndarray, vector: np.ndarray, solution: np.ndarray) -> float:
    """By Cholesky's factor, which replaces the lower triangle. Returns vector · solution."""
    size, product = len(vector), 0.0
    for a in range(size):
        solution[a] = vector[a]
        for b in range(a + 1):
            rest = matrix[a, b]
            for c in range(b):
                rest -= matrix[a, c] * matrix[b, c]
            matrix[a, b] = math.sqrt(rest) if a == b else rest / matrix[b, b]
            solution[a] -= matrix[a, b] * solution[b] if b < a else 0.0
        solution[a] /= matrix[a, a]
        product += solution[a] * solution[a]
    for a in range(size - 1, -1, -1):
        for b in range(a + 1, size):
            solution[a] -= matrix[b, a] * solution[b]
        solution[a] /= matrix[a, a]
    return product
