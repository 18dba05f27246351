"""Warnings about columns that the linear Gaussian model fits badly, or not at all."""

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.models.covariance import Covariance
from dagviz.models.table import Table

_FEW_VALUES = 7
_HEAVY_SKEW = 2.0


def column_warnings(table: Table) -> list[str]:
    """Sentences for the user, those that will stop a fit first. Never raises."""
    if table.sample_size is not None:
        return _matrix_warnings(table)
    n, p = table.values.shape
    if n < 2:
        return [f"n = {n} rows are too few for p = {p} variables: n must exceed p."]
    groups: dict[str, list[str]] = {
        key: [] for key in ("broken", "constant", "binary", "few", "right", "skewed")
    }
    varying = []
    for j, name in enumerate(table.names):
        kind = _kind(np.ascontiguousarray(table.values[:, j], dtype=float))
        if kind:
            groups[kind].append(name)
        if kind not in ("broken", "constant"):
            varying.append(j)

    def sentence(kind: str, text: str) -> list[str]:
        return [text.format(quoted(groups[kind], 20))] if groups[kind] else []

    return [
        *sentence("broken", "Missing or infinite values in {}. A fit needs every cell."),
        *sentence("constant", "Constant: {}. A fit needs every column to vary, so leave these out."),
        *_dependence_warnings(table, varying),
        *sentence(
            "binary", "Binary: {}. The Gaussian model assumes continuous values, so doubt their edges."
        ),
        *sentence(
            "few", f"At most {_FEW_VALUES} distinct values: {{}}. The Gaussian model assumes continuous ones."
        ),
        *sentence("right", "Heavily skewed: {}. Their logarithms may suit the Gaussian model better."),
        *sentence(
            "skewed", "Heavily skewed: {}. The Gaussian model assumes symmetric noise, so doubt their edges."
        ),
    ]


def _centred(column: np.ndarray) -> np.ndarray:
    """Centred, with variance 1. Scaling comes first, so that no square overflows."""
    column = column / np.abs(column).max()
    column -= column.mean()
    return column / column.std()


def _kind(column: np.ndarray) -> str | None:
    if not np.isfinite(column).all():
        return "broken"
    distinct = len(np.unique(column[:1000]))
    if distinct <= _FEW_VALUES:
        distinct = len(np.unique(column))
    if distinct == 1:
        return "constant"
    if distinct <= _FEW_VALUES and len(column) >= 2 * distinct:
        return "binary" if distinct == 2 else "few"
    scores = _centred(column)
    if abs(skewness := (scores * scores) @ scores / len(scores)) <= _HEAVY_SKEW:
        return None
    return "right" if skewness > 0 and column.min() > 0 else "skewed"


def _dependence_warnings(table: Table, varying: list[int]) -> list[str]:
    """Each column that the columns before it determine, by Cholesky elimination that skips it."""
    n, p = table.values.shape
    if n <= p:
        return [f"n = {n} rows are too few for p = {p} variables: n must exceed p."]
    scores = np.empty((len(varying), n))
    for row, j in zip(scores, varying, strict=True):
        row[:] = _centred(table.values[:, j])
    correlation = scores @ scores.T / n
    names, rest, warnings = [table.names[j] for j in varying], correlation.copy(), []
    kept: list[int] = []
    for j, name in enumerate(names):
        if rest[j, j] > 1e-12:
            rest[j + 1 :, j + 1 :] -= np.outer(rest[j + 1 :, j], rest[j, j + 1 :] / rest[j, j])
            kept.append(j)
            continue
        slopes = np.linalg.lstsq(correlation[np.ix_(kept, kept)], correlation[kept, j])[0]
        others = [names[kept[i]] for i in np.flatnonzero(np.abs(slopes) > 1e-6)]
        relation = "duplicates, up to its units," if len(others) == 1 else "is collinear with"
        warnings.append(f"{quoted([name])} {relation} {quoted(others)}. Leave one of them out.")
    return warnings


def _matrix_warnings(table: Table) -> list[str]:
    try:
        Covariance(table.values, table.sample_size, table.names)
    except InputError as error:
        return [str(error)]
    return []
