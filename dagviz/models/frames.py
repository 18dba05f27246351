"""A DataFrame's columns of labels as the codes that a file's would be: yes and no become 1 and 0."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.models.levels import Levels


def frame_values(frame: Any, names: Sequence[str]) -> tuple[np.ndarray, dict[str, Levels]]:
    """The frame as floats with NaN for blanks, and the levels of its columns of labels.

    `names` are what its columns are called from now on. A column of neither numbers nor labels is refused.
    """
    kinds = {j: dtype.kind for j, dtype in enumerate(frame.dtypes) if dtype.kind not in "iuf"}
    found = {j: _levels(frame.iloc[:, j]) for j in kinds}
    coded = {j: levels for j, levels in found.items() if levels and len(levels.names) > 1}
    if refused := [names[j] for j, kind in kinds.items() if j not in coded and kind != "b"]:
        raise InputError(
            f"Column {quoted(refused)} is not numeric, and does not have two or more labels, such as yes "
            "and no, which could become a category. Leave it out, or name it in adjust_for or as conditions."
        )
    if coded:
        frame = frame.copy(deep=False)
        for j, levels in coded.items():
            frame.isetitem(j, levels.as_numbers())
    return frame.to_numpy(dtype=float, na_value=np.nan), {names[j]: levels for j, levels in coded.items()}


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
    is_category = str(column.dtype) == "category"
    if all(isinstance(cell, Real) for cell in cells) and (is_category or len(cells) == 2):
        found = Levels.of_numbers(np.array([*cells, np.nan], dtype=float)[codes])
        if ranked and len(cells) > 2:
            return found.reordered([found.names[place] for place in np.argsort(np.argsort(cells))])
        return replace(found, ranked=ranked)
    if is_category:  # such as the intervals of pandas.cut
        return Levels.of_cells([*map(str, cells), ""], codes % (len(cells) + 1), ranked)
    return None
