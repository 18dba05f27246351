"""The gradient solvers against the `dagma` package, on the same ER2 data with n = 1000.

Run `python -m benchmarks.gradient` from the project's root. It takes a few minutes, nearly all the
peer's, and exits with 1 if a target is missed.
"""

import argparse
import contextlib
import io
import sys
from functools import cache, partial

import numpy as np
from dagma.linear import DagmaLinear

import dagviz
from benchmarks.harness import compile_seconds, print_table, timed, verdict
from dagviz.graphs.dag import break_cycles

PEER = "dagma package"
# Our method, p, whether the data is standardized, and the speed-up to reach.
CELLS = [
    ("dagma", 20, False, 100),
    ("dagma", 100, False, 15),
    ("logll-dagma", 20, False, 10),
    ("logll-dagma", 20, True, 10),
]


def solve(method: str, data: np.ndarray) -> np.ndarray:
    if method != PEER:
        return dagviz.fit(data, method).weights
    # The package centres its input in place, and draws a progress bar.
    with contextlib.redirect_stderr(io.StringIO()):
        return DagmaLinear("l2").fit(data.copy(), lambda1=0.03)


@cache
def measure(method: str, p: int, standardized: bool, seeds: int) -> tuple[float, float]:
    """The mean CPU seconds and the mean CPDAG SHD."""
    runs = []
    for seed in range(seeds):
        sem = dagviz.random_sem(p, 2, "ER", seed)
        data = sem.sample(1000, seed)
        if standardized:
            data = (data - data.mean(axis=0)) / data.std(axis=0)
        weights, seconds = timed(partial(solve, method, data))
        runs.append((seconds, dagviz.shd(dagviz.cpdag(break_cycles(weights)), dagviz.cpdag(sem.weights))))
    return tuple(np.mean(runs, axis=0).tolist())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="data sets in each cell (5)")
    seeds = parser.parse_args().seeds
    print(f"Compiling, once for all four gradient methods: {compile_seconds('dagma'):.1f} s\n")
    dagviz.fit(dagviz.preset("diamond").sample(100), "dagma")

    rows, all_met = [], True
    for method, p, standardized, factor in CELLS:
        seconds, shd = measure(method, p, standardized, seeds)
        peer_seconds, peer_shd = measure(PEER, p, standardized, seeds)
        if method == "dagma":
            accuracy, accurate = "SHD ≤ 1.1 × peer + 1", shd <= 1.1 * peer_shd + 1
        else:
            accuracy, accurate = "SHD < peer", shd < peer_shd
        met = accurate and peer_seconds >= factor * seconds
        all_met &= met
        cell = [method, p, "standardized" if standardized else "raw"]
        times = [f"{seconds:.3f} s", f"{peer_seconds:.1f} s", f"{peer_seconds / seconds:.0f}×"]
        rows.append(
            [*cell, *times, f"{shd:.1f}", f"{peer_shd:.1f}", f"≥ {factor}×, {accuracy}: {verdict(met)}"]
        )
    print_table(["Method", "p", "Data", "Time", "Peer's time", "Faster", "SHD", "Peer's SHD", "Target"], rows)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
