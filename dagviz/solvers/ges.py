"""Greedy equivalence search (GES), from causal-learn with its default score, BIC."""

import numpy as np
from causallearn.search.ScoreBased import GES

from dagviz.graphs.constraints import Constraints
from dagviz.models.covariance import Covariance
from dagviz.solvers.baselines.causal_learn import Watch, run
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Result


def ges(data: Covariance, constraints: Constraints, monitor: Monitor) -> Result:
    def search(watch: Watch) -> np.ndarray:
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

    return run(
        "ges", search, data, constraints, monitor, "GES added, then removed, edges while BIC improved."
    )
