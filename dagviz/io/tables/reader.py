"""Reading data as people save it: CSV, TSV, spaced text, xlsx, or a covariance matrix.

Whatever is skipped or assumed goes into the notes. Where two readings are about equally likely,
the file is refused with the option that settles it.
"""

import os
import re
from collections.abc import Iterable

import numpy as np

from dagviz.errors import MAX_VARIABLES, InputError, check_choice, check_integer, check_size, quoted
from dagviz.io.cells import find_decimal
from dagviz.io.separators import declared_separator, find_separator, rows_from_first_mark, with_plain_spaces
from dagviz.io.tables.columns import Column, fault, grouping_notes, read_columns
from dagviz.io.tables.layout import Layout, find_layout, table_body, title_notes
from dagviz.io.tables.matrix import filled_triangle, matrix_sample_size
from dagviz.io.tables.sheet import Sheet
from dagviz.io.tables.workbook import workbook_text
from dagviz.io.text import check_bytes, decode, read_bytes
from dagviz.models.table import Table

__all__ = ["Sheet", "parse_sheet", "read_table"]

_PREVIEW_ROWS = 8
_ID_NAME = re.compile(
    r"(?i:^(?:.*[\W_])?id$|^id[\W_]|^(?:index|row|rownames?|obs|nr\.?|no\.|#)$)|[a-z]I[dD]$"
)
_DATE_NAME = re.compile(r"(?i)(?:^|[\W_])(?:date|datum|timestamp)(?:$|[\W_])")
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}|\d{1,2}:\d\d")


def read_table(
    path: str | os.PathLike[str],
    *,
    columns: Iterable[str] | None = None,
    log: Iterable[str] = (),
    decimal: str | None = None,
    header: bool | None = None,
    n: int | None = None,
) -> Table:
    """Read the numeric columns of a file, without rows that have missing cells.

    Args:
        path: the file.
        columns: the names to keep, in order; by default every numeric column that is no ID.
        log: the names to replace by their natural logarithm.
        decimal: "." or ","; by default what the cells show.
        header: whether the table's first row holds names; by default what the cells show.
        n: the sample size of a covariance or correlation matrix, which then is `values`.

    Returns:
        A Table, whose `.notes` say what was skipped or assumed.

    Example:
        >>> import dagviz
        >>> from pathlib import Path
        >>> _ = Path("weather.csv").write_text("rain;mud\\n0,5;1,2\\n2,5;3,1\\n1,5;1,9")
        >>> dagviz.read_table("weather.csv").values.tolist()
        [[0.5, 1.2], [2.5, 3.1], [1.5, 1.9]]
    """
    return parse_sheet(read_bytes(path), str(path), decimal=decimal, header=header, n=n).table(columns, log)


def parse_sheet(
    content: bytes,
    filename: str,
    *,
    decimal: str | None = None,
    header: bool | None = None,
    n: int | None = None,
) -> Sheet:
    """A file's columns, ready to be picked. The options are those of `read_table`."""
    if decimal is not None:
        check_choice(decimal, "The option decimal", (".", ","))
    if header is not None and not isinstance(header, bool):
        raise InputError(f"The option header must be true or false, not {quoted([header])}.")
    n = None if n is None else check_integer(n, "The sample size n", 1)
    text, separator, decimal, notes = _as_text(content, filename, decimal)
    if square := filled_triangle(text):
        # The last rows of a short table can also look like a triangle, if they have gaps.
        sheet = _parse_text(square, separator, decimal, header, n, list(notes))
        if sheet.is_matrix:
            return sheet
    return _parse_text(text, separator, decimal, header, n, notes)


def _parse_text(
    text: str,
    separator: str | None,
    decimal: str | None,
    header: bool | None,
    n: int | None,
    notes: list[str],
) -> Sheet:
    if separator is None:
        text = with_plain_spaces(text, find_separator(text, decimal)) if "\xa0" in text else text
        separator = find_separator(text, decimal)
    layout = find_layout(text, separator, header)
    if decimal is None:
        rows = layout.rows + rows_from_first_mark(text, separator, layout.rows[-1].end)
        decimal, found = find_decimal((cell for row in rows for cell in row.cells), separator)
        notes += found
    text, skipped = table_body(text, layout)
    body = text.encode(errors="replace")
    columns, row_numbers = read_columns(body, layout, decimal)
    notes += [*layout.notes, *skipped, *grouping_notes(columns, decimal)]
    return _sheet(columns, row_numbers, layout, decimal, n, notes)


def _as_text(
    content: bytes, filename: str, decimal: str | None
) -> tuple[str, str | None, str | None, list[str]]:
    """The text, its separator and decimal mark if known, and notes. Content decides, not the extension."""
    check_bytes(len(content))
    if content.startswith(b"PK\x03\x04"):
        text, decimal, notes = workbook_text(content, decimal)
        return text, "\t", decimal, notes
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{quoted([os.path.basename(filename)])} is an old or password-protected Excel file. "
            "Save it as xlsx without a password, or as CSV."
        )
    text, notes = decode(content)
    if separator := declared_separator(text):
        text = text[text.index("\n") :]
    return text, separator, decimal, notes


def _sheet(
    columns: list[Column],
    row_numbers: np.ndarray,
    layout: Layout,
    decimal: str,
    n: int | None,
    notes: list[str],
) -> Sheet:
    """Sorts the columns into variables, IDs and the rest."""
    values: dict[str, np.ndarray] = {}
    refusals: dict[str, str] = {}
    aside: dict[str, list[str]] = {"text": [], "dates": [], "empty": []}
    first_used = next((j for j, column in enumerate(columns) if column.numbers or column.texts), 0)
    for j, (name, column) in enumerate(zip(layout.names, columns, strict=True)):
        if not name and not column.numbers and not column.texts:
            continue
        if (not name or name == "Unnamed: 0") and j == first_used and _are_labels(column):
            notes.append("The first column has no name and was set aside as row names.")
            continue
        if not name:
            name = f"X{j + 1}"
            notes.append(f"Column {j + 1} has no name and was named {name}.")
        if (numbers := column.numbers + column.other_mark) and 2 * numbers >= column.numbers + column.texts:
            if name in values:
                raise InputError(f"Two columns are named {quoted([name])}. Rename one.")
            values[name] = column.take_values()
            if column.texts:
                refusals[name] = fault(name, column, decimal)
                notes.append(refusals[name])
        else:
            kind = "empty" if not column.texts else "dates" if _DATE.match(column.first_text[1]) else "text"
            aside[kind].append(name)
            if column.numbers:
                example = quoted([column.first_text[1]])
                notes.append(f"Column {quoted([name])} mixes numbers with text such as {example}.")
    for kind, names in aside.items():
        notes += [f"Set aside as {kind}: {quoted(names, MAX_VARIABLES)}."] * bool(names)
        refusals |= {
            name: f"Column {quoted([name])} is {kind}, not numbers." for name in names if name not in values
        }
    if not values:
        raise InputError(" ".join(["No column of numbers was found.", *notes]))
    check_size(len(values), MAX_VARIABLES, "dagviz")
    sample_size, found = matrix_sample_size(list(values.values()), list(values), layout, n)
    ids = [] if sample_size else [name for j, name in enumerate(values) if _is_id(name, values[name], j == 0)]
    if ids:
        notes.append(
            f"Set aside as IDs or dates: {quoted(ids, MAX_VARIABLES)}. Choose them as columns to keep them."
        )
    width = len(layout.names)
    preview = [layout.names, *((row.cells + [""] * width)[:width] for row in layout.rows[:_PREVIEW_ROWS])]
    return Sheet(
        names=tuple(values),
        default_columns=tuple(name for name in values if name not in ids),
        notes=(*title_notes(layout, sample_size is not None), *notes, *found),
        preview=tuple(map(tuple, preview)),
        sample_size=sample_size,
        _values=values,
        _row_numbers=row_numbers,
        _refusals=refusals,
    )


def _are_labels(column: Column) -> bool:
    """Text or whole numbers: an unnamed column of measurements is a variable."""
    return column.texts > column.numbers or not any((piece % 1 > 0).any() for piece in column.pieces)


def _is_id(name: str, values: np.ndarray, first: bool) -> bool:
    if _DATE_NAME.search(name):
        return True
    if (values % 1 > 0).any():
        return False
    counts_rows = first and len(values) >= 10 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    return counts_rows or bool(_ID_NAME.search(name))
