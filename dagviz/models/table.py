"""Named columns of numbers, and the checks that every fit makes on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import MAX_VARIABLES, InputError, check_names, check_size, quoted
from dagviz.lazy import cached_property
from dagviz.models.covariance import Covariance
from dagviz.words import count


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of numbers, as `read_table` returns them.

    Args:
        values: an array with a column for each variable.
        names: one for each column.
        notes: what was skipped or assumed when the file was read.
        sample_size: if set, `values` is the covariance matrix of that many rows.
        categories: a label for each row, from each column that is no variable. `adjust_for` names them.
        missing: "drop", or "em" if `values` may hold NaN for blanks.

    Example:
        >>> import dagviz
        >>> dagviz.Table(dagviz.preset("two-nodes").sample(100), ("rain", "mud"))
        <Table of 100 rows on 2 variables: 'rain', 'mud'>
    """

    values: np.ndarray
    names: tuple[str, ...]
    notes: tuple[str, ...] = ()
    sample_size: int | None = None
    categories: Mapping[str, np.ndarray] = field(default_factory=dict)
    missing: str = "drop"

    def __repr__(self) -> str:
        n = self.sample_size
        held = count(len(self.values), "row") if n is None else f"the covariance of {count(n, 'row')}"
        return f"<Table of {held} on {count(len(self.names), 'variable')}: {quoted(self.names)}>"

    @cached_property
    def covariance(self) -> Covariance:
        """Centred and divided by n. Refuses NaN, constant and collinear columns and n ≤ p, by name."""
        if self.sample_size is not None:
            return Covariance(self.values, self.sample_size, self.names)
        self.check_rows()
        centred = self.values - self.values.mean(axis=0)
        with np.errstate(over="ignore"):
            return Covariance(centred.T @ centred / len(centred), len(centred), self.names)

    def check_rows(self) -> None:
        if self.sample_size is not None:
            raise InputError("This needs rows of data, and a covariance matrix has none.")
        n, p = self.values.shape
        if n <= p:
            raise InputError(f"n = {n} rows are too few for p = {p} variables: n must exceed p.")
        if not np.isfinite(self.values).all():
            row, column = np.argwhere(~np.isfinite(self.values))[0]
            found = "NaN" if np.isnan(self.values[row, column]) else "an infinite value"
            raise InputError(f"Column '{self.names[column]}' has {found} in row {row + 1}.")
        if (constant := np.flatnonzero((self.values == self.values[0]).all(axis=0))).size:
            raise InputError(f"Column {quoted(self.names[i] for i in constant)} is constant. Leave it out.")

    def standardized(self) -> "Table":
        if self.sample_size is not None:
            return replace(self, values=self.covariance.correlation)
        self.check_rows()
        return replace(self, values=(self.values - self.values.mean(axis=0)) / self.values.std(axis=0))


Data: TypeAlias = ArrayLike | Table | Covariance
"""What can be fitted. A DataFrame is an ArrayLike."""


def as_table(data: Any, names: Sequence[str] | None = None) -> Table:
    """A Table from an array, a DataFrame or a Table."""
    if isinstance(data, Table):
        return data if names is None else replace(data, names=check_names(names, len(data.names)))
    if hasattr(data, "columns") and hasattr(data, "dtypes"):
        if text := [name for name, dtype in data.dtypes.items() if dtype.kind not in "biuf"]:
            raise InputError(f"Column {quoted(text)} is not numeric. Leave it out.")
        names = list(data.columns) if names is None else names
        data = data.to_numpy(dtype=float, na_value=np.nan)
    try:
        if np.iscomplexobj(data):
            raise TypeError("they are complex")
        values = np.asarray(data, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The data must be a table of real numbers: {error}") from None
    if values.ndim != 2 or not values.shape[1]:
        raise InputError(f"The data must have rows and columns, not the shape {values.shape}.")
    check_size(values.shape[1], MAX_VARIABLES, "dagviz")
    return Table(values, check_names(names, values.shape[1]))


def as_covariance(data: Any, names: Sequence[str] | None = None) -> Covariance:
    if isinstance(data, Covariance):
        return data if names is None else Covariance(data.matrix, data.n, names)
    return as_table(data, names).covariance
