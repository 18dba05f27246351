"""Numbers such as −999 that stand for "no value": those that a user names, and those that look like one.

A number looks like a code if it is one of the customary ones, lies at an end of its column, and is cut off
from the column's other values.
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.models.table import Table
from dagviz.words import count, listed

_DIGITS = range(1, 10)
# 999 and its like, with the 998, 997, 888 and 777 that surveys use for "don't know" and "refused".
_NINES = {10**digits - less for digits in _DIGITS for less in (1, 2, 3)}
_REPEATED = {int(digit * digits) for digit in "78" for digits in _DIGITS}
_DECIMALS = {99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99}
_POSITIVE = _NINES | _REPEATED | _DECIMALS
_NEGATIVE = {-code for code in (*_POSITIVE, *range(1, 10), 66, 666, 9.9, 9.99, 999.25, 32767, 32768)}
_FEWEST_REPEATS = 3


def _stored_forms(code: float) -> tuple[float, float]:
    """Stata and others keep 99.9 in single precision, where it is another number."""
    return code, float(np.float32(code)) if code % 1 else code


_CUSTOMARY = {form: float(code) for code in _POSITIVE | _NEGATIVE for form in _stored_forms(code)}


class Code(NamedTuple):
    """A number that means "missing" in one column, or with no `column` in all of them."""

    number: float
    column: str | None = None

    def cells(self, values: np.ndarray) -> np.ndarray:
        return np.isin(values, _stored_forms(self.number))

    @property
    def text(self) -> str:
        """As it is typed in the option missing_codes."""
        return f"{self.number:.15g}" if self.column is None else f"{self.column}={self.number:.15g}"


def parse_codes(given: Any) -> list[Code]:
    """The option missing_codes: numbers, or texts such as "-999" and "age=99"."""
    if isinstance(given, dict):
        raise _no_code(given)
    entries = [given] if isinstance(given, str) or not np.iterable(given) else given
    return list(dict.fromkeys(map(_parse_code, entries)))


def _parse_code(entry: Any) -> Code:
    column, _, number = str(entry).rpartition("=")
    with suppress(ValueError):
        if math.isfinite(value := float(number.replace("−", "-"))):
            return Code(value, column.strip() or None)
    raise _no_code(entry)


def _no_code(entry: Any) -> InputError:
    return InputError(
        f"The option missing_codes cannot use {quoted([entry])}. Give each code on its own, as a number such "
        "as -999 or -99.9, or for one column only as text such as age=99."
    )


def plain_codes(given: Iterable[Any]) -> list[float | str]:
    """The same option as one would write it in Python."""
    return [
        code.text if code.column else code.number if code.number % 1 else int(code.number)
        for code in parse_codes(given)
    ]


def code_text(value: float) -> str:
    """For a sentence, with all its digits."""
    return f"{value:.10g}".replace("-", "−")


@dataclass(frozen=True)
class Suspect:
    """A column's likely codes, how many `cells` hold them, and the range of its other values."""

    column: str
    numbers: tuple[float, ...]
    cells: int
    low: float
    high: float

    def __str__(self) -> str:
        low, high = (code_text(float(f"{end:.6g}")) for end in (self.low, self.high))
        return (
            f"{quoted([self.column])} has {listed([*map(code_text, self.numbers)])} in "
            f"{count(self.cells, 'row')}, while its other values run from {low} to {high}"
        )


def suspects(table: Table) -> list[Suspect]:
    if table.sample_size is not None or not len(table.values):
        return []
    lows, highs = np.fmin.reduce(table.values), np.fmax.reduce(table.values)
    found = (
        suspect_in(name, table.values[:, j])
        for j, name in enumerate(table.names)
        if lows[j] in _CUSTOMARY or highs[j] in _CUSTOMARY
    )
    return [suspect for suspect in found if suspect]


def suspect_in(name: str, column: np.ndarray) -> Suspect | None:
    values, counts = np.unique(column[np.isfinite(column)], return_counts=True)
    start, stop = 0, len(values)
    # Twice, since a code at one end stretches the range against which the other end is judged.
    for _ in range(2):
        stop -= _codes_at_top(values[start:stop], counts[start:stop], 1)
        start += _codes_at_top(-values[start:stop][::-1], counts[start:stop][::-1], -1)
    if not (numbers := tuple(_CUSTOMARY[value] for value in (*values[:start], *values[stop:]))):
        return None
    return Suspect(name, numbers, int(counts.sum() - counts[start:stop].sum()), *values[[start, stop - 1]])


def _codes_at_top(values: np.ndarray, counts: np.ndarray, sign: int) -> int:
    """How many of the largest distinct values are codes. With `sign` −1, the column has been mirrored."""
    found = 0
    for taken in range(1, len(values) - 1):
        if values[-taken] <= 0 or sign * values[-taken] not in _CUSTOMARY:
            break
        if _is_cut_off(values, counts, taken, sign):
            found = taken
    return found


def _is_cut_off(values: np.ndarray, counts: np.ndarray, taken: int, sign: int) -> bool:
    """Whether the last `taken` values are no mere tail of the others."""
    code, others, cells = values[-taken], values[:-taken], counts[-taken:].sum()
    gap, spread, steps = code - others[-1], others[-1] - others[0], np.diff(others)
    repeated = counts[-taken:].max() >= _FEWEST_REPEATS
    # A tail thins out, so it does not end in a heap, least of all past a stretch with no values.
    beside = counts[:-taken][-3:].max()
    heaped = counts[-taken:].max() >= 2 * beside + _FEWEST_REPEATS
    apart = gap > 2 * steps[-5:].max()
    never_negative = sign < 0 and others[-1] <= 0
    if code > 10:
        if code < 99 and not repeated:
            return False  # One 88 far out is more often an outlier.
        far = gap > 1.5 * spread or (repeated and gap > spread / 2 > steps.max())
        return bool(far or (heaped and apart) or (never_negative and (repeated or counts.sum() >= 50)))
    if never_negative:
        # −1 is also an ordinary number, so it takes more evidence, and must not be the bulk of the column.
        if len(others) < 3 or cells > 0.4 * counts.sum():
            return False
        skips_zero = taken == 1 and others[-1] < 0 and cells >= 5 and beside >= 5
        return bool((repeated and apart) or skips_zero or (taken == 1 and heaped) or gap > spread > 0)
    # A lone digit is a code only beside a short scale, such as 1 to 5.
    return bool((steps == 1).all() and gap >= 3 and repeated)


def codes_to_offer(table: Table, found: Sequence[Suspect]) -> list[Code]:
    """A code names its column, unless it is long and no other column could mean it as a number."""
    codes = []
    for suspect in found:
        for number in suspect.numbers:
            coded = {other.column for other in found if number in other.numbers}
            others = table.values[:, [name not in coded for name in table.names]]
            everywhere = not -10 < number < 100 and not Code(number).cells(others).any()
            codes.append(Code(number, None if everywhere else suspect.column))
    return list(dict.fromkeys(codes))


def missing_code_warnings(table: Table) -> list[str]:
    if not (found := suspects(table)):
        return []
    more = f"; likewise {count(len(found) - 5, 'more column')}" if len(found) > 5 else ""
    codes = listed([code.text for code in codes_to_offer(table, found)][:8])
    return [
        f"A number may be a code for a missing value: {'; '.join(map(str, found[:5]))}{more}. A fit treats "
        "such a code as a measurement, which can add false edges and hide true ones. If it is a code, "
        f"name {codes} in the option missing_codes. In a DataFrame or an array, put NaN in its place."
    ]
