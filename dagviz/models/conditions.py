"""Rows from several conditions, in some of which an experiment has set variables.

Setting a variable cuts the edges into it, and leaves every other equation as it was. So the likelihood is
still a sum over variables, each on the rows in which it was not set (Hauser and Bühlmann, JMLR 2012).
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.names import nodes_named
from dagviz.models.covariance import Contrast, Covariance
from dagviz.models.linear import LinearSEM, generator
from dagviz.words import count, listed

MOST_CONDITIONS = 50
_MOST_NAMED = 8
_NEARLY_THE_SAME = 0.85
_FIRST_EXPERIMENT_STREAM = 100
ASSUMPTION = (
    "Each experiment is taken to be perfect: it cuts its targets off from their causes, and changes "
    "nothing else. A real drug or policy is seldom that precise."
)


class Experiments(NamedTuple):
    """Which of a table's rows come from experiments."""

    column: str
    """The category that holds each row's condition."""
    targets: Mapping[str, tuple[int, ...]]
    """For each label of an experiment, the variables that it sets. Other labels are observation."""

    def setting(self, nodes: Iterable[int]) -> frozenset[str]:
        """The labels that set any of these variables."""
        wanted = set(nodes)
        return frozenset(label for label, own in self.targets.items() if wanted.intersection(own))

    def by_name(self, names: Sequence[str]) -> dict[str, list[str]]:
        return {label: [names[node] for node in nodes] for label, nodes in self.targets.items()}


class MixedRows(Covariance):
    """Its matrix is that of all rows, but each variable is regressed on the rows that did not set it."""

    def __init__(
        self, pooled: Covariance, experiments: Experiments, outside: Callable[[frozenset[str]], Covariance]
    ):
        """`outside` gives the covariance of the rows that have none of some labels."""
        super().__init__(pooled.matrix, pooled.n, pooled.names)
        self.experiments, self._outside, self.ordinal = experiments, outside, pooled.ordinal
        self._parts: dict[frozenset[str], Covariance] = {frozenset(): pooled}
        self._bases = [self._part(experiments.setting([node])) for node in range(len(self.names))]

    @property
    def bases(self) -> list[Covariance]:
        return self._bases

    def _part(self, left_out: frozenset[str]) -> Covariance:
        if left_out not in self._parts:
            self._parts[left_out] = self._outside(left_out)
        return self._parts[left_out]

    def _rescaled_part(self, factors: np.ndarray, left_out: frozenset[str]) -> Covariance:
        return self._part(left_out).rescaled(factors)

    def rescaled(self, factors: np.ndarray) -> Covariance:
        outside = partial(self._rescaled_part, factors)
        return MixedRows(outside(frozenset()), self.experiments, outside)

    def standardized(self) -> Covariance:
        return self.rescaled(1 / self.scales)

    def regress(self, dag: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        weights, residuals = np.zeros_like(self.matrix), np.zeros(len(self.names))
        for base, _, nodes in self.groups():
            slopes, rest = base.regress(dag * nodes)
            weights, residuals = weights + slopes, residuals + rest * nodes
        return weights, residuals

    def loss(self, residuals: np.ndarray) -> float:
        terms = (share * np.log(residuals / base.scales**2)[nodes] for base, share, nodes in self.groups())
        return float(sum(term.sum() for term in terms) / 2)

    def slope_errors(self, node: int, parents: list[int]) -> np.ndarray:
        return self._bases[node].slope_errors(node, parents)

    def rows_to_test(self, node: int, others: list[int], given: list[int]) -> np.ndarray:
        return self._part(frozenset()).rows_to_test(node, others, given)

    def standard_error(self, contrasts: Sequence[Contrast]) -> float:
        parts = [
            base.standard_error(own)
            for base, _, nodes in self.groups()
            if (own := [contrast for contrast in contrasts if nodes[contrast.node]])
        ]
        return float(np.linalg.norm(parts))


def targets_among(
    targets: Mapping[Any, Any], labels: np.ndarray, names: Sequence[str], all_present: bool = True
) -> dict[str, tuple[int, ...]]:
    """The user's `targets`, with labels as the rows spell them, and variables by their places."""
    if len(targets) > MOST_CONDITIONS:
        raise InputError(
            f"Targets are given for {len(targets)} conditions, and the limit is {MOST_CONDITIONS}. Give one "
            "label to the conditions that set the same variables."
        )
    present, found = np.unique(labels).tolist(), {}
    for given, nodes in targets.items():
        # A column of codes holds 1 as "1.0".
        spellings = str(given), f"{given}.0", str(given).removesuffix(".0")
        if (label := next((text for text in spellings if text in present), None)) is not None:
            found[label] = nodes_named(nodes, names, f"The target of '{label}'")
        elif all_present:
            raise InputError(
                f"A target is given for the condition {quoted([given])}, but no row has that label. The "
                f"rows have {quoted(present, 20)}."
            )
    return {label: nodes for label, nodes in found.items() if nodes}


def observation_note(labels: np.ndarray, experiments: Experiments) -> str:
    """Which labels were taken as observation."""
    present, sizes = np.unique(labels[~np.isin(labels, list(experiments.targets))], return_counts=True)
    if not len(present):
        return "Every row comes from an experiment: no label was taken as observation."
    parts = [
        f"{count(size, 'row')} {f'labelled {quoted([label])}' if label else 'with a blank label'}"
        for label, size in zip(present[:_MOST_NAMED], sizes, strict=False)
    ]
    if rest := sizes[_MOST_NAMED:].sum():
        parts.append(f"{count(rest, 'row')} with other labels")
    return f"Taken as observation, in which no variable is set: {listed(parts)}."


def spelling_warnings(labels: np.ndarray, experiments: Experiments) -> list[str]:
    """For each label that was taken as observation, and looks like a slip for an experiment's."""

    def plain(label: str) -> str:
        return "".join(filter(str.isalnum, label.casefold()))

    others = [label for label in np.unique(labels).tolist() if label not in experiments.targets]
    found = [
        f"The label {quoted([label])} was taken as observation, but it nearly matches the experiment "
        f"{quoted([target])}. If both mean one experiment, spell them alike or give both their targets: "
        "experimental rows that are mistaken for observation can hide a true edge."
        for label in others[: 20 * MOST_CONDITIONS]
        for target in experiments.targets
        if plain(label)
        and SequenceMatcher(None, plain(label)[:60], plain(target)[:60]).ratio() >= _NEARLY_THE_SAME
    ]
    return found[:_MOST_NAMED]


def experiment_rows(sem: LinearSEM, target: int, n: int, seed: int, noise: str) -> np.ndarray:
    """Rows in which the target is drawn at random, with the spread that it has when only observed."""
    own_seed = int(generator(seed, _FIRST_EXPERIMENT_STREAM + target).integers(2**63))
    weights, variances = sem.weights.copy(), sem.noise_variances.copy()
    weights[:, target], variances[target] = 0, sem.covariance()[target, target]
    return LinearSEM(weights, variances).sample(n, own_seed, noise)
