"""A table's variables as numbers, ranks and categories.

A rank or a category is held as the codes 0, 1, … of its `levels`, with NaN for a blank.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.models.levels import MOST_LEVELS, Levels
from dagviz.models.ranks import in_order, wanted_orders
from dagviz.models.table import Table

_FEWEST_FOR_IDS = 10


def with_spare(table: Table, wanted: Collection[str]) -> Table:
    """With those of its `spare` columns of labels as variables, each at its place in the file."""
    if not (added := {name: place for name, place in table.spare.items() if name in wanted}):
        return table
    columns, levels = dict(zip(table.names, table.values.T, strict=True)), dict(table.levels)
    names = list(table.names)
    for name, place in added.items():
        cells, codes = np.unique(table.categories[name], return_inverse=True)
        found = Levels.of_cells(cells.tolist(), codes)
        columns[name], levels[name] = found.as_numbers(), found.names
        skipped = sum(other not in added and before < place for other, before in table.spare.items())
        names.insert(place - skipped, name)
    experiments = table.experiments
    if experiments:
        moved = {
            label: tuple(names.index(table.names[j]) for j in nodes)
            for label, nodes in experiments.targets.items()
        }
        experiments = experiments._replace(targets=moved)
    return replace(
        table,
        experiments=experiments,
        values=np.column_stack([columns[name] for name in names]),
        names=tuple(names),
        levels=levels,
        notes=tuple(note for note in table.notes if not _sets_aside(note, added)),
        categories={name: labels for name, labels in table.categories.items() if name not in added},
        left_out=tuple(name for name in table.left_out if name not in added),
    )


def _sets_aside(note: str, names: Collection[str]) -> bool:
    openings = (
        "Set aside as text",
        "Set aside as categories",
        "Only two values",
        "A fit can",
        "Read as categories",
    )
    return note.startswith((*openings, "Only one variable")) and any(quoted([name]) in note for name in names)


def as_categories(table: Table) -> Table:
    """With every variable a category. Numbers are taken as its labels."""
    numbers = [name for name in table.names if name not in table.levels]
    coded = _coded(table, {name: Levels.of_numbers(column_of(table, name)) for name in numbers})
    return replace(coded, ordinal=()) if coded.ordinal else coded


def with_ranks(table: Table, ordinal: Any) -> Table:
    """With the columns in the option `ordinal` as ranks."""
    orders, ranked = wanted_orders(ordinal), {}
    for name, given in orders.items():
        if name not in table.names:
            raise InputError(
                f"ordinal names {quoted([name])}, which is no variable. The variables are "
                f"{quoted(table.names, 20)}."
            )
        found = levels_of(table, name)
        _check_count(name, len(found.names), len(table.values))
        if given is not None or (name in table.levels and name not in table.ordinal):
            found = found.reordered(in_order(name, found.names, given))
        ranked[name] = found
    return replace(_coded(table, ranked), ordinal=(*table.ordinal, *orders)) if orders else table


def column_of(table: Table, name: str) -> np.ndarray:
    return table.values[:, table.names.index(name)]


def levels_of(table: Table, name: str) -> Levels:
    """Those that occur in its rows."""
    found = Levels.of_numbers(column_of(table, name))
    if name not in table.levels:
        return found
    return Levels(tuple(table.levels[name][int(code)] for code in found.names), found.codes)


def _coded(table: Table, found: dict[str, Levels]) -> Table:
    if not found:
        return table
    values = table.values.copy()
    for name, levels in found.items():
        values[:, table.names.index(name)] = levels.as_numbers()
    return replace(
        table, values=values, levels={**table.levels, **{name: found[name].names for name in found}}
    )


def check_levels(table: Table) -> None:
    """Refuses a column of IDs, and one with too many levels."""
    for name, levels in table.levels.items():
        _check_count(name, len(levels), len(table.values))


def _check_count(name: str, levels: int, rows: int) -> None:
    if levels > max(rows / 2, _FEWEST_FOR_IDS):
        raise InputError(
            f"Column {quoted([name])} has {levels:,} different values in {rows:,} rows, so it holds IDs or "
            "measurements, and no categories. Leave out an ID (the option exclude), and keep a measurement "
            "as a number."
        )
    if levels > MOST_LEVELS:
        raise InputError(
            f"Column {quoted([name])} has {levels:,} levels, and a category or a rank may have "
            f"{MOST_LEVELS}. Merge some of its levels, or leave it out (the option exclude)."
        )
