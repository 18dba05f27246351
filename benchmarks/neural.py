"""The neural solvers against the `dagma` package's, on the same ER1 data with p = 10 and n = 1000.

Run `python -m benchmarks.neural` from the project's root. It needs torch, takes minutes for each
seed, nearly all the peer's, and exits with 1 if a target is missed.
"""

import argparse
import contextlib
import io
import json
import sys
from functools import partial
from pathlib import Path

import numpy as np
import torch
from dagma.nonlinear import DagmaMLP, DagmaNonlinear

import dagviz
from benchmarks.harness import print_table, timed, verdict
from dagviz.graphs.dag import break_cycles
from dagviz.models.families import family_named

P, N, FACTOR = 10, 1000, 10


def sample(seed: int) -> np.ndarray:
    return (
        family_named("neural").model(family_named("neural").paper_sem(P, 1, "ER", seed), seed).sample(N, seed)
    )


def distance(weights: np.ndarray, seed: int) -> int:
    truth = family_named("neural").paper_sem(P, 1, "ER", seed).weights
    return dagviz.shd(dagviz.cpdag(break_cycles(weights)), dagviz.cpdag(truth))


def peer_run(seed: int) -> tuple[float, int]:
    """The CPU seconds and the CPDAG SHD of the package with its defaults."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    solver = DagmaNonlinear(DagmaMLP(dims=[P, 10, 1]))
    # The package draws a progress bar.
    with contextlib.redirect_stderr(io.StringIO()):
        weights, seconds = timed(partial(solver.fit, sample(seed)))
    return seconds, distance(weights, seed)


def peer_runs(seeds: int, saved: Path | None) -> list[tuple[float, int]]:
    runs = json.loads(saved.read_text()) if saved and saved.exists() else []
    for seed in range(len(runs), seeds):
        runs.append(peer_run(seed))
        print(f"The dagma package, seed {seed}: {runs[-1][0]:.0f} s, SHD {runs[-1][1]}", flush=True)
        if saved:
            saved.write_text(json.dumps(runs))
    return runs[:seeds]


def our_run(model: str, method: str, seed: int) -> tuple[float, int]:
    result, seconds = timed(partial(dagviz.fit, sample(seed), method, model))
    return seconds, distance(result.weights, seed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="data sets (3)")
    parser.add_argument("--peer-file", type=Path, help="keeps the peer's results, and resumes from them")
    arguments = parser.parse_args()
    seeds = range(arguments.seeds)
    runs = {"dagma package": peer_runs(arguments.seeds, arguments.peer_file)}
    for model, method in [("neural", "dagma"), ("neural", "auto"), ("linear", "auto")]:
        dagviz.fit(sample(0)[:100, :2], method, model)
        runs[f"{model} {method}"] = [our_run(model, method, seed) for seed in seeds]
    runs["empty graph"] = [(0.0, distance(np.zeros((P, P)), seed)) for seed in seeds]

    seconds, shd = ({name: np.mean(run, axis=0)[column] for name, run in runs.items()} for column in (0, 1))
    rows = [
        [name, f"{seconds[name]:.2f} s", f"{shd[name]:.1f}", ", ".join(str(each) for _, each in run)]
        for name, run in runs.items()
    ]
    print_table(["Method", "Mean time", "Mean SHD", "SHD by seed"], rows)
    ratio = seconds["dagma package"] / seconds["neural dagma"]
    fast = ratio >= FACTOR and shd["neural dagma"] <= shd["dagma package"]
    accurate = shd["neural auto"] < min(shd["empty graph"] / 2, shd["linear auto"])
    print(f"Least squares is {ratio:.0f}× faster; target {FACTOR}× at no worse SHD: {verdict(fast)}")
    print(f"Neural auto's SHD is under half the empty graph's and under linear auto's: {verdict(accurate)}")
    return 0 if fast and accurate else 1


if __name__ == "__main__":
    sys.exit(main())
