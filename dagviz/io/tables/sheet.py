"""A parsed file, from which the user picks columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from unicodedata import normalize

import numpy as np

from dagviz.errors import InputError, check_names, quoted
from dagviz.models.table import Table


@dataclass(frozen=True, eq=False)
class Sheet:
    """The numeric columns of a file, before any row is dropped.

    `default_columns` is `names` without those that look like IDs. A column with a mistyped cell is
    in both, and `table` refuses it, so that leaving it out is the user's own choice. `preview` is
    the header and then the first rows, as text and with every column.
    """

    names: tuple[str, ...]
    default_columns: tuple[str, ...]
    notes: tuple[str, ...]
    preview: tuple[tuple[str, ...], ...]
    sample_size: int | None
    _values: Mapping[str, np.ndarray] = field(repr=False)
    _row_numbers: np.ndarray = field(repr=False)
    _refusals: Mapping[str, str] = field(repr=False)

    @property
    def is_matrix(self) -> bool:
        return self.sample_size is not None

    def table(self, columns: Iterable[str] | None = None, log: Iterable[str] = ()) -> Table:
        """The chosen columns, in the order given, with the natural logarithm of those in `log`."""
        chosen = self._find(self.default_columns if columns is None else columns, "columns")
        logged = self._find(log, "log")
        if not chosen:
            raise InputError(f"Choose at least one of the columns {quoted(self.names)}.")
        names = check_names(chosen, len(chosen))
        if absent := [name for name in logged if name not in names]:
            raise InputError(f"The option log names {quoted(absent)}, which is not among the chosen columns.")
        if self.is_matrix:
            if logged:
                raise InputError("Logarithms need rows of data, and a covariance matrix has none.")
            return self._submatrix(names)
        complete, notes = self._complete_rows(names)
        values = np.empty((int(complete.sum()), len(names)))
        for j, name in enumerate(names):
            column = self._values[name][complete]
            if name in logged and column.min() <= 0:
                place = int((column <= 0).argmax())
                row = self._row_numbers[complete][place]
                raise InputError(
                    f"Column {quoted([name])} has {column[place]:g} in row {row}, which has no logarithm."
                )
            values[:, j] = np.log(column) if name in logged else column
        if logged:
            notes.append(f"Natural logarithms were taken of {quoted(logged)}.")
        return Table(values, names, (*self.notes, *notes))

    def _find(self, wanted: Iterable[str], option: str) -> list[str]:
        if not isinstance(wanted, Iterable):
            raise InputError(f"The option {option} must be a list of column names.")
        # An accent typed on a keyboard may be composed otherwise than the file's.
        spellings = {normalize("NFC", name): name for name in self.names}
        found = []
        for name in map(str, [wanted] if isinstance(wanted, str) else wanted):
            name = name if name in self.names else spellings.get(normalize("NFC", name), name)
            if name in self._refusals:
                raise InputError(self._refusals[name])
            if name not in self.names:
                raise InputError(f"There is no column {quoted([name])}. There are {quoted(self.names, 20)}.")
            found.append(name)
        return found

    def _submatrix(self, names: tuple[str, ...]) -> Table:
        places = [self.names.index(name) for name in names]
        matrix = np.column_stack([self._values[name][places] for name in names])
        if np.isnan(matrix).any():
            pair = quoted(names[i] for i in np.argwhere(np.isnan(matrix))[0])
            raise InputError(f"The matrix has no entry for {pair}.")
        return Table(matrix, names, self.notes, self.sample_size)

    def _complete_rows(self, names: tuple[str, ...]) -> tuple[np.ndarray, list[str]]:
        complete, counts = np.ones(len(self._row_numbers), dtype=bool), {}
        for name in names:
            if (missing := np.isnan(self._values[name])).any():
                complete &= ~missing
                counts[name] = int(missing.sum())
        if not counts:
            return complete, []
        worst = sorted(counts, key=lambda name: -counts[name])
        where = ", ".join(f"{counts[name]} in {quoted([name])}" for name in worst[:8]) + ", …" * (
            len(worst) > 8
        )
        if not complete.any():
            raise InputError(f"Every row has a missing cell ({where}). Leave out the emptiest columns.")
        dropped, cells = int((~complete).sum()), sum(counts.values())
        missed = f"{cells} missing cell{'s' * (cells > 1)}"
        return complete, [
            f"Dropped {dropped} of {len(complete)} rows for {missed} ({where}); "
            f"the first is row {self._row_numbers[complete.argmin()]}."
        ]
