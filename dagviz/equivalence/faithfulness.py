"""A graph's d-separations beside a distribution's partial correlations.

A statement is "i ⊥ j given a set". If the set d-separates i and j, their partial correlation is zero for
any weights (Pearl, "Causality", 2000). The distribution is faithful if no other one is zero, as happens
where paths cancel. So a population can differ from its graph in one direction only, and a sample in both.
All pairs, and all sets of one size, are handled at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from dagviz.equivalence.regressions import VANISHING
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM
from dagviz.words import statement

# Each conditioning set costs a p × p matrix. This allows every set up to p = 11.
_MOST_CELLS = 500_000
_NEAREST_MISSES = 3
# In correlation units. A path of three such edges falls below VANISHING.
_FAINT_WEIGHT = 1e-3


class Independence(NamedTuple):
    first: int
    second: int
    given: tuple[int, ...]

    def text(self, names: Sequence[str]) -> str:
        return statement(names[self.first], names[self.second], [names[node] for node in self.given])


class Independences:
    """Every statement on p variables, with sets as large as can be afforded, smallest first."""

    def __init__(self, p: int):
        self.largest_set = 0
        while self.largest_set < p - 2:
            if sum(comb(p, size) for size in range(self.largest_set + 2)) * p * p > _MOST_CELLS:
                break
            self.largest_set += 1
        self.complete = self.largest_set >= p - 2
        self._sets_by_size = [
            np.array(list(combinations(range(p), size)), dtype=int) for size in range(self.largest_set + 1)
        ]
        self._given = np.concatenate([np.eye(p, dtype=bool)[sets].any(axis=1) for sets in self._sets_by_size])
        free = ~self._given
        self._set, self._first, self._second = np.triu(free[:, :, None] & free[:, None, :], 1).nonzero()

    def __len__(self) -> int:
        return len(self._set)

    def __getitem__(self, index: int) -> Independence:
        given = self._given[self._set[index]].nonzero()[0]
        return Independence(int(self._first[index]), int(self._second[index]), tuple(given.tolist()))

    @property
    def set_sizes(self) -> np.ndarray:
        return self._given.sum(axis=1)[self._set]

    def separated(self, dag: np.ndarray) -> np.ndarray:
        """Which are d-separations. An open walk is a chain of treks that meet at given nodes."""
        descends = _closure((dag != 0) & ~self._given[:, :, None])
        treks = np.minimum(descends.transpose(0, 2, 1) @ descends, 1)
        walks = _closure((treks > 0) & self._given[:, None, :]) @ treks
        return walks[self._set, self._first, self._second] == 0

    def minors(self, covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each det Σ[i ∪ set, j ∪ set], and the scale that divides it into a partial correlation."""
        blocks = []
        for sets in self._sets_by_size:
            within, across = covariance[sets[:, :, None], sets[:, None, :]], covariance[sets]
            residual = covariance - across.transpose(0, 2, 1) @ np.linalg.solve(within, across)
            blocks.append(residual * np.linalg.det(within)[:, None, None])
        minors = np.concatenate(blocks)
        spread = np.sqrt(np.maximum(np.diagonal(minors, axis1=1, axis2=2), 1e-300))
        scale = spread[self._set, self._first] * spread[self._set, self._second]
        return minors[self._set, self._first, self._second], scale


def _closure(steps: np.ndarray) -> np.ndarray:
    """For each graph in a stack, 1 where a path of any length, zero included, leads from i to j."""
    reach = (steps | np.eye(steps.shape[1], dtype=bool)).astype(np.float32)
    while not np.array_equal(wider := np.minimum(reach @ reach, 1), reach):
        reach = wider
    return reach


class Finding(NamedTuple):
    statement: Independence
    separated: bool
    correlation: float
    """The partial correlation. A population's is exactly 0 if it vanishes."""
    vanishes: bool

    @property
    def mismatch(self) -> bool:
        return self.separated != self.vanishes


@dataclass(frozen=True)
class Faithfulness:
    findings: tuple[Finding, ...]
    """Mismatches, a few nearest misses, d-separations, and then the other misses, nearest first."""
    n_statements: int
    n_separated: int
    n_unfaithful: int
    """Partial correlations that vanish with no d-separation behind them."""
    set_limit: int | None
    """The size of the largest conditioning set tried, or None if all were."""
    warning: str | None
    """A sentence if a mismatch may come from a very weak edge, and not from cancellation."""


def check_faithfulness(sem: LinearSEM, most: int = 200) -> Faithfulness:
    """Test the model's distribution against its own graph, and keep the first `most` findings."""
    statements = Independences(len(sem.names))
    separated = statements.separated(sem.weights)
    with np.errstate(over="ignore", invalid="ignore"):
        population = Covariance(sem.covariance(), None, sem.names)
    minors, scale = statements.minors(population.correlation)
    correlations = np.clip(minors / scale, -1, 1)
    # A d-separation vanishes by theorem, so whatever is left of it is rounding error.
    correlations[separated | (np.abs(correlations) < VANISHING)] = 0
    nearest_first = np.argsort(np.abs(correlations), kind="stable")
    connected = nearest_first[~separated[nearest_first]]
    n_unfaithful = int((correlations[connected] == 0).sum())
    ranked = np.insert(connected, min(n_unfaithful + _NEAREST_MISSES, len(connected)), separated.nonzero()[0])
    strengths = np.abs(sem.weights * population.scales[:, None] / population.scales)[sem.weights != 0]
    faint = (
        "A mismatch here may come from a very weak edge, and not from paths that cancel: any partial "
        f"correlation under {VANISHING:g} is taken for zero."
    )
    return Faithfulness(
        _findings(statements, ranked[:most], separated, correlations, correlations == 0),
        len(statements),
        int(separated.sum()),
        n_unfaithful,
        None if statements.complete else statements.largest_set,
        faint if n_unfaithful and strengths.min() < _FAINT_WEIGHT else None,
    )


@dataclass(frozen=True)
class SampleFaithfulness:
    findings: tuple[Finding, ...]
    """Mismatches first. Among them and among the rest, d-separations lead, and the worst fits."""
    n_statements: int
    n_separated: int
    n_refuted: int
    """D-separations whose partial correlation is too large to count as zero."""
    n_unseen: int
    """Partial correlations that count as zero with no d-separation behind them."""
    set_limit: int | None


def check_sample(
    data: Covariance, dag: np.ndarray, cutoffs: np.ndarray, most: int = 200
) -> SampleFaithfulness:
    """Test a sample against a graph. Given k variables, a partial correlation under cutoffs[k] is zero."""
    statements = Independences(len(data.names))
    separated = statements.separated(dag)
    minors, scale = statements.minors(data.correlation)
    correlations = np.clip(minors / scale, -1, 1)
    sizes = np.abs(correlations) / cutoffs[statements.set_sizes]
    vanishes = sizes < 1
    ranked = np.lexsort((np.where(separated, -sizes, sizes), ~separated, separated == vanishes))
    return SampleFaithfulness(
        _findings(statements, ranked[:most], separated, correlations, vanishes),
        len(statements),
        int(separated.sum()),
        int((separated & ~vanishes).sum()),
        int((vanishes & ~separated).sum()),
        None if statements.complete else statements.largest_set,
    )


def _findings(
    statements: Independences,
    chosen: np.ndarray,
    separated: np.ndarray,
    values: np.ndarray,
    vanishes: np.ndarray,
) -> tuple[Finding, ...]:
    return tuple(
        Finding(statements[k], bool(separated[k]), float(values[k]), bool(vanishes[k])) for k in chosen
    )
