"""A sheet of an xlsx workbook, as tab-separated text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from dagviz.errors import InputError, quoted
from dagviz.io.cells import find_decimal, is_number
from dagviz.io.text import check_bytes

_LAST_ROW = 2**20


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def sheet_names(content: bytes) -> list[str]:
    with _opened(content) as book:
        return [sheet.title for sheet in book.worksheets]


def workbook_text(
    content: bytes, decimal: str | None, sheet: str | int | None = None
) -> tuple[str, str, list[str]]:
    """The text, its decimal mark, and notes. `decimal` matters only to numbers stored as text."""
    with _opened(content) as book:
        return _read(book, decimal, sheet)


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # zipfile never unpacks more than the size that an entry states.
            check_bytes(sum(entry.file_size for entry in archive.infolist()), "Unpacked, the workbook")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions.
            yield openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in zipfile, zlib, XML or openpyxl, each in its way.
        raise InputError(
            f"The file is not a readable xlsx workbook ({str(error)[:80]}). Save it again as xlsx or CSV."
        ) from None


def _head(sheet: Any) -> list[tuple[Any, ...]]:
    sheet.reset_dimensions()  # Some writers state a wrong range.
    return list(islice(sheet.iter_rows(values_only=True), 100))


def _first_with_a_table(book: Any) -> str:
    cells = {
        sheet.title: [str(cell) for row in _head(sheet) for cell in row if cell is not None]
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    }
    counts = {title: sum(map(is_number, found)) for title, found in cells.items()}
    # A cover sheet may hold a stray number, such as a year.
    if least := min(max(counts.values(), default=0), 10):
        return str(next(title for title, count in counts.items() if count >= least))
    # A table of yes and no repeats its cells.
    if worded := [title for title, found in cells.items() if len(set(found)) < len(found) / 2]:
        return str(worded[0])
    raise InputError(
        "No sheet of the workbook holds numbers. If they are formulas, open and save it in a spreadsheet."
    )


def _named(book: Any, sheet: object) -> str:
    titles: list[str] = [page.title for page in book.worksheets]
    if type(sheet) is int and 0 <= sheet < len(titles):
        return titles[sheet]
    if str(sheet) not in titles:
        raise InputError(f"There is no sheet {quoted([sheet])}. The sheets are {quoted(titles, 20)}.")
    return str(sheet)


def _read(book: Any, decimal: str | None, sheet: str | int | None) -> tuple[str, str, list[str]]:
    title = _first_with_a_table(book) if sheet is None else _named(book, sheet)
    head = _head(book[title])
    width = max((j + 1 for row in head for j, cell in enumerate(row) if cell is not None), default=0)
    notes = []
    if sheet is None and (others := [name for name in book.sheetnames if name != title]):
        notes.append(
            f"Sheet {quoted([title])} was read, and not {quoted(others)}. To read another, set the option "
            "sheet."
        )
    if decimal is None:
        texts = (cell for row in head for cell in row if isinstance(cell, str))
        decimal, found = find_decimal(texts, "\t")
        notes += found
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    for row in islice(book[title].iter_rows(values_only=True), _LAST_ROW):
        cells = row if any(cell is not None for cell in row[width:]) else row[:width]  # Formats make cells.
        writer.writerow([_text(cell, decimal) for cell in cells])
        check_bytes(out.tell(), "Unpacked, the workbook")
    return out.getvalue(), decimal, notes


def _text(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).replace(".", decimal)
    return "" if cell is None else str(cell).replace("\r\n", "\n").replace("\r", "\n")
