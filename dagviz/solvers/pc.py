"""The PC algorithm, from causal-learn with its defaults: stable, with Fisher's z test."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from causallearn.utils.cit import FisherZ
from causallearn.utils.PCUtils.Meek import meek
from causallearn.utils.PCUtils.SkeletonDiscovery import skeleton_discovery
from causallearn.utils.PCUtils.UCSepset import uc_sepset

from dagviz.graphs.constraints import Constraints
from dagviz.models.covariance import Covariance
from dagviz.solvers.baselines.causal_learn import Watch, run
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Result

_KEEP_EARLIER_COLLIDERS = 2


class _WatchedTest(FisherZ):
    def __init__(self, data: Covariance, watch: Watch):
        # The test reads only the correlations and n, so any rows of the right width will do.
        p = len(data.names)
        super().__init__(np.eye(p + 1, p))
        self.correlation_matrix, self.sample_size, self._watch = data.correlation, data.n or 0, watch

    def __call__(self, first: int, second: int, given: Sequence[int] = ()) -> Any:
        self._watch.tick(1)
        # With no degrees of freedom left, the test can reject nothing.
        return super().__call__(first, second, given) if self.sample_size > len(given) + 3 else 1.0


def pc(data: Covariance, constraints: Constraints, monitor: Monitor, *, alpha: float = 0.05) -> Result:
    def search(watch: Watch) -> np.ndarray:
        test = _WatchedTest(data, watch)
        watch.phase = "independence tests"
        graph = skeleton_discovery(test.data, alpha, test, show_progress=False, node_names=watch.node_names())
        # The next steps copy the graph, and would copy the test and its cache with it.
        graph.set_ind_test(None)
        watch.phase = "orienting"
        return meek(uc_sepset(graph, _KEEP_EARLIER_COLLIDERS)).G.graph

    message = f"PC kept the edges that no independence test at level {alpha:g} removed."
    return run("pc", search, data, constraints, monitor, message)
