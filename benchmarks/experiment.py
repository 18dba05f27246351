"""What `experiment` adds to its fits: 1,000 cheap runs with their results file, against a bare loop of `fit`.

Both use one process and one thread. The loop is handed its data, and measures nothing. It exits with 1 if a
target is missed.
"""

import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

import psutil

import dagviz
from benchmarks.harness import print_table, timed, verdict

RUNS, ROWS, MOST_TIME, TURNS = 1000, 1000, 1.2, 3
MOST_BYTES_A_RUN = 5000
CASES = [
    (("auto", "dagma", "logll-dagma", "varsort", "r2sort"), 10),
    (("auto", "dagma", "logll-dagma", "varsort", "r2sort"), 20),
    (("varsort", "r2sort"), 10),
]
FASTEST = (("auto",), 10)
"""Shown with no target: its fit is quicker than drawing the data and measuring the result."""


def whole(methods: tuple[str, ...], p: int, runs: int = RUNS) -> None:
    with tempfile.TemporaryDirectory() as folder:
        out, repeats = Path(folder, "runs.csv"), runs // len(methods)
        dagviz.experiment(methods, ["ER2"], ROWS, repeats=repeats, jobs=1, p=p, out=out, quiet=True)


def fits_alone(methods: tuple[str, ...], p: int) -> float:
    tables = [dagviz.random_sem(p, 2, seed=seed).sample(ROWS, seed) for seed in range(RUNS // len(methods))]

    def loop() -> None:
        for seed, rows in enumerate(tables):
            for method in methods:
                dagviz.fit(rows, method, seed=seed)

    return timed(loop)[1]


def bytes_a_run() -> float:
    """How much the process grows with each further run, from 1,000 to 10,000. One data set has 80 kB."""
    sizes = []
    for runs in (RUNS, 10 * RUNS):
        kept = dagviz.experiment(["auto", "dagma"], repeats=runs // 2, jobs=1, quiet=True)
        sizes.append(psutil.Process().memory_info().rss)
        del kept
    return (sizes[1] - sizes[0]) / (9 * RUNS)


def main() -> int:
    whole(CASES[0][0], 10, 10)
    growth = bytes_a_run()
    rows, met = [], [growth <= MOST_BYTES_A_RUN]
    for case in (*CASES, FASTEST):
        turns = [(timed(partial(whole, *case))[1], fits_alone(*case)) for _ in range(TURNS)]
        ours, bare = (statistics.median(each) for each in zip(*turns, strict=True))
        met.append(case is FASTEST or ours <= MOST_TIME * bare)
        times = [f"{ours:.1f} s", f"{bare:.1f} s", f"{ours / bare:.2f}×"]
        rows.append([", ".join(case[0]), case[1], *times, "" if case is FASTEST else verdict(met[-1])])
    print_table(["Methods", "p", "experiment", "The fits alone", "Ratio", "Target"], rows)
    print(f"Memory grows by {growth / 1000:.1f} kB a run: {verdict(met[0])}.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
