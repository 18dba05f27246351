"""Counting all orders by subsets, against visiting them. Run: python -m benchmarks.equivalence"""

from collections import Counter
from functools import partial
from itertools import permutations

import numpy as np

from benchmarks.harness import print_table, timed, verdict
from benchmarks.memory import peak_megabytes
from dagviz import EquivalenceClass, random_sem
from dagviz.equivalence.catalogue import catalogue

SEEDS = range(5)


def cholesky_loop(covariance: np.ndarray) -> dict[int, int]:
    """The plain way: permute Θ, factor it, and count the entries below the diagonal."""
    precision, p = np.linalg.inv(covariance), len(covariance)
    return Counter(
        int(np.count_nonzero(np.abs(np.linalg.cholesky(precision[np.ix_(order, order)])) > 1e-9)) - p
        for order in permutations(range(p))
    )


def histogram(covariance: np.ndarray) -> dict[int, int]:
    return EquivalenceClass(covariance).orders_by_edge_count


def minimal_and_tau(covariance: np.ndarray) -> object:
    eq = EquivalenceClass(covariance)
    return eq.minimal_classes, next(eq.minimal()), eq.tau


def all_members(covariance: np.ndarray) -> object:
    return catalogue(EquivalenceClass(covariance))


def main() -> None:
    small = random_sem(8, 2).covariance()
    counts, first_seconds = timed(lambda: (histogram(small), minimal_and_tau(small))[0])
    print(f"First use, compiling or loading compiled code: {first_seconds:.1f} s")
    print(f"Both ways give the same histogram at p = 8: {counts == cholesky_loop(small)}")
    jobs = [
        ("numpy Cholesky loop", 8, cholesky_loop),
        ("histogram", 16, histogram),
        ("histogram", 18, histogram),
        ("E_min and τ", 20, minimal_and_tau),
        ("all distinct members", 9, all_members),
    ]
    seconds = [
        np.mean([timed(partial(job, random_sem(p, 2, seed=seed).covariance()))[1] for seed in SEEDS])
        for _, p, job in jobs
    ]
    print(f"\nER2, mean of {len(SEEDS)} models")
    rows = [[label, p, f"{mean:.3f} s"] for (label, p, _), mean in zip(jobs, seconds, strict=True)]
    print_table(["Job", "p", "Time"], rows)
    share = float(seconds[1] / seconds[0])
    print(f"The histogram at p = 16 takes {share:.3f} of the loop's time; target 0.2: {verdict(share < 0.2)}")
    peak = peak_megabytes(
        "dagviz.EquivalenceClass(dagviz.random_sem(18, 2).covariance()).orders_by_edge_count"
    )
    print(f"The histogram at p = 18 peaks at {peak:.0f} MB; target 1 GB: {verdict(peak <= 1000)}")


if __name__ == "__main__":
    main()
