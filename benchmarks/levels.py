"""How often the model check refutes the true graph at the 5% level, with and without its correction."""

import numpy as np
from scipy import special

import dagviz
from dagviz.graphs.dag import topological_order
from dagviz.inference.model_check import LEVEL, misfit_of
from dagviz.models.noise import NOISES

SIZES = ((8, 12), (8, 25), (20, 100), (50, 200), (100, 500))
MODELS, SAMPLES = 20, 100


def refuted(p: int, n: int, noise: str) -> np.ndarray:
    """The shares with the correction, and without it."""
    found = []
    for seed in range(1000, 1000 + MODELS):
        sem = dagviz.random_sem(p, 2, seed=seed, weight_range=(0.2, 0.8))
        dag = sem.weights != 0
        order = np.array(topological_order(dag))
        for draw in range(SAMPLES):
            rows = dagviz.Table(sem.sample(n, seed * SAMPLES + draw, noise), sem.names)
            misfit = misfit_of(rows.covariance, dag, order)
            found.append((misfit.p_value, special.chdtrc(misfit.df, misfit.chi2)))
    return np.mean(np.array(found) < LEVEL, axis=0)


if __name__ == "__main__":
    print(f"| p, n | {' | '.join(NOISES)} | Uncorrected, {next(iter(NOISES))} |")
    for p, n in SIZES:
        shares = [refuted(p, n, noise) for noise in NOISES]
        print(f"| {p}, {n} | {' | '.join(f'{share[0]:.1%}' for share in shares)} | {shares[0][1]:.0%} |")
