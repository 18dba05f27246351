"""The rows that a user passes to a model's or a result's `predict`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from dagviz.errors import InputError, real_array
from dagviz.graphs.names import Labels, labels_of, perhaps_defaults, places_of
from dagviz.models.table import Table, as_table


def rows_for(rows: Any, names: tuple[str, ...]) -> np.ndarray:
    """Floats, with the last axis in the order of `names`. Labelled columns are picked by name."""
    if isinstance(rows, Table):
        rows = rows.values[:, _places(names, perhaps_defaults(rows.names))]
    elif hasattr(rows, "iloc"):
        rows = rows.take(_places(names, labels_of(list(rows.keys()))), axis=rows.ndim - 1)
        rows = as_table(rows).values if rows.ndim == 2 else rows
    values = real_array(rows, "The rows must be real numbers")
    if values.shape[-1:] != (len(names),):
        raise InputError(f"Each row must have {len(names)} values, but the shape is {values.shape}.")
    return values


def _places(names: tuple[str, ...], columns: Labels) -> list[int]:
    wanted = Labels(names) if set(names) <= set(columns.names) else perhaps_defaults(names)
    return places_of(wanted, columns, "The table of rows", spare=True)


@dataclass(frozen=True, eq=False)
class ByName:
    """A fitted function that takes labelled rows too."""

    predict: Callable[[np.ndarray], np.ndarray]
    names: tuple[str, ...]

    def __call__(self, rows: Any) -> np.ndarray:
        return self.predict(rows_for(rows, self.names))
