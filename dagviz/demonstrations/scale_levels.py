"""What a change of units is for a category: other names for its levels, in another order."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from dagviz.models.families import Family
from dagviz.models.table import Table


def coded_variables(table: Table, family: Family) -> tuple[str, ...]:
    """Those that have no units. To a model of numbers, two levels with no order are a number."""
    return table.ordinal if family.variables == "numbers" else tuple(table.levels)


def relabelled(table: Table, factors: np.ndarray, coded: Collection[str]) -> Table:
    """Numbers are multiplied by their factors. Any factor but 1 renames and reorders a variable's levels.

    The factor decides the new order, so that a trial can be repeated. A rank can only be reversed.
    """
    values, levels = table.values * factors, dict(table.levels)
    for j, name in enumerate(table.names):
        if name not in coded or factors[j] == 1:
            continue
        size = len(levels[name])
        places = np.random.default_rng([j, *factors[[j]].view(np.uint32)]).permutation(size)
        if name in table.ordinal or (places == np.arange(size)).all():
            places = np.arange(size)[::-1]
        filled = ~np.isnan(values[:, j])
        values[filled, j] = places[table.values[filled, j].astype(int)]
        levels[name] = tuple(f"level {place + 1}" for place in range(size))
    return replace(table, values=values, levels=levels)
