"""Splitting lines into cells, and finding what separates them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from dagviz.errors import InputError
from dagviz.io.cells import is_number

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Row:
    """Trimmed cells, the row's number as a spreadsheet counts, and its span in the text."""

    cells: list[str]
    number: int
    start: int
    end: int

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not blank, up to the first that cannot be split."""
    start = end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        while end < len(text):
            begin, end = end, text.find("\n", end) + 1 or len(text)
            line = text[begin:end]
            yield line.replace("\t", " ").strip(" \n") if separator == " " else line

    try:
        for number, cells in enumerate(csv.reader(lines(), delimiter=separator, skipinitialspace=True), 1):
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(cells, number, start, end)
            start = end
    except csv.Error:
        return


def sample_rows(text: str, separator: str, most: int = _SAMPLE_ROWS) -> list[Row]:
    """The first rows, from which the layout is decided."""
    head = text[:_SAMPLE_CHARACTERS]
    rows = [row for _, row in zip(range(most), split_rows(head, separator), strict=False)]
    cut_short = len(text) > len(head) and len(rows) > 1 and rows[-1].end == len(head)
    return rows[:-1] if cut_short else rows


def usual_width(rows: list[Row]) -> int:
    """The number of cells in most rows that hold a number; 0 if none does."""
    widths = Counter(len(row.cells) for row in rows if any(map(is_number, row.cells)))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_separator(text: str, decimal: str | None) -> str:
    samples = {separator: sample_rows(text, separator, 100) for separator in SEPARATORS}
    spaced = samples[" "]
    with_commas = [cell for row in spaced[len(spaced) // 2 :] for cell in row.cells if "," in cell]
    if with_commas and all(map(is_number, with_commas)):
        # These commas may be decimal marks: between spaces, or in a single column.
        if usual_width(spaced) > 1 or decimal == ",":
            del samples[","]
        elif decimal is None and len(samples[","][0].cells) == 1 and len(samples[","][1].cells) == 2:
            if is_number(spaced[1].cells[0]):
                raise InputError(
                    f"'{with_commas[0][:60]}' could be one number or two, and the first row has one cell. "
                    "Set the option decimal to ',' for one or '.' for two."
                )

    def rows_split(separator: str) -> int:
        return sum(len(row.cells) > 1 and any(map(is_number, row.cells)) for row in samples[separator])

    counts = {separator: rows_split(separator) for separator in samples}
    # Rarer marks go first: commas and spaces also occur inside cells.
    for separator, count in counts.items():
        if count > max(counts.values()) / 2 and usual_width(samples[separator]) > 1:
            return separator
    return next((mark for mark in samples if usual_width(samples[mark]) == 1), "\t")


def declared_separator(text: str) -> str | None:
    """The separator that a first line such as Excel's `sep=;` names."""
    match = re.match(r'"?sep=([\t;|,])"?[ ]*\n', text)
    return match[1] if match else None
