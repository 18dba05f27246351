"""Rotation on standardized data, against `auto`, LOGLL-DAGMA on raw data, and the `dagma` package's time.

Its constants were chosen on seeds from 1000 on. It exits with 1 if a target is missed.
"""

import argparse
import sys
import time
from functools import cache, partial
from typing import NamedTuple

import numpy as np

import dagviz
from benchmarks.gradient import PEER, solve
from benchmarks.harness import print_table, timed, verdict
from dagviz.scores.edge_count import default_price

# For each p, how far its mean SHD may lie above that of `auto`.
MARGINS = {10: 3, 20: 1, 50: 10, 100: None}
FASTER, ROWS = 30, 1000


class Means(NamedTuple):
    shd: float
    seconds: float
    score: float
    """The edge-count score, in prices of an edge."""


def sample(p: int, k: int, kind: str, seed: int) -> tuple[dagviz.Table, np.ndarray]:
    """The raw data, and the true weights."""
    sem = dagviz.random_sem(p, k, kind, seed)
    return dagviz.Table(sem.sample(ROWS, seed), sem.names), sem.weights


@cache
def measure(method: str, p: int, k: int, kind: str, seeds: range, standardized: bool = True) -> Means:
    runs = []
    for seed in seeds:
        table, truth = sample(p, k, kind, seed)
        result, seconds = timed(partial(dagviz.fit, table.standardized() if standardized else table, method))
        shd = dagviz.shd(result.cpdag, dagviz.cpdag(truth))
        runs.append((shd, seconds, result.score / default_price(ROWS)))
    return Means(*np.mean(runs, axis=0).tolist())


def peer_seconds(seeds: range) -> float:
    """On standardized ER2 data with p = 20."""
    tables = (sample(20, 2, "ER", seed)[0].standardized() for seed in seeds)
    return float(np.mean([timed(partial(solve, PEER, table.values))[1] for table in tables]))


def first_frames_seconds(frames: int = 10) -> float:
    """Until a run at p = 10 has made a second of the player's film."""
    times, rows = [time.perf_counter()], dagviz.random_sem(10, 2).sample(ROWS)
    dagviz.fit(rows, "rotation", progress=lambda _: times.append(time.perf_counter()))
    return times[frames] - times[0]


def compared(ours: Means, auto: Means) -> list[str]:
    return [f"{ours.shd:.2f}", f"{auto.shd:.2f}", f"{ours.score - auto.score:z.2f}", f"{ours.seconds:.3f} s"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=50, help="data sets in each cell (50)")
    parser.add_argument("--first-seed", type=int, default=100, help="the seed of the first of them (100)")
    arguments, met = parser.parse_args(), []
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    for method in ("rotation", "exact", "order-search", "logll-dagma"):
        dagviz.fit(dagviz.preset("diamond").sample(100), method, progress=lambda _: None)

    def judged(holds: bool) -> str:
        met.append(holds)
        return verdict(holds)

    rows, header = [], ["Rotation", "auto", "Score gap", "Time"]
    for p, margin in MARGINS.items():
        ours, auto = (measure(name, p, 2, "ER", seeds) for name in ("rotation", "auto"))
        target = f"within {margin}: {judged(ours.shd <= auto.shd + margin)}" if margin else ""
        rows.append([p, *compared(ours, auto), target])
    print_table(["ER2, p", *header, "Target"], rows)

    rows, totals = [], np.zeros(2)
    for kind in ("ER", "SF-in"):
        for k in (1, 2, 4):
            ours, auto = (measure(name, 20, k, kind, seeds) for name in ("rotation", "auto"))
            logll = measure("logll-dagma", 20, k, kind, seeds, standardized=False).shd
            totals += ours.shd, logll
            target = judged(ours.shd <= min(auto.shd + MARGINS[20], logll))
            rows.append([f"{kind} {k}", *compared(ours, auto), f"{logll:.1f}", target])
    half = f"half: {judged(totals[0] <= totals[1] / 2)}"
    rows.append(["Sum", f"{totals[0]:.1f}", "", "", "", f"{totals[1]:.1f}", half])
    print()
    print_table(["p = 20", *header, "LOGLL-DAGMA, raw", f"Within {MARGINS[20]}, and under LOGLL"], rows)

    seconds, peer = measure("rotation", 20, 2, "ER", seeds).seconds, peer_seconds(seeds)
    ratio = f"{peer / seconds:.0f}×, {judged(peer >= FASTER * seconds)}"
    print(f"\nOn ER2 at p = 20: {seconds:.3f} s, against {peer:.1f} s for the {PEER}: {ratio}.")
    print(f"At p = 10 the first ten frames take {first_frames_seconds():.3f} s.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
