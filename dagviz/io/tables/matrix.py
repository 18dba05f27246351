"""Covariance and correlation matrices: full or triangular, with Tetrad's line for n or without."""

import csv
import io
import re

import numpy as np

from dagviz.errors import MAX_VARIABLES, InputError, check_size, quoted
from dagviz.io.cells import is_number, is_text
from dagviz.io.separators import SEPARATORS, Row, split_rows
from dagviz.io.tables.layout import Layout
from dagviz.models.levels import is_missing

_SAMPLE_SIZE = re.compile(r"(?i)(?:n\s*[=:]?\s*)?([0-9]{1,15})")


def filled_triangle(text: str, known_separator: str | None = None) -> str | None:
    """If the text ends in a triangle of numbers, the same text with the square that it stands for."""
    if text.count("\n") > 4 * MAX_VARIABLES or len(text) > 40 * MAX_VARIABLES**2:
        return None
    for separator in [known_separator] if known_separator else SEPARATORS:
        rows = list(split_rows(text, separator))
        if not (triangle := _triangle(rows)):
            continue
        p = len(triangle)
        check_size(p, MAX_VARIABLES, "dagviz")
        if len(triangle[0]) == 1:
            square = [[triangle[max(i, j)][min(i, j)] for j in range(p)] for i in range(p)]
        else:
            square = [[triangle[min(i, j)][abs(i - j)] for j in range(p)] for i in range(p)]
        out = io.StringIO()
        csv.writer(out, delimiter=separator, lineterminator="\n").writerows(
            [row.cells[0], *cells] if is_text(row.cells[0]) else cells
            for row, cells in zip(rows[-p:], square, strict=True)
        )
        return text[: rows[-p].start] + out.getvalue()
    return None


def _triangle(rows: list[Row]) -> list[list[str]]:
    def entries(row: Row) -> list[str]:
        labelled = is_text(row.cells[0]) and len(row.filled) > 1
        return [cell for cell in row.cells[labelled:] if not is_missing(cell)]

    if len(rows) < 2:
        return []
    found = [entries(rows[-1])]
    step = -1 if len(found[0]) > 1 else 1
    for row in rows[-2::-1]:
        cells = entries(row)
        if not cells or len(cells) != len(found[0]) + step or not any(map(is_number, cells)):
            break
        found.insert(0, cells)
    complete = len(found) > 1 and min(len(found[0]), len(found[-1])) == 1
    # Rows of data above it mean that this is a table whose last rows have gaps.
    data_above = any(
        len(entries(row)) > 1 and all(map(is_number, row.filled)) for row in rows[: -len(found)][-3:]
    )
    numbers_above = sum(any(map(is_number, row.cells)) for row in rows[: -len(found)])
    numeric = sum(is_number(cell) for cells in found for cell in cells) > 0.8 * sum(map(len, found))
    return found if complete and numeric and not data_above and numbers_above <= 2 else []


def matrix_sample_size(
    values: list[np.ndarray], names: list[str], layout: Layout, n: int | None
) -> tuple[int | None, list[str]]:
    """The n of a matrix, with notes; None if these columns are rows of data."""
    p, rows = len(values), len(values[0])
    stated = [match for row in layout.above if (match := _SAMPLE_SIZE.fullmatch(" ".join(row.filled)))]
    if rows != p or p < 2:
        if n is not None:
            raise InputError(
                f"The option n is for a covariance or correlation matrix, but this table of {rows} rows "
                f"and {p} numeric columns is not square. Leave n out for rows of data."
            )
        if stated and rows <= p:
            raise InputError(
                f"The file starts like a covariance matrix, but has {rows} rows for {p} variables. Give the "
                "matrix one row for each variable."
            )
        return None, []
    matrix = np.column_stack(values)
    with np.errstate(all="ignore"):
        scales = np.sqrt(np.abs(np.diag(matrix)))
        skew = np.abs(matrix - matrix.T) > 1e-6 * np.outer(scales, scales)
    if n is None and not stated:
        if skew.any() or np.isnan(matrix).any():
            return None, []
        raise InputError(
            "This symmetric square looks like a covariance or correlation matrix, but has no sample size. "
            "Set the option n, or write the number alone on the first line."
        )
    if skew.any():
        pair = quoted(names[i] for i in np.argwhere(skew)[0])
        raise InputError(
            f"The matrix is not symmetric: its two entries for {pair} differ. A covariance is the same both "
            "ways, so correct one of them."
        )
    labels = [row.cells[0] for row in layout.rows]
    if layout.header and set(labels) <= set(names) and labels != names[: len(labels)]:
        raise InputError(
            "The matrix names its rows in another order than its columns. Use one order for both."
        )
    size = int(stated[-1][1]) if n is None else n
    kind = "correlation" if np.allclose(np.diag(matrix), 1) else "covariance"
    notes = [f"Read as a {kind} matrix of n = {size} rows."]
    if stated and int(stated[-1][1]) != size:
        notes.append(f"The option n replaces the file's own sample size, {stated[-1][1]}.")
    return size, notes
