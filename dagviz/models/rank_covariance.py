"""The covariance of numbers and of the underlying variables behind ranks, and how noisy it is.

A test or an interval takes its variance from the rows' influences on the correlations that it uses. Prices
need one n for all the edges, so they get a rule of thumb.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from dagviz.models.covariance import Contrast, Covariance
from dagviz.models.moments import centred
from dagviz.models.polychoric import Rank, Variable, correlations, influence

# Few rows may miss the rare cells that carry much of a variance. So it is at least this share of a rough one.
_LEAST_SHARE = 0.7
_PREDICTORS = 2
# A few variables that their neighbours nearly determine must not hide the weak edges of all the others.
_MOST_INFLATION = 3
_LEAST_EIGENVALUE = 1e-4
_MOST_KEPT = 10_000_000


class RankedRows:
    """The rows behind the correlations, in standard units."""

    def __init__(self, variables: list[Variable], plain: np.ndarray, rows: int):
        self.rows, self._variables = rows, variables
        self.noises = np.array([each.noise if isinstance(each, Rank) else 0.0 for each in variables])
        self._pairwise = correlations(variables, plain)
        self.correlation, self.repaired = self._possible(self._pairwise)
        self._kept: dict[tuple[int, int], np.ndarray] = {}

    def _possible(self, matrix: np.ndarray) -> tuple[np.ndarray, bool]:
        """An eigenvalue that the ranks' noise cannot tell from 0 would pass for a perfect regression."""
        sizes, directions = np.linalg.eigh(matrix)
        least = self.noises @ directions**2 * np.sqrt(len(matrix) / self.rows)
        if (sizes > least).all():
            return matrix, False
        raised = directions * np.where(sizes > least, sizes, least.clip(_LEAST_EIGENVALUE)) @ directions.T
        scales = np.sqrt(np.diag(raised))
        return raised / np.outer(scales, scales), True

    def worth(self) -> int:
        """The rows of numbers that would tell as much of a typical edge, between two variables' residuals."""
        p, inflations = len(self.noises), []
        for node in range(p):
            rest, given = self.correlation, list[int]()
            for _ in range(min(_PREDICTORS, p - 2)):
                gains = rest[node] ** 2 / np.diag(rest).clip(1e-12)
                gains[[node, *given]] = -1
                given.append(best := int(gains.argmax()))
                rest = rest - np.outer(rest[best], rest[best]) / rest[best, best]
            inflations.append(1 + self.noises @ self.residual(node, given) ** 2 / rest[node, node])
        typical = np.minimum(inflations, _MOST_INFLATION).mean()
        return min(max(round(self.rows / typical**2), p + 2), self.rows)

    def residual(self, node: int, given: list[int]) -> np.ndarray:
        """The factors of the variables in what is left of the node, after a regression on `given`."""
        factors = np.zeros(len(self.noises))
        factors[given] = -np.linalg.solve(
            self.correlation[np.ix_(given, given)], self.correlation[given, node]
        )
        factors[node] = 1
        return factors

    def variance(self, form: np.ndarray) -> float:
        """Of Σ form[i, j] · covariance[i, j], times the number of rows."""
        form, total = form + form.T, np.zeros(self.rows)
        used = np.flatnonzero(form.any(axis=0)).tolist()
        for i, j in combinations(used, 2):
            if form[i, j]:
                total += form[i, j] * self._influence(i, j)
        for i in used:
            if not isinstance(x := self._variables[i], Rank):  # whose variance is estimated too
                total += form[i] @ self.correlation[i] * (x * x - 1) / 2
        found = float(total @ total) / max(self.rows - len(used), 1)
        return max(found, _LEAST_SHARE * self._expected(form[np.ix_(used, used)], used))

    def _expected(self, form: np.ndarray, used: list[int]) -> float:
        """The variance if each rank were its underlying variable plus noise, and all were Gaussian."""
        matrix, noises = self.correlation[np.ix_(used, used)], self.noises[used]
        form = form - np.diag((form * matrix).sum(axis=1) * (noises > 0))
        product = form @ (matrix + np.diag(noises))
        return float((product * product.T).sum() / 2)

    def _influence(self, i: int, j: int) -> np.ndarray:
        if (found := self._kept.get((i, j))) is None:
            if len(self._kept) * self.rows > _MOST_KEPT:
                self._kept = {}
            found = self._kept[i, j] = influence(self._variables[i], self._variables[j], self._pairwise[i, j])
        return found


class RankCovariance(Covariance):
    """Its n is a rule of thumb that prices edges. `units` turn standard units into the variables' own."""

    def __init__(self, ranked: RankedRows, units: np.ndarray, n: int, names: Sequence[str]):
        super().__init__(ranked.correlation * np.outer(units, units), n, names)
        self._ranked, self._units, self._worth, self.repaired = ranked, units, n, ranked.repaired
        self.ordinal = tuple(name for name, noise in zip(self.names, ranked.noises, strict=True) if noise)

    def rescaled(self, factors: np.ndarray) -> "RankCovariance":
        return RankCovariance(self._ranked, self._units * factors, self._worth, self.names)

    def standardized(self) -> "RankCovariance":
        return self.rescaled(1 / self.scales)

    def slope_errors(self, node: int, parents: list[int]) -> np.ndarray:
        return np.array([self.standard_error([Contrast(node, parents, one)]) for one in np.eye(len(parents))])

    def standard_error(self, contrasts: Sequence[Contrast]) -> float:
        """Of their sum. Regressions that share a rank are not estimated independently."""
        ranked, units, form = self._ranked, self._units, np.zeros_like(self.matrix)
        for node, parents, factors in contrasts:
            among = ranked.correlation[np.ix_(parents, parents)]
            left = np.linalg.solve(among, factors * units[node] / units[parents])
            form[parents] += np.outer(left, ranked.residual(node, parents))
        return float(np.sqrt(ranked.variance(form) / ranked.rows))

    def rows_to_test(self, node: int, others: list[int], given: list[int]) -> np.ndarray:
        ranked, worth = self._ranked, []
        own, matrix = ranked.residual(node, given), ranked.correlation
        for theirs in (ranked.residual(other, given) for other in others):
            as_numbers = (own @ matrix @ own) * (theirs @ matrix @ theirs)
            worth.append(ranked.rows * as_numbers / max(ranked.variance(np.outer(theirs, own)), as_numbers))
        return np.maximum(worth, len(given) + 3)


def rank_covariance(values: np.ndarray, plain: Covariance, ordinal: Sequence[str]) -> RankCovariance:
    """`plain` is the covariance of the values, with the ranks' codes as numbers."""
    is_rank, standard = np.isin(plain.names, ordinal), (centred(values) / plain.scales).T.copy()
    variables = [Rank.of(values[:, j]) if is_rank[j] else standard[j] for j in range(len(is_rank))]
    ranked = RankedRows(variables, plain.correlation, len(values))
    return RankCovariance(ranked, np.where(is_rank, 1, plain.scales), ranked.worth(), plain.names)
