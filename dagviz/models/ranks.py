"""The order of a rank's levels: as the user gives it, or as the words of a common scale have it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from dagviz.errors import InputError, check_list, quoted

Ordinal = Sequence[str] | Mapping[str, Sequence[Any]] | str
"""Columns' names, perhaps each with its levels from the lowest to the highest."""
_SCALES = (
    "never, almost never, very rarely, rarely, seldom, occasionally, sometimes, often, frequently, usually, "
    "very often, almost always, always",
    "strongly disagree, disagree, somewhat disagree, slightly disagree, neutral, undecided, "
    "neither agree nor disagree, slightly agree, somewhat agree, agree, strongly agree",
    "none, zero, very low, low, mild, medium, med, mid, middle, moderate, normal, average, high, severe, "
    "very high, vhigh",
    "very poor, very bad, poor, bad, fair, average, good, very good, excellent",
    "very small, small, medium, med, large, big, very large",
    "very dissatisfied, dissatisfied, neutral, satisfied, very satisfied",
)
_LEADING_NUMBER = re.compile(r"[<>≤≥]?=? ?(-?\d+(?:\.\d+)?)")


def usual_order(levels: Sequence[str]) -> list[str] | None:
    """From the lowest to the highest, if the words or the numbers in them say so."""
    words = {level: re.sub(r"[\s_-]+", " ", level.lower()).strip() for level in levels}
    for scale in (scale.split(", ") for scale in _SCALES):
        if set(words.values()) <= set(scale) and len(set(words.values())) == len(levels):
            return sorted(levels, key=lambda level: scale.index(words[level]))
    starts = {level: _LEADING_NUMBER.match(level) for level in levels}
    sizes = {level: (float(found[1]), level[0] not in "<≤") for level, found in starts.items() if found}
    return sorted(levels, key=sizes.__getitem__) if len(set(sizes.values())) == len(levels) else None


def wanted_orders(ordinal: Any) -> dict[str, list[str] | None]:
    """The option `ordinal`, checked. None is for an order that was not given."""
    if isinstance(ordinal, Mapping):
        return {
            str(name): None if order is None else list(map(str, check_list(order, f"The order of '{name}'")))
            for name, order in ordinal.items()
        }
    given = [ordinal] if isinstance(ordinal, str | int) else () if ordinal is None else ordinal
    return dict.fromkeys(map(str, check_list(given, "ordinal")))


def in_order(name: str, levels: Sequence[str], given: list[str] | None) -> list[str]:
    """A column's levels from the lowest to the highest. Given ones that never occur are left out."""
    if given is None:
        if order := list(levels) if len(levels) <= 2 else usual_order(levels):
            return order
        raise InputError(
            f"Column {quoted([name])} can be a rank only once its levels have an order, and it has "
            f"{quoted(levels, 10)}. List them from the lowest to the highest (the option ordinal)."
        )
    spelled = {level.lower(): level for level in levels} | {level: level for level in levels}
    found = (spelled.get(each) or spelled.get(each.lower().removesuffix(".0")) for each in given)
    order = [level for level in found if level]
    if sorted(order) != sorted(levels):
        lacking = [level for level in levels if level not in order]
        fault = f"lacks {quoted(lacking, 10)}" if lacking else "names a level twice"
        raise InputError(f"The order of {quoted([name])} {fault}. It must name each level once.")
    return order
