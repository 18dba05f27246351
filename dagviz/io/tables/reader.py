"""Reading data as people save it: CSV, TSV, spaced text, xlsx, Stata, or a covariance matrix.

Whatever is skipped or assumed goes into the notes. Where two readings are about equally likely,
the file is refused with the option that settles it.
"""

import os
from collections.abc import Iterable, Sequence

from dagviz.errors import InputError, check_choice, check_integer, quoted
from dagviz.io.cells import find_decimal
from dagviz.io.separators import (
    check_separator,
    declared_separator,
    find_separator,
    rows_from_first_mark,
    separator_of_words,
    with_plain_spaces,
)
from dagviz.io.tables.columns import grouping_notes, read_columns
from dagviz.io.tables.layout import find_layout, table_body
from dagviz.io.tables.matrix import filled_triangle
from dagviz.io.tables.sheet import FileColumns
from dagviz.io.tables.sorting import sorted_sheet
from dagviz.io.tables.stata import is_stata, stata_sheet
from dagviz.io.tables.workbook import is_workbook, workbook_text
from dagviz.io.text import check_bytes, decode, read_bytes
from dagviz.models.missing_codes import Code, parse_codes
from dagviz.models.ranks import Ordinal
from dagviz.models.table import Table

__all__ = ["FileColumns", "parse_sheet", "read_table"]


def read_table(
    path: str | os.PathLike[str],
    *,
    columns: Iterable[str] | None = None,
    log: Iterable[str] = (),
    decimal: str | None = None,
    header: bool | None = None,
    n: int | None = None,
    exclude: Iterable[str] = (),
    sep: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    categories: Iterable[str] | bool = False,
    missing: str = "drop",
    missing_codes: Iterable[float | str] | None = None,
    ordinal: Ordinal | None = None,
) -> Table:
    """Read a file's columns as variables: by default the numeric ones, without rows that miss a cell.

    Args:
        path: the file.
        columns: the names to keep, in order; by default every numeric column that is no ID. A column of
            labels among them is a category.
        log: the names to replace by their natural logarithm.
        decimal: "." or ","; by default what the cells show.
        header: whether the table's first row holds names; by default what the cells show.
        n: the sample size of a covariance or correlation matrix, which then is `values`.
        exclude: the names to leave out.
        sep: the character between cells, or "tab" or "space"; by default what the rows show.
        encoding: a text file's, such as "cp1250"; by default Unicode, or else Windows-1252.
        sheet: a workbook's sheet, by name or by place from 0; by default the first with a table.
        categories: the names of columns that hold labels. Those of two levels become variables of 0
            and 1, and the others go to `.categories`. True names every text column of two levels.
        missing: "drop" drops the rows that miss a cell; "em" keeps them, with NaN, for a fit by EM.
        missing_codes: numbers that stand for a missing value, such as [-999]. Cells that hold one are read
            as blank. Text such as "age=99" names a code for one column only.
        ordinal: the columns that are ranks, as in `fit`.

    Returns:
        A Table, whose `.notes` say what was skipped or assumed. Unless `columns` is given, the mixed and
        categorical models also take the columns of labels that it has set aside.

    Example:
        >>> import dagviz
        >>> from pathlib import Path
        >>> _ = Path("weather.csv").write_text("rain;mud\\n0,5;1,2\\n2,5;3,1\\n1,5;1,9")
        >>> dagviz.read_table("weather.csv").values.tolist()
        [[0.5, 1.2], [2.5, 3.1], [1.5, 1.9]]
    """
    parsed = parse_sheet(
        read_bytes(path),
        str(path),
        decimal=decimal,
        header=header,
        n=n,
        sep=sep,
        encoding=encoding,
        sheet=sheet,
        missing_codes=missing_codes,
    )
    return parsed.table(
        columns, log, exclude=exclude, categories=categories, missing=missing, ordinal=ordinal
    )


def parse_sheet(
    content: bytes,
    filename: str,
    *,
    decimal: str | None = None,
    header: bool | None = None,
    n: int | None = None,
    sep: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    missing_codes: Iterable[float | str] | None = None,
) -> FileColumns:
    """A file's columns, ready to be picked. The options are those of `read_table`."""
    if decimal is not None:
        check_choice(decimal, "The option decimal", (".", ","))
    if header is not None and not isinstance(header, bool):
        raise InputError(f"The option header must be true or false, not {quoted([header])}.")
    n = None if n is None else check_integer(n, "The sample size n", 1)
    codes = [] if missing_codes is None else parse_codes(missing_codes)
    check_bytes(len(content))
    if is_stata(content):
        given = {"decimal": decimal, "header": header, "sep": sep, "encoding": encoding, "sheet": sheet}
        if needless := [name for name, value in given.items() if value is not None]:
            raise InputError(f"A Stata file states its own layout, so leave out the option {needless[0]}.")
        return stata_sheet(content, n, codes)
    text, separator, decimal, notes = _as_text(content, filename, decimal, sep, encoding, sheet)
    if square := filled_triangle(text, separator if sep else None):
        # The last rows of a short table can also look like a triangle, if they have gaps.
        matrix = _parse_text(square, separator, decimal, header, n, codes, list(notes))
        if matrix.is_matrix:
            return matrix
    return _parse_text(text, separator, decimal, header, n, codes, notes)


def _parse_text(
    text: str,
    separator: str | None,
    decimal: str | None,
    header: bool | None,
    n: int | None,
    codes: Sequence[Code],
    notes: list[str],
) -> FileColumns:
    if separator is None:
        text = with_plain_spaces(text, find_separator(text, decimal)) if "\xa0" in text else text
        separator = separator_of_words(text) or find_separator(text, decimal)
    layout = find_layout(text, separator, header)
    if decimal is None:
        rows = layout.rows + rows_from_first_mark(text, separator, layout.rows[-1].end)
        decimal, found = find_decimal((cell for row in rows for cell in row.cells), separator)
        notes += found
    text, skipped = table_body(text, layout)
    body = text.encode(errors="replace")
    columns, row_numbers = read_columns(body, layout, decimal)
    notes += [*layout.notes, *skipped, *grouping_notes(columns, decimal)]
    return sorted_sheet(columns, row_numbers, layout, decimal, n, codes, notes)


def _as_text(
    content: bytes,
    filename: str,
    decimal: str | None,
    sep: str | None,
    encoding: str | None,
    sheet: str | int | None,
) -> tuple[str, str | None, str | None, list[str]]:
    """The text, its separator and decimal mark if known, and notes. Content decides, not the extension."""
    if is_workbook(content):
        if sep is not None or encoding is not None:
            raise InputError("The options sep and encoding are for text, and this file is a workbook.")
        text, decimal, notes = workbook_text(content, decimal, sheet)
        return text, "\t", decimal, notes
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{quoted([os.path.basename(filename)])} is an old or password-protected Excel file. "
            "Save it as xlsx without a password, or as CSV."
        )
    if sheet is not None:
        raise InputError("The option sheet is for an xlsx workbook, and this file is text.")
    text, notes = decode(content, encoding)
    notes = [f"{note} Or set the option encoding." for note in notes]
    if separator := declared_separator(text):
        text = text[text.index("\n") :]
    return text, separator if sep is None else check_separator(sep), decimal, notes
