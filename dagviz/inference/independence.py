"""Tests of conditional independence among a table's variables, whatever their kinds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.inference.count_tests import Dependence, count_test, groups_of
from dagviz.inference.dependence import partial_correlation, zero_p_value
from dagviz.inference.regression_tests import LinearRegression, LogisticRegression, basis_of
from dagviz.lazy import cached_property
from dagviz.models.families import CATEGORICAL, LOGISTIC, MIXED, Family
from dagviz.models.kinds import as_categories, check_levels
from dagviz.models.moments import centred
from dagviz.models.table import Table
from dagviz.stopping import checkpoint

WITH_CATEGORIES = CATEGORICAL, MIXED, LOGISTIC
"""The families whose questions are put to the rows, and not to a covariance."""
_MOST_LOGISTIC_WEIGHTS = 200


class Column(NamedTuple):
    values: np.ndarray
    """For a category, codes 0, 1, … that all occur."""
    is_category: bool

    @classmethod
    def of_labels(cls, labels: np.ndarray) -> "Column":
        return cls(np.unique(labels, return_inverse=True)[1], True)

    def take(self, rows: np.ndarray) -> "Column":
        return Column.of_labels(self.values[rows]) if self.is_category else Column(self.values[rows], False)

    @property
    def terms(self) -> np.ndarray:
        """Its columns in a regression that has an intercept."""
        if self.is_category:
            return (self.values[:, None] == np.arange(1, self.values.max() + 1)).astype(float)
        return centred(self.values[:, None])


def columns_for(table: Table, family: Family) -> list[Column]:
    """Its variables as the family takes them. Refuses what the family cannot take."""
    table.check_rows()
    if table.has_blanks:
        raise InputError(
            f'The {family.name} model needs complete rows, and EM fills in no blanks. Use missing="drop".'
        )
    if family is CATEGORICAL:
        check_levels(table := as_categories(table))
    columns = [
        Column.of_labels(values) if name in table.levels or _is_two_valued(values) else Column(values, False)
        for name, values in zip(table.names, table.values.T, strict=True)
    ]
    pairs = zip(table.names, table.values.T, strict=True)
    if family is LOGISTIC and (others := [name for name, values in pairs if not _is_two_valued(values)]):
        raise InputError(
            f"Column {quoted(others)} has more than two values, and the logistic model takes only two. To "
            'keep it as a variable, use model="mixed".'
        )
    return columns


def _is_two_valued(values: np.ndarray) -> bool:
    return bool(((values == values.min()) | (values == values.max())).all())


def background_of(table: Table) -> list[Column]:
    """The categories that it is adjusted for."""
    return [Column.of_labels(table.categories[name]) for name in table.adjust_for]


def independence_test(
    table: Table, family: Family, first: int, second: int, given: Sequence[int]
) -> Dependence:
    """How strongly two variables depend on each other given others, and the p-value of no dependence."""
    if family not in WITH_CATEGORIES:
        data = table.covariance
        partial = partial_correlation(data, first, second, given)
        rows = data.rows_to_test(first, [second], list(given))[0]
        return Dependence(abs(partial), float(zero_p_value(partial, rows, len(given))))
    columns = columns_for(table, family)
    # The same answer both ways round: a number is regressed if there is one, or else the fewest levels.
    node, other = sorted(
        (first, second), key=lambda j: (columns[j].is_category * columns[j].values.max(), table.names[j])
    )
    held = [*(columns[j] for j in given), *background_of(table)]
    return next(tests_of(columns[node], [columns[other]], held))


def tests_of(
    subject: Column, others: Sequence[Column], given: Sequence[Column], logistic: bool = False
) -> Iterator[Dependence]:
    """That each of `others` is independent of the subject. Unless `logistic`, categories go by counts."""
    tests = _Tests(subject, given)
    by_counts = not logistic and all(column.is_category for column in (subject, *given))
    for other in others:
        checkpoint()
        if by_counts and other.is_category:
            yield count_test(subject.values, other.values, tests.groups)
        elif by_counts and not given:
            yield LinearRegression(other.terms, tests.inputs).test(subject.terms)
        else:
            yield tests.regression_for(terms := other.terms).test(terms)


class _Tests:
    """What the tests of one variable share."""

    def __init__(self, subject: Column, given: Sequence[Column]):
        self._subject, self._given = subject, given

    @cached_property
    def groups(self) -> np.ndarray:
        return groups_of([column.values for column in self._given], len(self._subject.values))

    @cached_property
    def inputs(self) -> np.ndarray:
        ones = np.ones(len(self._subject.values))
        return basis_of(np.column_stack([ones, *(column.terms for column in self._given)]))

    def regression_for(self, terms: np.ndarray) -> LinearRegression | LogisticRegression:
        weights = self._subject.values.max() * (self.inputs.shape[1] + terms.shape[1])
        return (
            self._logistic
            if self._subject.is_category and 0 < weights <= _MOST_LOGISTIC_WEIGHTS
            else self._linear
        )

    @cached_property
    def _linear(self) -> LinearRegression:
        return LinearRegression(self._subject.terms, self.inputs)

    @cached_property
    def _logistic(self) -> LogisticRegression:
        return LogisticRegression(self._subject.values, self.inputs)
