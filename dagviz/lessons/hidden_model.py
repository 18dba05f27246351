"""The model that a find-the-graph exercise hides."""

from itertools import islice

import numpy as np

from dagviz.graphs.cpdag import cpdag
from dagviz.lessons.course import Exercise
from dagviz.lessons.short_tasks import random_graphs
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM

_TRIES, _STRONG_ENOUGH = 100, 0.11


def hidden_model(exercise: Exercise) -> LinearSEM:
    return _by_name(exercise.model.sem) if exercise.model else _random_model(exercise)


def weakest_clue(sem: LinearSEM) -> float:
    """The smallest partial correlation that a student needs to see as not zero.

    Those are of neighbours, given anything, and of two with a common neighbour, given what leaves that open.
    """
    dag, p = (sem.weights != 0).astype(int), len(sem.names)
    # For every set at once: a pair in it is given the rest of it.
    inside = (np.arange(2**p)[:, None] >> np.arange(p) & 1)[:, None, :]
    pairs = inside * inside.transpose(0, 2, 1) > 0
    precisions = np.linalg.inv(np.where(pairs, Covariance(sem.covariance()).correlation, np.eye(p)))
    scales = np.sqrt(np.diagonal(precisions, axis1=1, axis2=2))
    sizes = np.abs(precisions) / scales[:, :, None] / scales[:, None, :]
    joined, outside = dag + dag.T, 1 - inside
    opened = (dag * inside) @ dag.T + (joined * outside) @ joined - (dag * outside) @ dag.T
    return float(sizes[pairs & (joined + opened > 0)].min(initial=1))


def _random_model(exercise: Exercise) -> LinearSEM:
    """One whose data speak clearly, and leave a direction for an experiment to settle."""
    rng, graphs = random_graphs(exercise)
    tried = []
    for dag in islice((dag for dag in graphs if (cpdag(dag) & dag.T).any()), _TRIES):
        weights = dag * rng.uniform(0.6, 1.1, dag.shape) * rng.choice([-1, 1], dag.shape)
        # In standard units, or the variances would give the order away.
        scales = np.sqrt(np.diag(LinearSEM(weights, np.ones(len(dag))).covariance()))
        sem = LinearSEM(weights * scales[:, None] / scales, scales**-2)
        tried.append((weakest_clue(sem), sem))
        if tried[-1][0] >= _STRONG_ENOUGH:
            break
    return max(tried, key=lambda each: each[0])[1]


def _by_name(sem: LinearSEM) -> LinearSEM:
    """People draw causes first, so the order of a model's nodes would give it away."""
    order = sorted(range(len(sem.names)), key=lambda node: sem.names[node].casefold())
    return LinearSEM(
        sem.weights[np.ix_(order, order)], sem.noise_variances[order], [sem.names[k] for k in order]
    )
