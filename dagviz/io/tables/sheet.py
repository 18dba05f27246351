"""A parsed file, from which the user picks columns."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from unicodedata import normalize

import numpy as np

from dagviz.errors import MAX_VARIABLES, InputError, check_choice, check_names, quoted
from dagviz.io.tables.blanks import flattening, rows_to_keep
from dagviz.lazy import cached_property
from dagviz.models.conditions import MOST_CONDITIONS
from dagviz.models.kinds import with_ranks
from dagviz.models.levels import MOST_LEVELS, Levels, coding_notes
from dagviz.models.missing_codes import suspect_in
from dagviz.models.ranks import Ordinal, wanted_orders
from dagviz.models.table import Table
from dagviz.words import count

_IDS = "IDs or dates"
_NAME_OF_ARMS = re.compile(r"(?i)^(?:cond|conditions?|arm|regime)$|interven|experiment|perturb|knockout")
_LABEL_OF_OBSERVATION = re.compile(r"(?i)control|ctrl|obs|observ\w*|wt|wild.?type|untreated")
_IF_MISSING = "If that number stands for a missing value, name it in the option missing_codes."


@dataclass(frozen=True, eq=False)
class FileColumns:
    """The columns of a file, before any row is dropped.

    `names` are the numeric ones, and `two_level` those of text that can become 0 and 1. A column with a
    mistyped cell is numeric and has an entry in `faults`: `table` refuses it, so that leaving it out is
    the user's own choice. `preview` is the header and then the first rows, as text.
    """

    names: tuple[str, ...]
    two_level: tuple[str, ...]
    all_names: tuple[str, ...]
    preview: tuple[tuple[str, ...], ...]
    sample_size: int | None
    faults: Mapping[str, str]
    _notes: tuple[str, ...] = field(repr=False)
    _values: Mapping[str, np.ndarray] = field(repr=False)
    _levels: Mapping[str, Levels] = field(repr=False)
    _aside: Mapping[str, str] = field(repr=False)
    _row_numbers: np.ndarray = field(repr=False)

    @property
    def is_matrix(self) -> bool:
        return self.sample_size is not None

    @property
    def usable(self) -> tuple[str, ...]:
        """The columns that can be variables, in the file's order."""
        return tuple(name for name in self.all_names if name in self._values or name in self.labelled)

    @cached_property
    def labelled(self) -> tuple[str, ...]:
        """The columns of text that can be categories."""
        texts = (name for name, kind in self._aside.items() if kind in ("text", "categories"))
        return tuple(name for name in texts if self._levels[name].can_be_variable)

    @property
    def default_columns(self) -> tuple[str, ...]:
        """The numeric columns but IDs; failing those, the ones of two levels, and then any categories."""
        return (
            tuple(name for name in self.names if name not in self._aside) or self.two_level or self.labelled
        )

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self._notes, *self._aside_notes(self.default_columns, ()))

    def table(
        self,
        columns: Iterable[str] | None = None,
        log: Iterable[str] = (),
        *,
        exclude: Iterable[str] = (),
        categories: Iterable[str] | bool = False,
        missing: str = "drop",
        labels: Iterable[str] = (),
        ordinal: Ordinal | None = None,
    ) -> Table:
        """The options are those of `read_table`. `labels` are categories that never become variables."""
        check_choice(missing, "The option missing", ("drop", "em"))
        excluded, logged = set(self._find(exclude, "exclude")), self._find(log, "log")
        if isinstance(categories, bool):
            categories = self.two_level if categories else ()
        apart = self._find(labels, "labels")
        labelled = {name: self.levels_of(name) for name in (*self._find(categories, "categories"), *apart)}
        wanted = wanted_orders(ordinal)
        ranks = dict(zip(self._find(wanted, "ordinal"), wanted.values(), strict=True))
        names = self._choose(columns, excluded.union(apart), labelled, ranks)
        if absent := [name for name in logged if name not in names]:
            raise InputError(f"The option log names {quoted(absent)}, which is not among the chosen columns.")
        notes = [*self._notes, *self._aside_notes(names, excluded | set(labelled))]
        left_out = tuple(name for name in self.all_names if name not in names)
        if self.is_matrix:
            if logged or labelled or ranks:
                needy = "Logarithms" if logged else "Categories" if labelled else "Ranks"
                raise InputError(
                    f"{needy} need rows of data, and a covariance matrix has none. Use the table from which "
                    "the matrix was computed."
                )
            return Table(self._submatrix(names), names, tuple(notes), self.sample_size, left_out=left_out)
        levels = {**self._levels, **labelled}
        if coded := [name for name in logged if name in ranks or name in levels]:
            raise InputError(f"Column {quoted(coded)} is a category or a rank, so it has no logarithm.")
        chosen = {name: self._numbers(name, levels) for name in names}
        notes += coding_notes({name: levels[name] for name in names if name in levels and name not in ranks})
        if grouping := [name for name in labelled if name not in (*names, *excluded, *apart)]:
            notes.append(f"Read as categories, which a fit can adjust for: {quoted(grouping, 20)}.")
        if len(names) == 1 and columns is None and (others := [n for n in self.all_names if n not in names]):
            notes.append(f"Only one variable is left, {quoted(names)}, after leaving out {quoted(others)}.")
        keep, found, cause = rows_to_keep(chosen, self._row_numbers, missing)
        values = np.empty((int(keep.sum()), len(names)))
        for j, name in enumerate(names):
            values[:, j] = self._logarithm(name, chosen[name], keep) if name in logged else chosen[name][keep]
        if logged:
            found.append(f"Natural logarithms were taken of {quoted(logged)}.")
            # Afterwards no check could tell a code by its number.
            hidden = filter(None, (suspect_in(name, chosen[name][keep]) for name in logged))
            found += [f"Before the logarithms, {suspect}. {_IF_MISSING}" for suspect in hidden]
        spare = [name for name in self.all_names if name not in chosen and name not in excluded]
        levels_of_rows = {
            name: (levels.get(name) or self.levels_of(name)).labels()[keep]
            for name in spare
            if name in levels or self._aside.get(name) == _IDS
        }
        table = Table(
            *(values, names, (*notes, *found), None, levels_of_rows, missing),
            lost_rows=cause,
            left_out=left_out,
            levels={name: levels[name].names for name in names if name in levels},
            ordinal=tuple(name for name in ranks if name in levels and levels[name].ranked),
            spare=self._spare(names, {*excluded, *apart}, labelled) if columns is None else {},
        )
        return with_ranks(table, {name: order for name, order in ranks.items() if name in names})

    def _spare(self, names: Collection[str], unwanted: set[str], labelled: Collection[str]) -> dict[str, int]:
        texts = {name for name, kind in self._aside.items() if kind in ("text", "categories")}
        spare = {name for name in texts if len(self._levels[name].names) > 1}.union(labelled) - unwanted
        together = [name for name in self.all_names if name in names or name in spare]
        return {name: place for place, name in enumerate(together) if name not in names}

    @property
    def adjustable(self) -> tuple[str, ...]:
        """The columns that can be read as categories."""
        return tuple(name for name in self.all_names if name in self._levels or name in self._values)

    def numbers_of(self, name: str) -> np.ndarray:
        """Of one of `names`, with NaN for blanks."""
        return self._values[name]

    def in_the_way(self, columns: Collection[str]) -> list[str]:
        """Those of the columns that are mistyped, or whose blanks make another constant."""
        if self.is_matrix or len(columns) > MAX_VARIABLES:
            return []
        if mistyped := [name for name in columns if name in self.faults]:
            return mistyped
        return flattening({name: self._numbers(name, self._levels) for name in columns})[1]

    def _numbers(self, name: str, levels: Mapping[str, Levels]) -> np.ndarray:
        return levels[name].as_numbers() if name in levels else self._values[name]

    def _choose(
        self,
        columns: Iterable[str] | None,
        excluded: set[str],
        labelled: Mapping[str, Levels],
        ranks: Collection[str],
    ) -> tuple[str, ...]:
        binary = {name for name, levels in labelled.items() if len(levels.names) == 2}
        if columns is None:
            wanted = (
                set(self.default_columns).difference(set(labelled) - set(self.labelled)) | binary | set(ranks)
            )
            chosen = [name for name in self.all_names if name in wanted]
        else:
            chosen = self._find(columns, "columns")
        chosen = [name for name in chosen if name not in excluded]
        if len(chosen) > MAX_VARIABLES:
            raise InputError(
                f"dagviz takes at most {MAX_VARIABLES} variables, and there are {len(chosen)}. "
                "Choose among them with the option columns or exclude."
            )
        unfit = (name for name in chosen if name not in binary and name not in self.labelled)
        if refusals := [why for name in unfit if (why := self._refusal(name, name in labelled))]:
            more = [f"{len(refusals) - 8} more columns cannot be used."] if len(refusals) > 8 else []
            raise InputError(" ".join(refusals[:8] + more))
        if not chosen:
            raise InputError(f"Choose at least one of the columns {quoted(self.usable)}.")
        return check_names(chosen, len(chosen))

    def _refusal(self, name: str, labelled: bool) -> str:
        if name in self._values and not labelled:
            return self.faults.get(name, "")
        if labelled or self._aside[name] in ("text", "categories"):
            if (found := self.levels_of(name)).can_be_variable:
                return ""
            return (
                f"Column {quoted([name])} is {'categories' if labelled else 'text'}, not numbers, with "
                f"{count(len(found.names), 'different value')} in {count(len(found.codes), 'row')}. A "
                f"category can be a variable only if it has 2 to {MOST_LEVELS} levels that repeat. Leave it "
                "out (the option exclude)."
            )
        return f"Column {quoted([name])} is {self._aside[name]}, not numbers."

    def levels_of(self, name: str) -> Levels:
        if name not in self._levels and name not in self._values:
            raise InputError(f"Column {quoted([name])} is empty, so it has no categories.")
        return self._levels.get(name) or Levels.of_numbers(self._values[name])

    def _aside_notes(self, chosen: Collection[str], settled: Collection[str]) -> list[str]:
        aside = {
            name: kind for name, kind in self._aside.items() if name not in chosen and name not in settled
        }
        notes = [why for name, why in self.faults.items() if name not in chosen and name not in settled]
        for kind in ("text", "categories", "dates", "empty", _IDS):
            if names := [name for name in aside if aside[name] == kind]:
                way_in = " Choose them as columns to keep them." if kind == _IDS else ""
                notes.append(f"Set aside as {kind}: {quoted(names, MAX_VARIABLES)}.{way_in}")
        if arms := [name for name in aside if name in self._levels and names_arms(name, self._levels[name])]:
            notes.append(
                f"If {quoted(arms)} says which rows come from experiments, say what each experiment sets, "
                "with the options conditions and targets. Otherwise those rows pass for observation, "
                "which can hide a true edge."
            )
        if binary := [name for name in self.two_level if name in aside]:
            notes.append(
                f"Only two values, such as yes and no, occur in {quoted(binary, 20)}. To use such a "
                "column, name it in the option categories, which makes it a variable of 0 and 1. If it "
                "causes two other variables, leaving it out adds a false edge between them."
            )
        rows = len(self._row_numbers)
        if grouping := [
            name
            for name, kind in aside.items()
            if kind in ("text", "categories")
            and 2 < len(self._levels[name].names) <= (rows / 2 if kind == "text" else rows)
        ]:
            notes.append(
                f"A fit can adjust for the categories in {quoted(grouping, 20)} (the option adjust_for), or "
                "take them as variables with the mixed model."
            )
        return notes

    def _find(self, wanted: Iterable[str], option: str) -> list[str]:
        if not np.iterable(wanted):
            raise InputError(f"The option {option} must be a list of column names.")
        # An accent typed on a keyboard may be composed otherwise than the file's.
        spellings = {normalize("NFC", name): name for name in self.all_names}
        spellings |= {name: name for name in self.all_names}
        found = []
        for name in map(str, [wanted] if isinstance(wanted, str) else wanted):
            if (known := spellings.get(name) or spellings.get(normalize("NFC", name))) is None:
                raise InputError(
                    f"There is no column {quoted([name])}. The columns are {quoted(self.all_names, 20)}."
                )
            found.append(known)
        return found

    def _logarithm(self, name: str, column: np.ndarray, keep: np.ndarray) -> np.ndarray:
        if (bad := keep & (column <= 0)).any():
            value, row = column[bad.argmax()], self._row_numbers[bad.argmax()]
            refusal = (
                f"Column {quoted([name])} has {value:g} in row {row}, which has no logarithm. Take "
                "logarithms only of columns whose numbers are all above 0."
            )
            raise InputError(f"{refusal} {_IF_MISSING}" if value < 0 else refusal)
        return np.log(column[keep])

    def _submatrix(self, names: tuple[str, ...]) -> np.ndarray:
        places = [self.names.index(name) for name in names]
        matrix = np.column_stack([self._values[name][places] for name in names])
        if np.isnan(matrix).any():
            pair = quoted(names[i] for i in np.argwhere(np.isnan(matrix))[0])
            raise InputError(
                f"The matrix has no entry for {pair}. Fill in that cell, or leave out one of these variables."
            )
        return matrix


def names_arms(name: str, levels: Levels) -> bool:
    """Whether a column of labels looks like the conditions of an experiment."""
    return len(levels.names) <= MOST_CONDITIONS and bool(
        _NAME_OF_ARMS.search(name) or any(map(_LABEL_OF_OBSERVATION.fullmatch, levels.names))
    )
