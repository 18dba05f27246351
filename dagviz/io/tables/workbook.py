"""The first sheet of an xlsx workbook that holds numbers, as tab-separated text."""

import csv
import io
import warnings
import zipfile
from itertools import islice
from typing import Any

from dagviz.errors import MAX_VARIABLES, InputError, check_size, quoted
from dagviz.io.cells import find_decimal, is_number
from dagviz.io.text import check_bytes

_LAST_ROW = 2**20


def workbook_text(content: bytes, decimal: str | None) -> tuple[str, str, list[str]]:
    """The text, its decimal mark, and notes. `decimal` matters only to numbers stored as text."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # zipfile never unpacks more than the size that an entry states.
            check_bytes(sum(entry.file_size for entry in archive.infolist()), "Unpacked, the workbook")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions.
            return _read(content, decimal)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in zipfile, zlib, XML or openpyxl, each in its way.
        raise InputError(
            f"The file is not a readable xlsx workbook ({str(error)[:80]}). Save it again as xlsx or CSV."
        ) from None


def _read(content: bytes, decimal: str | None) -> tuple[str, str, list[str]]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    heads = {}
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some writers state a wrong range.
        if sheet.sheet_state == "visible":
            heads[sheet.title] = list(islice(sheet.iter_rows(values_only=True), 100))
    counts = {
        title: sum(is_number(str(cell)) for row in rows for cell in row if cell is not None)
        for title, rows in heads.items()
    }
    # A cover sheet may hold a stray number, such as a year.
    least = min(max(counts.values(), default=0), 10)
    if not least:
        raise InputError(
            "No sheet of the workbook holds numbers. If they are formulas, open and save it in a spreadsheet."
        )
    title = next(title for title, count in counts.items() if count >= least)
    widest = max(sum(cell is not None for cell in row) for row in heads[title])
    if widest > MAX_VARIABLES + 1:
        check_size(widest, MAX_VARIABLES, "dagviz")
    notes = []
    if others := [name for name in book.sheetnames if name != title]:
        notes.append(f"Sheet {quoted([title])} was read, and not {quoted(others)}.")
    if decimal is None:
        texts = (cell for row in heads[title] for cell in row if isinstance(cell, str))
        decimal, found = find_decimal(texts, "\t")
        notes += found
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    for row in islice(book[title].iter_rows(values_only=True), _LAST_ROW):
        writer.writerow([_text(cell, decimal) for cell in row])
        check_bytes(out.tell(), "Unpacked, the workbook")
    return out.getvalue(), decimal, notes


def _text(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).replace(".", decimal)
    return "" if cell is None else str(cell).replace("\r\n", "\n").replace("\r", "\n")
