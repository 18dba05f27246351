"""The logistic solvers against the `dagma` package, on the same ER1 data with p = 10 and n = 10,000.

Run `python -m benchmarks.logistic` from the project's root. It takes a few minutes, nearly all the
peer's, and exits with 1 if a target is missed. The peer gets the same ℓ1 weight as our "dagma".
"""

import argparse
import contextlib
import io
import sys
from functools import partial

import numpy as np
from dagma.linear import DagmaLinear

import dagviz
from benchmarks.harness import print_table, timed, verdict
from dagviz.graphs.dag import break_cycles
from dagviz.models.families import LOGISTIC, family_named
from dagviz.solvers.methods import methods_of

PEER = "dagma package"
SPEED_UP = 10


def solve(method: str, data: np.ndarray) -> np.ndarray:
    if method != PEER:
        return dagviz.fit(data, method, "logistic").weights
    # The package draws a progress bar.
    with contextlib.redirect_stderr(io.StringIO()):
        return DagmaLinear("logistic").fit(data.copy(), lambda1=methods_of(LOGISTIC)["dagma"].defaults["l1"])


def measure(method: str, seeds: int) -> tuple[float, float]:
    """The mean CPU seconds and the mean CPDAG SHD."""
    runs = []
    for seed in range(seeds):
        model = family_named("logistic").model(family_named("logistic").paper_sem(10, 1, "ER", seed), seed)
        weights, seconds = timed(partial(solve, method, model.sample(10_000, seed)))
        runs.append((seconds, dagviz.shd(dagviz.cpdag(break_cycles(weights)), dagviz.cpdag(model.weights))))
    return tuple(np.mean(runs, axis=0).tolist())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="data sets (3)")
    seeds = parser.parse_args().seeds
    _, loading = timed(partial(solve, "dagma", np.eye(4, 3)))
    print(f"Compiling, or loading the compiled code: {loading:.1f} s\n")

    peer_seconds, peer_shd = measure(PEER, seeds)
    rows, all_met = [[PEER, f"{peer_seconds:.1f} s", "", f"{peer_shd:.1f}", ""]], True
    for method in ("logll-dagma", "dagma"):
        seconds, shd = measure(method, seeds)
        met = shd <= peer_shd and peer_seconds >= SPEED_UP * seconds
        all_met &= met
        target = f"≥ {SPEED_UP}×, SHD ≤ peer: {verdict(met)}"
        rows.append([method, f"{seconds:.3f} s", f"{peer_seconds / seconds:.0f}×", f"{shd:.1f}", target])
    print_table(["Method", "Time", "Faster", "SHD", "Target"], rows)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
