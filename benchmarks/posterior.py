"""The posterior at p = 16: our exact draws and our MCMC against the truth, and against sumu's Gadget.

An error is the largest over all pairs, in the probability of being joined. Gadget has its own score and
prior, so it is held to the exact posterior of those. It exits with 1 if a target is missed.
"""

import argparse
import sys
from functools import partial

import numpy as np
import sumu

import dagviz
from benchmarks.harness import print_table, timed, verdict
from benchmarks.memory import peak_megabytes
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import bits
from dagviz.inference.posterior.exact import exact_draws
from dagviz.inference.posterior.weighing import DRAWS, MAX_DRAWS, weigh
from dagviz.models.table import as_covariance
from dagviz.scores.local import LocalScore
from dagviz.solvers.monitor import UNWATCHED

P, ERROR, CHAINS_ERROR, FASTER = 16, 0.02, 0.05, 10
CELLS = {"ER2, weak, n = 200": (True, 200), "ER2, strong, n = 1,000": (False, 1000)}


class GadgetsScore(LocalScore):
    def __init__(self, gadget: sumu.Gadget):
        super().__init__(tuple(map(str, range(P))), 1.0)
        self._table, self._candidates = gadget.score_array, gadget.C

    def cost(self, node: int, parents: int) -> float:
        return -self._table[node][sum(1 << self._candidates[node].index(i) for i in bits(parents))]


def rows_of(weak: bool, n: int, seed: int, p: int = P) -> np.ndarray:
    sem = dagviz.random_sem(p, 2, seed=seed)
    if weak:
        sizes = np.random.default_rng(seed).uniform(0.1, 0.8, (p, p))
        sem = dagviz.LinearSEM(np.sign(sem.weights) * sizes, np.ones(p))
    rows = sem.sample(n, seed)
    return (rows - rows.mean(axis=0)) / rows.std(axis=0)


def joined(parents: np.ndarray) -> np.ndarray:
    shares = parents.mean(axis=0)
    return shares + shares.T


def gadget_run(rows: np.ndarray, seed: int, most_seconds: float) -> tuple[float, float]:
    """The seconds and the error of its shortest run that is good enough, or else of its longest."""
    truth, iterations = None, 10_000
    while True:
        np.random.seed(seed)
        lengths = {
            "burn_in": iterations // 4,
            "iterations": iterations,
            "thinning": max(iterations // DRAWS, 1),
        }
        gadget = sumu.Gadget(
            data=sumu.Data(rows, discrete=False),
            **{"scoref": "bge", "max_id": -1, "K": P - 1, "d": 2, "cp_algo": "top", "mc3_chains": 16},
            tolerance=2**-32,
            **lengths,
        )
        (dags, _), seconds = timed(gadget.sample)
        if truth is None:
            rng = np.random.default_rng(seed)
            draws = exact_draws(GadgetsScore(gadget), 1, Constraints.none(P), MAX_DRAWS, rng, UNWATCHED)
            truth = joined(np.unpackbits(draws.parents, axis=2, count=P, bitorder="little"))
        parents = np.zeros((len(dags), P, P))
        for place, dag in enumerate(dags):
            for node, *family in dag:
                parents[place, node, list(family[0]) if family else []] = 1
        error = float(np.abs(joined(parents) - truth).max())
        if error <= ERROR or 3 * seconds > most_seconds:
            return seconds, error
        iterations *= 3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=4, help="data sets in each cell (4)")
    parser.add_argument(
        "--peer-seconds", type=float, default=60, help="Gadget's longest run, on the first seed (60)"
    )
    options, table, met = parser.parse_args(), [], []
    for exact in (True, False):
        weigh(as_covariance(rows_of(True, 50, 0, 6)), 0, None, 100, None, UNWATCHED, exact=exact)
    for title, (weak, n) in CELLS.items():
        runs = []
        for seed in range(options.seeds):
            data = as_covariance(rows_of(weak, n, seed))
            truth = dagviz.posterior(data, 1, draws=MAX_DRAWS)
            for exact in (True, False):
                found, seconds = timed(partial(weigh, data, 0, None, DRAWS, None, UNWATCHED, exact=exact))
                errors = (
                    np.abs(getattr(found, kind) - getattr(truth, kind)).max()
                    for kind in ("adjacent", "directed")
                )
                runs.append((seconds, *errors, found.mixed))
        ours, chains = np.array(runs[::2]), np.array(runs[1::2])
        peer_seconds, peer_error = gadget_run(rows_of(weak, n, 0), 0, options.peer_seconds)
        met += [
            ours[:, 1].max() <= ERROR and FASTER * ours[0, 0] <= peer_seconds,
            chains[:, 1:3].max() <= CHAINS_ERROR,
        ]
        for name, own, holds in (("Exact", ours, met[-2]), ("MCMC", chains, met[-1])):
            worst = (f"{error:.3f}" for error in own[:, 1:3].max(axis=0))
            table.append([title, name, f"{own[:, 0].mean():.2f} s", *worst, verdict(holds)])
        table.append([title, "Gadget", f"{peer_seconds:.0f} s", f"{peer_error:.3f}", "", ""])
    print_table(["Data", "Way", "Time", "Worst error", "In an arrow", "Target"], table)
    memory = peak_megabytes(f"dagviz.posterior(dagviz.random_sem({P}, 2).sample(1000))")
    print(f"\nAt p = {P} the process peaks at {memory:.0f} MB: {verdict(memory < 1000)}\n")
    table = []
    for p in (30, 50, 100):
        found, seconds = timed(partial(dagviz.posterior, rows_of(False, 1000, 0, p)))
        table.append([p, f"{seconds:.0f} s", f"{found.disagreement:.2f}", found.mixed])
    print_table(["ER2, p", "Time", "Disagreement", "Mixed"], table)
    return 0 if all(met) and memory < 1000 else 1


if __name__ == "__main__":
    sys.exit(main())
