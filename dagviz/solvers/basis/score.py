"""The spline score of a variable given its parents."""

import math
from copy import copy

import numpy as np

from dagviz.graphs.dag import bits, to_parents
from dagviz.jit import kernel
from dagviz.scores.local import LocalScore
from dagviz.solvers.basis.regressions import regress
from dagviz.solvers.basis.terms import Gram, columns

MOST_PARENTS = 4
# Below this a residual is rounding error, and all perfect fits should tie.
_LEAST_RESIDUAL = 1e-7
_TIE = 1e-9
_RANKING_ROWS = 64


class SplineScore(LocalScore):
    """½ log(residual variance), plus log(n)/2n for each term that is not a combination of the others.

    With nearly as many terms as rows, any parents would fit perfectly. So a set may have up to n/2 terms,
    unless it is just the parents that are `required`.
    """

    def __init__(self, names: tuple[str, ...], standard: np.ndarray, gram: Gram, required: np.ndarray):
        n = len(standard)
        super().__init__(names, math.log(n) / (2 * n), min(MOST_PARENTS, len(names) - 1))
        self.tolerance = _TIE
        self._gram, self._most_terms, self._required = gram, n // 2, to_parents(required)
        self._order = np.lexsort(np.abs(standard[:_RANKING_ROWS]).round(6))[::-1]
        self._fits: dict[int, tuple[int, list[float]]] = {}

    def up_to(self, most_parents: int) -> "SplineScore":
        """The same score for fewer parents. The two share their regressions."""
        narrower = copy(self)
        narrower.most_parents = most_parents
        return narrower

    def cost(self, node: int, parents: int) -> float:
        terms, costs = self._fits.get(parents) or self._fit(parents)
        if terms > self._most_terms and parents != self._required[node]:
            return math.inf
        return costs[node]

    def tie_order(self) -> np.ndarray:
        return self._order

    def _fit(self, parents: int) -> tuple[int, list[float]]:
        """One regression serves every variable: the number of terms, and what each then costs."""
        p = len(self.names)
        terms = np.array(columns(list(bits(parents)), p), np.int64)
        count, costs = _costs(self._gram.correlation, terms, p, self.price)
        self._fits[parents] = fit = count, costs.tolist()
        return fit


@kernel
def _costs(correlation: np.ndarray, terms: np.ndarray, p: int, price: float) -> tuple[int, np.ndarray]:
    kept, left = regress(correlation, terms, p)
    count = kept.sum()
    for j in range(p):
        left[j] = math.log(max(left[j], _LEAST_RESIDUAL)) / 2 + count * price
    return count, left
