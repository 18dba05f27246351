"""Do the experiments agree with a graph?

An experiment changes only the equations of the variables that it sets. So if a variable's parents are right,
its regression on them has one intercept and one set of slopes in all the conditions that leave it alone. An
arrow that points the wrong way breaks this. Chow's F test (1960) asks it of each variable. Under the graph
the tests are independent, so Fisher's method joins them.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from dagviz.models.moments import Adjustment
from dagviz.models.table import Table
from dagviz.stopping import checkpoint

# In standard units. A direction with less spread is rounding error, as for a variable that is held fixed.
_NO_SPREAD = 1e-7


class Invariance(NamedTuple):
    p_value: float
    worst: int
    """The variable whose regression differs most."""


def invariance_test(table: Table, dag: np.ndarray) -> Invariance | None:
    """None if no variable is left alone in two conditions."""
    if not (experiments := table.experiments):
        return None
    labels = table.categories[experiments.column]
    scores, p_values = (table.values - np.nanmean(table.values, axis=0)) / table.covariance.scales, {}
    for node in range(len(dag)):
        checkpoint()
        family, setters = scores[:, [node, *np.flatnonzero(dag[:, node])]], experiments.setting([node])
        rows = ~np.isin(labels, list(setters)) & ~np.isnan(family).any(axis=1)
        others = [labels[rows] == label for label in experiments.targets if label not in setters]
        if others and rows.any():
            adjustment = Adjustment([table.categories[name][rows] for name in table.adjust_for])
            if (p_value := _chow(family[rows], others, adjustment)) is not None:
                p_values[node] = max(p_value, 1e-300)
    if not p_values:
        return None
    statistic = -2 * np.log(list(p_values.values())).sum()
    return Invariance(
        float(special.chdtrc(2 * len(p_values), statistic)), min(p_values, key=p_values.__getitem__)
    )


def _chow(family: np.ndarray, conditions: list[np.ndarray], adjustment: Adjustment) -> float | None:
    """`family` is the variable and then its parents. Each of `conditions` may have its own regression."""
    terms = np.column_stack([np.ones(len(family)), family[:, 1:]])
    design = adjustment.residuals(np.column_stack([family, *(terms * rows[:, None] for rows in conditions)]))
    (shared, few), (separate, many) = _leftover(design[:, : family.shape[1]]), _leftover(design)
    freedom = len(family) - 1 - adjustment.degrees - many
    if many == few or freedom < 1 or shared == 0:
        return None
    return float(special.betainc(freedom / 2, (many - few) / 2, min(separate / shared, 1)))


def _leftover(columns: np.ndarray) -> tuple[float, int]:
    """The sum of squares that the other columns leave of the first, and how many of them count."""
    basis, sizes, _ = np.linalg.svd(columns[:, 1:], full_matrices=False)
    basis = basis[:, sizes > _NO_SPREAD * len(columns) ** 0.5]
    return float(np.square(columns[:, 0] - basis @ (basis.T @ columns[:, 0])).sum()), basis.shape[1]
