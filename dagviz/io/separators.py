"""Splitting lines into cells, and finding what separates them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from dagviz.errors import InputError, quoted
from dagviz.io.cells import is_number

SEPARATORS = ("\t", ";", "|", ",", " ")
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


def rows_from_first_mark(text: str, separator: str, start: int) -> list[Row]:
    """Rows from the first point or comma on: a file may open with many whole numbers."""
    places = [text.find(mark, start) for mark in ".,"] if separator != "," else []
    if not (found := [place for place in places if place >= 0]):
        return []
    line = text.rfind("\n", 0, min(found)) + 1
    return sample_rows(text[line : line + _SAMPLE_CHARACTERS + 1], separator, 100)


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
        elif decimal is None and [len(row.cells) for row in samples[","][:2]] == [1, 2]:
            second = ",".join(samples[","][1].cells)
            if is_number(second):
                raise InputError(
                    f"{quoted([second])} could be one number or two, and the row above has one cell. "
                    "Set the option decimal to ',' for one or '.' for two."
                )

    def rows_split(separator: str) -> int:
        return sum(len(row.cells) > 1 and any(map(is_number, row.cells)) for row in samples[separator])

    counts = {separator: rows_split(separator) for separator in samples}
    if counts.get(",", 0) > max(counts.values()) / 2 and len({len(row.cells) for row in samples[","]}) == 1:
        # Commas split every row alike, so a mark that the first row lacks is part of some text.
        counts = {mark: count for mark, count in counts.items() if mark in text[: samples[","][0].end]}
    # Rarer marks go first: commas and spaces also occur inside cells.
    for separator, count in counts.items():
        if count > max(counts.values()) / 2 and usual_width(samples[separator]) > 1:
            return separator
    return next((mark for mark in samples if usual_width(samples[mark]) == 1), "\t")


def with_plain_spaces(text: str, separator: str) -> str:
    """Spaced text copied from a web page has no-break spaces, which part cells unless they group digits."""
    spaced = separator == " " or (separator == "\t" and "\t" not in text)
    return re.sub(r"\xa0(?:(?<!\d.)|(?!\d{3}\b))", " ", text) if spaced and "\xa0" in text else text


def declared_separator(text: str) -> str | None:
    """The separator that a first line such as Excel's `sep=;` names."""
    match = re.match(r'"?sep=([\t;|,])"?[ ]*\n', text)
    return match[1] if match else None
