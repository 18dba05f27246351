"""The spline score on standardized neural data, against the paper's network on the same data in raw units.

The network runs without its spline start, which would hand it this score's graph.

Run `python -m benchmarks.basis` from the project's root. It takes about a minute, and exits with 1 if a
target is missed.
"""

import argparse
import sys
from functools import partial

import numpy as np

import dagviz
from benchmarks.harness import print_table, timed, verdict
from dagviz.models.families import NEURAL

P, N, MOST_TIME = 10, 1000, 3
FIRST_SEED = 5000  # far from any used in development


def run(k: int, seed: int) -> list[float]:
    """The SHD and the CPU seconds of the spline score, and then of the network."""
    drawn = NEURAL.paper_sem(P, k, "ER", seed)
    raw = dagviz.Table(NEURAL.model(drawn, seed).sample(N, seed), drawn.names)
    figures: list[float] = []
    for method, data, options in (("basis", raw.standardized(), {}), ("auto", raw, {"spline_start": False})):
        result, seconds = timed(partial(dagviz.fit, data, method, "neural", **options))
        figures += [dagviz.shd(result.cpdag, dagviz.cpdag(drawn.weights)), seconds]
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="data sets in each cell (20)")
    seeds = range(FIRST_SEED, FIRST_SEED + parser.parse_args().seeds)
    for method in ("basis", "auto"):
        dagviz.fit(dagviz.preset("chain").sample(100), method, "neural")
    rows, met = [], []
    for k in (1, 2):
        runs = np.array([run(k, seed) for seed in seeds])
        ours, our_time, network, network_time = runs.mean(axis=0)
        error = np.std(runs[:, 0] - runs[:, 2], ddof=1) / np.sqrt(len(runs))
        met.append(ours <= network and our_time <= MOST_TIME * network_time)
        accuracy = [f"{ours:.2f}", f"{network:.2f}", f"{ours - network:+.2f} ± {error:.2f}"]
        times = f"{our_time:.3f} s / {network_time:.2f} s, {our_time / network_time:.2f}×"
        rows.append([f"ER{k}", *accuracy, times, verdict(met[-1])])
    print_table(["Graph", "basis, standardized", "Network, raw", "Difference", "Time", "Target"], rows)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
