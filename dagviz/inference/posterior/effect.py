"""The posterior of a total effect: draw a DAG, then its weights, and add up the directed paths."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from dagviz.display import Display
from dagviz.inference.posterior.draws import Draws, has
from dagviz.jit import kernel
from dagviz.report import Report
from dagviz.scores.gaussian import GaussianScore
from dagviz.words import chance, number

if TYPE_CHECKING:
    import pandas as pd

_TAILS = 0.025, 0.975
_NOTABLE = 0.1
_NOT_MIXED = "Do not rely on these numbers: four random walks explored the graphs, and they disagree."


@dataclass(frozen=True, eq=False, repr=False)
class PosteriorEffect(Report):
    """How much the outcome rises if the cause is raised by 1, allowing for the choice of graph.

    Example:
        >>> import dagviz
        >>> found = dagviz.posterior(dagviz.preset("collider").sample(1000)).effect("X1", "X3")
        >>> isinstance(found, dagviz.PosteriorEffect) and found.low < found.high
        True
    """

    cause: str
    outcome: str
    low: float
    high: float
    """The central 95% of the effect's distribution, which counts the graphs with no effect as 0."""
    zero: float
    """The probability of no effect: that no directed path leads from the cause to the outcome."""
    values: np.ndarray
    """The effect in each draw."""
    notes: tuple[str, ...]
    """The last is what the probabilities assume."""
    mixed: bool = True
    """False if the chains of MCMC disagree, and these numbers are not to be relied on."""
    zero_without_knowledge: float | None = None
    """The probability of no effect by the data alone. None unless knowledge was given."""
    ruled_out: bool = False
    """Whether the knowledge alone forbids any effect."""

    @property
    def verdict(self) -> str:
        said, alone = self._answer(), self.zero_without_knowledge
        if alone is not None and abs(alone - self.zero) >= _NOTABLE:
            said += f" Without your background knowledge, the probability of no effect is {chance(alone)}."
        return said if self.mixed else f"{said} {_NOT_MIXED}"

    def _answer(self) -> str:
        subject, others = f"the effect of {self.cause} on {self.outcome}", self.values[self.values != 0]
        if self.ruled_out:
            return f"Your background knowledge rules out any effect of {self.cause} on {self.outcome}."
        if self.low == self.high:
            return (
                f"Allowing for the choice of graph, {subject} is most likely 0, or too small for these rows "
                f"to show. The probability of no effect is {chance(self.zero)}."
            )
        # The median of effects of both signs would pass for a precise, tiny effect.
        one_sign = abs(np.sign(others).mean()) >= 0.8
        size = f"it is about {number(float(np.median(others)))}" if one_sign else "it may have either sign"
        likely = f" If there is one, {size}." if self.zero >= 0.05 or 0 in (self.low, self.high) else ""
        return (
            f"Allowing for the choice of graph, {subject} lies between {number(self.low)} and "
            f"{number(self.high)}, with 95% probability. The probability of no effect is "
            f"{chance(self.zero)}.{likely}"
        )

    def to_frame(self) -> "pd.DataFrame":
        """One row: cause, outcome, low, high and zero."""
        import pandas as pd

        return pd.DataFrame(
            [{name: getattr(self, name) for name in ("cause", "outcome", "low", "high", "zero")}]
        )

    def _display(self) -> Display:
        interval = f"{number(self.low)} to {number(self.high)}"
        headline = f"{self.cause} on {self.outcome}: {interval}, no effect {chance(self.zero)}"
        return Display(headline, [self.verdict, *self.notes])


def effect_in(
    draws: Draws,
    score: GaussianScore,
    cause: int,
    outcome: int,
    rng: np.random.Generator,
    notes: tuple[str, ...],
) -> PosteriorEffect:
    data, order = score.data, draws.order
    block, places = np.ix_(order, order), np.argsort(order)
    # In units of all rows, since after experiments each regression has its own rows and so its own scales.
    matrices = np.array(
        [(base.matrix / np.outer(data.scales, data.scales))[block] for base, _, _ in data.groups()]
    )
    rows = np.array([base.n for base in data.bases], dtype=float)[order]
    values = _effects(draws.parents, matrices, score.bases[order], rows, places[cause], places[outcome], rng)
    values *= data.scales[outcome] / data.scales[cause]
    low, high = np.quantile(values, _TAILS, method="inverted_cdf").tolist()
    names, zero = data.names, float(np.mean(values == 0))
    return PosteriorEffect(names[cause], names[outcome], low, high, zero, values, notes)


@kernel
def _causal_order(parents: np.ndarray, cause: int, outcome: int, found: np.ndarray) -> int:
    """List the variables after the cause on its directed paths to the outcome, parents first."""
    p = len(parents)
    # A search back from the outcome. `tried` is the next parent to look at, or −1 before the first visit.
    tried, descends, trail = np.full(p, -1), np.zeros(p, np.bool_), np.empty(p, np.int64)
    tried[cause], tried[outcome], descends[cause], trail[0] = p, 0, True, outcome
    depth, size = 1, 0
    while depth:
        j = trail[depth - 1]
        while tried[j] < p and not (has(parents[j], tried[j]) and tried[tried[j]] < 0):
            descends[j] |= descends[tried[j]] and has(parents[j], tried[j])
            tried[j] += 1
        if tried[j] < p:
            trail[depth], depth = tried[j], depth + 1
            tried[tried[j]] = 0
        else:
            depth -= 1
            if descends[j]:
                found[size], size = j, size + 1
    return size


@kernel
def _effects(
    parents: np.ndarray,
    matrices: np.ndarray,
    bases: np.ndarray,
    rows: np.ndarray,
    cause: int,
    outcome: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Each regression's slopes are drawn from the Student distribution of its confidence intervals."""
    p = len(bases)
    values, moved, factor = np.zeros(len(parents)), np.empty(p), np.empty((p, p))
    between, family, slopes = np.empty(p, np.int64), np.empty(p, np.int64), np.empty(p)
    for draw in range(len(parents)):
        moved[:], moved[cause] = 0, 1
        for j in between[: _causal_order(parents[draw], cause, outcome, between)]:
            k = 0
            for i in range(p):
                if has(parents[draw, j], i):
                    family[k], k = i, k + 1
            family[k] = j
            # Cholesky's factor of the parents and j. Its last row holds the fit, and the residual's size.
            for a in range(k + 1):
                for b in range(a + 1):
                    rest = matrices[bases[j], family[a], family[b]]
                    for c in range(b):
                        rest -= factor[a, c] * factor[b, c]
                    factor[a, b] = math.sqrt(max(rest, 1e-16)) if a == b else rest / factor[b, b]
            spread = factor[k, k] / math.sqrt(rng.chisquare(max(rows[j] - k - 1, 1.0)))
            for a in range(k - 1, -1, -1):
                rest = factor[k, a] + spread * rng.standard_normal()
                for b in range(a + 1, k):
                    rest -= factor[b, a] * slopes[b]
                slopes[a] = rest / factor[a, a]
                moved[j] += slopes[a] * moved[family[a]]
        values[draw] = moved[outcome]
    return values
