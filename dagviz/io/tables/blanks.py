"""Which rows to keep when cells are missing, and what dropping the others costs."""

from collections.abc import Mapping

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.words import count

_ADVICE = "set the option missing to 'em', which keeps those rows"


def rows_to_keep(
    columns: Mapping[str, np.ndarray], row_numbers: np.ndarray, missing: str
) -> tuple[np.ndarray, list[str], str]:
    """A mask of rows, notes, and what to add if the rows that are left cannot be fitted."""
    blanks = {name: blank for name, column in columns.items() if (blank := np.isnan(column)).any()}
    keep = np.ones(len(row_numbers), dtype=bool)
    if not blanks:
        return keep, [], ""
    counts = {name: int(blank.sum()) for name, blank in blanks.items()}
    worst = sorted(counts, key=lambda name: -counts[name])
    where = ", ".join(f"{counts[name]} in {quoted([name])}" for name in worst[:8]) + (
        ", …" if len(worst) > 8 else ""
    )
    cells = f"{count(sum(counts.values()), 'missing cell')} ({where})"
    if missing == "em":
        if len(blanks) == len(columns):
            keep = ~np.logical_and.reduce(list(blanks.values()))
        empty = (
            [f"Dropped {count(int((~keep).sum()), 'row')} with no value at all."] if not keep.all() else []
        )
        return (
            keep,
            [
                f"There are {cells}. Their rows are kept for EM, a method that estimates the covariances "
                "from the filled cells.",
                *empty,
            ],
            "",
        )
    for blank in blanks.values():
        keep &= ~blank
    if not keep.any():
        raise InputError(
            f"Every row has a missing cell ({where}). Exclude the emptiest columns, or {_ADVICE}."
        )
    dropped = f"Dropped {int((~keep).sum())} of {len(keep)} rows for {cells}"
    notes = [f"{dropped}; the first is row {row_numbers[keep.argmin()]}."]
    if keep.sum() <= len(columns) < len(keep):
        cause = f"That leaves too few rows to fit: exclude the emptiest columns, or {_ADVICE}."
    elif any(found := flattening(columns)):
        flattened, culprits = found
        cause = (
            f"The blanks in {quoted(culprits)} made {quoted(flattened, 20)} constant: only the dropped "
            f"rows have other values. Leave {quoted(culprits)} out (the option exclude) to keep those rows."
        )
    else:
        advice = [f"To lose fewer rows, {_ADVICE}."] if keep.mean() < 0.8 else []
        return keep, notes + advice, ""
    return keep, [*notes, cause], f"{dropped}. {cause}"


def flattening(columns: Mapping[str, np.ndarray]) -> tuple[list[str], list[str]]:
    """The columns that vary only in rows with blanks, and the columns whose blanks those are."""
    blanks = {name: blank for name, column in columns.items() if (blank := np.isnan(column)).any()}
    if not blanks or (keep := ~np.logical_or.reduce(list(blanks.values()))).sum() < 2:
        return [], []
    flattened, varied = [], np.zeros(len(keep), dtype=bool)
    for name, column in columns.items():
        differs = np.abs(column - column[keep.argmax()]) > 0
        if differs.any() and not differs[keep].any():
            flattened.append(name)
            varied |= differs
    return flattened, [name for name, blank in blanks.items() if (blank & varied).any()]
