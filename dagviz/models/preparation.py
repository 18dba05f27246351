"""From a user's data and the options `missing` and `adjust_for` to what is fitted, and what that assumes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dagviz.errors import InputError, check_choice, check_list, check_names, quoted
from dagviz.models.covariance import Covariance
from dagviz.models.table import MISSING, Table, as_covariance, as_table
from dagviz.words import count


def prepared(
    data: Any,
    names: Sequence[str] | None = None,
    *,
    missing: str | None = None,
    adjust_for: Iterable[str] | None = (),
) -> Table | Covariance:
    """Without `missing`, a Table keeps its own. Preparing the result again changes nothing."""
    if missing is not None:
        check_choice(missing, "missing", MISSING)
    given = [adjust_for] if isinstance(adjust_for, str) else () if adjust_for is None else adjust_for
    columns = [str(name) for name in check_list(given, "adjust_for")]
    if isinstance(data, Covariance):
        if columns:
            raise InputError("adjust_for needs rows of data, and a covariance matrix has none.")
        return as_covariance(data, names)
    table = with_categories(data, names, columns).adjusted_for(columns)
    if missing and table.sample_size is None:
        table = _without_blanks(table) if missing == "drop" else replace(table, missing=missing)
    if table.has_blanks and (empty := np.isnan(table.values).all(axis=1)).any():
        table = _noted(table.take(~empty), f"Dropped {count(int(empty.sum()), 'row')} with no value.")
    if missing == "em" and isinstance(data, Table) and data.missing != "em" and not table.has_blanks:
        table = _noted(table, 'EM found no blanks: read_table keeps them only with missing="em".')
    return _noted(table, *assumptions(table))


def assumptions(data: Table | Covariance) -> list[str]:
    """What a reader must know of how the blanks and the categories were treated."""
    if isinstance(data, Covariance):
        return []
    found = []
    if data.has_blanks:
        blanks = int(np.isnan(data.values).sum())
        found.append(
            f"EM estimates the covariance around {count(blanks, 'blank cell')}. It assumes that they are "
            "missing at random: whether a cell is blank may depend on the rest of its row, but not on its "
            f"own value. Prices and tests count the {len(data.values):,} rows as n = {data.covariance.n:,}."
        )
        if data._estimate.ridged:
            found.append(
                "So few rows are complete that EM needed a ridge prior, worth one row, which shrinks the "
                "correlations a little."
            )
    if data.adjust_for:
        found.append(
            f"Adjusted for {quoted(data.adjust_for)}. That is right for a background cause, such as a site "
            "or a batch. It is wrong for a common effect of the variables, where it makes false edges."
        )
    if gaps := [name for name in data.adjust_for if (data.categories[name] == "").any()]:
        found.append(f"The blanks in {quoted(gaps)} count as a level of their own.")
    return found


def options_of(data: Table | Covariance) -> dict[str, Any]:
    """The options of `fit` that a prepared table stands for."""
    if isinstance(data, Covariance):
        return {}
    used = {"missing": data.has_blanks and data.missing, "adjust_for": list(data.adjust_for)}
    return {name: value for name, value in used.items() if value}


def complete_rows(table: Table, user: str) -> Table:
    """Plain rows, already adjusted, for a `user` that cannot work from a covariance."""
    if table.has_blanks:
        raise InputError(
            f'{user} needs complete rows, and EM gives only a covariance. Use missing="drop", or a linear '
            "method of dagviz's own."
        )
    if not table.adjust_for:
        return table
    _ = table.covariance  # refuses a column that the adjustment leaves constant
    return Table(table.adjusted_values(), table.names)


def with_categories(data: Any, names: Sequence[str] | None, columns: list[str]) -> Table:
    """A DataFrame's columns that are adjusted for may be of any type."""
    if not columns or not (hasattr(data, "columns") and hasattr(data, "iloc")):
        return as_table(data, names)
    own = check_names(list(data.columns), len(data.columns))
    labels = (
        own
        if names is None or set(check_names(names, len(own))) == set(own)
        else check_names(names, len(own))
    )
    if unknown := [name for name in columns if name not in labels]:
        raise InputError(
            f"adjust_for names {quoted(unknown)}, which is no column. There are {quoted(labels, 20)}."
        )
    frame = data.set_axis(labels, axis=1)
    if not (
        kept := [
            name for name in check_names(labels if names is None else names, len(own)) if name not in columns
        ]
    ):
        raise InputError("adjust_for leaves no variable.")
    return replace(
        as_table(frame[kept]), categories={name: frame[name] for name in columns}, left_out=tuple(columns)
    )


def _without_blanks(table: Table) -> Table:
    blank = np.isnan(table.values).any(axis=1)
    if not blank.any():
        return table
    left, p = int((~blank).sum()), len(table.names)
    if left <= p:
        raise InputError(
            f"Dropping the rows with blanks leaves n = {left}, too few for p = {p} variables. "
            'missing="em" keeps every row.'
        )
    kept = replace(table.take(~blank), missing="drop", notes=_other_notes(table))
    return _noted(kept, f"Dropped {count(int(blank.sum()), 'row')} with blanks, leaving {left:,}.")


def _other_notes(table: Table) -> tuple[str, ...]:
    return tuple(note for note in table.notes if not note.startswith(("EM estimates", "So few rows")))


def _noted(table: Table, *notes: str) -> Table:
    if all(note in table.notes for note in notes):
        return table
    noted = replace(table, notes=tuple(dict.fromkeys((*_other_notes(table), *notes))))
    if "_estimate" in vars(table):
        vars(noted)["_estimate"] = table._estimate  # EM need not run again for a note
    return noted
