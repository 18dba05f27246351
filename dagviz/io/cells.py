"""What one cell means: a number, a missing value or text; and which decimal mark a file uses."""

import re
import unicodedata
from collections.abc import Iterable

from dagviz.errors import InputError, quoted
from dagviz.models.levels import is_missing

_SIGNS = str.maketrans("−–’", "--'")


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"[-+]?(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?")


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def to_number(cell: str, decimal: str) -> float | None:
    """The cell's value with this decimal mark, or None. Thousands must be grouped properly."""
    cell = cell.strip()
    if not cell.isascii():
        # Only spaces and full-width forms are folded: NFKC would also turn 10² into 102.
        cell = "".join(
            unicodedata.normalize("NFKC", c) if c.isspace() or "！" <= c <= "～" else c for c in cell
        ).translate(_SIGNS)
    return float(cell.translate(_TO_PLAIN[decimal])) if _NUMBER[decimal].fullmatch(cell) else None


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return to_number(cell, ".") is not None or to_number(cell, ",") is not None


def is_text(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def find_decimal(cells: Iterable[str], separator: str) -> tuple[str, list[str]]:
    """The decimal mark that the cells show, with notes. 1.234 and 1,234 show none."""
    points, commas, unclear = 0, 0, []
    for cell in cells:
        if "." in cell or "," in cell:
            with_point, with_comma = to_number(cell, "."), to_number(cell, ",")
            if with_point is not None and with_comma is not None:
                unclear.append(cell)
            else:
                points += with_point is not None
                commas += with_comma is not None
    if commas > points:
        return ",", ["Decimal commas were read: 1,5 is one and a half."]
    if points or not unclear:
        return ".", []
    example = next((cell for cell in unclear if "," in cell), unclear[0])
    doubt = (
        f"{quoted([example])} could be {to_number(example, '.'):g} or {to_number(example, ','):g}, "
        "and no cell near the top shows which mark is the decimal one."
    )
    if "," in example or separator == ";":
        raise InputError(f"{doubt} Set the option decimal to '.' or ','.")
    if separator == ",":
        return ".", []
    return ".", [f"{doubt} The point was assumed. If that is wrong, set the option decimal to ','."]
