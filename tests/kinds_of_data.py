"""Simulated ranks and categories, with the truth behind them."""

import numpy as np
import pandas as pd
from scipy import special

import dagviz
from dagviz.graphs.dag import topological_order
from dagviz.models.categorical import random_network

CUTS = {2: [0.3], 3: [-0.3, 1.2], 5: [-1.3, -0.5, 0.3, 1.1]}
STRONG_CHAIN = dagviz.LinearSEM(np.diag([1.5, 1.5], 1), np.ones(3))


def standardized(sem):
    scales = np.sqrt(np.diag(sem.covariance()))
    return dagviz.LinearSEM(sem.weights * scales[:, None] / scales, sem.noise_variances / scales**2)


def ranked(sem, n, seed, levels=5, every=1):
    """Rows of the standardized model with every so many columns cut into levels, and those columns."""
    frame = pd.DataFrame(standardized(sem).sample(n, seed), columns=sem.names)
    ranks = list(sem.names[::every])
    frame[ranks] = np.digitize(frame[ranks], CUTS[levels])
    return frame, ranks


def categorical(sem, n, seed):
    return random_network(sem, seed).sample(n, seed)


def mixed(sem, n, seed, levels=(0, 3, 2)):
    """The columns take turns at having so many levels, with 0 for a number. Categories are logistic."""
    rng, terms, frame = np.random.default_rng(seed), {}, {}
    for node in topological_order(sem.weights != 0):
        size = levels[node % len(levels)]
        inputs = np.column_stack([np.ones(n), *(terms[j] for j in np.flatnonzero(sem.weights[:, node]))])
        means = inputs @ rng.normal(size=(inputs.shape[1], max(size, 1)))
        if size:
            codes = (means + rng.gumbel(size=means.shape)).argmax(axis=1)
            terms[node], frame[sem.names[node]] = np.eye(size)[codes][:, 1:], pd.Categorical(codes)
        else:
            values = means[:, 0] + rng.normal(size=n)
            terms[node], frame[sem.names[node]] = values / 2, values
    return pd.DataFrame(frame)[list(sem.names)]


def confounded(n, seed, two_level_cause, two_level_outcome, base=0.0):
    """A site and a sex drive both the dose and the outcome. Also returns the true average effect."""

    def draw(rng, rows):
        site, sex = rng.choice(3, rows, p=[0.5, 0.35, 0.15]), rng.integers(2, size=rows)
        pull = np.array([-0.8, 1.0, 0.0])[site] + 0.5 * sex
        dose = rng.random(rows) < special.expit(pull) if two_level_cause else pull + rng.normal(size=rows)
        return site, sex, dose * 1.0, base + np.array([-1.0, 1.0, 0.0])[site] - 0.7 * sex

    link, rng = special.expit if two_level_outcome else np.asarray, np.random.default_rng(seed)
    site, sex, dose, rest = draw(rng, n)
    mean = link(rest + 0.8 * dose)
    outcome = rng.random(n) < mean if two_level_outcome else mean + rng.normal(size=n) * (1 + site)
    frame = pd.DataFrame({"site": pd.Categorical(site), "sex": sex, "dose": dose, "outcome": outcome * 1.0})
    *_, doses, rests = draw(np.random.default_rng(0), 20_000)
    low, step = (0.0, 1.0) if two_level_cause else (doses, 1e-4)
    return frame, float((link(rests + 0.8 * (low + step)) - link(rests + 0.8 * low)).mean() / step)
