"""The rows that a user passes to a model's or a result's `predict`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from dagviz.errors import InputError, quoted, real_array
from dagviz.graphs.arguments import are_defaults, labels_of
from dagviz.models.table import Table, as_table


def rows_for(rows: Any, names: tuple[str, ...]) -> np.ndarray:
    """Floats, with the last axis in the order of `names`. Labelled columns are picked by name."""
    if isinstance(rows, Table):
        labels = None if are_defaults(rows.names) and set(rows.names) != set(names) else rows.names
    else:
        labels = labels_of(list(rows.keys())) if hasattr(rows, "iloc") else None
    places = None
    if labels and not (lacking := [name for name in names if name not in labels]):
        places = [labels.index(name) for name in names]
    elif labels and not are_defaults(names):
        raise InputError(f"The rows are matched by name, and lack {quoted(lacking)}.")
    if isinstance(rows, Table):
        rows = rows.values[:, places or slice(None)]
    elif hasattr(rows, "iloc"):
        rows = rows.take(places, axis=rows.ndim - 1) if places else rows
        rows = as_table(rows).values if rows.ndim == 2 else rows
    values = real_array(rows, "The rows must be real numbers")
    if values.shape[-1:] != (len(names),):
        raise InputError(f"Each row must have {len(names)} values, but the shape is {values.shape}.")
    return values


@dataclass(frozen=True, eq=False)
class ByName:
    """A fitted function that takes labelled rows too."""

    predict: Callable[[np.ndarray], np.ndarray]
    names: tuple[str, ...]

    def __call__(self, rows: Any) -> np.ndarray:
        return self.predict(rows_for(rows, self.names))
