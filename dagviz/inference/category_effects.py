"""A total effect in the categorical, mixed and logistic models.

Categories have no weights to multiply along the paths. So the outcome is regressed on the cause and on an
adjustment set, in which a category counts as its indicators. A cause of two levels gets a slope of its own in
each group, and the effect is their average over the rows. The standard error is MacKinnon and White's HC3
(1985), since the noise may differ from group to group.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from dagviz.errors import InputError, quoted
from dagviz.graphs.adjustment import minimal_adjustments, possibly_between
from dagviz.graphs.graph import Graph, among
from dagviz.inference.count_tests import groups_of
from dagviz.inference.effect_estimates import estimate_by
from dagviz.inference.effect_report import NO_PATH, Group
from dagviz.inference.independence import Column, background_of, columns_for
from dagviz.inference.matching import Matched
from dagviz.inference.regression_tests import basis_of
from dagviz.models.kinds import levels_of
from dagviz.models.table import Table
from dagviz.words import listed, number

ASSUMPTIONS = (
    "Each effect comes from one regression, and is an average over the rows. It assumes that the graph is "
    "right, that it shows every common cause, and that numbers act linearly. The intervals take the graph "
    "as given, so they are too narrow if it was learned from these data."
)
_OBSERVATION = "With categories, only the rows of observation are used for the effect, and no experiment."
_MOST_TERMS = 400
_ROUNDING = 1e-6


class CategoryQuestion:
    """The effect of one variable on another, for any adjustment set."""

    def __init__(self, found: Matched, cause: int, outcome: int):
        table, self._names = found.data, found.graph.names
        if not isinstance(table, Table) or table.sample_size is not None:
            raise InputError(f"The {found.family.name} model needs rows of data, and a covariance has none.")
        self.targets = list(table.experiments.targets.values()) if table.experiments else []
        self.notes = [_OBSERVATION] if table.experiments else []
        if table.experiments and not len((table := table.observed()).values):
            raise InputError(f"{_OBSERVATION} Every row here comes from an experiment.")
        self.table, self._cause, self._outcome = table, cause, outcome
        self._columns, self._background = columns_for(table, found.family), background_of(table)
        self.ranked = [j for j in (cause, outcome) if table.names[j] in table.ordinal]
        for role, j in (("cause", cause), ("outcome", outcome)):
            if self._has_many_levels(j) and j not in self.ranked:
                raise InputError(
                    f"The {role} {quoted([self._names[j]])} is a category of three or more levels, so the "
                    "effect is not one number. Effects work between numbers, ranks and two-level variables. "
                    "If its levels have an order, make it a rank (the option ordinal). If not, merge them "
                    "into two in your file."
                )

    def _has_many_levels(self, node: int) -> bool:
        return self._columns[node].is_category and self._columns[node].values.max() > 1

    @property
    def plain(self) -> tuple[float, str]:
        """The effect with no adjustment, and a sentence with it."""
        slope = self._estimate(())[0]
        inputs = listed([self._names[self._cause], *self.table.adjust_for])
        return slope, f"A regression of {self._names[self._outcome]} on {inputs} alone gives {number(slope)}."

    def adjusted(self, group: Group, given: Sequence[int]) -> Group:
        effect, reach, manner = self._estimate(given)
        terms = [
            *(
                f"the levels of {self._names[j]}"
                if self._has_many_levels(j) and not self.ranked
                else self._names[j]
                for j in given
            ),
            *(f"the levels of {name}" for name in self.table.adjust_for),
        ]
        return group._replace(
            effect=effect,
            low=effect - reach,
            high=effect + reach,
            adjust_for=(*(self._names[j] for j in given), *self.table.adjust_for),
            recipe=f"adjust for {listed(terms) or 'nothing'}{manner if terms else ''}",
        )

    def despite_hidden_causes(self, graph: Graph) -> Group:
        parents = frozenset([tuple(np.flatnonzero(graph.arrows[:, self._cause]).tolist())])
        group = Group(0.0, 0.0, 0.0, 1, None, graph.arrows, parents, NO_PATH)
        if not possibly_between(graph.pattern, self._cause, self._outcome).any():
            return group
        # The first set that works is taken. In the order of the names, columns cannot sway it.
        order = sorted(range(len(self._names)), key=self._names.__getitem__)
        sets = minimal_adjustments(among(graph, order), order.index(self._cause), order.index(self._outcome))
        if (given := next(sets, None)) is None:
            raise InputError(
                f"No adjustment removes the hidden cause's bias from the effect of "
                f"{self._names[self._cause]} on {self._names[self._outcome]}. The other two rules, an "
                "instrument and the front door, work only in the linear model, which takes no categories."
            )
        return self.adjusted(group, [order[node] for node in given])

    def _estimate(self, given: Sequence[int]) -> tuple[float, float, str]:
        """The effect, how far its 95% interval reaches, and the end of its recipe."""
        if self.ranked:
            return *self._among_ranks(given), ""
        cause, outcome = self._columns[self._cause], self._columns[self._outcome]
        held = [*(self._columns[j] for j in given), *self._background]
        ones, numbers = np.ones(len(cause.values)), [each for each in held if not each.is_category]
        x, designs = cause.terms, [(held, False, "")]
        if cause.is_category and held:
            cells = Column(groups_of([each.values for each in held if each.is_category], len(ones)), True)
            manner = f", in a regression of its own for each level of {self._names[self._cause]}"
            average = "; then average the difference of their predictions over all rows"
            designs.insert(0, (held, True, manner + average))
            if sum(each.is_category for each in held) > 1 and cells.values.max() < _MOST_TERMS / 2:
                designs.insert(
                    0, ([cells, *numbers], True, f" and the categories' combinations{manner}{average}")
                )
        for columns, separate, ending in designs:
            inputs = basis_of(np.column_stack([ones, *(each.terms for each in columns)]))
            if found := _average_slope(outcome, x, inputs, inputs if separate else ones[:, None]):
                return *found, ending
        raise InputError(
            f"These rows cannot tell the effect of {quoted([self._names[self._cause]])} from that of "
            f"{quoted([*(self._names[j] for j in given), *self.table.adjust_for]) or 'chance'}: too few rows "
            "differ in the cause alone. Merge rare levels, or use more rows."
        )

    def _among_ranks(self, given: Sequence[int]) -> tuple[float, float]:
        kept = [self._cause, self._outcome, *given]
        table = self.table.only(kept)
        if categories := [*table.unordered, *table.adjust_for]:
            raise InputError(
                f"This effect needs an adjustment for the category {quoted(categories)}, and that cannot be "
                f"done for the rank {quoted(self._names[j] for j in self.ranked)}. Take the rank as a "
                "number, or merge its levels into two."
            )
        return estimate_by(table.covariance, 0, ((1, (0, *range(2, len(kept)))),))


def _average_slope(
    outcome: Column, cause: np.ndarray, inputs: np.ndarray, modifiers: np.ndarray
) -> tuple[float, float] | None:
    """With its interval's reach. The slope may vary with `modifiers`. None if the rows cannot give it."""
    (n, k), y = modifiers.shape, outcome.values.astype(float)
    slopes = cause * modifiers
    if (added := basis_of(slopes, inputs)).shape[1] < k:
        return None
    solver = np.linalg.solve(added.T @ slopes, added.T)
    basis, shares = np.hstack([inputs, added]), modifiers.mean(axis=0) @ solver
    leverages, fitted = np.square(basis).sum(axis=1), basis @ (basis.T @ y)
    # A row that is fitted exactly shows nothing of its own noise.
    if (leverages[np.abs(shares) > _ROUNDING * np.abs(shares).max()] > 1 - _ROUNDING).any():
        return None
    noise = shares**2 @ ((y - fitted) / np.maximum(1 - leverages, _ROUNDING)) ** 2
    if outcome.is_category:
        # A group whose rows all agree is not free of noise. Add one row of each kind (Agresti and Caffo).
        chances = (fitted.clip(0, 1) + leverages) / (1 + 2 * leverages)
        noise = max(noise, shares**2 @ (chances * (1 - chances)))
    error = np.sqrt(noise + np.var(modifiers @ (solver @ y)) / n)
    # If a few rows carry the estimate, its error is known only as well as those few allow.
    freedom = np.clip(np.square(shares @ shares) / (shares**4).sum() - 1, 1, max(n - basis.shape[1], 1))
    return float(shares @ y), float(error * special.stdtrit(freedom, 0.975))


def meaning_of(table: Table, names: Sequence[str], cause: int, outcome: int, steps: bool) -> str:
    """The units of an effect, in a sentence. With `steps`, any two values were taken as 0 and 1."""

    def hidden(j: int) -> str:
        return f"the underlying variable behind the rank {names[j]}"

    def two_levels(j: int) -> list[str]:
        values = np.unique(table.values[:, j])
        if len(values) != 2 or not (steps or values[1] - values[0] == 1):
            return []
        return [quoted([level]) for level in levels_of(table, table.names[j]).names]

    step, change = f"{names[cause]} rises by 1", f"the change in the mean of {names[outcome]}"
    if table.names[cause] in table.ordinal:
        step = f"{hidden(cause)} rises by one standard deviation"
    elif ends := two_levels(cause):
        step = f"{names[cause]} goes from {ends[0]} to {ends[1]}"
    if table.names[outcome] in table.ordinal:
        change = f"the change in {hidden(outcome)}, in standard deviations,"
    elif ends := two_levels(outcome):
        change = f"the change in the probability that {names[outcome]} is {ends[1]}"
    return f"An effect here is {change} when {step}."
