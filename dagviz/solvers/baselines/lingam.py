"""causal-learn's DirectLiNGAM as a method (Shimizu et al., JMLR 2011).

If the noise is not Gaussian, only a variable with no parents is independent of what the others leave over
after regression on it. That gives a causal order, one variable at a time, and a lasso picks the edges.
"""

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.constraints import Constraints
from dagviz.models.table import Table
from dagviz.solvers.baselines.elsewhere import Search
from dagviz.solvers.learner_process import Program
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Frame, Result

_SEARCH = Program("dagviz.solvers.baselines.direct_lingam:search")
_MESSAGE = (
    "DirectLiNGAM took the direction of each arrow from the shape of the noise. If the noise is Gaussian, "
    "those directions are guesses."
)


def lingam(data: Table, _: Constraints, monitor: Monitor) -> Result:
    if data.ordinal:
        raise InputError(
            f"DirectLiNGAM reads the shape of each variable's noise, and {quoted(data.ordinal)} is a rank, "
            "whose levels do not show it. Choose another method."
        )
    p = len(data.names)
    if len(data.values) <= p + 1:
        raise InputError(f"DirectLiNGAM needs at least {p + 2} rows for {p} variables.")
    # Standardized, so that its choice of edges has no units.
    found = Search("DirectLiNGAM", monitor, p).run(_SEARCH, data.standardized().values)
    if found is None:
        message = "Stopped on request. DirectLiNGAM gives no graph before its end."
        return Result(np.zeros((p, p)), data.names, "stopped", message)
    weights = data.covariance.regress(dag := found != 0)[0]
    monitor.report(Frame("result", 1.0, weights.copy()))
    return Result(weights, data.names, message=_MESSAGE, pattern=dag)
