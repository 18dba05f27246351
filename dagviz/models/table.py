"""Named columns of numbers, and the checks that every fit makes on them."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import (
    MAX_VARIABLES,
    InputError,
    check_choice,
    check_integer,
    check_list,
    check_names,
    check_size,
    quoted,
    real_array,
)
from dagviz.lazy import cached_property
from dagviz.models.conditions import Experiments, MixedRows
from dagviz.models.covariance import WAY_OUT, Covariance, collinearity
from dagviz.models.frames import frame_values
from dagviz.models.levels import Levels, coding_notes
from dagviz.models.moments import (
    Adjustment,
    Estimate,
    centred,
    centred_around_blanks,
    estimate,
    storage_error,
)
from dagviz.models.rank_covariance import rank_covariance
from dagviz.words import count

MISSING = ("drop", "em")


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
        adjust_for: the categories that `covariance` and every fit adjust for. See `adjusted_for`.
        lost_rows: if dropping rows left too few, or made a column constant, what a refusal says of it.
        left_out: the file's columns that are not among `names`.
        experiments: set by the options `conditions` and `targets` of `fit`.
        levels: for each variable that is a category or a rank, the labels of its codes 0, 1, …
        ordinal: the variables that are ranks. Their `levels` go from the lowest to the highest.
        spare: the `categories` that the mixed and categorical models take as variables, with their places.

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
    adjust_for: tuple[str, ...] = ()
    lost_rows: str = ""
    left_out: tuple[str, ...] = ()
    experiments: Experiments | None = None
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    ordinal: tuple[str, ...] = ()
    spare: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        values, names, labelled = _named_values(self.values, self.names)
        check_choice(self.missing, "missing", MISSING)
        if self.sample_size is not None:
            check_integer(self.sample_size, "The sample size n", 1)
        if not isinstance(self.categories, Mapping):
            raise InputError(f"categories must map names to labels, not {repr(self.categories)[:40]}.")
        categories = {str(name): _labels(each, name, len(values)) for name, each in self.categories.items()}
        adjust_for = tuple(map(str, check_list(self.adjust_for, "adjust_for")))
        if unknown := [name for name in adjust_for if name not in categories]:
            raise InputError(f"adjust_for names {quoted(unknown)}, which is not among the categories.")
        notes = (*check_list(self.notes, "The notes"), *coding_notes(labelled))
        vars(self).update(
            values=values, names=names, notes=notes, categories=categories, adjust_for=adjust_for
        )
        self._settle_kinds(labelled)

    def _settle_kinds(self, labelled: Mapping[str, Levels]) -> None:
        """Only what concerns the present columns is kept, so that cutting a table needs no more."""
        if not (isinstance(self.levels, Mapping) and isinstance(self.spare, Mapping)):
            raise InputError("levels and spare must be dicts, by the columns' names.")
        levels = {**self.levels, **{name: found.names for name, found in labelled.items()}}
        levels = {name: tuple(check_list(levels[name], "levels")) for name in self.names if name in levels}
        ordered = [name for name, found in labelled.items() if found.ranked]
        # Two ordered levels alone are a number of 0 and 1, as they have always been.
        ranks = [
            *check_list(self.ordinal, "ordinal"),
            *(ordered if any(len(levels[j]) > 2 for j in ordered) else ()),
        ]
        spare = {name: place for name, place in self.spare.items() if name in self.categories}
        vars(self).update(levels=levels, ordinal=tuple(name for name in levels if name in ranks), spare=spare)

    @property
    def unordered(self) -> tuple[str, ...]:
        """The categories of three or more levels, whose codes mean nothing as numbers."""
        return tuple(
            name for name, levels in self.levels.items() if len(levels) > 2 and name not in self.ordinal
        )

    def check_numbers(self) -> None:
        """For whatever takes `values` as amounts."""
        if self.unordered:
            raise InputError(
                f"Column {quoted(self.unordered)} is not numeric: it is a category of three or more levels, "
                'and this needs numbers. To keep it as a variable, fit with model="mixed". Or else leave it '
                "out, or name it in adjust_for or as conditions."
            )

    def __repr__(self) -> str:
        n = self.sample_size
        held = count(len(self.values), "row") if n is None else f"the covariance of {count(n, 'row')}"
        return f"<Table of {held} on {count(len(self.names), 'variable')}: {quoted(self.names)}>"

    @cached_property
    def has_blanks(self) -> bool:
        """Whether there are blanks for EM to work round."""
        return self.missing == "em" and self.sample_size is None and bool(np.isnan(self.values).any())

    @cached_property
    def covariance(self) -> Covariance:
        """Centred and divided by n. Refuses NaN, constant and collinear columns and n ≤ p, by name.

        A rank stands for an underlying Gaussian variable with variance 1.
        With ranks, blanks or an adjustment, its n is the smaller number of rows that the table is then worth.
        With experiments, each variable is regressed on the rows that did not set it.
        """
        return MixedRows(self._pooled, self.experiments, self._outside) if self.experiments else self._pooled

    def _outside(self, labels: frozenset[str]) -> Covariance:
        assert self.experiments
        if not (rows := ~np.isin(self.categories[self.experiments.column], list(labels))).any():
            targets = [set(self.experiments.targets[label]) for label in labels]
            always = quoted(self.names[j] for j in sorted(set.intersection(*targets) or set.union(*targets)))
            raise InputError(
                f"Every condition sets {always}, so no row shows what causes it. Add rows in which it is "
                "only observed, or leave it out."
            )
        try:
            return self._pooled if rows.all() else self.take(rows)._pooled
        except InputError as error:
            raise InputError(
                "A variable's causes are learned from the rows in which no experiment set it. In the rows "
                f"outside {quoted(sorted(labels))}: {error}"
            ) from None

    @cached_property
    def _pooled(self) -> Covariance:
        if self.sample_size is not None:
            return Covariance(self.values, self.sample_size, self.names)
        self.check_numbers()
        self.check_rows()
        self._check_ranks()
        with np.errstate(over="ignore", invalid="ignore"):
            if self.has_blanks or self.adjust_for:
                covariance = self._estimate.covariance(self.names)
            else:
                rest, n = centred(self.values), len(self.values)
                covariance = Covariance(rest.T @ rest / n, n, self.names)
        rounding = storage_error(self.values) / covariance.scales
        if rounding.max() > 1e-8 and (fault := collinearity(covariance.correlation, self.names, rounding)):
            raise InputError(fault)
        return rank_covariance(self.values, covariance, self.ordinal) if self.ordinal else covariance

    def _check_ranks(self) -> None:
        if self.ordinal and self.has_blanks:
            raise InputError(
                f'EM works only on numbers, and {quoted(self.ordinal)} is a rank. Use missing="drop".'
            )
        if self.ordinal and self.adjust_for:
            raise InputError(
                f"Only numbers can be adjusted (the option adjust_for), and {quoted(self.ordinal)} is a "
                f'rank. Keep {quoted(self.adjust_for)} as a variable instead, with model="mixed".'
            )

    @cached_property
    def _estimate(self) -> Estimate:
        return estimate(
            self._centred(), self.names, {name: self.categories[name] for name in self.adjust_for}
        )

    def _centred(self) -> np.ndarray:
        if not self.has_blanks:
            return centred(self.values)
        return centred_around_blanks(self.values)

    def check_rows(self) -> None:
        if self.sample_size is not None:
            raise InputError(
                "This needs rows of data, and a covariance matrix has none. Use the table from which the "
                "matrix was computed."
            )
        n, p = self.values.shape
        if n <= p:
            refusal = f"n = {n} rows are too few for p = {p} variables: a fit needs more rows than variables."
            raise InputError(f"{refusal} {self.lost_rows}".strip())
        if (broken := np.isinf(self.values) if self.has_blanks else ~np.isfinite(self.values)).any():
            row, column = np.argwhere(broken)[0]
            blank = np.isnan(self.values[row, column])
            found = "NaN" if blank else "an infinite value"
            advice = ' For blank or masked cells, fit with missing="drop" or missing="em".' if blank else ""
            raise InputError(f"Column '{self.names[column]}' has {found} in row {row + 1}.{advice}")
        varying = (self.values[1:8] > self.values[0]).any(axis=0)  # which settles most columns quickly
        varying[~varying] = np.fmax.reduce(rest := self.values[:, ~varying]) > np.fmin.reduce(rest)
        if not varying.all():
            raise InputError(f"{self.lost_rows} {self._constant_refusal(varying)}".strip())

    def _constant_refusal(self, varying: np.ndarray) -> str:
        constant = quoted(compress(self.names, ~varying), len(varying))
        refusal = f"Column {constant} is constant. Leave it out ({WAY_OUT})."
        try:
            if varying.any():
                rest = tuple(compress(self.names, varying))
                _ = replace(self, values=self.values[:, varying], names=rest)._pooled
        except InputError as further:
            return f"{refusal} Also: {further}"
        return refusal

    def standardized(self) -> "Table":
        if self.sample_size is not None:
            return replace(self, values=self.covariance.correlation)
        self.check_rows()
        if self.levels:
            return self._with_standard_numbers()
        if self.has_blanks or self.adjust_for:
            standard = replace(self, values=self._centred() / self._pooled.scales)
            if self.has_blanks:  # EM's answer has no units, so it need not run again
                vars(standard)["_estimate"] = self._estimate._replace(matrix=self._pooled.correlation)
            return standard
        rest = centred(self.values)
        scales = np.sqrt((rest * rest).mean(axis=0))
        # Rescaling would hide that the columns were float32, and so that one is the rounded total of others.
        if (storage_error(self.values) > 1e-8 * scales).any():
            _ = self.covariance
        return replace(self, values=rest / scales)

    def _with_standard_numbers(self) -> "Table":
        """Codes have no units. Two levels with no order count as a number, as the linear model takes them."""
        coded = {name: self.levels[name] for name in (*self.unordered, *self.ordinal)}
        if not coded:
            return replace(self, levels={}).standardized()
        values, numbers = self.values.copy(), [name not in coded for name in self.names]
        values[:, numbers] -= np.nanmean(values[:, numbers], axis=0)
        values[:, numbers] /= np.nanstd(values[:, numbers], axis=0)
        return replace(self, values=values, levels=coded)

    def adjusted_for(self, columns: Iterable[str]) -> "Table":
        """The table that `fit(..., adjust_for=columns)` uses. A variable among them is taken as codes."""
        wanted = tuple(dict.fromkeys(map(str, check_list(columns, "adjust_for"))))
        if set(wanted) <= set(self.adjust_for):
            return self
        if self.sample_size is not None:
            raise InputError("adjust_for needs rows of data, and a covariance matrix has none.")
        if unknown := [name for name in wanted if name not in (*self.categories, *self.names)]:
            known = quoted([*self.categories, *self.names], 20)
            raise InputError(
                f"adjust_for names {quoted(unknown)}, which is no column. The columns are {known}."
            )
        if set(self.names) <= set(wanted):
            raise InputError("adjust_for leaves no variable. Keep at least one column as a variable.")
        return replace(
            self.with_categories(wanted), adjust_for=tuple(dict.fromkeys(self.adjust_for + wanted))
        )

    def with_categories(self, columns: Sequence[str]) -> "Table":
        """With the variables among `columns` taken as codes of categories."""
        if not (codes := {name: self._cells(j) for j, name in enumerate(self.names) if name in columns}):
            return self
        coded = replace(self, categories={**codes, **self.categories})
        return coded.only([j for j, name in enumerate(self.names) if name not in codes])

    def _cells(self, j: int) -> np.ndarray:
        """A category of several levels gives its labels, and any other variable its numbers."""
        if len(levels := self.levels.get(self.names[j], ())) <= 2:
            return self.values[:, j]
        return Levels(levels, np.nan_to_num(self.values[:, j], nan=-1).astype(int)).labels()

    def only(self, places: Sequence[int]) -> "Table":
        """Those variables. An experiment on another one may change their equations, so its rows go too."""
        kept, table = list(places), self
        if kept != list(range(len(self.names))):
            table = replace(
                self,
                values=self.values[np.ix_(kept, kept)] if self.sample_size else self.values[:, kept],
                names=tuple(self.names[j] for j in kept),
                left_out=(*self.left_out, *(name for j, name in enumerate(self.names) if j not in kept)),
            )
        if not self.experiments:
            return table
        (column, targets), new = self.experiments, {old: place for place, old in enumerate(kept)}
        within = {
            label: tuple(new[j] for j in nodes)
            for label, nodes in targets.items()
            if new.keys() >= set(nodes)
        }
        if within == targets and within:
            return table
        if beyond := [label for label in targets if label not in within]:
            note = f"Left out the rows of {quoted(beyond)}: that experiment sets a column which is not used."
            table = replace(table.take(~np.isin(table.categories[column], beyond)), notes=(*self.notes, note))
        return replace(table, experiments=Experiments(column, within) if within else None)

    def observed(self) -> "Table":
        """The rows in which no experiment sets a variable."""
        if not self.experiments:
            return self
        rows = ~np.isin(self.categories[self.experiments.column], list(self.experiments.targets))
        return replace(self.take(rows), experiments=None)

    def with_notes(self, notes: tuple[str, ...]) -> "Table":
        """It keeps what has been computed, since EM need not run again for a note."""
        noted = copy(self)
        vars(noted).update(notes=notes)
        return noted

    def adjusted_values(self) -> np.ndarray:
        """`values` without the categories' effects, around the same means. Blanks stay NaN."""
        if not self.adjust_for:
            return self.values
        rest = np.full(self.values.shape, np.nan)
        for seen, columns in _by_seen_rows(self.values):
            adjustment = Adjustment([self.categories[name][seen] for name in self.adjust_for])
            rest[np.ix_(seen, columns)] = adjustment.residuals(self.values[np.ix_(seen, columns)])
        return rest + np.nanmean(self.values, axis=0)

    def take(self, rows: np.ndarray) -> "Table":
        """Those rows, with their categories."""
        categories = {name: labels[rows] for name, labels in self.categories.items()}
        return replace(self, values=self.values[rows], categories=categories)


def _by_seen_rows(values: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    seen, columns = ~np.isnan(values), np.arange(values.shape[1])
    return [(seen[:, 0], columns)] if seen.all() else [(seen[:, j], columns[[j]]) for j in columns]


def _labels(labels: Any, name: object, rows: int) -> np.ndarray:
    """As text, with "" for a blank."""
    if not (isinstance(labels, np.ndarray) and labels.dtype.kind == "U"):
        given = check_list(labels, f"The category {quoted([name])}")
        blanks = ("nan", "None", "<NA>", "NaT", "--")
        labels = np.array(["" if not isinstance(x, str) and str(x) in blanks else str(x) for x in given], str)
    if labels.shape != (rows,):
        raise InputError(f"The category {quoted([name])} has {labels.size} labels for {rows} rows.")
    return labels


def _named_values(
    data: Any, names: Sequence[str] | None
) -> tuple[np.ndarray, tuple[str, ...], dict[str, Levels]]:
    coding: dict[str, Levels] = {}
    if hasattr(data, "columns") and hasattr(data, "dtypes") and hasattr(data, "iloc"):
        own = [str(name) for name in data.columns]
        names = check_names(own if names is None else names, len(own))
        if set(names) == set(own):
            data = data.iloc[:, [own.index(name) for name in names]]
        data, coding = frame_values(data, names)
    values = real_array(data, "The data must be a table of real numbers")
    if values.ndim != 2 or not values.shape[1]:
        raise InputError(f"The data must have rows and columns, not the shape {values.shape}.")
    check_size(values.shape[1], MAX_VARIABLES, "dagviz")
    return values, check_names(names, values.shape[1]), coding


Data: TypeAlias = ArrayLike | Table | Covariance
"""What can be fitted. A DataFrame is an ArrayLike."""


def as_table(data: Any, names: Sequence[str] | None = None) -> Table:
    """A Table from an array, a DataFrame or a Table."""
    if isinstance(data, Table):
        chosen = data.names if names is None else check_names(names, len(data.names))
        if chosen == data.names:
            return data
        new = dict(zip(data.names, chosen, strict=True))
        levels = {new[name]: each for name, each in data.levels.items()}
        return replace(data, names=chosen, levels=levels, ordinal=tuple(new[name] for name in data.ordinal))
    return Table(data, names)  # type: ignore[arg-type]  # it converts both


def as_covariance(data: Any, names: Sequence[str] | None = None) -> Covariance:
    if isinstance(data, Covariance):
        return data if names is None else Covariance(data.matrix, data.n, names)
    return as_table(data, names).covariance
