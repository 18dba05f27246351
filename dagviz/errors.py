"""The one exception that bad input raises, and checks that many modules share."""

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

MAX_VARIABLES = 500
MAX_SUBSET_VARIABLES = 20
"""For whatever keeps a table over all sets of variables."""


class InputError(ValueError):
    """Input was refused. A ValueError whose message names the cause and the place.

    Example:
        >>> import dagviz
        >>> try:
        ...     dagviz.Covariance([[1, 0], [0, 1]], names=["rain", "rain"])
        ... except dagviz.InputError as error:
        ...     print(error)
        Two variables are named 'rain'.
    """


def quoted(names: Iterable[object], most: int = 8) -> str:
    """Names for a message, cut short when there are many."""
    shown = [f"'{str(name)[:60]}'" for name in names]
    rest = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def _is_finite(value: Any) -> bool:
    # math.isfinite overflows on a huge integer.
    return bool(abs(value) < 1e308)


def check_number(value: Any, what: str, low: float = -math.inf, high: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not _is_finite(value):
        raise InputError(f"{what} must be a finite number, not {repr(value)[:40]}.")
    if not low <= float(value) <= high:
        bounds = f"at least {low:g}" if high == math.inf else f"between {low:g} and {high:g}"
        raise InputError(f"{what} must be {bounds}, not {float(value):g}.")
    return float(value)


def check_positive(value: Any, what: str) -> float:
    if check_number(value, what) <= 0:
        raise InputError(f"{what} must be positive, not {float(value):g}.")
    return float(value)


def check_integer(value: Any, what: str, low: float = 0, high: float = math.inf) -> int:
    if not check_number(value, what, low, high).is_integer():
        raise InputError(f"{what} must be a whole number, not {value}.")
    return int(value)


def check_choice(value: Any, what: str, choices: Iterable[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{what} must be one of {quoted(choices, 20)}, not {quoted([value])}.")
    return value


def check_size(p: int, limit: int, what: str) -> None:
    if p > limit:
        raise InputError(f"{what} takes at most {limit} variables, and there are {p}.")


def real_array(values: Any, demand: str) -> np.ndarray:
    """`values` as floats, with NaN for what is masked. `demand` opens the refusal."""
    try:
        if isinstance(values, list | tuple) and any(isinstance(row, np.ma.MaskedArray) for row in values):
            values = np.ma.array(values)
        if isinstance(values, np.ma.MaskedArray):
            return np.where(np.ma.getmaskarray(values), np.nan, real_array(values.data, demand))
        if values is None or (array := np.asarray(values)).dtype.kind in "cmMV":
            raise TypeError(f"found {'None' if values is None else array.dtype}")
        return array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{demand}: {str(error)[:200]}") from None


def check_list(values: Any, what: str) -> list[Any]:
    """A lone text is refused, since it would pass as a list of its letters."""
    if isinstance(values, str | bytes) or not np.iterable(values):
        raise InputError(f"{what} must be a list, not {repr(values)[:40]}.")
    return list(values)


def check_square(matrix: ArrayLike, what: str) -> np.ndarray:
    """A finite, square, float copy of `matrix`."""
    values = np.array(real_array(matrix, f"{what} must be a square matrix of numbers"), order="C")
    if values.ndim != 2 or values.shape[0] != values.shape[1] or not values.size:
        raise InputError(f"{what} must be a square matrix, not of shape {values.shape}.")
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise InputError(f"{what} has {values[row, column]} in row {row + 1}, column {column + 1}.")
    return values


def check_names(names: Sequence[object] | None, p: int) -> tuple[str, ...]:
    """One distinct, non-blank name for each of p variables: X1, X2, … by default."""
    if names is None:
        return tuple(f"X{i + 1}" for i in range(p))
    if isinstance(names, set | frozenset):
        raise InputError("The names must be a list: a set has no order.")
    texts = tuple(map(str, names if isinstance(names, str) else check_list(names, "The names")))
    if len(texts) != p:
        raise InputError(f"There are {len(texts)} names for {p} variables.")
    if len(set(texts)) == p and all(map(str.strip, texts)):
        return texts
    for place, name in enumerate(texts):
        if not name.strip():
            raise InputError(f"Variable {place + 1} has no name.")
        if name in texts[:place]:
            raise InputError(f"Two variables are named {quoted([name])}.")
    return texts
