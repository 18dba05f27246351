"""The correlations of the Gaussian variables that ranks are cut from: polychoric and polyserial.

As in Olsson (Psychometrika 1979), a rank's cuts come from its own shares, and then each pair's correlation
from that pair's likelihood. A row's influence is its share of an estimate's error, times the number of rows.
It includes the error of the cuts.
"""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dagviz.stopping import checkpoint

_FAR, _STRONGEST = 9.0, 0.999
_LEAST_CHANCE = 1e-13
_MOST_STEPS, _SETTLED = 60, 1e-9
_CELLS_AT_ONCE = 100_000


class Rank(NamedTuple):
    codes: np.ndarray
    """0, 1, … which all occur."""
    cuts: np.ndarray
    """The ends of each level's range, with a far number for infinity."""

    @classmethod
    def of(cls, values: np.ndarray) -> "Rank":
        from scipy.special import ndtri  # here and below, so that the first page needs no scipy

        codes = np.unique(values, return_inverse=True)[1]
        inner = ndtri(np.bincount(codes).cumsum()[:-1] / len(codes))
        # Owen's formula divides by each cut.
        return cls(codes, np.array([-_FAR, *np.where(inner == 0, 1e-12, inner), _FAR]))

    @property
    def noise(self) -> float:
        """What cutting loses, as the variance of an error added to the underlying variable."""
        shares = np.bincount(self.codes) / len(self.codes)
        return float(1 / (np.diff(_density(self.cuts)) ** 2 / shares).sum() - 1)


Variable = Rank | np.ndarray
"""A number is standardized."""


def correlations(variables: list[Variable], plain: np.ndarray) -> np.ndarray:
    """`plain` has the correlations of the numbers and codes as they stand."""
    found = plain.copy()
    ranks = {j: each for j, each in enumerate(variables) if isinstance(each, Rank)}
    numbers = [j for j in range(len(variables)) if j not in ranks]
    alike: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for i, j in combinations(ranks, 2):
        alike.setdefault((len(ranks[i].cuts), len(ranks[j].cuts)), []).append((i, j))
    for (rows, columns), pairs in alike.items():
        for start in range(0, len(pairs), size := _CELLS_AT_ONCE // (rows * columns) + 1):
            a, b = np.transpose(pairs[start : start + size])
            found[a, b] = found[b, a] = _polychoric(
                [(ranks[i], ranks[j]) for i, j in zip(a, b, strict=True)], plain[a, b]
            )
    for j, rank in ranks.items():
        for start in range(0, len(numbers), size := _CELLS_AT_ONCE // len(rank.codes) + 1):
            some = numbers[start : start + size]
            found[j, some] = found[some, j] = _polyserial(
                rank, np.array([variables[i] for i in some]), plain[j, some]
            )
    return found


def influence(first: Variable, second: Variable, correlation: float) -> np.ndarray:
    """Of each row on the correlation of two variables."""
    if isinstance(first, Rank):
        if isinstance(second, Rank):
            return _polychoric_influence(first, second, correlation)
        return _polyserial_influence(first, second, correlation)
    if isinstance(second, Rank):
        return _polyserial_influence(second, first, correlation)
    return first * second - correlation * (first**2 + second**2) / 2


def _density(z: np.ndarray) -> np.ndarray:
    return np.exp(-z * z / 2) / np.sqrt(2 * np.pi)


def _peaks(
    slopes_at: Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]], start: np.ndarray
) -> np.ndarray:
    """The likeliest correlation of each pair, by secant steps inside a bracket that narrows.

    `slopes_at(pairs, correlations)` gives the log-likelihoods' slopes, and a guess at how fast they fall.
    """
    found, live = start.clip(-0.95, 0.95), np.arange(len(start))
    low, high = np.full(len(start), -_STRONGEST), np.full(len(start), _STRONGEST)
    before, slopes_before = np.full((2, len(start)), np.nan)
    for _ in range(_MOST_STEPS):
        checkpoint()
        slopes, falls = slopes_at(live, now := found[live])
        low[live], high[live] = np.where(slopes > 0, now, low[live]), np.where(slopes < 0, now, high[live])
        secant = (slopes_before[live] - slopes) / (now - before[live])
        after = now + slopes / np.where(secant > 0, secant, falls + _LEAST_CHANCE)
        found[live] = np.where((low[live] <= after) & (after <= high[live]), after, (low + high)[live] / 2)
        before[live], slopes_before[live] = now, slopes
        if not len(live := live[np.abs(found[live] - now) > _SETTLED]):
            break
    return found


def _cells(h: np.ndarray, k: np.ndarray, r: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """The chance of each cell between the cuts h and k, and the slope of its logarithm in r."""
    from scipy.special import owens_t

    s = np.sqrt(1 - r * r)
    # Owen's formula for the share below both cuts, less the terms in one cut alone, which cancel in a cell.
    below = -owens_t(h, (k - r * h) / (h * s)) - owens_t(k, (h - r * k) / (k * s)) - (h * k < 0) / 2
    corners = np.array([below, _density(h) * _density((k - r * h) / s) / s])
    chances, slopes = np.diff(np.diff(corners, axis=-1), axis=-2)
    # Far from the diagonal the chance is lost in rounding, and the cell's distance from it gives the slope.
    (h0, h1), (k0, k1) = (h[..., :-1, :], h[..., 1:, :]), (k[..., :-1], k[..., 1:])
    gap = np.where(r > 0, np.maximum(k0 - h1, h0 - k1), np.maximum(h0 + k0, -h1 - k1)).clip(0)
    distant = -np.sign(r) * (gap / (2 * (1 - np.abs(r)))) ** 2
    lost = chances < _LEAST_CHANCE
    return chances.clip(0), np.where(lost, distant, slopes / np.maximum(chances, _LEAST_CHANCE))


def _counts(first: Rank, second: Rank) -> np.ndarray:
    rows, columns = len(first.cuts) - 1, len(second.cuts) - 1
    counts = np.bincount(first.codes * columns + second.codes, minlength=rows * columns).astype(float)
    if len(counts) == 4 and (counts == 0).any():
        # An empty cell of four would make the correlation ±1. Half a row moves in, and the margins stay.
        counts += np.array([0.5, -0.5, -0.5, 0.5]) * (1 if counts[[0, 3]].min() == 0 else -1)
    return counts.reshape(rows, columns)


def _polychoric(pairs: list[tuple[Rank, Rank]], start: np.ndarray) -> np.ndarray:
    counts = np.array([_counts(*pair) for pair in pairs]) / len(pairs[0][0].codes)
    h, k = (np.array([pair[side].cuts for pair in pairs]) for side in (0, 1))

    def slopes_at(live: np.ndarray, r: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chances, scores = _cells(h[live, :, None], k[live, None, :], r[:, None, None])
        return (counts[live] * scores).sum(axis=(1, 2)), (chances * scores**2).sum(axis=(1, 2))

    return _peaks(slopes_at, start)


def _polychoric_influence(first: Rank, second: Rank, r: float) -> np.ndarray:
    from scipy.special import ndtr

    chances, scores = _cells(first.cuts[:, None], second.cuts[None, :], r)
    rows = scores[first.codes, second.codes]
    for own, other, table in ((first, second, scores), (second, first, scores.T)):
        along_cuts = np.diff(ndtr((other.cuts - r * own.cuts[1:-1, None]) / np.sqrt(1 - r * r)), axis=1)
        rows = rows + _through_cuts(own, (np.diff(table, axis=0) * along_cuts).sum(axis=1))
    return (rows - rows.mean()) / max((chances * scores**2).sum(), _LEAST_CHANCE)


def _through_cuts(rank: Rank, pulls: np.ndarray) -> np.ndarray:
    """A row raises every cut above its level. `pulls` is how the mean score moves with each cut's share."""
    return np.append(pulls[::-1].cumsum()[::-1], 0)[rank.codes]


def _ranges(rank: Rank, x: np.ndarray, r: np.ndarray | float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The slopes of each row's log-likelihood in r, in its level's lower cut, and in its upper cut."""
    from scipy.special import ndtr

    s, bottom, top = np.sqrt(1 - r * r), rank.cuts[rank.codes], rank.cuts[rank.codes + 1]
    open_below, open_above = np.where(bottom == -_FAR, -np.inf, bottom), np.where(top == _FAR, np.inf, top)
    low, high = (open_below - r * x) / s, (open_above - r * x) / s
    # A range far out in a tail is drawn in, and one in the upper tail is mirrored, to keep its digits.
    shift = np.maximum(low - 30, 0) + np.minimum(high + 30, 0)
    low, high = low - shift, high - shift
    side = np.where(low > 0, -1, 1)
    chances = s * side * (ndtr(side * high) - ndtr(side * low))
    lower, upper = -_density(low) / chances, _density(high) / chances
    return (lower * (r * bottom - x) + upper * (r * top - x)) / (s * s), lower, upper


def _polyserial(rank: Rank, numbers: np.ndarray, start: np.ndarray) -> np.ndarray:
    def slopes_at(live: np.ndarray, r: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores = _ranges(rank, numbers[live], r[:, None])[0]
        return scores.mean(axis=1), np.square(scores).mean(axis=1)

    return _peaks(slopes_at, start * np.sqrt(1 + rank.noise))


def _polyserial_influence(rank: Rank, x: np.ndarray, r: float) -> np.ndarray:
    scores, lower, upper = _ranges(rank, x, r)
    moved = np.bincount(rank.codes, scores * upper)[:-1] + np.bincount(rank.codes, scores * lower)[1:]
    rows = scores - _through_cuts(rank, moved / len(x) / _density(rank.cuts[1:-1]))
    # The number's mean and spread are estimated too.
    shifted = scores * (lower + upper) * r
    rows -= shifted.mean() * x + (shifted * x).mean() * (x * x - 1) / 2
    return (rows - rows.mean()) / max(np.square(scores).mean(), _LEAST_CHANCE)
