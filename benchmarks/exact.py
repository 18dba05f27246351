"""The exact solver against causal-learn's exact search. Run: python -m benchmarks.exact"""

from functools import partial

import numpy as np
from causallearn.search.ScoreBased.ExactSearch import bic_exact_search

import dagviz
from benchmarks.harness import compile_seconds, print_table, timed, verdict
from benchmarks.memory import peak_megabytes

N, SEEDS = 1000, range(5)
BIC_PRICE = np.log(N) / (2 * N)


def against_causal_learn(p: int) -> None:
    rows, times, same = [], [], []
    for seed in SEEDS:
        data = dagviz.random_sem(p, 2, seed=seed).sample(N, seed)
        # The peer fits no intercept, so both get centred data.
        data -= data.mean(axis=0)
        ours, our_seconds = timed(partial(dagviz.fit, data, "exact", price=BIC_PRICE))
        (peer, _), peer_seconds = timed(partial(bic_exact_search, data))
        times.append((our_seconds, peer_seconds))
        same.append(np.array_equal(ours.cpdag, dagviz.cpdag(peer)))
        ratio = peer_seconds / our_seconds
        rows.append(
            [seed, f"{our_seconds * 1000:.2f} ms", f"{peer_seconds:.2f} s", f"{ratio:.0f}×", same[-1]]
        )
    print(f"\nER2, p = {p}, n = {N}, at the BIC price")
    print_table(["Seed", "exact", "bic_exact_search", "Faster", "Same CPDAG"], rows)
    our_total, peer_total = np.sum(times, axis=0)
    ratio = peer_total / our_total
    print(
        f"In all {ratio:.0f}× faster; target 1000× and the same CPDAG: {verdict(ratio >= 1000 and all(same))}"
    )


def at_the_limit() -> None:
    rows = []
    data = dagviz.random_sem(20, 2).sample(N)
    for label, options in [("edge count", {}), ("quasi-MCP, λ = 0.4, δ = 0.2", {"lam": 0.4, "delta": 0.2})]:
        dagviz.fit(data[:, :4], "exact", **options)
        seconds = timed(partial(dagviz.fit, data, "exact", **options))[1]
        peak = peak_megabytes(f"dagviz.fit(dagviz.random_sem(20, 2).sample({N}), 'exact', **{options})")
        rows.append([label, f"{seconds:.2f} s", f"{peak:.0f} MB", verdict(peak <= 600)])
    print(f"\nER2, p = 20, n = {N}")
    print_table(["Score", "Time", "Peak memory", "Within 600 MB"], rows)


if __name__ == "__main__":
    print(f"Compile time, once: {compile_seconds('exact'):.1f} s")
    dagviz.fit(dagviz.preset("diamond").sample(N), "exact")
    against_causal_learn(12)
    at_the_limit()
