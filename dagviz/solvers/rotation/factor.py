"""Some equations of a model, as columns of a factor of the precision, and the weights that they stand for."""

import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from dagviz.jit import kernel

# A residual variance under this is rounding error.
LEAST_VARIANCE = 1e-15


class Factor(NamedTuple):
    variables: np.ndarray
    """The m whose equations these are, and then those that may only be their parents."""
    columns: np.ndarray
    """[j, i] is the entry of variables[i] in equation j. Rotations change it in place."""
    norms: np.ndarray
    """What each variable's entries were divided by, so that their sampling noise is about 1/√n."""

    @classmethod
    def symmetric(cls, correlation: np.ndarray) -> "Factor":
        """The square root of the precision, which favours no order."""
        precision = np.linalg.inv(correlation)
        norms = np.sqrt(np.diag(precision))
        values, vectors = np.linalg.eigh(precision / np.outer(norms, norms))
        return cls(np.arange(len(norms)), vectors * np.sqrt(np.abs(values)) @ vectors.T, norms)

    def slopes(self, least: float = 0) -> np.ndarray:
        """[i, j] is the weight variables[i] → variables[j], or 0 if its entry is under `least` in size.

        Each variable takes an equation, so that the product of their own entries is greatest.
        """
        m = len(self.columns)
        homes = linear_sum_assignment(-np.log(np.abs(self.columns[:, :m].T) + 1e-300))[1]
        entries = self.columns[homes].T
        scaled = entries * self.norms[:, None]
        slopes = np.where(np.abs(entries) >= least, -scaled / np.diag(scaled), 0)
        np.fill_diagonal(slopes, 0)
        return slopes


@kernel
def triangular(correlation: np.ndarray, variables: np.ndarray, first: int) -> Factor:
    """The equation of each of the `variables` from `first` on, regressed on all before it."""
    size, shared = len(variables), loadings(correlation, variables)
    rows, precisions = np.zeros((size, size)), np.zeros(size)
    for j in range(size):
        rows[j, j] = 1
        for k in range(j):
            loading = shared[k, variables[j]]
            for i in range(k + 1):
                rows[j, i] -= loading * rows[k, i]
        for i in range(j + 1):
            rows[j, i] /= shared[j, variables[j]]
            precisions[i] += rows[j, i] ** 2
    factor = Factor(np.empty(size, np.int64), np.empty((size - first, size)), np.empty(size))
    for place in range(size):
        i = (first + place) % size
        factor.variables[place], factor.norms[place] = variables[i], math.sqrt(precisions[i])
        for j in range(first, size):
            factor.columns[j - first, place] = rows[j, i] / factor.norms[place]
    return factor


@kernel
def loadings(correlation: np.ndarray, variables: np.ndarray) -> np.ndarray:
    """[j, i] is variable i's correlation with the residual of variables[j] on those before it."""
    p = len(correlation)
    rows = np.empty((len(variables), p))
    for j, variable in enumerate(variables):
        for i in range(p):
            rows[j, i] = correlation[variable, i]
        for k in range(j):
            loading = rows[k, variable]
            for i in range(p):
                rows[j, i] -= loading * rows[k, i]
        deviation = math.sqrt(max(rows[j, variable], LEAST_VARIANCE))
        for i in range(p):
            rows[j, i] /= deviation
        rows[j, variable] = deviation
    return rows


def likelihood(correlation: np.ndarray, weights: np.ndarray) -> float:
    """½ Σ log rⱼ − log|det(I − B)|: the Gaussian loss, with cycles too."""
    errors = np.eye(len(weights)) - weights
    residuals = np.maximum((errors * (correlation @ errors)).sum(axis=0), math.ulp(1))
    return float(np.log(residuals).sum() / 2 - np.linalg.slogdet(errors)[1])
