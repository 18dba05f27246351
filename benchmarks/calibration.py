"""Whether the posterior is as sure as it says: how often its intervals and its arrows are right.

Other prices were tried on seeds from 1000 on. It exits with 1 if a target is missed.
"""

import argparse
import sys
from typing import NamedTuple

import numpy as np

import dagviz
from benchmarks.harness import print_table, verdict
from dagviz.models.families import family_named

BINS = np.array([0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 1.001])
_MOST_EFFECTS = 40


class Case(NamedTuple):
    p: int
    k: int
    weak: bool
    n: int
    widest: float | None = None
    """The median width that its intervals may have."""
    fault: str = ""
    """What is wrong with the model that the posterior assumes."""

    def __str__(self) -> str:
        weights = "weak" if self.weak else "strong"
        return f"p = {self.p}, ER{self.k}, {weights}, n = {self.n:,} {self.fault}".strip()


RIGHT = [
    Case(10, 1, True, 200, 1.2 * 0.47),
    Case(10, 2, True, 200, 1.2 * 0.54),
    Case(10, 2, True, 1000, 1.2 * 0.32),
    Case(10, 2, False, 200, 1.2 * 1.69),
    Case(10, 1, True, 30),
]
DENSE = [Case(8, 2, True, 500)]
LARGE = [Case(30, 1, True, 200), Case(30, 2, True, 1000), Case(30, 2, False, 200)]
WRONG = [
    Case(10, 2, True, 1000, fault=fault) for fault in ("uniform", "laplace", "skewed", "hidden", "neural")
]


class Tally(NamedTuple):
    covered: np.ndarray
    """For each true effect that is not 0, whether its interval holds it."""
    widths: np.ndarray
    said: np.ndarray
    """The probability of each possible arrow."""
    right: np.ndarray
    mixed: np.ndarray


def trial(case: Case, seed: int, price: float | None = None, draws: int = 10_000) -> Tally:
    """With hidden causes, an arrow is right if its tail is an ancestor of its head."""
    hidden, rng = 3 if case.fault == "hidden" else 0, np.random.default_rng(seed)
    sem = dagviz.random_sem(case.p + hidden, case.k, seed=seed)
    if case.weak:
        weights = np.sign(sem.weights) * rng.uniform(0.1, 0.8, sem.weights.shape)
        sem = dagviz.LinearSEM(weights, np.ones(len(weights)))
    totals = (np.linalg.inv(np.eye(len(sem.names)) - sem.weights) - np.eye(len(sem.names))).round(12)
    pattern = dagviz.cpdag(sem)
    arrows = pattern & ~pattern.T
    if case.fault == "neural":
        rows, totals = family_named("neural").model(sem, seed).sample(case.n, seed), 0 * totals
    elif hidden:
        seen = np.sort(np.argsort(-np.count_nonzero(sem.weights, axis=1), kind="stable")[hidden:])
        rows, totals = sem.sample(case.n, seed)[:, seen], totals[np.ix_(seen, seen)]
        arrows = totals != 0
    else:
        rows = sem.sample(case.n, seed, case.fault or "gaussian")
    found = dagviz.posterior(rows, seed, price=price, draws=draws)
    pairs = rng.permutation(np.argwhere(totals))[:_MOST_EFFECTS]
    effects = [found.effect(found.names[i], found.names[j]) for i, j in pairs]
    low, high = (np.array([getattr(each, end) for each in effects]) for end in ("low", "high"))
    truth, apart = totals[tuple(pairs.T)], ~np.eye(case.p, dtype=bool)
    covered = (low <= truth) & (truth <= high)
    return Tally(covered, high - low, found.directed[apart], arrows[apart], np.array([found.mixed]))


def pooled(tallies: list[Tally]) -> Tally:
    return Tally(*map(np.concatenate, zip(*tallies, strict=True)))


def row(case: Case, found: Tally) -> list[str]:
    sure = found.right[found.said >= 0.9]
    coverage, width = (found.covered.mean(), np.median(found.widths)) if len(found.covered) else (np.nan,) * 2
    met = coverage >= 0.9 and width <= (case.widest or np.inf) and sure.sum() >= 0.95 * len(sure)
    intervals = (f"{coverage:.1%}", f"{width:.2f}") if len(found.covered) else ("", "")
    figures = *intervals, f"{sure.sum()} of {len(sure)}", f"{found.mixed.mean():.0%}"
    return [str(case), *figures, "" if case.fault or case in DENSE else verdict(met)]


def curve(found: Tally) -> list[list[str]]:
    """The mean probability and the share that is right, for the arrows of each range of probability."""
    bins = [np.digitize(found.said, BINS) == place for place in range(1, len(BINS))]
    return [
        [f"{found.said[own].mean():.1%}", f"{found.right[own].mean():.1%}", f"{own.sum():,}"] for own in bins
    ]


def main() -> int:
    groups = {"right": RIGHT, "dense": DENSE, "large": LARGE, "wrong": WRONG}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=groups, default=list(groups))
    parser.add_argument("--seeds", type=int, default=100, help="models in each row (100; a tenth at p = 30)")
    options, missed = parser.parse_args(), False
    for name in options.only:
        seeds = range(options.seeds // 10 if name == "large" else options.seeds)
        found = {case: pooled([trial(case, seed) for seed in seeds]) for case in groups[name]}
        rows = [row(*each) for each in found.items()]
        print_table(["Models", "Covered", "Median width", "Right at 0.9", "Mixed", "Target"], rows)
        missed |= any(each[-1] == verdict(False) for each in rows)
        curves = {"all": pooled(list(found.values()))} if name != "wrong" else dict(list(found.items())[-2:])
        for title, tally in curves.items():
            print_table([f"Said, {title}", "Right", "Arrows"], curve(tally))
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
