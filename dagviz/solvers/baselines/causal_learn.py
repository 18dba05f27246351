"""PC and GES, from causal-learn with its defaults: stable PC with Fisher's z test, and GES with BIC.

causal-learn has no callbacks. So the objects handed to it call a `_Watch` whenever they are used,
and the watch ends the run by raising. Nothing global changes, so runs in other threads are unaffected.
This is the one use of causal-learn's inner parts, and tests/test_internals.py fails when they change.
"""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from causallearn.search.ScoreBased import GES
from causallearn.utils.cit import FisherZ
from causallearn.utils.PCUtils.Meek import meek
from causallearn.utils.PCUtils.SkeletonDiscovery import skeleton_discovery
from causallearn.utils.PCUtils.UCSepset import uc_sepset

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.cpdag import extend_to_dag
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import edge_count_score
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Frame, Result, Status

_KEEP_EARLIER_COLLIDERS = 2
_CHECK_SECONDS, _FRAME_SECONDS = 0.01, 0.25


class _StoppedError(Exception):
    pass


class _Watch:
    def __init__(self, monitor: Monitor, p: int):
        self._monitor, self._p = monitor, p
        self._next_check = self._next_frame = 0.0
        self._work = 0
        self.phase = "search"

    @property
    def done(self) -> float:
        """A guess: the number of tests or scores is not known beforehand."""
        return 0.95 * self._work / (self._work + 10 * self._p**2)

    def tick(self, work: int = 0) -> None:
        self._work += work
        if (now := time.monotonic()) < self._next_check:
            return
        self._next_check = now + _CHECK_SECONDS
        if now >= self._next_frame:
            self._next_frame = now + _FRAME_SECONDS
            self._monitor.report(Frame(self.phase, self.done))
        if self._monitor.stopped():
            raise _StoppedError

    def node_names(self) -> list[str]:
        """Names that tick when hashed, as they are throughout causal-learn's slow graph operations."""
        tick = self.tick

        class Name(str):
            def __hash__(self) -> int:
                tick()
                return str.__hash__(self)

        return [Name(i) for i in range(self._p)]


def _run(
    label: str,
    search: Callable[[_Watch], np.ndarray],
    data: Covariance,
    monitor: Monitor,
    message: str,
) -> Result:
    """`search` returns causal-learn's marks: [i, j] is −1 for a tail at i, and 1 for an arrowhead."""
    p = len(data.names)
    watch = _Watch(monitor, p)
    status: Status = "converged"
    try:
        watch.tick()
        marks = search(watch) if p > 1 else np.zeros((1, 1))
    except _StoppedError:
        marks = np.zeros((p, p))
        status, message = "stopped", f"Stopped on request. {label} gives no graph before its end."
    two_headed = (marks == 1) & (marks.T == 1)
    dag, consistent = extend_to_dag((marks == -1) | two_headed)
    if not consistent or two_headed.any():
        message += " No DAG has just the arrows and v-structures it found, so this one differs in some."
    weights, score = data.regress(dag)[0], edge_count_score(data, dag)
    monitor.report(Frame("result", watch.done if status == "stopped" else 1.0, weights.copy(), score))
    return Result(weights, data.names, status, message, score=score)


class _WatchedTest(FisherZ):
    def __init__(self, data: Covariance, watch: _Watch):
        # The test reads only the correlations and n, so any rows of the right width will do.
        p = len(data.names)
        super().__init__(np.eye(p + 1, p))
        self.correlation_matrix, self.sample_size, self._watch = data.correlation, data.n or 0, watch

    def __call__(self, first: int, second: int, given: Sequence[int] = ()) -> Any:
        self._watch.tick(1)
        # With no degrees of freedom left, the test can reject nothing.
        return super().__call__(first, second, given) if self.sample_size > len(given) + 3 else 1.0


def pc(data: Covariance, _: Constraints, monitor: Monitor, *, alpha: float = 0.05) -> Result:
    def search(watch: _Watch) -> np.ndarray:
        test = _WatchedTest(data, watch)
        watch.phase = "independence tests"
        graph = skeleton_discovery(test.data, alpha, test, show_progress=False, node_names=watch.node_names())
        # The next steps copy the graph, and would copy the test and its cache with it.
        graph.set_ind_test(None)
        watch.phase = "orienting"
        return meek(uc_sepset(graph, _KEEP_EARLIER_COLLIDERS)).G.graph

    message = f"PC kept the edges that no independence test at level {alpha:g} removed."
    return _run("PC", search, data, monitor, message)


def ges(data: Covariance, _: Constraints, monitor: Monitor) -> Result:
    def search(watch: _Watch) -> np.ndarray:
        class ScoreParameters(dict[str, float]):
            """Read for each new score."""

            def __getitem__(self, key: str) -> float:
                watch.tick(1)
                return super().__getitem__(key)

        class NoParentLimit(float):
            """Compared for each candidate edge, even when its scores are cached."""

            def __ge__(self, parents: float) -> bool:
                watch.tick()
                return True

        record = GES.ges(
            cov=data.correlation,
            n=data.n,
            maxP=NoParentLimit("inf"),
            parameters=ScoreParameters(),
            node_names=watch.node_names(),
        )
        return record["G"].graph

    return _run("GES", search, data, monitor, "GES added, then removed, edges while BIC improved.")
