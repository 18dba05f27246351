"""Sorts a file's columns into variables, IDs, categories and the rest."""

import re
from collections.abc import Sequence

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.io.tables.codes import blank_codes, counts_rows
from dagviz.io.tables.columns import Column, fault
from dagviz.io.tables.layout import Layout, title_notes
from dagviz.io.tables.matrix import matrix_sample_size
from dagviz.io.tables.sheet import FileColumns
from dagviz.models.levels import Levels
from dagviz.models.missing_codes import Code

PREVIEW_ROWS = 8
_ID_NAME = re.compile(
    r"(?i:^(?:.*[\W_])?id$|^id[\W_]|^(?:index|row|rownames?|obs|nr\.?|no\.|#)$)|[a-z]I[dD]$"
)
_DATE_NAME = re.compile(r"(?i)(?:^|[\W_])(?:date|datum|timestamp)(?:$|[\W_])")
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}|\d{1,2}:\d\d")


def sorted_sheet(
    columns: list[Column],
    row_numbers: np.ndarray,
    layout: Layout,
    decimal: str,
    n: int | None,
    codes: Sequence[Code],
    notes: list[str],
) -> FileColumns:
    values: dict[str, np.ndarray] = {}
    levels: dict[str, Levels] = {}
    faults: dict[str, str] = {}
    aside: dict[str, str] = {}
    named = _named(columns, layout, notes)
    notes += blank_codes(named, codes)
    for name, column in named:
        found = column.levels() if column.texts else None
        numbers = column.numbers + column.other_mark
        numeric = numbers and 2 * numbers >= column.numbers + column.texts
        if numeric and not (found and found.is_open_ended):
            if name in values:
                raise InputError(f"Two columns are named {quoted([name])}. Rename one.")
            values[name] = column.take_values()
            aside.pop(name, None)
            levels.pop(name, None)
            if found:
                faults[name], levels[name] = fault(name, column, decimal), found
        elif name not in values and name not in aside:
            dated = _DATE.match(column.first_text[1])
            aside[name] = "empty" if not found else "categories" if numeric else "dates" if dated else "text"
            levels |= {name: found} if found else {}
            if column.numbers:
                example = quoted([column.first_text[1]])
                notes.append(f"Column {quoted([name])} mixes numbers with text such as {example}.")
    two_level = tuple(
        name
        for name, kind in aside.items()
        if kind in ("text", "categories") and len(levels[name].names) == 2
    )
    if not values and not any(levels[name].can_be_variable for name in levels if aside[name] != "dates"):
        raise InputError(
            f"No column of numbers, or of a few labels such as yes and no, was found among {quoted(aside)}. "
            "If the cells were split in the wrong places, set the option sep."
        )
    sample_size, found_notes = (
        matrix_sample_size(list(values.values()), list(values), layout, n) if values else (None, [])
    )
    if not sample_size:
        aside |= {name: "IDs or dates" for j, name in enumerate(values) if _is_id(name, values[name], j == 0)}
    width = len(layout.names)
    preview = [layout.names, *((row.cells + [""] * width)[:width] for row in layout.rows[:PREVIEW_ROWS])]
    in_file = dict.fromkeys(name or f"X{j + 1}" for j, name in enumerate(layout.names))
    return FileColumns(
        names=tuple(values),
        two_level=two_level,
        all_names=tuple(name for name in in_file if name in values or name in aside),
        preview=tuple(map(tuple, preview)),
        sample_size=sample_size,
        faults=faults,
        _notes=(*title_notes(layout, sample_size is not None), *notes, *found_notes),
        _values=values,
        _levels=levels,
        _aside=aside,
        _row_numbers=row_numbers,
    )


def _named(columns: list[Column], layout: Layout, notes: list[str]) -> list[tuple[str, Column]]:
    """Without row names and unnamed blank columns."""
    named = []
    first_used = next((j for j, column in enumerate(columns) if column.numbers or column.texts), 0)
    for j, (name, column) in enumerate(zip(layout.names, columns, strict=True)):
        if not name and not column.numbers and not column.texts:
            continue
        if (not name or name == "Unnamed: 0") and j == first_used and _are_labels(column):
            notes.append("The first column has no name and was set aside as row names.")
            continue
        if not name:
            notes.append(f"Column {j + 1} has no name and was named X{j + 1}.")
        named.append((name or f"X{j + 1}", column))
    return named


def _are_labels(column: Column) -> bool:
    """Text or whole numbers: an unnamed column of measurements is a variable."""
    return column.texts > column.numbers or not any((piece % 1 > 0).any() for piece in column.pieces)


def _is_id(name: str, values: np.ndarray, first: bool) -> bool:
    if _DATE_NAME.search(name):
        return True
    if (values % 1 > 0).any():
        return False
    return (first and counts_rows(values)) or bool(_ID_NAME.search(name))
