"""Learning from three experiments against the gies package, and effects against the fit at p = 500."""

import argparse
from functools import partial

import gies
import numpy as np

import dagviz
from benchmarks.harness import print_table, timed, verdict
from dagviz.models.conditions import experiment_rows
from dagviz.models.noise import GAUSSIAN

ROWS, EXPERIMENTS, FASTER = 1000, 3, 10


def trial(p: int, seed: int) -> list[float]:
    """Our SHD from the true essential graph and our seconds, and then the peer's."""
    sem = dagviz.random_sem(p, 2, seed=seed)
    nodes = np.random.default_rng(seed).permutation(p)[:EXPERIMENTS].tolist()
    blocks = [sem.sample(ROWS, seed), *(experiment_rows(sem, node, ROWS, seed, GAUSSIAN) for node in nodes)]
    labels, targets = np.repeat([-1, *nodes], ROWS), [[node] for node in nodes]
    named = {node: [sem.names[node]] for node in nodes}
    ours, seconds = timed(lambda: dagviz.fit(np.vstack(blocks), conditions=labels, targets=named).pdag)
    (theirs, _), peer_seconds = timed(lambda: gies.fit_bic(blocks, [[], *targets]))
    truth = dagviz.cpdag(sem, targets)
    return [dagviz.shd(ours, truth), seconds, dagviz.shd(theirs != 0, truth), peer_seconds]


def effects_at_500() -> None:
    table = dagviz.Table(dagviz.random_sem(500, 2).sample(ROWS), dagviz.random_sem(500, 2).names)
    result, seconds = timed(lambda: dagviz.fit(table))
    open_edges = np.argwhere(result.pdag & result.pdag.T).tolist()
    slowest = max(timed(partial(dagviz.effects, result, table, *edge))[1] for edge in open_edges)
    row = [f"{seconds:.1f} s", len(open_edges), f"{slowest:.3f} s", verdict(slowest < seconds)]
    print_table(["The fit at p = 500", "Pairs tried", "The slowest effects", "Under the fit"], [row])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10, help="data sets at each size (10)")
    seeds, rows = range(parser.parse_args().seeds), []
    for method in ("exact", "order-search"):
        dagviz.effects(dagviz.fit(warm := dagviz.preset("chain").sample(100), method), warm, 0, 1)
    for p in (10, 20):
        ours, seconds, theirs, peer_seconds = np.mean([trial(p, seed) for seed in seeds], axis=0)
        met = verdict(ours <= theirs and peer_seconds >= FASTER * seconds)
        times = f"{seconds:.3f} s", f"{peer_seconds:.1f} s", f"{peer_seconds / seconds:.0f}×"
        rows.append([p, f"{ours:.1f}", f"{theirs:.1f}", *times, met])
    print_table(["ER2, p", "SHD", "gies's", "Time", "gies's", "Faster", "Target"], rows)
    effects_at_500()


if __name__ == "__main__":
    main()
