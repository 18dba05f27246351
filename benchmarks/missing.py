"""EM with 15% blanks against no blanks, and its cost at ten times the rows: python -m benchmarks.missing"""

import tracemalloc

import numpy as np

import dagviz
from benchmarks.harness import print_table, timed, verdict
from dagviz.models.preparation import prepared

P, N, BLANK_SHARE, SEEDS = 20, 500, 0.15, range(20)


def with_blanks(rows: np.ndarray, seed: int) -> np.ndarray:
    return np.where(np.random.default_rng(seed).random(rows.shape) < BLANK_SHARE, np.nan, rows)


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


def main() -> None:
    accuracy()
    small, large = cost(N), cost(10 * N)
    rows = [
        [label, f"{few:.3g}", f"{many:.3g}", f"{many / few:.1f}×", verdict(many / few <= 10.5)]
        for label, few, many in zip(("Seconds", "Peak MB"), small, large, strict=True)
    ]
    print_table(["EM", f"n = {N:,}", f"n = {10 * N:,}", "Ratio", "In proportion"], rows)


if __name__ == "__main__":
    main()
