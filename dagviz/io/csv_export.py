"""CSV that a spreadsheet shows as written: no text in it is run as a formula."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

# Apostrophes are part of the pattern so that text which already has one survives the round trip.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@＝＋－＠])")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
# Spreadsheets in many locales also split at semicolons and tabs, which would start a new cell.
_NEEDS_QUOTES = re.compile(r'[,;|"\t\r\n]|^#')


def guard(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would run it."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    """The inverse of `guard`."""
    return text[1:] if text.startswith("'") and guard(text[1:]) == text else text


def write_csv(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    """Comma-separated text. Numbers keep every digit; None and NaN become empty cells."""
    return "".join(",".join(map(_cell, row)) + "\n" for row in chain([header], rows))


def write_matrix(values: np.ndarray, names: Sequence[str]) -> str:
    """A square matrix, with the names above and to the left."""
    return write_csv(["", *names], ([name, *row] for name, row in zip(names, values.tolist(), strict=True)))


def _cell(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, int | float):
        return str(value)
    text = guard(str(value))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
