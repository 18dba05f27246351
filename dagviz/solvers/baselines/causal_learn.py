"""What PC and GES share: watching a run of causal-learn, and turning its pattern into a result.

causal-learn has no callbacks. So the objects handed to it call a `Watch` whenever they are used,
and the watch ends the run by raising. Nothing global changes, so runs in other threads are unaffected.
"""

import time
from collections.abc import Callable

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.cpdag import extend_to_dag
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import edge_count_score
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Frame, Result, Status

_CHECK_SECONDS, _FRAME_SECONDS = 0.01, 0.25


class _StoppedError(Exception):
    pass


class Watch:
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


def run(
    method: str,
    search: Callable[[Watch], np.ndarray],
    data: Covariance,
    constraints: Constraints,
    monitor: Monitor,
    message: str,
) -> Result:
    """`search` returns causal-learn's marks: [i, j] is −1 for a tail at i, and 1 for an arrowhead."""
    if constraints.binding:
        raise InputError(f"The method '{method}' cannot keep to required or forbidden edges.")
    if data.n is None:
        raise InputError(f"The method '{method}' needs a sample size n, and a population has none.")
    p = len(data.names)
    watch = Watch(monitor, p)
    status: Status = "converged"
    try:
        watch.tick()
        marks = search(watch) if p > 1 else np.zeros((1, 1))
    except _StoppedError:
        marks = np.zeros((p, p))
        status, message = "stopped", f"Stopped on request. {method.upper()} gives no graph before its end."
    two_headed = (marks == 1) & (marks.T == 1)
    dag, consistent = extend_to_dag((marks == -1) | two_headed)
    if not consistent or two_headed.any():
        message += " No DAG has just the arrows and v-structures it found, so this one differs in some."
    weights, score = data.regress(dag)[0], edge_count_score(data, dag)
    monitor.report(Frame("result", watch.done if status == "stopped" else 1.0, weights.copy(), score))
    return Result(weights, data.names, method, status, False, score, weights.copy(), message=message)
