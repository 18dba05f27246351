"""Other ways to pick one graph: a price that depends on p, and the posterior's likeliest edges.

Each is set beside the default `auto` on the same standardized data. It needs ecoli70.json in ../shared/data,
and takes about ten minutes on two cores.
"""

import argparse
import math

import numpy as np
from joblib import Parallel, delayed

import dagviz
from benchmarks.harness import ROOT, print_table

ROWS, FIRST_SEED, WEAK = 1000, 100, (0.1, 0.5)
ECOLI = ROOT.parent / "shared/data/networks/ecoli70.json"
MODELS = {
    "ecoli70, p = 46": lambda _: dagviz.read_model(ECOLI),
    "ER2, weak weights, p = 10": lambda seed: dagviz.random_sem(10, 2, seed=seed, weight_range=WEAK),
    "ER2, weak weights, p = 16": lambda seed: dagviz.random_sem(16, 2, seed=seed, weight_range=WEAK),
    "ER2, weak weights, p = 30": lambda seed: dagviz.random_sem(30, 2, seed=seed, weight_range=WEAK),
}


def likeliest_edges(found: dagviz.Posterior) -> np.ndarray:
    """For each pair, the likeliest of no edge, a line and the two arrows. That minimises the expected SHD."""
    choice = np.argmax([1 - found.adjacent, found.undirected, found.directed, found.directed.T], axis=0)
    return (choice == 1) | (choice == 2)


def distances(model: str, seed: int) -> dict[str, float]:
    sem = MODELS[model](seed)
    data = dagviz.Table(sem.sample(ROWS, seed), sem.names).standardized()
    bic, default, by_p = math.log(ROWS) / 2 / ROWS, math.log(ROWS) / ROWS, math.log(len(sem.names)) / ROWS
    prices = {
        "default": default,
        "BIC": bic,
        "BIC + log(p)/n": bic + by_p,
        "BIC + 2 log(p)/n": bic + 2 * by_p,
    }
    graphs = {name: dagviz.fit(data, price=price, seed=seed).cpdag for name, price in prices.items()}
    posteriors = {"Likeliest edges": bic, "The same, at the default price": default}
    found = {name: dagviz.posterior(data, seed, price=price) for name, price in posteriors.items()}
    graphs |= {name: likeliest_edges(each) for name, each in found.items()}
    shds = {name: dagviz.shd(graph, dagviz.cpdag(sem)) for name, graph in graphs.items()}
    return shds | {"mixed": sum(each.mixed for each in found.values())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="data sets for each model (20)")
    seeds, rows = range(FIRST_SEED, FIRST_SEED + parser.parse_args().seeds), []
    for model in MODELS:
        runs = Parallel(-1)(delayed(distances)(model, seed) for seed in seeds)
        default, *others, mixed = np.array([list(run.values()) for run in runs], float).T
        gains = [
            f"{(each - default).mean():+.1f} ± {np.std(each - default, ddof=1) / len(seeds) ** 0.5:.1f}"
            for each in others
        ]
        rows.append([model, f"{default.mean():.1f}", *gains, f"{mixed.sum():.0f} of {2 * len(seeds)}"])
    print_table(["Data", "The default's SHD", *list(runs[0])[1:-1], "Posteriors that mixed"], rows)


if __name__ == "__main__":
    main()
