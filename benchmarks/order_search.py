"""The order search against flopsearch and the exact optimum. Run: python -m benchmarks.order_search"""

from functools import partial
from itertools import product

import flopsearch
import numpy as np

import dagviz
from benchmarks.harness import compile_seconds, print_table, timed, verdict
from dagviz.graphs.patterns import extend_to_dag
from dagviz.models.table import as_covariance
from dagviz.scores.edge_count import default_price, edge_count_score

N = 1000
PRICE = default_price(N)
KINDS = ("ER", "SF")
# Scores this close differ by rounding.
TIE = 1e-7


def race(p: int, kind: str, k: int, seed: int) -> tuple[float, ...]:
    """Seconds, score and SHD: ours, then the peer's, for each."""
    sem = dagviz.random_sem(p, k, kind, seed)
    data, truth = sem.sample(N, seed), dagviz.cpdag(sem.weights)
    ours, our_seconds = timed(partial(dagviz.fit, data, "order-search"))
    marks, peer_seconds = timed(partial(flopsearch.flop, data, 2.0, restarts=20))
    peer = np.asarray(marks) != 0
    peer_score = edge_count_score(as_covariance(data), extend_to_dag(peer)[0])
    distances = dagviz.shd(ours.cpdag, truth), dagviz.shd(peer, truth)
    return our_seconds, peer_seconds, ours.score, peer_score, *distances


def against_flopsearch(p: int, seeds: int) -> None:
    rows, faster, gaps = [], [], []
    for kind, k in product(KINDS, (1, 2, 4)):
        means = np.mean([race(p, kind, k, seed) for seed in range(seeds)], axis=0)
        our_seconds, peer_seconds, our_score, peer_score, our_shd, peer_shd = means
        faster.append(our_seconds < peer_seconds)
        gaps.append(our_score - peer_score)
        times = [f"{our_seconds:.3f} s", f"{peer_seconds:.3f} s", f"{peer_seconds / our_seconds:.1f}×"]
        rows.append([f"{kind}{k}", *times, f"{gaps[-1] / PRICE:+.2f}", f"{our_shd:.1f} / {peer_shd:.1f}"])
    print(
        f"\np = {p}, n = {N}, means of {seeds} seeds. A negative score gap, in prices, favours order-search"
    )
    print_table(["Graph", "order-search", "flopsearch", "Faster", "Score gap", "SHD, ours / peer"], rows)
    print(f"Less time in every cell: {verdict(all(faster))}")
    print(f"Mean score gap {np.mean(gaps) / PRICE:+.3f}; at least as good: {verdict(np.mean(gaps) <= TIE)}")


def against_exact(seeds: int) -> None:
    rows, hits = [], []
    for p in (4, 8, 12, 16):
        found = []
        for kind, k, seed in product(KINDS, (1, 2), range(seeds)):
            data = dagviz.random_sem(p, k, kind, seed).sample(N, seed)
            found.append(dagviz.fit(data, "order-search").score <= dagviz.fit(data, "exact").score + TIE)
        rows.append([p, f"{sum(found)} of {len(found)}"])
        hits += found
    print(f"\nER and SF, k = 1 and 2, n = {N}")
    print_table(["p", "Optimum found"], rows)
    print(f"In all {np.mean(hits):.1%}; target 95%: {verdict(np.mean(hits) >= 0.95)}")


def growth_with_rows(seeds: int) -> None:
    rows = []
    for method, n in product(("auto", "dagma", "logll-dagma"), (10**4, 10**5)):
        dagviz.fit(dagviz.preset("diamond").sample(N), method)
        seconds = []
        for seed in range(seeds):
            data = dagviz.random_sem(20, 2, seed=seed).sample(n, seed)
            whole = timed(partial(dagviz.fit, data, method))[1]
            covariance, reading = timed(partial(as_covariance, data))
            seconds.append((whole, reading, timed(partial(dagviz.fit, covariance, method))[1]))
        rows.append([method, n, *(f"{1000 * mean:.0f} ms" for mean in np.mean(seconds, axis=0))])
    print(f"\nER2, p = 20, means of {seeds} seeds")
    print_table(["Method", "n", "Fit from the data", "Covariance alone", "Fit from the covariance"], rows)


def at_the_limit() -> None:
    sem = dagviz.random_sem(500, 2)
    data = sem.sample(N)
    result, seconds = timed(partial(dagviz.fit, data, "order-search"))
    gap = (result.score - edge_count_score(as_covariance(data), sem.weights)) / PRICE
    distance = dagviz.shd(result.cpdag, dagviz.cpdag(sem.weights))
    print(f"\nER2, p = 500, n = {N}: {seconds:.1f} s, SHD {distance}, {gap:+.1f} prices from the true graph")


if __name__ == "__main__":
    print(f"Compile time, once: {compile_seconds('order-search'):.1f} s")
    dagviz.fit(dagviz.preset("diamond").sample(N), "order-search")
    against_flopsearch(20, seeds=20)
    against_flopsearch(50, seeds=5)
    against_flopsearch(100, seeds=5)
    against_exact(seeds=20)
    growth_with_rows(seeds=5)
    at_the_limit()
