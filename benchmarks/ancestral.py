"""The ancestral search against causal-learn's FCI, with hidden causes: `python -m benchmarks.ancestral`."""

import argparse
import subprocess
import sys
from typing import NamedTuple

import numpy as np

import dagviz
from benchmarks.harness import ROOT, print_table, timed, verdict
from dagviz.solvers.baselines.causal_learn import search
from dagviz.solvers.baselines.pc_and_ges import pag_from_fci

ALPHAS = (0.0001, 0.001, 0.01, 0.05, 0.1)
# The search was tuned on seeds under 100.
FIRST_SEED = 1000


class Case(NamedTuple):
    observed: int
    hidden: int
    edges: int
    """Among the observed variables."""
    n: int
    children: int = 2
    """Of each hidden variable."""
    weights: tuple[float, float] = (0.5, 1.5)

    def __str__(self) -> str:
        words = [str(self.observed), str(self.hidden), str(self.edges), f"{self.n:,}"]
        words += [f"{self.children} children"] if self.children != 2 else []
        words += ["weights {:g} to {:g}".format(*self.weights)] if self.weights[0] != 0.5 else []
        return ", ".join(words)


TARGETS = (
    Case(10, 0, 10, 1000),
    Case(10, 3, 10, 1000),
    Case(10, 3, 20, 10_000),
    Case(20, 6, 20, 1000),
    Case(20, 6, 20, 10_000),
)
HARD = (
    Case(10, 3, 10, 100),
    Case(10, 3, 10, 1000, weights=(0.1, 0.4)),
    Case(10, 2, 5, 1000, children=5),
    Case(20, 4, 10, 1000, children=5),
    Case(30, 9, 30, 1000),
)


def drawn(case: Case, seed: int) -> tuple[dagviz.Covariance, dagviz.Graph]:
    """A sample's covariance and the true PAG. The hidden variables are roots, and come last."""
    rng, p = np.random.default_rng([seed, *case[:4]]), case.observed
    dag = np.zeros((p + case.hidden,) * 2, dtype=bool)
    pairs, order = rng.choice(np.transpose(np.triu_indices(p, 1)), case.edges, False), rng.permutation(p)
    dag[order[pairs[:, 0]], order[pairs[:, 1]]] = True
    for root in range(p, len(dag)):
        dag[root, rng.choice(p, case.children, replace=False)] = True
    weights = dag * rng.uniform(*case.weights, dag.shape) * rng.choice([-1, 1], dag.shape)
    sem = dagviz.LinearSEM(weights, np.ones(len(dag)))
    rows = sem.sample(case.n, seed)[:, :p]
    return dagviz.Covariance(np.cov(rows.T), case.n), dagviz.pag(sem, sem.names[p:])


def measure(case: Case, seed: int) -> list[float]:
    """Wrong pairs and seconds of our search; the best DAG's wrong pairs; and FCI's two at each α."""
    data, truth = drawn(case, seed)
    ours, seconds = timed(lambda: dagviz.fit(data, "ancestral"))
    found = [dagviz.shd(ours.graph, truth), seconds, dagviz.shd(dagviz.pag(dagviz.fit(data)), truth)]
    for alpha in ALPHAS:
        # In this process, so that FCI's time has none of the cost of starting another.
        theirs, seconds = timed(lambda alpha=alpha: search("FCI", data.correlation, data.n, alpha))
        found += [dagviz.shd(dagviz.Graph(data.names, pag_from_fci(theirs)[0]), truth), seconds]
    return found


def peak_megabytes() -> float:
    """Of a whole new process that fits the largest case."""
    script = (
        "import resource, dagviz\n"
        "dagviz.fit(dagviz.random_sem(39, 1.5, seed=1).sample(10_000)[:, :30], 'ancestral')\n"
        "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)"
    )
    return float(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="the hard cases get half as many")
    seeds = parser.parse_args().seeds
    memory, rows = peak_megabytes(), []
    measure(Case(4, 1, 2, 100), 0)
    for case in TARGETS + HARD:
        repeats = seeds if case in TARGETS else max(seeds // 2, 1)
        means = np.mean([measure(case, FIRST_SEED + seed) for seed in range(repeats)], axis=0)
        ours, seconds, dag = means[:3]
        best = int(means[3::2].argmin())
        theirs, their_seconds = means[3 + 2 * best : 5 + 2 * best]
        met = ours <= theirs / (4 if case == TARGETS[-1] else 2)
        met &= case.observed != 20 or seconds <= 5 * their_seconds
        figures = [f"{ours:.1f}", f"{dag:.1f}", f"{theirs:.1f}", ALPHAS[best], f"{ours / theirs:.2f}"]
        times = [f"{seconds:.2f} s", f"{their_seconds:.2f} s"]
        rows.append([case, *figures, *times, verdict(met) if case in TARGETS else ""])
    header = ["Observed, hidden, edges, n", "Ours", "Best DAG", "FCI", "Its α", "Ours / FCI", "Time", "FCI's"]
    print_table([*header, "Target"], rows)
    print(f"\nPeak memory at 30 variables: {memory:.0f} MB, {verdict(memory < 500)}")


if __name__ == "__main__":
    main()
