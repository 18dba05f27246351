"""Learners as users might write them, good and bad."""

import os
import sys
import time

import numpy as np


def by_variance(rows):
    from CausalDisco.baselines import var_sort_regress

    return var_sort_regress(rows)


def by_correlation(rows):
    print("Learners chatter.")
    strong = np.abs(np.corrcoef(rows.T)) > 0.3
    return np.triu(strong, 1)


def by_covariance(rows):
    return np.triu(np.abs(np.cov(rows.T)) > 0.3, 1)


_COIN = np.random.default_rng(0)


def by_coin(rows):
    return np.triu(_COIN.random((rows.shape[1],) * 2) < 0.5, 1)


def ring(rows):
    """Undirected, and no DAG's CPDAG."""
    step = np.roll(np.eye(rows.shape[1]), 1, axis=1)
    return step + step.T


def exits(rows):
    sys.exit("no licence")


def crashes(rows):
    os._exit(7)


def sleeps(rows):
    if path := os.environ.get("LEARNER_PID_FILE"):
        with open(path, "w") as file:
            file.write(str(os.getpid()))
    time.sleep(600)
