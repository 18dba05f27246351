"""A rotation's frames, in the data's own order and units. Watching changes nothing in the run."""

import numpy as np

from dagviz.models.covariance import Covariance
from dagviz.scores.acyclicity import trace_exp
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Frame
from dagviz.solvers.rotation.factor import Factor, likelihood
from dagviz.solvers.rotation.turning import penalty

# In widths. A smaller entry is sampling noise or heat, and is not drawn as an edge.
_VISIBLE = 3


class Camera:
    def __init__(self, data: Covariance, order: np.ndarray, price: float, width: float, monitor: Monitor):
        self._data, self._order, self._price, self._width, self._monitor = data, order, price, width, monitor
        self._units, self._last = data.scales / data.scales[:, None], np.zeros(0)

    def refit(self, dag: np.ndarray) -> np.ndarray:
        places = np.argsort(self._order)
        return self._data.regress(dag[np.ix_(places, places)])[0]

    def acyclic(self, phase: str, done: float, dag: np.ndarray) -> None:
        if self._monitor.watching:
            weights, self._last = self.refit(dag), dag
            loss = likelihood(self._data.correlation, weights / self._units)
            self._monitor.report(Frame(phase, done, weights, loss + self._price * dag.sum(), loss=loss))

    def progress(self, phase: str, done: float, dag: np.ndarray) -> None:
        """With the graph only if it is new."""
        if dag is self._last:
            self._monitor.report(Frame(phase, done))
        else:
            self.acyclic(phase, done, dag)

    def turning(self, phase: str, done: float, dag: np.ndarray, factor: Factor) -> None:
        """`dag`, with the factor's equations in place of its own."""
        if not self._monitor.watching:
            return
        m, variables = len(factor.columns), self._order[factor.variables]
        whole = self.refit(dag) / self._units
        whole[:, variables[:m]] = 0
        edges = np.count_nonzero(whole) + max(penalty(factor.columns, self._width) - m, 0)
        shown, cells = whole.copy(), np.ix_(variables, variables[:m])
        whole[cells], shown[cells] = factor.slopes(), factor.slopes(_VISIBLE * self._width)
        loss, h = likelihood(self._data.correlation, whole), trace_exp(shown**2, np.empty_like(shown))
        self._monitor.report(
            Frame(phase, done, shown * self._units, loss + self._price * edges, h, loss=loss)
        )
