"""The body of a table as columns of numbers, read in pieces by pandas' C parser."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.io.cells import is_number, to_number
from dagviz.io.tables.layout import Layout
from dagviz.io.text import MAX_BYTES
from dagviz.models.levels import Levels, is_missing
from dagviz.models.missing_codes import Code

if TYPE_CHECKING:
    import pandas as pd

_CELLS_A_PIECE = 500_000
# Other spellings of "missing" are found cell by cell, which is slower.
_COMMON_MISSING = ["", "NA", "*", "?", "NaN", "nan"]
_GROUP_MARK = re.compile(r"[,\s'’]")
_SWAP_MARKS = str.maketrans(",.", ".,")


@dataclass
class Column:
    """One column as it is gathered. A cell that is missing or no number is NaN."""

    pieces: list[np.ndarray] = field(default_factory=list)
    words: dict[int, tuple[list[str], np.ndarray]] = field(default_factory=dict)
    """For each piece that holds text, its distinct cells and each row's place among them."""
    numbers: int = 0
    texts: int = 0
    other_mark: int = 0
    first_text: tuple[int, str] = (0, "")
    first_grouped: tuple[int, str] | None = None
    ranked: bool = False
    """Whether the cells in `words` are in order, as Stata's value labels are."""

    def blank(self, code: Code) -> int:
        """Empties the cells that hold the code, and counts them."""
        before = self.numbers
        for place, piece in enumerate(self.pieces):
            coded = code.cells(piece)
            piece[coded] = np.nan
            if place in self.words:
                self.words[place][1][coded] = -1
            self.numbers -= int(coded.sum())
        return before - self.numbers

    def take_values(self) -> np.ndarray:
        values, self.pieces = np.concatenate(self.pieces), []
        return values

    def levels(self) -> Levels:
        cells: list[str] = []
        codes = []
        for place, piece in enumerate(self.pieces):
            if place in self.words:
                distinct, found = self.words[place]
            else:
                numbers = Levels.of_numbers(piece)
                distinct, found = [*numbers.names, ""], numbers.codes
            codes.append(found % len(distinct) + len(cells))
            cells += distinct
        return Levels.of_cells(cells, np.concatenate(codes), self.ranked)


def read_columns(body: bytes, layout: Layout, decimal: str) -> tuple[list[Column], np.ndarray]:
    """The columns without blank rows, and the number in the file of each row kept."""
    width = max(len(layout.names), 1)
    columns = [Column() for _ in range(width)]
    kept: list[np.ndarray] = []
    for frame in _pieces(body, layout, decimal):
        rows = frame.index.to_numpy() + layout.rows[0].number
        filled = frame.notna().to_numpy(copy=True)
        values = [
            _read_piece(frame[j], rows, column, decimal, filled[:, j]) for j, column in enumerate(columns)
        ]
        for j in width + np.flatnonzero(filled[:, width:].any(axis=0)):
            if (extra := filled[:, j] & (frame[j].astype(str).str.strip() != "").to_numpy()).any():
                raise _too_long(rows[extra.argmax()], width)
        keep = filled[:, :width].any(axis=1)
        if layout.separator == " " and (short := keep & ~filled[:, width - 1]).any():
            raise InputError(
                f"Row {rows[short.argmax()]} has fewer than {width} cells, and spaces do not show which is "
                "missing. Write NA for it."
            )
        for column, piece in zip(columns, values, strict=True):
            if words := column.words.get(len(kept)):
                column.words[len(kept)] = words[0], words[1][keep]
            column.pieces.append(piece[keep])
        kept.append(rows[keep])
    if not kept:
        raise InputError("The table has no rows of data.")
    return columns, np.concatenate(kept)


def fault(name: str, column: Column, decimal: str) -> str:
    """Why a column of mostly numbers cannot be used."""
    row, cell = column.first_text
    more = f" ({column.texts} such cells)" if column.texts > 1 else ""
    why = (
        f"not a number with '{decimal}' as the decimal mark"
        if _has_other_mark(cell)
        else "not a finite number"
    )
    option = ", set the option decimal" if _has_other_mark(cell) else ""
    return (
        f"Column {quoted([name])} has {quoted([cell])} in row {row}, which is {why}{more}. "
        f"Correct it, write NA for a missing value{option}, or leave the column out with the "
        "option exclude. If it holds labels, name it in the option categories."
    )


def grouping_notes(columns: list[Column], decimal: str) -> list[str]:
    """A thousands mark could also be a slip, so the first is shown."""
    if not (found := [column.first_grouped for column in columns if column.first_grouped]):
        return []
    row, cell = min(found)
    return [
        f"Digits are grouped: {quoted([cell])} in row {row} was read as {to_number(cell, decimal):.15g}, "
        f"with '{decimal}' as the decimal mark. If that is wrong, set the option decimal."
    ]


def _as_written(cell: str, decimal: str) -> str:
    return cell.translate(_SWAP_MARKS) if decimal == "," else cell


def _has_other_mark(cell: str) -> bool:
    return is_number(cell) and (to_number(cell, ".") is None or to_number(cell, ",") is None)


def _too_long(row: int, width: int) -> InputError:
    return InputError(
        f"Row {row} has more cells than the table's {width} columns. Put quotes around cells that hold the "
        "separator, or set the option sep."
    )


def _pieces(body: bytes, layout: Layout, decimal: str) -> Iterator["pd.DataFrame"]:
    import pandas as pd

    separator, width = layout.separator, len(layout.names)
    # A spare column catches surplus cells, which pandas drops unseen at the start of a piece.
    spare = max(width, *(len(row.cells) for row in layout.rows)) + 1
    if body.count(b"\n") * (spare - 1) > MAX_BYTES:
        raise InputError(f"Most rows are blank or have far fewer than {spare - 1} cells. Remove them.")
    if separator != " " and (gap := separator.encode()) * 2 + b"\n" in body:
        # A spreadsheet writes separators up to a formatted cell, however far out it lies.
        body = re.sub(b"(?<!%b)%b{2,}\n" % (re.escape(gap), re.escape(gap)), b"\n", body)
    if decimal == ",":
        # With the marks swapped, pandas reads 1,5 at full speed and cannot take 1.234 for a fraction.
        body, separator = body.translate(bytes.maketrans(b",.", b".,")), separator.translate(_SWAP_MARKS)
    # Only an empty cell may be NaN in the last column, so that short rows show.
    missing = {j: _COMMON_MISSING if j < width - 1 else [""] for j in range(spare)}
    # Before 3.1, pandas' default converter can be wrong in the last digit.
    old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    exact = {"float_precision": "round_trip"} if old else {}
    try:
        with pd.read_csv(
            io.BytesIO(body),
            sep=r"\s+" if separator == " " else separator,
            names=range(spare),
            index_col=None,
            na_values=missing,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            chunksize=max(_CELLS_A_PIECE // spare, 500),
            **exact,
        ) as reader:
            for frame in reader:
                if frame.index.dtype.kind != "i":
                    raise _too_long(layout.rows[0].number, width)
                yield frame
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise _too_long(layout.rows[0].number + int(line[1]) - 1, width) from None
        if line := re.search(r"string starting at row (\d+)", str(error)):
            row = layout.rows[0].number + int(line[1])
            raise InputError(f"A quotation mark in row {row} is never closed.") from None
        raise InputError(f"The table cannot be read: {str(error).strip()}") from None


def _read_piece(
    cells: "pd.Series", rows: np.ndarray, column: Column, decimal: str, filled: np.ndarray
) -> np.ndarray:
    """The values of some cells of `column`, which keeps the counts. Clears `filled` at cells of spaces."""
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy(dtype=float, copy=True)
        bad = np.isinf(values)
    else:
        codes, distinct = cells.factorize()
        # The code of an empty cell is −1, which picks the last entry.
        texts = [str(cell).strip() for cell in distinct.tolist()] + [""]
        values = np.array([to_number(text, ".") for text in texts], dtype=float)
        unread = np.flatnonzero(~np.isfinite(values))
        is_bad, is_blank, is_other = np.zeros((3, len(texts)), dtype=bool)
        for i in unread.tolist():
            is_bad[i], is_blank[i] = not is_missing(texts[i]), not texts[i]
            is_other[i] = "," in texts[i] and is_number(texts[i])
        read = np.flatnonzero(np.isfinite(values)).tolist() if column.first_grouped is None else []
        if (i := next((i for i in read if _GROUP_MARK.search(texts[i])), -1)) >= 0:
            column.first_grouped = int(rows[(codes == i).argmax()]), _as_written(texts[i], decimal)
        values, bad = values[codes], is_bad[codes]
        if bad.any() or not np.isfinite(values).any():
            column.words[len(column.pieces)] = [_as_written(text, decimal) for text in texts], codes
        filled &= ~is_blank[codes]
        column.other_mark += int(is_other[codes].sum())
    if bad.any() and not column.texts:
        first = int(bad.argmax())
        column.first_text = int(rows[first]), _as_written(str(cells.iloc[first]).strip(), decimal)
    values[bad] = np.nan
    column.texts += int(bad.sum())
    column.numbers += int(np.isfinite(values).sum())
    return values
