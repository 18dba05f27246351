"""EM's accuracy, how its cost grows with the rows, and its hardest cases: python -m benchmarks.missing"""

import time
import tracemalloc

import numpy as np

import dagviz
from benchmarks.harness import print_table, timed, verdict
from dagviz.models.preparation import prepared
from dagviz.stopping import stoppable

P, N, BLANK_SHARE, SEEDS = 20, 500, 0.15, range(20)
# Rows, columns and the share of blanks.
HARD_CASES = (5000, 50, 0.6), (5000, 500, 0.05), (500_000, 20, 0.15)


def with_blanks(rows: np.ndarray, seed: int, share: float = BLANK_SHARE) -> np.ndarray:
    return np.where(np.random.default_rng(seed).random(rows.shape) < share, np.nan, rows)


def accuracy() -> None:
    distances = []
    for seed in SEEDS:
        sem = dagviz.random_sem(P, 1, seed=seed)
        rows = sem.sample(N, seed)
        fits = dagviz.fit(rows), dagviz.fit(with_blanks(rows, seed), missing="em")
        distances.append([dagviz.compare(result, sem).shd for result in fits])
    whole, em = np.transpose(distances)
    gap, error = (em - whole).mean(), (em - whole).std(ddof=1) / len(SEEDS) ** 0.5
    row = [f"{whole.mean():.2f}", f"{em.mean():.2f}", f"{gap:+.2f} ± {error:.2f}", verdict(gap <= 1)]
    print_table(["SHD, no blanks", "SHD, EM", "Difference", "Within 1"], [row])


def cost(n: int) -> tuple[float, float]:
    """The mean CPU seconds and peak megabytes of EM alone, since the search does not see the rows."""
    costs = []
    for seed in SEEDS[:3]:
        rows = with_blanks(dagviz.random_sem(P, 1, seed=seed).sample(n, seed), seed)
        seconds = timed(lambda rows=rows: prepared(rows, missing="em"))[1]
        tracemalloc.start()
        prepared(rows, missing="em")
        costs.append((seconds, tracemalloc.get_traced_memory()[1] / 2**20))
        tracemalloc.stop()
    return tuple(np.mean(costs, axis=0))


def hard_case(n: int, p: int, share: float) -> list[str]:
    """The CPU seconds of EM and of all its standard errors, and the longest that a stop would wait."""
    sem = dagviz.random_sem(p, 1, seed=0)
    rows, dag = with_blanks(sem.sample(n, 0), 0, share), sem.weights != 0
    parents = {node: np.flatnonzero(dag[:, node]).tolist() for node in range(p) if dag[:, node].any()}
    polls = [time.process_time()]
    with stoppable(lambda: polls.append(time.process_time())):
        data, fitting = timed(lambda: dagviz.Table(rows, sem.names, missing="em").covariance)
        errors = timed(lambda: [data.slope_errors(*each) for each in parents.items()])[1]
    wait = np.diff([*polls, time.process_time()]).max()
    return [
        f"{n:,} × {p}",
        f"{share:.0%}",
        *(f"{each:.2f}" for each in (fitting, errors, wait)),
        verdict(wait < 1),
    ]


def main() -> None:
    accuracy()
    small, large = cost(N), cost(10 * N)
    rows = [
        [label, f"{few:.3g}", f"{many:.3g}", f"{many / few:.1f}×", verdict(many / few <= 10.5)]
        for label, few, many in zip(("Seconds", "Peak MB"), small, large, strict=True)
    ]
    print_table(["EM", f"n = {N:,}", f"n = {10 * N:,}", "Ratio", "In proportion"], rows)
    header = ["Table", "Blanks", "EM, s", "Standard errors, s", "Longest wait, s", "Stops within 1 s"]
    print_table(header, [hard_case(*case) for case in HARD_CASES])


if __name__ == "__main__":
    main()
