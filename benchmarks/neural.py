"""The neural solvers on the neural family's data, with p = 10 and n = 1000.

Run `python -m benchmarks.neural` from the project's root. It compares the neural `auto` with the linear one,
and with the paper's recipe, in about three minutes. `--peer` compares with the `dagma` package instead, on
ER1: that needs torch, and takes minutes for each seed. Both exit with 1 if a target is missed.
"""

import argparse
import contextlib
import io
import json
import sys
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

import dagviz
from benchmarks.harness import print_table, timed, verdict
from dagviz.graphs.dag import break_cycles
from dagviz.models.families import NEURAL
from dagviz.models.table import as_table

P, N, FACTOR = 10, 1000, 10
FIRST_SEED = 7000  # far from any used in development
LEAST_GAIN, MOST_TIME = 1, 2


def sample(seed: int, k: int = 1) -> np.ndarray:
    return NEURAL.model(NEURAL.paper_sem(P, k, "ER", seed), seed).sample(N, seed)


def distance(weights: np.ndarray, seed: int, k: int = 1) -> int:
    truth = NEURAL.paper_sem(P, k, "ER", seed).weights
    return dagviz.shd(dagviz.cpdag(break_cycles(weights)), dagviz.cpdag(truth))


def peer_run(seed: int) -> tuple[float, int]:
    """The CPU seconds and the CPDAG SHD of the package with its defaults."""
    import torch
    from dagma.nonlinear import DagmaMLP, DagmaNonlinear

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


def three_fits(k: int, standardized: bool, seed: int) -> list[tuple[float, int]]:
    """The CPU seconds and the SHD of the neural `auto`, the linear `auto` and the paper's recipe."""
    table = as_table(sample(seed, k))
    rows = (table.standardized() if standardized else table).values
    neural = partial(dagviz.fit, model="neural")
    solvers = neural, dagviz.fit, partial(neural, spline_start=False)
    runs = [timed(partial(solver, rows)) for solver in solvers]
    return [(seconds, distance(result.weights, seed, k)) for result, seconds in runs]


def paired(differences: np.ndarray) -> str:
    return f"{differences.mean():+.2f} ± {differences.std(ddof=1) / np.sqrt(len(differences)):.2f}"


def against_linear(count: int) -> bool:
    three_fits(1, False, 0)
    rows, met = [], []
    for k, standardized in product((1, 2), (False, True)):
        runs = np.array([three_fits(k, standardized, FIRST_SEED + index) for index in range(count)])
        (our_time, _, paper_time), (ours, linear, paper) = runs[..., 0].mean(axis=0), runs[..., 1].T
        accurate = ours.mean() <= min(linear.mean() - LEAST_GAIN, paper.mean())
        met.append(accurate and our_time <= MOST_TIME * paper_time)
        name = f"ER{k}, {'standardized' if standardized else 'raw'}"
        rivals = [cell for shd in (linear, paper) for cell in (f"{shd.mean():.2f}", paired(ours - shd))]
        times = f"{our_time:.2f} s / {paper_time:.2f} s"
        rows.append([name, f"{ours.mean():.2f}", *rivals, times, verdict(met[-1])])
    header = ["Data", "Neural", "Linear", "Difference", "Paper's recipe", "Difference", "Time", "Target"]
    print_table(header, rows)
    return all(met)


def against_peer(count: int, saved: Path | None) -> bool:
    seeds = range(count)
    runs = {"dagma package": peer_runs(count, saved)}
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
    return bool(fast and accurate)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, help="data sets (30, or 3 against the peer)")
    parser.add_argument("--peer", action="store_true", help="compare with the dagma package")
    parser.add_argument("--peer-file", type=Path, help="as --peer, and keeps its results to resume from")
    arguments = parser.parse_args()
    if arguments.peer or arguments.peer_file:
        return 0 if against_peer(arguments.seeds or 3, arguments.peer_file) else 1
    return 0 if against_linear(arguments.seeds or 30) else 1


if __name__ == "__main__":
    sys.exit(main())
