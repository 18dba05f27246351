"""causal-learn's PC, GES and FCI as methods.

Its matrix has at [i, j] the mark at i: −1 for a tail, 1 for a head and 2 for a circle.
"""

from typing import Any

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.marks import CIRCLE, HEAD, NO_EDGE, TAIL
from dagviz.graphs.patterns import extend_to_dag
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import edge_count_score
from dagviz.solvers.baselines.elsewhere import Search
from dagviz.solvers.learner_process import Program
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.pag_result import PagResult
from dagviz.solvers.result import Frame, Result, Status

_SEARCH = Program("dagviz.solvers.baselines.causal_learn:search")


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
    p = len(data.names)
    if (theirs := Search("FCI", monitor, p).run(_SEARCH, "FCI", data.correlation, data.n, alpha)) is None:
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


def _run(label: str, data: Covariance, monitor: Monitor, message: str, *settings: Any) -> Result:
    p = len(data.names)
    search = Search(label, monitor, p)
    status: Status = "converged"
    marks = search.run(_SEARCH, label, data.correlation, data.n, *settings)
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
    monitor.report(Frame("result", search.done if status == "stopped" else 1.0, weights.copy(), score))
    return Result(weights, data.names, status, message, score=score, pattern=pattern)
