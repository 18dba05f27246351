"""Some equations of a model, as columns of a factor of the precision, and the weights that they stand for."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import linear_sum_assignment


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

    @classmethod
    def triangular(cls, correlation: np.ndarray, parents: np.ndarray, block: np.ndarray) -> "Factor":
        """Each variable of `block`, regressed on the `parents` and on those before it."""
        rows = whitening(correlation, np.concatenate([parents, block]))
        norms, places = np.sqrt((rows * rows).sum(axis=0)), np.arange(-len(block), len(parents))
        columns = np.ascontiguousarray((rows[len(parents) :] / norms)[:, places])
        return cls(np.concatenate([block, parents]), columns, norms[places])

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


def whitening(correlation: np.ndarray, variables: np.ndarray) -> np.ndarray:
    """Row j is the j-th variable's residual on those before it, at variance 1."""
    return lapack.dtrtri(np.linalg.cholesky(correlation[variables[:, None], variables]), lower=1)[0]


def likelihood(correlation: np.ndarray, weights: np.ndarray) -> float:
    """½ Σ log rⱼ − log|det(I − B)|: the Gaussian loss, with cycles too."""
    errors = np.eye(len(weights)) - weights
    residuals = np.maximum((errors * (correlation @ errors)).sum(axis=0), math.ulp(1))
    return float(np.log(residuals).sum() / 2 - np.linalg.slogdet(errors)[1])
