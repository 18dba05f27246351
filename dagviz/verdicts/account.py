"""Whether the best graph at a given λ and δ is the sparsest one, for the population and for the sample."""

from typing import NamedTuple

import numpy as np

from dagviz.demonstrations.penalty_map import OptimumKind
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import edges
from dagviz.graphs.metrics import shd
from dagviz.inference.posterior.report import Posterior
from dagviz.inference.posterior.weighing import DRAWS, posterior
from dagviz.lazy import cached_property
from dagviz.models.study import Study
from dagviz.models.table import Table
from dagviz.solvers.fit import fit, watched_fit
from dagviz.solvers.methods import AUTO
from dagviz.solvers.monitor import UNWATCHED, Monitor
from dagviz.solvers.result import Result
from dagviz.verdicts.diagnosis import Evidence
from dagviz.verdicts.distribution import Distribution, Population


class Outcome(NamedTuple):
    """A quasi-MCP optimum, held against the population's E_min and the true graph."""

    verdict: OptimumKind
    certified: bool
    weights: np.ndarray
    spare_edges: int
    """How many more edges it has than E_min's graphs."""
    lost: list[tuple[int, int]]
    """The true edges whose ends it does not join."""
    in_mec: bool

    @property
    def minimal(self) -> bool:
        return self.verdict in (OptimumKind.MINIMAL, OptimumKind.SHRUNK)


class Account:
    """Everything here is computed on first use, and may raise InputError then."""

    def __init__(self, study: Study):
        self.study = study
        self._learned: Result | None = None
        self._posteriors: dict[int, Posterior] = {}

    @cached_property
    def sample(self) -> Distribution:
        return Distribution(self.study.covariance, self.study.truth, self.study.knowledge)

    @cached_property
    def population(self) -> Population:
        """That of the drawn model, read as linear Gaussian. The sample is from it if `study.sem` is known."""
        return Population(self.study.drawn, self.study.population)

    @property
    def best_known(self) -> Distribution:
        return self.sample if self.study.upload else self.population

    @property
    def has_target(self) -> bool:
        """Whether the data come from a population whose E_min is known."""
        return self.study.sem is not None and not self.population.obstacle

    def learned(self, monitor: Monitor = UNWATCHED) -> Result:
        """The best graph by the edge-count score, from all rows, with any experiments and knowledge."""
        study = self.study
        if not (study.experiments or study.has_categories) and self.sample.searchable:
            return self.sample.edge_count_optimum(monitor=monitor)
        if self._learned is None or self._learned.status == "stopped":
            self._learned = self.learned_from(study.all_rows, monitor)
        return self._learned

    def learned_from(self, rows: Table, monitor: Monitor) -> Result:
        study = self.study
        if not study.has_categories:
            return watched_fit(monitor, rows.covariance, AUTO, knowledge=study.knowledge, seed=study.seed)
        return fit(
            rows,
            AUTO,
            study.family.name,
            study.seed,
            knowledge=study.knowledge,
            progress=monitor.report,
            stop=monitor.stopped,
        )

    def posterior(self, monitor: Monitor = UNWATCHED, draws: int = DRAWS) -> Posterior:
        """Every DAG weighed by all rows, with any experiments and knowledge. A stop raises InputError."""
        if draws not in self._posteriors:
            study = self.study
            self._posteriors[draws] = posterior(
                study.all_rows,
                study.seed,
                draws=draws,
                model=study.learning_family.name,
                knowledge=study.knowledge,
                progress=monitor.report,
                stop=monitor.stopped,
            )
        return self._posteriors[draws]

    def evidence(
        self, pair: tuple[float, float], optimum: np.ndarray | None, best: np.ndarray | None
    ) -> Evidence:
        """For judging a solver's result, beside the quasi-MCP and the edge-count optimum of its data."""
        study = self.study
        constraints = study.knowledge.constraints(study.names) if study.knowledge else None
        population = self.population.data if study.sem else None
        confounded = study.confounded or (study.reference is not None and study.reference.kind == "admg")
        return Evidence(constraints, population, best, pair, optimum, confounded=confounded)

    def outcome(
        self,
        distribution: Distribution,
        lam: float,
        delta: float,
        scaling: str = "raw",
        monitor: Monitor = UNWATCHED,
    ) -> Outcome:
        population, optimum = self.population, distribution.optimum(lam, delta, scaling, monitor)
        dag = optimum.weights != 0
        return Outcome(
            population.verdict(lam, delta, scaling)
            if distribution is population
            else population.place_of(dag),
            optimum.certified,
            optimum.weights,
            int(dag.sum()) - population.members().min_edges,
            edges((population.truth != 0) & ~dag & ~dag.T),
            shd(optimum.cpdag, cpdag(population.truth)) == 0,
        )
