"""Numbers as sentences and figures write them."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import SupportsInt


def number(value: float, digits: int = 3) -> str:
    """A short form with a real minus sign."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10 ** (digits - 1) <= abs(value) < 1e6:
        text = f"{value:.0f}"
    else:
        text = f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return text.replace("-", "−")


def p_value(value: float) -> str:
    """With its sign, to follow "p"."""
    return "< 0.0001" if value < 1e-4 else f"= {number(value, 2)}"


def chance(probability: float, short: bool = False) -> str:
    """A probability that is estimated from draws, and so is never called 0% or 100%."""
    if 0.01 <= probability <= 0.99:
        return f"{probability:.0%}"
    low, high = ("<1%", ">99%") if short else ("under 1%", "over 99%")
    return low if probability < 0.01 else high


def listed(words: Sequence[str], last: str = "and") -> str:
    """As in "a, b and c"."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def statement(first: str, second: str, given: Sequence[str]) -> str:
    return f"{first} ⊥ {second}" + (f" | {', '.join(given)}" if given else "")


def count(whole: SupportsInt, noun: str = "", plural: str = "") -> str:
    """A whole number of any size, with its noun."""
    value = int(whole)
    digits = f"{value:,}" if value < 10**19 else f"{Decimal(value):.2e}".replace("e+", "e")
    return f"{digits} {noun if value == 1 else plural or noun + 's'}" if noun else digits
