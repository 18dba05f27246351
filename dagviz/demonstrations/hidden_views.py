"""A model's observed variables in three graphs: its MAG, its PAG, and the best DAG for unlimited rows."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from dagviz.graphs.graph import Graph, graph_of
from dagviz.graphs.hidden import mag, pag
from dagviz.graphs.markov import markov_class
from dagviz.models.study import Study
from dagviz.solvers.fit import watched_fit
from dagviz.solvers.methods import AUTO
from dagviz.solvers.monitor import UNWATCHED, Monitor

_MOST_MEMBERS = 500


class Views(NamedTuple):
    mag: Graph
    pag: Graph
    best: np.ndarray
    """The sparsest DAG that gives the observed covariance. Of its class, the nearest to the truth."""
    certified: bool


def hidden_views(study: Study, monitor: Monitor = UNWATCHED) -> Views:
    graph, truth = graph_of(study.full.weights != 0, study.full.names), study.drawn.weights != 0
    found = watched_fit(monitor, study.population, AUTO)
    best = max(islice(markov_class(found), _MOST_MEMBERS), key=lambda dag: (dag & truth).sum())
    return Views(mag(graph, study.hidden), pag(graph, study.hidden), best, found.certified)
