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
_FIVE_LINES = re.compile(r"(?:.*\n?){5}")
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", r"\s+": " "}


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
    five_lines = _FIVE_LINES.match(text, 0, 10 * _SAMPLE_CHARACTERS)  # The rows of a wide table are long.
    head = text[: max(_SAMPLE_CHARACTERS, five_lines.end() if five_lines else 0)]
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
    if with_commas and all(is_number(cell) and not cell.endswith(",") for cell in with_commas):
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


def width_of_words(rows: list[Row]) -> int:
    """The number of cells in most rows, if hardly a row holds a number, as in a table of yes and no."""
    if len(rows) < 3 or any(is_number(cell) for row in rows[len(rows) // 2 :] for cell in row.cells):
        return 0
    numbered = sum(any(map(is_number, row.cells)) for row in rows)
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0] if numbered <= len(rows) / 10 else 0


def separator_of_words(text: str) -> str | None:
    """The separator of a table that holds no numbers, however it is split."""
    widths = {}
    for separator in SEPARATORS:
        if not (width := width_of_words(sample_rows(text, separator, 100))):
            return None
        widths[separator] = width
    return next((separator for separator, width in widths.items() if width > 1), None)


def check_separator(sep: object) -> str:
    mark = _SPELLED.get(sep, sep) if isinstance(sep, str) else ""
    if mark not in set("\t ,;|:~^!@$%&/=_"):
        raise InputError(
            f"The option sep must be a mark such as ',' or ';', or 'tab' or 'space', not {quoted([sep])}."
        )
    return mark


def with_plain_spaces(text: str, separator: str) -> str:
    """Spaced text copied from a web page has no-break spaces, which part cells unless they group digits."""
    spaced = separator == " " or (separator == "\t" and "\t" not in text)
    return re.sub(r"\xa0(?:(?<!\d.)|(?!\d{3}\b))", " ", text) if spaced and "\xa0" in text else text


def declared_separator(text: str) -> str | None:
    """The separator that a first line such as Excel's `sep=;` names."""
    match = re.match(r'"?sep=([\t;|,])"?[ ]*\n', text)
    return match[1] if match else None
