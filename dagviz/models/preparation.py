"""From a user's data and their options to the one value that is fitted, and what that value assumes.

The steps compose, in this order: set the columns of labels apart, keep the wanted variables, deal with the
blanks, and mark the experiments. The Table that comes out knows all of it, so its covariance, its resamples
and its rescaled copies are all prepared alike.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import InputError, check_choice, check_list, quoted
from dagviz.graphs.names import Labels, arranged_as, in_row_order, labels_of, unlabelled
from dagviz.models.conditions import (
    ASSUMPTION,
    Experiments,
    observation_note,
    spelling_warnings,
    targets_among,
)
from dagviz.models.covariance import Covariance
from dagviz.models.families import Variables
from dagviz.models.kinds import as_categories, check_levels, with_ranks, with_spare
from dagviz.models.ranks import Ordinal, wanted_orders
from dagviz.models.table import MISSING, Table, as_covariance, as_table
from dagviz.words import count

UNNAMED = ""
"""The category that holds conditions which were given as a list, and not as a column."""
Prepared = Table | Covariance
Chooser = Callable[[Labels], Sequence[int]]


class Preparation(TypedDict, total=False):
    """The options on the data, which `fit` explains."""

    names: Sequence[str] | None
    missing: str | None
    adjust_for: Iterable[str] | None
    conditions: ArrayLike | None
    targets: Mapping[Any, Sequence[str | int]] | None
    ordinal: Ordinal | None


def prepared(data: Any, **options: Unpack[Preparation]) -> Prepared:
    """A Table keeps its own preparation, and adds the options to it. Preparing twice changes nothing."""
    return with_assumptions(arranged(data, **options))


def arranged(
    data: Any,
    choose: Chooser | None = None,
    all_targets: bool = True,
    variables: Variables = "numbers",
    **options: Unpack[Preparation],
) -> Prepared:
    """The quick part of `prepared`, which runs no EM.

    `choose` gives the places of the variables to keep. Unless `all_targets`, an experiment may have no rows.
    `variables` is the model family's: for all but "numbers", a file's columns of labels become variables.
    """
    names, missing = options.get("names"), options.get("missing")
    conditions, targets = options.get("conditions"), options.get("targets")
    if missing is not None:
        check_choice(missing, "missing", MISSING)
    if (conditions is not None or targets is not None) and (
        conditions is None or not isinstance(targets, Mapping)
    ):
        raise InputError(
            "conditions and targets go together: a label for each row, and a dict from a label to the "
            "variables that it sets, such as {'drug': ['X1']}."
        )
    adjusting = columns_named(options.get("adjust_for"))
    ranks = wanted_orders(options.get("ordinal"))
    if isinstance(data, Covariance) or (isinstance(data, Table) and data.sample_size is not None):
        if adjusting or ranks or conditions is not None:
            option = "adjust_for" if adjusting else "ordinal" if ranks else "conditions"
            raise InputError(
                f"{option} needs rows of data, and a covariance matrix has none. Use the table from which "
                "the matrix was computed."
            )
        return _matrix(data, names, choose)

    column = str(conditions) if isinstance(conditions, str | int | np.integer) else UNNAMED
    roles = dict.fromkeys(adjusting, "adjust_for") | ({column: "conditions"} if column else {})
    if isinstance(data, Table):
        busy = {*roles, *data.adjust_for, *([data.experiments.column] if data.experiments else ())}
        wanted = set(ranks if variables == "numbers" else data.spare) - busy
        if (wider := with_spare(data, wanted)) is not data:
            data, missing = wider, missing or data.missing
    table, columns, kept = _rows(data, names, roles, choose)
    table = with_ranks(
        table, {name: order for name, order in ranks.items() if name in table.names or name not in columns}
    )
    if variables == "categories":
        table = as_categories(table)
    if variables != "numbers":
        check_levels(table)
    table = table.adjusted_for(adjusting)
    if conditions is not None and not column:
        labels = in_row_order(conditions, data, "conditions")
        table = replace(table, categories={**table.categories, UNNAMED: labels})
    if targets is not None:
        # Cut variables stand after the kept ones, so that `only` sees which experiments set them.
        order = {place: new for new, place in enumerate(dict.fromkeys([*kept, *range(len(columns))]))}
        found = targets_among(targets, table.categories[column], columns, all_targets)
        moved = {label: tuple(sorted(order[node] for node in nodes)) for label, nodes in found.items()}
        table = replace(table, experiments=Experiments(column, moved)).only(range(len(kept)))
    table = with_cut_noted(table, columns)
    if (
        missing == "em"
        and isinstance(data, Table)
        and data.missing != "em"
        and not np.isnan(table.values).any()
    ):
        table = _noted(table, 'EM found no blanks: read_table keeps them only with missing="em".')
    return _with_blanks_treated(table, missing)


def columns_named(adjust_for: Any) -> list[str]:
    """One column may stand without its list."""
    given = [adjust_for] if isinstance(adjust_for, str | int) else () if adjust_for is None else adjust_for
    return [str(name) for name in check_list(given, "adjust_for")]


def columns_of(data: Any) -> Labels:
    """All of them, with those that hold labels."""
    if isinstance(data, Table):
        return Labels(tuple(dict.fromkeys([*data.names, *data.categories])))
    if isinstance(data, Covariance):
        return Labels(data.names)
    if _is_frame(data):
        return labels_of(list(data.columns))
    return unlabelled(
        (data if isinstance(data, np.ndarray) and data.ndim == 2 else as_table(data).values).shape[1]
    )


def with_assumptions(data: Prepared, variables: Variables = "numbers") -> Prepared:
    """With its `assumptions` among its notes. That runs EM, if there are blanks."""
    return _noted(data, *assumptions(data, variables)) if isinstance(data, Table) else data


def assumptions(data: Prepared, variables: Variables = "numbers") -> list[str]:
    """What a reader must know of how the ranks, blanks, categories and conditions were treated.

    `variables` is the model family's. Only those of "numbers" use the ranks' order, or EM.
    """
    if isinstance(data, Covariance):
        return []
    by_covariance = variables == "numbers" and not data.unordered
    found = _rank_assumptions(data) if data.ordinal and by_covariance else []
    if data.has_blanks and by_covariance:
        blanks = int(np.isnan(data.values).sum())
        found.append(
            "EM estimates the covariance from the filled cells, since the table has "
            f"{count(blanks, 'blank cell')}. It assumes that blanks are missing at random: whether a cell "
            "is blank may depend on the rest of its row, but not on its own value. With their blanks, "
            f"these {len(data.values):,} rows count as about {data.covariance.n:,} complete ones."
        )
        if (cells := data._estimate.cells) and (pair := cells.dependent_blanks()):
            blank, driver = (quoted([data.names[column]]) for column in pair)
            found.append(
                f"The blanks follow a pattern: whether {blank} is blank goes with the value of {driver}. EM "
                "allows for that if the data are roughly Gaussian. If they are skewed, its estimates can be "
                "off by more than their intervals show, so look at the columns' histograms."
            )
        if data._estimate.ridged:
            found.append(
                "So few rows are complete that EM had to shrink the correlations a little toward 0 (a "
                "ridge prior, worth one row)."
            )
    if data.adjust_for:
        found.append(
            f"Adjusted for {quoted(data.adjust_for)}. That is right for a background cause, such as a site "
            "or a batch. It is wrong for a common effect of the variables, where it makes false edges."
        )
    if gaps := [name for name in data.adjust_for if (data.categories[name] == "").any()]:
        found.append(f"The blanks in {quoted(gaps)} count as a category of their own.")
    if data.experiments:
        labels = data.categories[data.experiments.column]
        found += [observation_note(labels, data.experiments), *spelling_warnings(labels, data.experiments)]
        found.append(ASSUMPTION)
    return found


def _rank_assumptions(table: Table) -> list[str]:
    pooled = table._pooled
    found = [
        f"Taken as ranks: {quoted(table.ordinal, 20)}. A rank's levels are assumed to be ranges of an "
        "underlying Gaussian variable, as “never”, “sometimes” and “often” are ranges of a frequency. The "
        "edges join those underlying variables, and a rank's unit is one standard deviation of its own. A "
        "few levels tell less than exact numbers, so as a rule of thumb, these "
        f"{len(table.values):,} rows count as about {pooled.n:,}."
    ]
    if getattr(pooled, "repaired", False):
        found.append(
            "The ranks' correlations are estimated one pair at a time, and together they were impossible, "
            "or nearly so (not positive definite). They were moved a little to make them possible, so weak "
            "edges are less reliable. More rows or fewer variables would help."
        )
    return found


def complete_rows(table: Table, user: str) -> Table:
    """Plain rows, already adjusted, for a `user` that cannot work from a covariance."""
    if table.has_blanks:
        raise InputError(
            f"{user} needs complete rows, and EM gives only a covariance: it does not fill in the blanks. "
            'Use missing="drop", or choose a linear method of '
            "dagviz's own."
        )
    if not table.adjust_for:
        return table
    _ = table.covariance  # refuses a column that the adjustment leaves constant
    return Table(table.adjusted_values(), table.names)


def _is_frame(data: Any) -> bool:
    return hasattr(data, "columns") and hasattr(data, "iloc")


def _matrix(data: Prepared, names: Sequence[str] | None, choose: Chooser | None) -> Prepared:
    whole = as_table(data, names) if isinstance(data, Table) else as_covariance(data, names)
    if choose is None or len(kept := sorted(choose(Labels(whole.names)))) == len(whole.names):
        return whole
    if isinstance(whole, Covariance):
        block, chosen = np.ix_(kept, kept), [whole.names[j] for j in kept]
        if whole.n is None:
            return Covariance(whole.matrix[block], None, chosen)
        whole = Table(whole.matrix, whole.names, sample_size=whole.n)
    return with_cut_noted(whole.only(kept), whole.names)


def _rows(
    data: Any, names: Sequence[str] | None, roles: Mapping[str, str], choose: Chooser | None
) -> tuple[Table, tuple[str, ...], list[int]]:
    """The chosen variables, with the columns that have a role as categories; all variables; and the choice.

    A DataFrame is cut before it is converted, since its other columns may hold anything.
    """
    table = None if _is_frame(data) else as_table(data, names)
    if table is None:
        own = labels_of(list(data.columns))
        places, columns = arranged_as(Labels(own.names), names)
        data, labelled = data.iloc[:, places].set_axis(columns, axis=1), own.given
    else:
        columns, labelled = table.names, isinstance(data, Table)
    known = [*(table.categories if table else ()), *columns]
    for name, option in roles.items():
        if name not in known:
            raise InputError(
                f"{option} names {quoted([name])}, which is no column. The columns are {quoted(known, 20)}."
            )
    if not (variables := tuple(name for name in columns if name not in roles)):
        raise InputError(
            f"{' and '.join(dict.fromkeys(roles.values())) or 'The table'} leaves no variable. Keep at "
            "least one column as a variable."
        )
    kept = sorted(
        choose(Labels(variables, labelled or names is not None)) if choose else range(len(variables))
    )
    chosen = [variables[place] for place in kept]
    if table is None:
        labels = {name: data[name] for name in roles}
        table = replace(as_table(data[chosen]), categories=labels, left_out=tuple(roles))
        return table, variables, kept
    table = table.with_categories(list(roles))
    return table.only(kept), variables, kept


def with_cut_noted(table: Table, variables: Sequence[str]) -> Table:
    if not (spare := [name for name in variables if name not in table.names]):
        return table
    return _noted(
        table,
        f"The graph has no node for {quoted(spare, 20)}, so the table was cut to the graph's variables.",
    )


def _with_blanks_treated(table: Table, missing: str | None) -> Table:
    if missing == "drop":
        table = _without_blanks(table)
    elif missing and missing != table.missing:
        table = replace(table, missing=missing)
    if table.has_blanks and (empty := np.isnan(table.values).all(axis=1)).any():
        table = _noted(table.take(~empty), f"Dropped {count(int(empty.sum()), 'row')} with no value.")
    return table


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
    kept = replace(table.take(~blank), missing="drop")
    return _noted(kept, f"Dropped {count(int(blank.sum()), 'row')} with blanks, leaving {left:,}.")


def _noted(table: Table, *notes: str) -> Table:
    """With these notes, and without those that counted the rows of an earlier preparation."""
    if all(note in table.notes for note in notes):
        return table
    counted = (
        "Taken as ranks",
        "The ranks' correlations",
        "EM estimates",
        "The blanks follow",
        "So few rows",
        "Taken as observation",
        "Every row comes from",
    )
    others = (note for note in table.notes if not note.startswith(counted))
    return table.with_notes(tuple(dict.fromkeys((*others, *notes))))
