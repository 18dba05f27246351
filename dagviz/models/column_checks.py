"""Warnings about columns that the linear Gaussian model fits badly, or not at all."""

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.models.covariance import Covariance
from dagviz.models.indicators import indicator_groups
from dagviz.models.labels_as_numbers import date_form, label_kind
from dagviz.models.missing_codes import missing_code_warnings, suspects
from dagviz.models.table import Table

_FEW_VALUES = 7
_HEAVY_SKEW = 2.0
_DATES = (
    "May be dates that are stored as numbers: {}. A fit treats a date as a measurement, and may draw an "
    "arrow into it. Leave it out (the option exclude), or keep it as a trend in time that nothing can "
    "cause."
)
_INDICATORS = (
    "May be the indicators of one category, since no row has a 1 in two of them: {}. A fit would join them "
    "by edges that mean nothing. Replace them by one column of labels, and keep that as a category "
    '(model="mixed").'
)


def column_warnings(table: Table) -> list[str]:
    """Sentences for the user, those that will stop a fit first. Never raises."""
    if table.sample_size is not None:
        return _matrix_warnings(table)
    n, p = table.values.shape
    if n < 2:
        return [f"n = {n} rows are too few for p = {p} variables: a fit needs more rows than variables."]
    groups: dict[str, list[str]] = {
        key: [] for key in ("broken", "constant", "binary", "few", "right", "skewed", "id", "codes")
    }
    varying, dates, coded = [], [], {suspect.column for suspect in suspects(table)}
    # Beside a category, two levels are one too. Among plain numbers they are a number of 0 and 1.
    labelled = {*table.ordinal, *(table.levels if table.unordered else ())}
    for j, name in enumerate(table.names):
        column = _seen(table, j)
        kind = _kind(column)
        if name in labelled and kind not in ("broken", "constant"):
            kind = None
        elif kind not in ("broken", "constant", "binary"):
            if form := date_form(name, column):
                dates.append(f"{quoted([name])} ({form})")
                kind = None
            elif name in coded and kind != "few":
                kind = None  # The code is what skews it.
            else:
                kind = label_kind(name, table.values, j) or kind
        if kind:
            groups[kind].append(name)
        if kind not in ("broken", "constant") and name not in table.unordered:
            varying.append(j)

    def sentence(kind: str, text: str) -> list[str]:
        return [text.format(quoted(groups[kind], 20))] if groups[kind] else []

    return [
        *sentence("broken", "Missing or infinite values in {}. A fit needs every cell."),
        *sentence("constant", "Constant: {}. A fit needs every column to vary, so leave these out."),
        *_dependence_warnings(table, varying),
        *(
            [f"Only one variable is left, {quoted(table.names)}, so there is no edge to find."]
            if p == 1
            else []
        ),
        *missing_code_warnings(table),
        *(_INDICATORS.format(quoted(group, 20)) for group in indicator_groups(table)),
        *([_DATES.format(", ".join(dates[:20]))] if dates else []),
        *sentence(
            "id", "May be an ID rather than a measurement: {}. If so, leave it out (the option exclude)."
        ),
        *sentence(
            "codes",
            "Whole numbers that may be codes for categories: {}. If their order means nothing, adjust for "
            'them (the option adjust_for) or exclude them. Or keep them as categories, with model="mixed". '
            "If they have an order, make them ranks (the option ordinal).",
        ),
        *sentence(
            "binary",
            "Binary: {}. Such a column has only two values, and the Gaussian model assumes continuous "
            "ones, so its edges are less reliable.",
        ),
        *sentence(
            "few",
            f"At most {_FEW_VALUES} distinct values: {{}}. The Gaussian model assumes continuous values, so "
            "the edges of such a column are less reliable. If its values are ordered levels, make it a rank "
            '(the option ordinal). If they are labels, keep it as a category, with model="mixed".',
        ),
        *sentence(
            "right",
            "Heavily skewed: {}. Their logarithms may suit the Gaussian model better, because it assumes "
            "symmetric noise. To try them, use the option log.",
        ),
        *sentence(
            "skewed",
            "Heavily skewed: {}. The Gaussian model assumes symmetric noise, so the edges of such a "
            "column are less reliable.",
        ),
    ]


def redundant_columns(table: Table) -> list[str]:
    """The columns that are constant, or that those before them determine."""
    if table.sample_size is not None or len(table.values) <= len(table.names):
        return []
    kinds = [_kind(_seen(table, j)) for j in range(len(table.names))]
    varying = [j for j, kind in enumerate(kinds) if kind not in ("broken", "constant")]
    constant = [name for name, kind in zip(table.names, kinds, strict=True) if kind == "constant"]
    return [*constant, *_dependences(table, varying)]


def _seen(table: Table, j: int) -> np.ndarray:
    column = np.ascontiguousarray(table.values[:, j], dtype=float)
    return column[~np.isnan(column)] if table.has_blanks else column


def _centred(column: np.ndarray) -> np.ndarray:
    """Centred, with variance 1. Scaling comes first, so that no square overflows."""
    column = column / np.abs(column).max()
    column -= column.mean()
    return column / column.std()


def _kind(column: np.ndarray) -> str | None:
    if not len(column) or not np.isfinite(column).all():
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
    n, p = table.values.shape
    if n <= p:
        return [f"n = {n} rows are too few for p = {p} variables: a fit needs more rows than variables."]
    return [
        f"{quoted([name])} {'duplicates, up to its units,' if len(others) == 1 else 'is collinear with'} "
        f"{quoted(others)}. Leave one of them out."
        for name, others in _dependences(table, varying).items()
    ]


def _dependences(table: Table, varying: list[int]) -> dict[str, list[str]]:
    """Each column that the columns before it determine, by Cholesky elimination that skips it."""
    if table.has_blanks:
        return {}
    n = len(table.values)
    scores = np.empty((len(varying), n))
    for row, j in zip(scores, varying, strict=True):
        row[:] = _centred(table.values[:, j])
    correlation = scores @ scores.T / n
    names, rest, found = [table.names[j] for j in varying], correlation.copy(), {}
    kept: list[int] = []
    for j, name in enumerate(names):
        if rest[j, j] > 1e-12:
            rest[j + 1 :, j + 1 :] -= np.outer(rest[j + 1 :, j], rest[j, j + 1 :] / rest[j, j])
            kept.append(j)
            continue
        slopes = np.linalg.lstsq(correlation[np.ix_(kept, kept)], correlation[kept, j])[0]
        found[name] = [names[kept[i]] for i in np.flatnonzero(np.abs(slopes) > 1e-6)]
    return found


def _matrix_warnings(table: Table) -> list[str]:
    try:
        Covariance(table.values, table.sample_size, table.names)
    except InputError as error:
        return [str(error)]
    return []
