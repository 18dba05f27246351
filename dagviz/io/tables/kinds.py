"""What each column of a file may be, a guess at what it is, and the options of `read_table` that say so."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from dagviz.errors import MAX_VARIABLES
from dagviz.io.tables.sheet import FileColumns, names_arms
from dagviz.models.labels_as_numbers import label_kind
from dagviz.models.levels import MOST_LEVELS, Levels
from dagviz.models.ranks import usual_order

Kind = Literal["number", "rank", "category", "condition", "left out"]
VARIABLES = ("number", "rank", "category")
_MOST_STEPS, _FIRST_ROWS = 7, 2000


class ColumnKinds(NamedTuple):
    guess: Kind
    possible: tuple[Kind, ...]
    levels: tuple[str, ...] = ()
    """If it has few, in the order that seems natural."""
    is_text: bool = False


def kinds_of(sheet: FileColumns) -> dict[str, ColumnKinds]:
    """In a file with too many columns, all are left out until the user chooses."""
    found = {name: _kinds(sheet, name) for name in sheet.all_names}
    if sum(column.guess in VARIABLES for column in found.values()) <= MAX_VARIABLES:
        return found
    return {name: column._replace(guess="left out") for name, column in found.items()}


def _kinds(sheet: FileColumns, name: str) -> ColumnKinds:
    if name in sheet.labelled:
        levels = sheet.levels_of(name)
        order = list(levels.names) if levels.ranked else usual_order(levels.names)
        is_rank = len(levels.names) > 2 and usual_order(levels.names)
        guess: Kind = "condition" if names_arms(name, levels) else "rank" if is_rank else "category"
        possible: tuple[Kind, ...] = ("rank", "category", "condition", "left out")
        return ColumnKinds(guess, possible, tuple(order or levels.names), True)
    if name not in sheet.names:
        return ColumnKinds("left out", ("left out",), is_text=True)
    guess = "number" if name in sheet.default_columns else "left out"
    if sheet.is_matrix or not (few := _few_levels(sheet, name)):
        return ColumnKinds(guess, ("number", "left out"))
    if guess == "number" and len(few.names) > 2 and name not in sheet.faults:
        guess = _kind_of_codes(sheet, name)
    return ColumnKinds(guess, get_args(Kind), few.names)


def _few_levels(sheet: FileColumns, name: str) -> Levels | None:
    if len(np.unique(sheet.numbers_of(name)[:_FIRST_ROWS])) > MOST_LEVELS + 1:
        return None
    return levels if (levels := sheet.levels_of(name)).can_be_variable else None


def _kind_of_codes(sheet: FileColumns, name: str) -> Kind:
    """Whole numbers such as 1 to 5 are taken for ratings, unless they seem to stand for groups."""
    column = sheet.numbers_of(name)
    others = [sheet.numbers_of(other)[:_FIRST_ROWS] for other in sheet.default_columns[:30] if other != name]
    if label_kind(name, np.column_stack([column[:_FIRST_ROWS], *others]), 0) == "codes":
        return "category"
    steps = np.unique(column[np.isfinite(column)])
    is_scale = steps[0] in (0, 1) and len(steps) <= _MOST_STEPS and (np.diff(steps) == 1).all()
    return "rank" if is_scale else "number"


def options_for(
    columns: Mapping[str, ColumnKinds],
    chosen: Mapping[str, Kind],
    orders: Mapping[str, Sequence[str]],
    adjust_for: Collection[str],
) -> dict[str, Any]:
    """A column to adjust for is no variable, whatever its kind."""
    kinds = {name: "condition" if name in adjust_for else kind for name, kind in chosen.items()}
    unused = [name for name, kind in kinds.items() if kind == "left out"]
    return {
        "columns": [name for name, kind in kinds.items() if kind in VARIABLES],
        "categories": [
            name
            for name, kind in kinds.items()
            if kind == "condition" or (kind == "category" and not columns[name].is_text)
        ],
        "ordinal": {name: list(orders[name]) for name, kind in kinds.items() if kind == "rank"},
        "exclude": [name for name in unused if columns[name].is_text and columns[name].levels],
    }
