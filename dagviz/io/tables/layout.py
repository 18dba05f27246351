"""Where a table starts and ends in its text, and what its columns are called."""

import re
from dataclasses import dataclass
from itertools import pairwise

from dagviz.errors import InputError, quoted
from dagviz.io.cells import is_number, is_text
from dagviz.io.csv_export import unguard
from dagviz.io.separators import SEPARATORS, Row, sample_rows, split_rows, usual_width, width_of_words
from dagviz.models.levels import is_missing

MAX_COLUMNS = 2**14  # As in a spreadsheet.

_SUMMARY = re.compile(r"(?i)(?:grand |sub)?(?:totals?|sum|summe|gesamt|mean|average):?")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-=_:]+|.*[%°/].*|[kcmµn]?[mgslL]|k?(?:Hz|Pa|W)|min|years|days|units?|USD|EUR"
)


@dataclass(frozen=True)
class Layout:
    """`names` has one entry a column, empty where the header has none. `rows` are the first data rows."""

    separator: str
    names: list[str]
    header: Row | None
    above: list[Row]
    rows: list[Row]
    notes: list[str]


def find_layout(text: str, separator: str, header: bool | None) -> Layout:
    rows = sample_rows(text, separator)
    check_width(max((len(row.filled) for row in rows), default=0))
    if width := width_of_words(rows):
        return _layout_of_words(rows, width, separator, header)
    if not (width := usual_width(rows)):
        # Rows too long for the sample show no numbers, and no separator either.
        first_line = text.lstrip().partition("\n")[0]
        check_width(max(first_line.count(mark) for mark in SEPARATORS) + 1)
        raise InputError(
            "No column of numbers was found. The file needs rows of data, one column a variable. If the "
            "cells were split in the wrong places, set the option sep."
        )
    numeric = _numeric_columns([row for row in rows if len(row.cells) == width])
    top = _top_row(text, rows, numeric, width, separator)
    first, above, notes = rows[top], rows[:top], []
    if header is None and not (header := _is_header(first, rows[top + 1 :], numeric, width)):
        notes.append(
            f"Row {first.number} holds numbers, so it was read as data and the columns were named X1, X2, … "
            "If it holds names, set the option header to true."
        )
    if header:
        start = top + 1
        while start < len(rows) and _is_caption(rows[start], numeric):
            start += 1
        if captions := rows[top + 1 : start]:
            notes.append(f"Skipped below the header, because they hold no number: {_shown(captions)}.")
        if not (rows := rows[start:]):
            raise InputError(f"There is no data below the header in row {first.number}.")
        names = _header_names(first, rows, separator, width)
    else:
        rows = rows[top:]
        used = [j for j in range(width) if any(any(row.cells[j : j + 1]) for row in rows)]
        labels = {j: f"X{k}" for k, j in enumerate(used, 1)}
        names = [labels.get(j, "") for j in range(width)]
    return Layout(separator, names, first if header else None, above, rows, notes)


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"A file may have at most {MAX_COLUMNS} columns, and this one has {columns}.")


def _layout_of_words(rows: list[Row], width: int, separator: str, header: bool | None) -> Layout:
    """With no numbers to go by, a header is a row whose cells do not come again in their columns."""
    top = next((i for i, row in enumerate(rows) if len(row.filled) > width / 2), 0)
    first, below = rows[top], rows[top + 1 :]
    if header is None:
        repeated = {
            j for row in below for j, cell in enumerate(row.cells) if first.cells[j : j + 1] == [cell]
        }
        header = len(repeated) < width or len(set(first.cells)) == width > 2
    if header and below:
        return Layout(separator, _header_names(first, below, separator, width), first, rows[:top], below, [])
    note = f"Row {first.number} was read as data. If it holds names, set the option header to true."
    return Layout(separator, [f"X{j + 1}" for j in range(width)], None, rows[:top], rows[top:], [note])


def title_notes(layout: Layout, is_matrix: bool) -> list[str]:
    """What was skipped above the table. A matrix's line for n is not skipped."""
    skipped = [row for row in layout.above if not (is_matrix and " ".join(row.filled).isdecimal())]
    first = layout.header or layout.rows[0]
    return (
        [f"The table starts in row {first.number}. Skipped above it: {_shown(skipped)}."] if skipped else []
    )


def table_body(text: str, layout: Layout) -> tuple[str, list[str]]:
    """The data rows' text. Comments and repeated headers become blank rows, to keep the numbering."""
    start, notes = layout.rows[0].start, []
    tail = max(start, text.find("\n", max(len(text) - 50_000, 0)) + 1 if len(text) > 50_000 else 0)
    if tail == len(text):
        tail = start
    last = list(split_rows(text[tail:], layout.separator))
    below: list[Row] = []
    while len(last) > 1 and _is_footer(last[-1], layout):
        below.insert(0, last.pop())
    if below:
        notes.append(f"Skipped below the table: {_shown(below)}.")
    body = text[start : tail + below[0].start if below else len(text)]
    if "\n#" in body:
        # A line with as many cells as a row may start with a label such as #12, or with #N/A.
        width, gap = len(layout.names), re.escape(layout.separator)
        comment = (
            r"\n#(?!\w)[^\n]*"
            if layout.separator == " "
            else rf"\n#(?!(?:[^\n{gap}]*{gap}){{{width - 1}}})[^\n]*"
        )
        body, count = re.subn(comment, "\n", body)
        notes += [f"Comment lines, starting with #, were skipped: {count}."] if count else []
    if layout.header and not any(map(is_number, layout.header.cells)):
        line = text[layout.header.start : layout.header.end]
        if count := body.count("\n" + line):
            body = body.replace("\n" + line, "\n" * (1 + line.count("\n")))
            notes.append(f"Repeats of the header were skipped: {count}.")
    return body, notes


def _shown(rows: list[Row]) -> str:
    return quoted((" ".join(row.filled) for row in rows), 3)


def _numeric_columns(rows: list[Row]) -> list[int]:
    rows = [row for row in rows if any(map(is_number, row.cells))][:100]
    columns = list(zip(*(row.cells for row in rows), strict=True))
    balances = [(sum(map(is_number, cells)), sum(map(is_text, cells))) for cells in columns]
    mostly = [j for j, (numbers, texts) in enumerate(balances) if numbers and numbers >= texts]
    return mostly or [j for j, (numbers, _) in enumerate(balances) if numbers]


def _under(row: Row, columns: list[int]) -> list[str]:
    return [row.cells[j] for j in columns if j < len(row.cells)]


def _is_caption(row: Row, numeric: list[int]) -> bool:
    """Units, or a rule of dashes."""
    cells = _under(row, numeric)
    return len(row.cells) > 1 and any(map(is_text, cells)) and not any(map(is_number, row.cells))


def _top_row(text: str, rows: list[Row], numeric: list[int], width: int, separator: str) -> int:
    """The header if there is one, else the first row of data."""
    enough = min(2, len(numeric))

    def is_data(row: Row) -> bool:
        return len(row.cells) >= width and sum(map(is_number, _under(row, numeric))) > len(numeric) / 2

    data = next((i for i, row in enumerate(rows) if is_data(row)), len(rows) - 1)

    def likeness(i: int) -> tuple[int, ...]:
        row = rows[i]
        cells = row.cells[1:] if row.cells[0] == "#" else row.cells
        joined = rows[i + 1].number == row.number + 1
        fits = len([cell for cell in cells if cell]) <= width
        wordy, bare = not any(map(is_number, cells)), not row.cells[0].startswith("#")
        # Of two rows that fit alike, the first is the header and the second its units; but
        # spaces and commas can also split a title above the header into as many cells.
        prose = separator == " " or (separator == "," and ", " in text[row.start : row.end])
        units = all(_UNIT.fullmatch(cell) for cell in row.filled)
        return fits, len(set(cells) - {""}), wordy, bare, joined, not units, not prose, i if prose else 0

    def could_be_header(row: Row) -> bool:
        gapped_data = len(row.cells) == width and not any(map(is_text, row.cells))
        return len(row.filled) >= max(enough, len(numeric) / 2) and not gapped_data

    if headers := [i for i in range(data) if could_be_header(rows[i])]:
        return max(headers, key=likeness)
    while (
        data and len(rows[data - 1].cells) == width and not any(map(is_text, _under(rows[data - 1], numeric)))
    ):
        if len(rows[data - 1].filled) == 1 and is_text(rows[data - 1].filled[0]):
            break
        data -= 1
    return data


def _is_header(row: Row, below: list[Row], numeric: list[int], width: int) -> bool:
    cells = row.cells if len(row.cells) < width else _under(row, numeric)
    numbers, texts = list(filter(is_number, cells)), list(filter(is_text, cells))
    if not numbers:
        return bool(texts) or any(map(is_text, row.cells))
    corner = not row.cells[0] and bool(below) and all(other.cells[0] for other in below)
    counting = len(numbers) > 1 and all(cell.isdecimal() and len(cell) < 9 for cell in numbers)
    counting = counting and all(int(b) - int(a) == 1 for a, b in pairwise(numbers))
    if (corner or len(row.cells) == width - 1) and (counting or texts):
        return True  # R and pandas leave the corner above their row names empty.
    whole = all(cell.isdecimal() for other in below[:20] for cell in _under(other, numeric))
    if texts:
        reason = f"it has both text ({quoted(texts, 2)}) and numbers ({quoted(numbers, 2)})"
    elif counting and (len(numbers) > 2 or not whole):
        reason = f"its numbers count up ({quoted(numbers, 3)})"
    else:
        return False
    raise InputError(
        f"Row {row.number} could be a header or data: {reason}. Set the option header to true or false."
    )


def _header_names(header: Row, rows: list[Row], separator: str, width: int) -> list[str]:
    cells = (
        header.cells[1:]
        if separator == " " and header.cells[0] == "#" and len(header.cells) > width
        else header.cells
    )
    names = [unguard(cell) for cell in cells]
    full = [row.cells for row in rows if len(row.cells) == width]
    if len(names) == width - 1 and any(row[-1] for row in full):
        labels = [row[0] for row in full]
        if len(set(labels)) < len(labels) or not all(cell.isdecimal() or is_text(cell) for cell in labels):
            raise InputError(
                f"The header in row {header.number} has {len(names)} names, but the rows have {width} cells. "
                "Name every column, and quote cells that hold the separator."
            )
        names.insert(0, "")  # R's write.table gives the row names no header cell.
    if separator == " " and len(names) > width:
        raise InputError(
            f"The header in row {header.number} has {len(names)} words, but the rows have {width} cells. "
            "Put quotes around names that hold spaces."
        )
    return names


def _is_footer(row: Row, layout: Layout) -> bool:
    """A remark or a row of totals, where a row of data would have numbers or an ordinary label."""
    label = row.filled[0]
    if _SUMMARY.fullmatch(label):
        return not any(label in other.cells for other in layout.rows[: len(layout.rows) // 2])
    if not is_text(label) or len(layout.names) == 1:
        return False
    if len(row.cells) == len(layout.names) and len(row.filled) > 1 and layout.separator != " ":
        return False
    if layout.separator == " " and len(row.cells) > 1:
        usual = max(len(row.cells) / 2, sum(map(is_text, layout.rows[0].cells)))
        return sum(map(is_text, row.cells)) > usual
    return all(is_text(cell) or is_missing(cell) for cell in row.cells)
