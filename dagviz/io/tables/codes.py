"""The option missing_codes: cells that hold such a code become blanks, before anything else reads them."""

from collections.abc import Sequence
from unicodedata import normalize

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.io.tables.columns import Column
from dagviz.models.missing_codes import Code, code_text


def blank_codes(columns: Sequence[tuple[str, Column]], codes: Sequence[Code]) -> list[str]:
    """Changes the columns, and returns a note for each code."""
    notes = []
    for code in codes:
        blanked = [(name, column.blank(code)) for name, column in _columns_of(code, columns)]
        where = [f"{cells} in {quoted([name])}" for name, cells in blanked if cells]
        shown = ", ".join(where[:8]) + (f", and more in {len(where) - 8} others" if len(where) > 8 else "")
        of_column = f" of {quoted([code.column])}" if code.column else ""
        notes.append(
            f"Cells that hold the code {code_text(code.number)} were read as missing: {shown}."
            if where
            else f"No cell{of_column} holds {code_text(code.number)}, so that code changed nothing."
        )
    return notes


def counts_rows(values: np.ndarray) -> bool:
    return len(values) >= 10 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _columns_of(code: Code, columns: Sequence[tuple[str, Column]]) -> Sequence[tuple[str, Column]]:
    if code.column is None:
        # Row 999 of a column that numbers the rows is not missing.
        return [(name, column) for name, column in columns if not counts_rows(np.concatenate(column.pieces))]
    wanted = normalize("NFC", code.column)
    if not (named := [(name, column) for name, column in columns if normalize("NFC", name) == wanted]):
        raise InputError(
            f"The option missing_codes names {quoted([code.column])}, which is no column. The columns are "
            f"{quoted((name for name, _ in columns), 20)}."
        )
    return named
