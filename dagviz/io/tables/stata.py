"""Stata's .dta files, which pandas reads."""

import io
import re
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.io.separators import Row
from dagviz.io.tables.columns import Column
from dagviz.io.tables.layout import Layout, check_width
from dagviz.io.tables.sheet import FileColumns
from dagviz.io.tables.sorting import PREVIEW_ROWS, sorted_sheet
from dagviz.io.text import check_bytes
from dagviz.models.levels import is_missing
from dagviz.models.missing_codes import Code, code_text

if TYPE_CHECKING:
    import pandas as pd

# Before Stata 13, a file starts with its format's number, its byte order and a 1.
_START = re.compile(rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01")


def is_stata(content: bytes) -> bool:
    return bool(_START.match(content))


def stata_sheet(content: bytes, n: int | None, codes: Sequence[Code]) -> FileColumns:
    if content.startswith(b"<") and b"</stata_dta>" not in content[-100:]:
        raise InputError("The Stata file is cut short: its end is missing. Copy or save it again.")
    stored = _frame(content, labelled=False)
    check_width(stored.shape[1])
    check_bytes(2 * stored.size, "Written as text, the Stata file")
    if stored.empty:
        raise InputError("The Stata file has no rows of data.")
    # pandas gives either the numbers or their labels, and missing_codes names the numbers.
    shown = _frame(content, labelled=True)
    names = [str(name) for name in stored.columns]
    notes: list[str] = []
    columns = [
        _column(name, stored.iloc[:, j], shown.iloc[:, j], codes, notes) for j, name in enumerate(names)
    ]
    head = [shown.iloc[:PREVIEW_ROWS, j] for j in range(len(names))]
    cells = zip(*(column.astype(str).where(column.notna(), "") for column in head), strict=True)
    rows = [Row(list(row), number, 0, 0) for number, row in enumerate(cells, 1)]
    layout = Layout("\t", names, None, [], rows, [])
    return sorted_sheet(columns, np.arange(1, len(stored) + 1), layout, ".", n, codes, notes)


def _frame(content: bytes, labelled: bool) -> "pd.DataFrame":
    import pandas as pd

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About encodings and kinds of dates.
            return pd.read_stata(io.BytesIO(content), convert_categoricals=labelled, convert_dates=labelled)
    except Exception as error:  # A damaged file fails in struct, numpy or pandas, each in its way.
        cause = str(error).strip().partition(". ")[0][:100]
        raise InputError(
            f"The Stata file cannot be read ({cause}). It may be damaged, or hold what pandas cannot read. "
            "In Stata, save it again, or write it as CSV with 'export delimited'."
        ) from None


def _column(
    name: str, stored: "pd.Series", shown: "pd.Series", codes: Sequence[Code], notes: list[str]
) -> Column:
    """Labels if every value has one, dates as text, and otherwise the stored numbers."""
    numeric = stored.dtype.kind in "iuf"
    values = stored.to_numpy(dtype=float, copy=True) if numeric else np.full(len(stored), np.nan)
    as_numbers = Column([values], numbers=int(np.isfinite(values).sum()))
    if numeric and shown.infer_objects().dtype.kind in "iuf":
        return as_numbers
    places, distinct = shown.factorize(sort=numeric)
    cells = [str(cell).strip() for cell in distinct]
    if shown.dtype == "category":
        numbers = np.unique(values[np.isfinite(values)])
        labels = {
            number: cell for number, cell in zip(numbers, distinct, strict=True) if isinstance(cell, str)
        }
        blank = np.zeros(len(numbers), dtype=bool)
        for code in codes:
            blank |= code.cells(numbers) & (code.column in (None, name))
        if any(number not in labels for number in numbers[~blank]):
            notes += _some_labels(
                name, {number: labels[number] for number in numbers[~blank] if number in labels}
            )
            return as_numbers
        # The cells with a code keep their numbers, so that they are blanked and counted as any others are.
        values[~np.isin(values, numbers[blank])] = np.nan
    else:
        values[:] = np.nan
    texts = np.array([*(not is_missing(cell) for cell in cells), False])[places] & np.isnan(values)
    first = int(texts.argmax())
    return Column(
        [values],
        {0: ([*cells, ""], places)},
        numbers=int(np.isfinite(values).sum()),
        texts=int(texts.sum()),
        first_text=(first + 1, cells[places[first]] if texts.any() else ""),
        ranked=numeric,
    )


def _some_labels(name: str, labels: dict[float, str]) -> list[str]:
    shown = ", ".join(f"{code_text(number)} is {quoted([label])}" for number, label in [*labels.items()][:5])
    note = (
        f"Only some values of {quoted([name])} have labels ({shown}), so the column was read as numbers. "
        "If one of them stands for a missing value, name it in the option missing_codes."
    )
    return [note] if labels else []
