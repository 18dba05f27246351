"""A covariance that EM estimated, whose standard errors come from the cells that were seen."""

from collections.abc import Sequence

import numpy as np

from dagviz.lazy import cached_property
from dagviz.models.covariance import Contrast, Covariance
from dagviz.models.em import Completion, gram
from dagviz.models.information import Information
from dagviz.stopping import row_slices

# The information on k columns has about k⁴/4 entries. So in a wider table, a regression gets that of its own
# columns and of the few others that tell most about their blanks. A regression that is itself too wide
# gets a rule of thumb.
_WHOLE_TABLE, _HELPERS, _MOST_COLUMNS = 30, 8, 40
_LEAST_FREEDOM = 2
# A squared z-score that chance reaches in 1% of the widest tables, in any of their pairs of columns.
_BEYOND_CHANCE = 30


class SeenCells:
    """What EM saw and found, in its own standard units."""

    def __init__(self, completion: Completion, blank: np.ndarray, groups: Sequence[np.ndarray], degrees: int):
        self.covariance, self._errors, self._prior_rows = completion
        self._blank, self._groups, self._degrees = blank, groups, degrees
        self._latest: tuple[list[int], Information] | None = None

    def squared_error(self, contrasts: Sequence[Contrast], n: int) -> float:
        """Of the contrasts' sum: what complete rows would leave, what blanks add, and the ridge's bias.

        The interval is to come from Student's t for n rows.
        """
        columns = self._with_helpers(_columns(contrasts))
        information, matrix = self._information(columns), self.covariance[np.ix_(columns, columns)]
        gradients, factors = [], []
        for contrast in contrasts:
            left, right = _linearized(matrix, columns, contrast)
            gradients.append(information.gradient(left, right))
            factors.append(self._few_rows(contrast, information.rows_behind(right), n))
        complete, filled = np.sqrt(factors).T @ gradients
        rows = len(self._blank)
        added = max(information.variance(filled) - filled @ filled / rows, 0)
        return float(complete @ complete / rows + added + information.bias(np.sum(gradients, axis=0)) ** 2)

    def _few_rows(self, contrast: Contrast, rows: float, n: int) -> tuple[float, float]:
        """The information holds for many rows. With few, these multiply the two parts of the variance.

        The noise's variance comes out too small by the degrees of freedom that the regression takes, and may
        be less certain than t for n rows allows. The blanks are predicted from all columns, which takes more.
        """
        from scipy import special  # here, so that the first page needs no scipy

        taken = self._degrees + len(contrast.parents) + 1
        freedom = max(rows - taken, _LEAST_FREEDOM)
        needed, applied = special.stdtrit([freedom, max(n - len(contrast.parents) - 1, 1)], 0.975)
        factor = (1 + taken / freedom) * max(needed / applied, 1) ** 2
        own = _columns([contrast])
        return factor, factor * self._overfit(self._shared_rows[np.ix_(own, own)].min(), len(own))

    def _overfit(self, shared: np.ndarray, columns: int) -> np.ndarray:
        """The degrees of freedom that a regression among these columns leaves, over those left by all."""
        return (shared - self._degrees - columns + 1) / (shared - self._degrees - len(self.covariance) + 1)

    def rows_in_common(self, node: int, others: list[int], given: list[int]) -> np.ndarray:
        """For each of `others`, what the rows that have both it and the node are worth, as complete rows.

        Blanks that depend on a column narrow its range in those rows, and a narrow range hides a slope.
        """
        both, n = [*others, node], len(self._blank)
        links = self.covariance[np.ix_(given, both)]
        slopes = np.linalg.solve(self.covariance[np.ix_(given, given)], links)
        variances = np.diag(self.covariance)[both] - (links * slopes).sum(axis=0)
        sums = np.zeros((4, len(others)))
        for rows in row_slices(n, len(both) * (500 + len(given))):
            errors = self._errors[rows]
            rest = (errors[:, both] - errors[:, given] @ slopes) / np.sqrt(variances)
            seen = ~(self._blank[rows][:, others] | self._blank[rows, node, None])
            theirs, own = rest[:, :-1] * seen, rest[:, -1]
            sums += [theirs.sum(axis=0), own @ seen, np.square(theirs).sum(axis=0), own**2 @ seen]
        shared = self._shared_rows[node, others]
        worth = (sums[2:] - sums[:2] ** 2 / shared).min(axis=0)
        return worth / (1 + (1 - shared / n) * (self._overfit(shared, len(given) + 2) - 1))

    def _information(self, columns: list[int]) -> Information:
        latest = self._latest
        if latest is None or latest[0] != columns:
            errors = np.empty((len(self._blank), len(columns)))
            for rows in row_slices(len(errors), 200 * len(columns)):
                errors[rows] = np.where(self._blank[rows, columns], np.nan, self._errors[rows, columns])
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
        precision = np.linalg.inv(self.covariance)
        partial = precision**2 / np.outer(np.diag(precision), np.diag(precision))
        return self._blank.mean(axis=0)[:, None] * partial + self._selection

    @cached_property
    def _selection(self) -> np.ndarray:
        """[i, j]: the squared correlation of column j with whether column i is blank."""
        (n, p), shares = self._blank.shape, self._blank.mean(axis=0)[:, None]
        shifts = sum(self._blank[rows].T @ self._errors[rows] for rows in row_slices(n, 2 * p**2)) / n
        return shifts**2 / np.diag(self.covariance) / np.maximum(shares * (1 - shares), 1 / n)

    def dependent_blanks(self) -> tuple[int, int] | None:
        """The column whose blanks go most with another's values, and that other, unless it may be chance."""
        others = self._selection * ~np.eye(len(self.covariance), dtype=bool)
        blank, driver = np.unravel_index(others.argmax(), others.shape)
        return (int(blank), int(driver)) if len(self._blank) * others.max() > _BEYOND_CHANCE else None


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


class EMCovariance(Covariance):
    """Its n is a rule of thumb that prices edges. `signs` is −1 for a column that was turned round since."""

    def __init__(
        self,
        matrix: np.ndarray,
        n: int,
        names: Sequence[str],
        cells: SeenCells,
        signs: np.ndarray | float = 1,
    ):
        super().__init__(matrix, n, names)
        self._rows, self._cells = n, cells
        self._units = signs * self.scales / np.sqrt(np.diag(cells.covariance))

    def rescaled(self, factors: np.ndarray) -> "EMCovariance":
        matrix, signs = self.matrix * np.outer(factors, factors), np.sign(self._units * factors)
        return EMCovariance(matrix, self._rows, self.names, self._cells, signs)

    def standardized(self) -> "EMCovariance":
        return EMCovariance(self.correlation, self._rows, self.names, self._cells, np.sign(self._units))

    def slope_errors(self, node: int, parents: list[int]) -> np.ndarray:
        if len(parents) >= _MOST_COLUMNS:
            return super().slope_errors(node, parents) * np.sqrt(
                self._rows / self.rows_to_test(node, parents, [])
            )
        return np.array([self.standard_error([Contrast(node, parents, one)]) for one in np.eye(len(parents))])

    def standard_error(self, contrasts: Sequence[Contrast]) -> float:
        """Of their sum. Regressions that share a column with blanks are not estimated independently."""
        if len(_columns(contrasts)) > _MOST_COLUMNS:
            fewest = min(self.rows_to_test(node, parents, []).min() for node, parents, _ in contrasts)
            return float(super().standard_error(contrasts) * np.sqrt(self._rows / fewest))
        units = self._units
        standard = [
            each._replace(factors=each.factors * units[each.node] / units[each.parents]) for each in contrasts
        ]
        return self._cells.squared_error(standard, self._rows) ** 0.5 if contrasts else 0.0

    def rows_to_test(self, node: int, others: list[int], given: list[int]) -> np.ndarray:
        return np.clip(self._cells.rows_in_common(node, others, given), len(given) + 3, self._rows)
