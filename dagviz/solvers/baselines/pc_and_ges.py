"""PC, GES and FCI as methods.

causal-learn's searches are plain Python, which holds the interpreter lock, and they never ask whether to
stop. So they run in a process of their own, like a user's learner. Only that process imports causal-learn.
"""

import time
from typing import Any

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.marks import CIRCLE, HEAD, NO_EDGE, TAIL
from dagviz.graphs.patterns import extend_to_dag
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import edge_count_score
from dagviz.solvers import learner_process
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.pag_result import PagResult
from dagviz.solvers.result import Frame, Result, Status

_SEARCH = learner_process.Program("dagviz.solvers.baselines.causal_learn:search")
_FRAME_SECONDS = 0.25
# With p variables, the progress bar is half full after p² times this.
_SECONDS_A_PAIR = 0.003


def pc(data: Covariance, _: Constraints, monitor: Monitor, *, alpha: float = 0.05) -> Result:
    message = f"PC removed each edge whose two variables passed a test of independence at level {alpha:g}."
    return _run("PC", data, monitor, message, alpha)


def ges(data: Covariance, _: Constraints, monitor: Monitor) -> Result:
    return _run(
        "GES",
        data,
        monitor,
        "GES added edges, and then removed edges, for as long as that improved its score, the BIC.",
    )


def fci(data: Covariance, _: Constraints, monitor: Monitor, *, alpha: float = 0.05) -> PagResult:
    wait = _Wait(monitor, p := len(data.names))
    if (theirs := _marks("FCI", data, wait, (alpha,))) is None:
        message = "Stopped on request. FCI gives no graph before its end."
        return PagResult(data.names, "stopped", message, pag_marks=np.zeros((p, p), np.uint8))
    marks, selection = pag_from_fci(theirs)
    message = f"FCI removed each edge whose two variables passed a test of independence at level {alpha:g}."
    if selection:
        message += (
            " It put some edges down to selection bias: rows that were chosen by a common effect. dagviz "
            "assumes that there is none, so those edges have a circle at each end."
        )
    monitor.report(Frame("result", 1.0))
    return PagResult(data.names, message=message, pag_marks=marks)


def pag_from_fci(theirs: np.ndarray) -> tuple[np.ndarray, bool]:
    """Our marks, and whether any tail became a circle because its edge had no arrowhead."""
    marks = np.select([theirs.T == 2, theirs.T == 1, theirs.T == -1], [CIRCLE, HEAD, TAIL], NO_EDGE)
    headless = (marks == TAIL) & (marks.T != HEAD)
    return np.where(headless, CIRCLE, marks), bool(headless.any())


class _Wait:
    """Reports progress while the other process works. The share done is a guess from the time taken."""

    def __init__(self, monitor: Monitor, p: int):
        self._monitor, self._halfway = monitor, _SECONDS_A_PAIR * p**2
        self._started, self._next_frame = time.monotonic(), 0.0
        self.done = 0.0

    def stopped(self) -> bool:
        if (waited := time.monotonic() - self._started) >= self._next_frame:
            self._next_frame, self.done = waited + _FRAME_SECONDS, 0.95 * waited / (waited + self._halfway)
            self._monitor.report(Frame("search", self.done))
        return self._monitor.stopped()


def _run(label: str, data: Covariance, monitor: Monitor, message: str, *settings: Any) -> Result:
    p = len(data.names)
    wait = _Wait(monitor, p)
    status: Status = "converged"
    marks = _marks(label, data, wait, settings)
    if marks is None:
        marks = np.zeros((p, p))
        status, message = "stopped", f"Stopped on request. {label} gives no graph before its end."
    two_headed = (marks == 1) & (marks.T == 1)
    dag, consistent = extend_to_dag(pattern := (marks == -1) | two_headed)
    if not consistent or two_headed.any():
        message += (
            " No DAG has just the arrows and v-structures it found. Where a DAG is needed, a similar one "
            "stands in."
        )
    weights, score = data.regress(dag)[0], edge_count_score(data, dag)
    monitor.report(Frame("result", wait.done if status == "stopped" else 1.0, weights.copy(), score))
    return Result(weights, data.names, status, message, score=score, pattern=pattern)


def _marks(label: str, data: Covariance, wait: _Wait, settings: tuple[Any, ...]) -> np.ndarray | None:
    """As causal-learn has them: [i, j] is −1 for a tail at i, 1 for a head and 2 for a circle, or None."""
    if wait.stopped():
        return None
    if len(data.names) == 1:
        return np.zeros((1, 1))
    try:
        return learner_process.ask(_SEARCH, (label, data.correlation, data.n, *settings), wait.stopped)
    except InputError as error:
        raise InputError(f"causal-learn's {label} failed. {error}") from None
