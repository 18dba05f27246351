"""The categorical model on four published networks, against pyAgrum's MIIC on the same DataFrames.

Run `python -m benchmarks.categorical` from the project's root. It needs pyagrum and the networks in
../shared/data, takes about a minute, and exits with 1 if a target is missed.
"""

import argparse
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd

import dagviz
from benchmarks.harness import ROOT, print_table, timed, verdict

NETWORKS = ("asia", "sachs", "child", "alarm")
ROWS, MOST_MEGABYTES = 5000, 500
FIRST_SEED = 24_000  # far from any used in development


def path_of(name: str) -> str:
    return str(ROOT.parent / f"shared/data/networks/{name}.bif.gz")


def ours(frame: pd.DataFrame) -> np.ndarray:
    return dagviz.fit(frame, model="categorical").weights


def miic(frame: pd.DataFrame) -> np.ndarray:
    """With pyAgrum's defaults, on one thread."""
    import pyagrum

    learner = pyagrum.BNLearner(frame)
    learner.setNumberOfThreads(1)
    learner.useMIIC()
    dag = np.zeros((frame.shape[1],) * 2, bool)
    places = [list(frame).index(learner.nameFromId(node)) for node in range(len(dag))]
    for source, target in learner.learnDAG().arcs():
        dag[places[source], places[target]] = True
    return dag


def run(name: str, seed: int) -> list[float]:
    """Our SHD and CPU seconds, then MIIC's, and then our seconds on ten times the rows."""
    network = dagviz.read_model(path_of(name))
    # The files list causes first, which must help neither method.
    order = np.random.default_rng(seed).permutation(len(network.names))
    truth = dagviz.cpdag(network.weights[np.ix_(order, order)])
    frame, longer = (network.sample(rows, seed).iloc[:, order] for rows in (ROWS, 10 * ROWS))
    figures: list[float] = []
    for method in (ours, miic):
        dag, seconds = timed(partial(method, frame))
        figures += [dagviz.shd(dagviz.cpdag(dag), truth), seconds]
    return [*figures, timed(partial(ours, longer))[1]]


def peak_megabytes() -> float:
    """Of a whole process that fits the largest network. Linux only."""
    script = (
        "import sys, dagviz\n"
        f"dagviz.fit(dagviz.read_model(sys.argv[1]).sample({ROWS}, {FIRST_SEED}), model='categorical')\n"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    return (
        int(subprocess.check_output([sys.executable, "-c", script, path_of(NETWORKS[-1])], cwd=ROOT)) / 1024
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10, help="data sets for each network (10)")
    seeds = range(FIRST_SEED, FIRST_SEED + parser.parse_args().seeds)
    for name in ("asia", "child"):
        for method in (ours, miic):
            method(dagviz.read_model(path_of(name)).sample(500))
    means = {name: np.mean([run(name, seed) for seed in seeds], axis=0) for name in NETWORKS}
    means["sum"] = total = np.sum(list(means.values()), axis=0)
    print_table(
        ["Network", "Our SHD", "MIIC's SHD", "Our time", "MIIC's time", "Ten times the rows"],
        [
            [
                name,
                f"{shd:.1f}",
                f"{theirs:.1f}",
                f"{time:.3f} s",
                f"{their_time:.3f} s",
                f"{longer / time:.1f}×",
            ]
            for name, (shd, time, theirs, their_time, longer) in means.items()
        ],
    )
    megabytes = peak_megabytes()
    targets = {
        f"SHD {total[0] / total[2]:.2f} of MIIC's, at most 0.5": total[0] <= total[2] / 2,
        f"Time {total[1] / total[3]:.2f} of MIIC's, at most 1": total[1] <= total[3],
        f"Memory {megabytes:.0f} MB, under {MOST_MEGABYTES}": megabytes < MOST_MEGABYTES,
        "Ten times the rows, at most ten times the time": all(
            row[4] <= 10 * row[1] for row in means.values()
        ),
    }
    for target, met in targets.items():
        print(f"{target}: {verdict(met)}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
