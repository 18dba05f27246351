"""Rotation on standardized data, against `auto`, LOGLL-DAGMA on raw data, and the `dagma` package's time.

Its constants were chosen on seeds from 1000 on. It exits with 1 if a target is missed.
"""

import argparse
import sys
import time
from functools import cache, partial

import numpy as np

import dagviz
from benchmarks.gradient import PEER
from benchmarks.gradient import measure as measure_peer
from benchmarks.harness import print_table, timed, verdict

# For each p, how far its mean SHD may lie above that of `auto`.
MARGINS = {10: 3, 20: 3, 50: 10, 100: None}
FASTER = 10


@cache
def measure(method: str, p: int, k: int, kind: str, standardized: bool, seeds: int) -> list[float]:
    """The mean SHD and the mean CPU seconds."""
    runs = []
    for seed in range(seeds):
        sem = dagviz.random_sem(p, k, kind, seed)
        table = dagviz.Table(sem.sample(1000, seed), sem.names)
        result, seconds = timed(partial(dagviz.fit, table.standardized() if standardized else table, method))
        runs.append((dagviz.shd(result.cpdag, dagviz.cpdag(sem.weights)), seconds))
    return np.mean(runs, axis=0).tolist()


def first_frames_seconds(frames: int = 10) -> float:
    """Until a run at p = 10 has made a second of the player's film."""
    times, rows = [time.perf_counter()], dagviz.random_sem(10, 2).sample(1000)
    dagviz.fit(rows, "rotation", progress=lambda _: times.append(time.perf_counter()))
    return times[frames] - times[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="data sets in each cell (20)")
    seeds, met = parser.parse_args().seeds, []
    for method in ("rotation", "exact", "order-search", "logll-dagma"):
        dagviz.fit(dagviz.preset("diamond").sample(100), method, progress=lambda _: None)

    def judged(holds: bool) -> str:
        met.append(holds)
        return verdict(holds)

    rows = []
    for p, margin in MARGINS.items():
        (ours, seconds), (auto, _) = (measure(name, p, 2, "ER", True, seeds) for name in ("rotation", "auto"))
        target = f"within {margin}: {judged(ours <= auto + margin)}" if margin else ""
        rows.append([p, f"{ours:.1f}", f"{auto:.1f}", f"{seconds:.2f} s", target])
    print_table(["ER2, p", "Rotation", "auto", "Time", "Target"], rows)

    rows, totals = [], np.zeros(2)
    for kind in ("ER", "SF-in"):
        for k in (1, 2, 4):
            ours, auto = (measure(name, 20, k, kind, True, seeds)[0] for name in ("rotation", "auto"))
            logll = measure("logll-dagma", 20, k, kind, False, seeds)[0]
            totals += ours, logll
            rows.append([f"{kind} {k}", f"{ours:.1f}", f"{auto:.1f}", f"{logll:.1f}", judged(ours <= logll)])
    rows.append(
        ["Sum", f"{totals[0]:.1f}", "", f"{totals[1]:.1f}", f"half: {judged(totals[0] <= totals[1] / 2)}"]
    )
    print()
    print_table(["p = 20", "Rotation", "auto", "LOGLL-DAGMA, raw", "Target"], rows)

    ours, peer = measure("rotation", 20, 2, "ER", True, seeds)[1], measure_peer(PEER, 20, True, seeds)[0]
    ratio = f"{peer / ours:.0f}×, {judged(peer >= FASTER * ours)}"
    print(f"\nAt p = 20: {ours:.2f} s, against {peer:.1f} s for the {PEER}: {ratio}.")
    print(f"At p = 10 the first ten frames take {first_frames_seconds():.3f} s.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
