"""A DataFrame's columns of two levels, such as yes and no, as the 0 and 1 that a file's would be."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.models.levels import Levels, coding_notes


def frame_values(frame: Any, names: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """The frame as floats with NaN for blanks, and a note on which levels became 1.

    `names` are what its columns are called from now on. A column that is neither numbers nor two levels
    is refused.
    """
    kinds = {j: dtype.kind for j, dtype in enumerate(frame.dtypes) if dtype.kind not in "iuf"}
    found = {j: _levels(frame.iloc[:, j]) for j in kinds}
    coded = {j: levels for j, levels in found.items() if levels and len(levels.names) == 2}
    if refused := [names[j] for j, kind in kinds.items() if j not in coded and kind != "b"]:
        raise InputError(
            f"Column {quoted(refused)} is not numeric, and does not have exactly two values, such as yes "
            "and no, which could become 1 and 0. Leave it out, or name it in adjust_for or as conditions."
        )
    if coded:
        frame = frame.copy(deep=False)
        for j, levels in coded.items():
            frame.isetitem(j, levels.zeros_and_ones())
    notes = coding_notes({names[j]: levels for j, levels in coded.items()})
    return frame.to_numpy(dtype=float, na_value=np.nan), notes


def _levels(column: Any) -> Levels | None:
    """None for cells that are no labels, such as dates."""
    ranked = bool(getattr(column.dtype, "ordered", False))
    try:
        codes, distinct = column.factorize(sort=ranked)
    except TypeError:  # Cells that hold lists cannot be compared.
        return None
    cells = distinct.tolist()
    # The code of a blank is −1, which picks the entry that is added last.
    if all(isinstance(cell, str | bool | np.bool_) for cell in cells):
        return Levels.of_cells([*(str(cell).strip() for cell in cells), ""], codes % (len(cells) + 1), ranked)
    if all(isinstance(cell, Real) for cell in cells):
        return Levels.of_numbers(np.array([*cells, np.nan], dtype=float)[codes])
    return None
