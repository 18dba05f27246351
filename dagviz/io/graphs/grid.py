"""The cells of an edge list or a matrix."""

import re
from collections.abc import Iterable
from dataclasses import replace

from dagviz.errors import InputError, quoted
from dagviz.io.cells import find_decimal, is_number
from dagviz.io.separators import SEPARATORS, Row, declared_separator, split_rows

_SAMPLE_LINES = 100


def grid(text: str, most: int) -> tuple[list[Row], str]:
    """Up to `most` rows, without comments and empty columns at either side; and their separator."""
    if declared := declared_separator(text):
        text = text[text.index("\n") :]
    text = re.sub(r"(?m)^(?:#.*|```\w*$)", "", text)
    separator = declared or _separator(text)
    rows = [row for _, row in zip(range(most), split_rows(text, separator), strict=False)]
    if not rows or (len(rows) < most and re.search(r'[^\s,;|"]', text[rows[-1].end :])):
        raise InputError(
            f"Row {rows[-1].number + 1 if rows else 1} holds no cells that can be read. Check that the file "
            "lists some edges, and that every quotation mark is closed."
        )
    filled = [[place for place, cell in enumerate(row.cells) if cell] for row in rows]
    first, last = min(places[0] for places in filled), max(places[-1] for places in filled)
    return [replace(row, cells=row.cells[first : last + 1]) for row in rows], separator


def _separator(text: str) -> str:
    # Unlike a table, an edge list may hold no number by which to judge a split.
    lines = [line.strip(" ") for line in re.sub(r'"[^"]*+"', "q", text[:200_000]).split("\n")]
    lines = [line for line in lines if line][:_SAMPLE_LINES]
    counts = {mark: sum(mark in line for line in lines) for mark in SEPARATORS}
    if counts[" "] == len(lines) and all(
        is_number(w) and w[-1] != "," for line in lines for w in line.split() if "," in w
    ):
        counts[","] = 0  # decimal commas between spaces
    return next((mark for mark, count in counts.items() if count > max(counts.values()) / 2), ",")


def decimal_mark(cells: Iterable[str], separator: str) -> tuple[str, list[str]]:
    # Weights are small numbers, so a mark in them is never one that groups thousands.
    marked = [cell for cell in cells if is_number(cell) and ("," in cell or "." in cell)]
    return find_decimal((f"0{cell[max(cell.rfind(','), cell.rfind('.')) :]}" for cell in marked), separator)


def check_cells(names: Iterable[str]) -> None:
    if unfit := [name for name in names if name != name.strip()]:
        raise InputError(f"CSV cannot hold {quoted(unfit)}, with a space at one end. Choose another format.")
