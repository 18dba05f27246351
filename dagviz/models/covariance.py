"""A checked covariance matrix: all that the linear methods need of the data."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import (
    MAX_VARIABLES,
    InputError,
    check_integer,
    check_names,
    check_size,
    check_square,
    quoted,
)
from dagviz.graphs.arguments import named_matrix
from dagviz.words import count

SCALINGS = ("raw", "standardized")
# Below this share of its own variance, what a variable adds to the others is rounding error.
_COLLINEAR = 1e-13
_MOST_EXPLAINED = 8
WAY_OUT = "the option exclude, when reading a file"


class Contrast(NamedTuple):
    """A weighted sum of the slopes in one variable's regression on its parents."""

    node: int
    parents: list[int]
    factors: np.ndarray
    """One for each parent."""


class Covariance:
    """Data given as a covariance matrix: enough for every linear method.

    Args:
        matrix: symmetric and positive definite. A DataFrame's labels are the names.
        n: the number of rows behind it, or None for a population's.
        names: one for each variable; X1, X2, … by default.

    Example:
        >>> import dagviz
        >>> dagviz.Covariance([[1, 0.5], [0.5, 2]], n=100, names=["rain", "mud"])
        <Covariance of 100 rows on 2 variables: 'rain', 'mud'>
    """

    ordinal: tuple[str, ...] = ()
    """The variables that stand for the hidden quantities behind ranks."""

    def __init__(self, matrix: ArrayLike, n: int | None = None, names: Sequence[str] | None = None):
        what = "The covariance matrix"
        if hasattr(matrix, "columns") and hasattr(matrix, "index"):
            values, names = named_matrix(matrix, names, what)
        else:
            values = check_square(matrix, what)
        p = len(values)
        check_size(p, MAX_VARIABLES, "dagviz")
        self.names = check_names(names, p)
        self.n = None if n is None else check_integer(n, "The sample size n", 1)
        if self.n is not None and self.n <= p:
            raise InputError(
                f"n = {n} rows are too few for p = {p} variables: a fit needs more rows than variables."
            )
        if (flat := np.flatnonzero(np.diag(values) <= 0)).size:
            raise InputError(
                f"The variance of {quoted((self.names[i] for i in flat), p)} is not positive. In a "
                "covariance matrix, check the diagonal, which holds the variances."
            )
        self.scales = np.sqrt(np.diag(values))
        correlation = values / np.outer(self.scales, self.scales)
        if (skew := np.abs(correlation - correlation.T)).max() > 1e-6:
            pair = np.unravel_index(skew.argmax(), skew.shape)
            raise InputError(
                f"The covariance matrix is not symmetric at {quoted(self.names[i] for i in pair)}. A "
                "covariance is the same both ways, so correct one of the two entries."
            )
        self.matrix = (values + values.T) / 2
        self.correlation = (correlation + correlation.T) / 2
        np.fill_diagonal(self.correlation, 1)
        if fault := collinearity(self.correlation, self.names):
            raise InputError(fault)

    def __repr__(self) -> str:
        source = "a population" if self.n is None else count(self.n, "row")
        return f"<Covariance of {source} on {count(len(self.names), 'variable')}: {quoted(self.names)}>"

    def rescaled(self, factors: np.ndarray) -> "Covariance":
        """The covariance after multiplying each variable by its factor."""
        return Covariance(self.matrix * np.outer(factors, factors), self.n, self.names)

    def standardized(self) -> "Covariance":
        return Covariance(self.correlation, self.n, self.names)

    @property
    def bases(self) -> list["Covariance"]:
        """For each variable, the covariance that its regression reads. They differ only after experiments."""
        return [self] * len(self.names)

    def groups(self) -> list[tuple["Covariance", float, np.ndarray]]:
        """Each distinct base, its share of the rows, and which variables read it."""
        bases = self.bases
        return [
            (base, base.n / self.n if base.n and self.n else 1.0, np.array([own is base for own in bases]))
            for base in dict.fromkeys(bases)
        ]

    def loss(self, residuals: np.ndarray) -> float:
        """½ Σ log rⱼ in correlation units, for the residual variances of `regress`."""
        return float(np.log(residuals / self.scales**2).sum() / 2)

    def regress(self, dag: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The least-squares weights on the edges of `dag`, and each variable's residual variance."""
        weights = np.zeros_like(self.matrix)
        residuals = np.ones(len(weights))
        for node in np.flatnonzero(dag.any(axis=0)):
            parents = dag[:, node].nonzero()[0]
            shared = self.correlation[parents, node]
            weights[parents, node] = slopes = np.linalg.solve(
                self.correlation[parents[:, None], parents], shared
            )
            residuals[node] = max(1 - shared @ slopes, 1e-16)
        return weights * self.scales / self.scales[:, None], residuals * self.scales**2

    def slope_errors(self, node: int, parents: list[int]) -> np.ndarray:
        """The standard error of each slope in the node's regression on its parents."""
        return np.sqrt(np.diag(self._slope_covariance(node, parents)))

    def standard_error(self, contrasts: Sequence[Contrast]) -> float:
        """Of their sum. The regressions of one DAG are estimated independently, so the variances add."""
        parts = (
            factors @ self._slope_covariance(node, parents) @ factors for node, parents, factors in contrasts
        )
        return float(np.sqrt(max(sum(parts), 0)))

    def rows_to_test(self, node: int, others: list[int], given: list[int]) -> np.ndarray:
        """For each of `others`, the n for a test that it is independent of the node. Blanks can lower it."""
        return np.full(len(others), self.n or 0)

    def _slope_covariance(self, node: int, parents: list[int]) -> np.ndarray:
        inverse = np.linalg.inv(self.correlation[np.ix_(parents, parents)])
        shared, units = self.correlation[parents, node], self.scales[node] / self.scales[parents]
        noise = (
            max(1 - shared @ inverse @ shared, 1e-16) / max(self.n - len(parents) - 1, 1) if self.n else 0.0
        )
        return noise * inverse * np.outer(units, units)


def variance_inflation(data: Covariance) -> np.ndarray:
    """1/(1 − R²) of each variable on all the others. It rises with R², and keeps its digits near R² = 1."""
    return np.diag(np.linalg.inv(data.correlation))


def collinearity(correlation: np.ndarray, names: Sequence[str], rounding: np.ndarray | None = None) -> str:
    """A refusal that names every variable that those before it determine, or "" if there is none.

    `rounding` is the error with which each variable was stored, as a share of its standard deviation.
    """
    if rounding is None:
        with suppress(np.linalg.LinAlgError):
            if np.diag(np.linalg.cholesky(correlation)).min() ** 2 > _COLLINEAR:
                return ""
        rounding = np.zeros(len(names))
    # Cholesky elimination that skips such variables. Row j of `recipes` makes j's residual from the columns.
    rest, recipes, faults, spare = correlation.copy(), np.eye(len(names)), [], []
    for j, name in enumerate(names):
        noise = max(np.square(recipes[j] * rounding).sum(), _COLLINEAR)
        if rest[j, j] > noise:
            slopes = rest[j + 1 :, j] / rest[j, j]
            rest[j + 1 :, j + 1 :] -= np.outer(slopes, rest[j, j + 1 :])
            recipes[j + 1 :] -= np.outer(slopes, recipes[j])
            continue
        others = [names[i] for i in np.flatnonzero(np.abs(recipes[j, :j]) > max(1e-6, noise**0.5)).tolist()]
        if rest[j, j] < -1e-6:
            return (
                f"The matrix is not positive definite: the entries of '{name}' contradict those of "
                f"{quoted(others)}. No data could have all these covariances at once. Check them for a "
                "typing error or heavy rounding."
            )
        relation = "duplicates (is collinear with)" if len(others) == 1 else "is collinear with"
        faults.append(f"'{name}' {relation} {quoted(others)}" if others else f"'{name}' is constant")
        spare.append(name)
    if not faults:
        return ""
    listed = "; ".join(faults[:_MOST_EXPLAINED]) + ("; and so on" if len(faults) > _MOST_EXPLAINED else "")
    return (
        f"{listed}, to within rounding, so the covariance is singular, and regressions on these variables "
        f"have no single answer. In a table, leave out {quoted(spare, len(spare))} ({WAY_OUT}); in a drawn "
        "model, use smaller weights or more noise."
    )
