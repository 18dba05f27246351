"""A covariance that EM estimated, whose standard errors come from the cells that were seen."""

from collections.abc import Iterator, Sequence

import numpy as np

from dagviz.lazy import cached_property
from dagviz.models.covariance import Contrast, Covariance
from dagviz.models.em import Completion, gram
from dagviz.models.information import Information
from dagviz.stopping import row_slices

# The information on k columns has about k⁴/4 entries. So in a wider table, a regression gets that of its own
# columns and of the few others that tell most about their blanks.
_WHOLE_TABLE, _HELPERS, _MOST_COLUMNS = 30, 8, 40
_LEAST_FREEDOM = 2


class SeenCells:
    """What EM saw and found, in its own standard units."""

    def __init__(self, completion: Completion, blank: np.ndarray, groups: Sequence[np.ndarray], degrees: int):
        self.covariance, self._errors, self._prior_rows = completion
        self._blank, self._groups, self._degrees = blank, groups, degrees
        self._latest: tuple[list[int], Information] | None = None

    def squared_error(self, contrasts: Sequence[Contrast]) -> float:
        """Of the contrasts' sum: what complete rows would leave, what blanks add, and the ridge's bias."""
        columns = self._with_helpers(_columns(contrasts))
        information, matrix = self._information(columns), self.covariance[np.ix_(columns, columns)]
        gradients, factors = [], []
        for contrast in contrasts:
            left, right = _linearized(matrix, columns, contrast)
            gradients.append(information.gradient(left, right))
            factors.append(self._few_rows(contrast, information.rows_behind(right)))
        complete, filled = np.sqrt(factors).T @ gradients
        n = len(self._blank)
        added = max(information.variance(filled) - filled @ filled / n, 0)
        return float(complete @ complete / n + added + information.bias(sum(gradients)) ** 2)

    def _few_rows(self, contrast: Contrast, rows: float) -> tuple[float, float]:
        """The information holds for many rows. With few, these multiply the two parts of the variance.

        The noise's variance comes out too small by the degrees of freedom that the regression takes, and is
        itself uncertain, as in a t test. The blanks are predicted from all columns, which takes more.
        """
        from scipy import special  # here, so that the first page needs no scipy

        taken = self._degrees + len(contrast.parents) + 1
        freedom = max(rows - taken, _LEAST_FREEDOM)
        factor = (1 + taken / freedom) * (special.stdtrit(freedom, 0.975) / special.ndtri(0.975)) ** 2
        own = _columns([contrast])
        shared = self._shared_rows[np.ix_(own, own)].min()
        return factor, factor * (shared - taken) / (shared - self._degrees - len(self.covariance))

    def _information(self, columns: list[int]) -> Information:
        latest = self._latest
        if latest is None or latest[0] != columns:
            errors = np.where(self._blank[:, columns], np.nan, self._errors[:, columns])
            matrix = self.covariance[np.ix_(columns, columns)]
            self._latest = latest = columns, Information(matrix, errors, self._groups, self._prior_rows)
        return latest[1]

    def _with_helpers(self, own: list[int]) -> list[int]:
        if (p := len(self.covariance)) <= _WHOLE_TABLE:
            return list(range(p))
        relevance = self._relevance[own].sum(axis=0)
        relevance[own] = np.inf
        size = min(len(own) + _HELPERS, _MOST_COLUMNS)
        return sorted(np.argsort(-relevance, kind="stable")[:size].tolist())

    @cached_property
    def _shared_rows(self) -> np.ndarray:
        return gram(~self._blank)

    @cached_property
    def _relevance(self) -> np.ndarray:
        """[i, j]: how well column j predicts what the blanks of column i hide, and where they fall."""
        (n, p), precision = self._blank.shape, np.linalg.inv(self.covariance)
        partial = precision**2 / np.outer(np.diag(precision), np.diag(precision))
        shifts = sum(self._blank[rows].T @ self._errors[rows] for rows in row_slices(n, 2 * p**2)) / n
        shares = self._blank.mean(axis=0)[:, None]
        variances = np.diag(self.covariance) * np.maximum(shares * (1 - shares), 1 / n)
        return shares * partial + shifts**2 / variances


def _columns(contrasts: Sequence[Contrast]) -> list[int]:
    return sorted({int(column) for node, parents, _ in contrasts for column in (node, *parents)})


def _linearized(matrix: np.ndarray, columns: list[int], contrast: Contrast) -> tuple[np.ndarray, np.ndarray]:
    """The vectors a and w for which a small change D of the covariance changes the contrast by aᵀDw."""
    node, parents = columns.index(contrast.node), [columns.index(parent) for parent in contrast.parents]
    left, right = np.zeros((2, len(matrix)))
    known = np.column_stack([contrast.factors, -matrix[parents, node]])
    left[parents], right[parents] = np.linalg.solve(matrix[np.ix_(parents, parents)], known).T
    right[node] = 1
    return left, right


def _runs(contrasts: Sequence[Contrast]) -> Iterator[list[Contrast]]:
    """Neighbours on a causal path, as many at a time as one Information can hold."""
    run: list[Contrast] = []
    for contrast in contrasts:
        if run and len(_columns([*run, contrast])) > _WHOLE_TABLE:
            yield run
            run = []
        run.append(contrast)
    if run:
        yield run


class EMCovariance(Covariance):
    """Its n is a rule of thumb that prices edges. `signs` is −1 for a column that was turned round since."""

    def __init__(
        self,
        matrix: np.ndarray,
        n: int | None,
        names: Sequence[str],
        cells: SeenCells,
        signs: np.ndarray | float = 1,
    ):
        super().__init__(matrix, n, names)
        self._cells = cells
        self._units = signs * self.scales / np.sqrt(np.diag(cells.covariance))

    def rescaled(self, factors: np.ndarray) -> "EMCovariance":
        matrix, signs = self.matrix * np.outer(factors, factors), np.sign(self._units * factors)
        return EMCovariance(matrix, self.n, self.names, self._cells, signs)

    def standardized(self) -> "EMCovariance":
        return EMCovariance(self.correlation, self.n, self.names, self._cells, np.sign(self._units))

    def slope_errors(self, node: int, parents: list[int]) -> np.ndarray:
        return np.array([self.standard_error([Contrast(node, parents, one)]) for one in np.eye(len(parents))])

    def standard_error(self, contrasts: Sequence[Contrast]) -> float:
        """Of their sum. Regressions that share a column with blanks are not estimated independently."""
        return float(np.sqrt(sum(self._variance(run) for run in _runs(contrasts))))

    def _variance(self, run: list[Contrast]) -> float:
        if len(_columns(run)) > _MOST_COLUMNS:
            return super().standard_error(run) ** 2  # so many parents are left to the rule of thumb
        units = self._units
        return self._cells.squared_error(
            [
                Contrast(node, parents, factors * units[node] / units[parents])
                for node, parents, factors in run
            ]
        )
