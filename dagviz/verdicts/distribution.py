"""What a verdict can rest on: a sample or a population. Each answer is found once, and pages share it."""

from collections.abc import Callable, Hashable
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from dagviz.demonstrations.best_found import best_found
from dagviz.demonstrations.penalty_map import OptimumKind
from dagviz.demonstrations.small_optima import TIE
from dagviz.equivalence.equivalence_class import EquivalenceClass, regressions_of
from dagviz.equivalence.faithfulness import Faithfulness, SampleFaithfulness, check_faithfulness, check_sample
from dagviz.equivalence.minimality import Comparison, compare, is_minimal
from dagviz.equivalence.regressions import zero_cutoffs
from dagviz.errors import MAX_SUBSET_VARIABLES, InputError
from dagviz.graphs.knowledge import Knowledge
from dagviz.lazy import cached_property
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM
from dagviz.scores.edge_count import quasi_mcp_score
from dagviz.scores.penalties import edge_price
from dagviz.solvers.fit import watched_fit
from dagviz.solvers.monitor import UNWATCHED, Monitor
from dagviz.solvers.result import Result

T = TypeVar("T")
MOST_WINNERS = 100
_MOST_REMEMBERED = 24
_EXAMPLES = 6


class Zeros(NamedTuple):
    """What decides that a sample's weight is zero. With neither, none is."""

    alpha: float | None = None
    threshold: float | None = None


NO_TEST = Zeros()


class Distribution:
    """A covariance, with the true or reference graph and the knowledge that go with it."""

    scope = "sample"

    def __init__(self, data: Covariance, truth: np.ndarray | None = None, knowledge: Knowledge | None = None):
        self.data, self.truth, self.knowledge = data, truth, knowledge
        self.searchable = len(data.names) <= MAX_SUBSET_VARIABLES
        self._remembered: dict[Hashable, Any] = {}
        self._class: tuple[Zeros, EquivalenceClass] | None = None

    def scaled(self, scaling: str) -> Covariance:
        return self.data if scaling == "raw" else self.data.standardized()

    def members(self, zeros: Zeros = NO_TEST) -> EquivalenceClass:
        """E(Θ), which knowledge does not narrow. Only the latest is kept, for its tables are large."""
        if (kept := self._class) is None or kept[0] != zeros:
            kept = self._class = zeros, EquivalenceClass(self.data, **zeros._asdict())
        return kept[1]

    def comparison(self, zeros: Zeros = NO_TEST) -> Comparison:
        """E_min against the truth's class or, with no truth, against one of its own."""
        eq = self.members(zeros)
        return self._once(
            ("comparison", zeros),
            lambda: compare(eq, eq.minimal_classes[0] if self.truth is None else self.truth, _EXAMPLES),
        )

    def independences(self, dag: np.ndarray, zeros: Zeros) -> SampleFaithfulness:
        return check_sample(self.data, dag, zero_cutoffs(self.data, *zeros))

    def best_orders(self, criterion: str, delta: float = 0, zeros: Zeros = NO_TEST) -> list[list[int]]:
        """An order for each member that a score ranks first. More than MOST_WINNERS means a cut list."""
        tables = regressions_of(self.members(zeros)).tables

        def search() -> list[list[int]]:
            best = tables.minimal() if criterion == "edges" else tables.cheapest(criterion, delta)
            return [tables.order_of(graph) for graph in islice(best, MOST_WINNERS + 1)]

        return self._once(("orders", criterion, delta, zeros), search)

    def optimum(self, lam: float, delta: float, scaling: str = "raw", monitor: Monitor = UNWATCHED) -> Result:
        """The quasi-MCP optimum over all DAGs that the knowledge allows, or the best found."""
        data = self.scaled(scaling)

        def search() -> Result:
            found = self._exact(data, monitor, lam=lam, delta=delta)
            return best_found(data, found, lam, delta, self.knowledge)

        return self._once(("optimum", lam, delta, scaling), search)

    def edge_count_optimum(self, price: float | None = None, monitor: Monitor = UNWATCHED) -> Result:
        return self._once(("edge count", price), lambda: self._exact(self.data, monitor, price=price))

    def _exact(self, data: Covariance, monitor: Monitor, **options: Any) -> Result:
        result = watched_fit(monitor, data, "exact", knowledge=self.knowledge, **options)
        if result.status == "stopped":
            raise InputError("The search was stopped before it had a graph.")
        return result

    def _once(self, key: Hashable, compute: Callable[[], T]) -> T:
        # Replaced, never changed in place, since jobs on several threads share it.
        remembered = self._remembered
        value = remembered[key] if key in remembered else compute()
        others = [item for item in self._remembered.items() if item[0] != key]
        self._remembered = dict([*others, (key, value)][-_MOST_REMEMBERED:])
        return value


class Population(Distribution):
    """A linear Gaussian model's own distribution, where zeros are exact and E_min is known."""

    scope = "population"
    truth: np.ndarray

    def __init__(self, sem: LinearSEM, data: Covariance | None = None):
        """`data` is for hidden common causes, which make the covariance another than the model's."""
        with np.errstate(over="ignore", invalid="ignore"):
            super().__init__(data or Covariance(sem.covariance(), None, sem.names), sem.weights)
        self.sem = sem

    @property
    def obstacle(self) -> str | None:
        """Why E_min and τ cannot be known, if so."""
        if not self.searchable:
            p = len(self.data.names)
            return (
                f"The search for the simplest graphs takes at most {MAX_SUBSET_VARIABLES} variables, not {p}."
            )
        if self.members().warning:
            return "The simplest graphs cannot be found, because rounding error looks like an edge here."
        return None

    @cached_property
    def taus(self) -> dict[str, float]:
        return {"raw": self.members().tau, "standardized": tau_of(self.data.standardized())}

    @cached_property
    def faithfulness(self) -> Faithfulness:
        return check_faithfulness(self.sem)

    def place_of(self, weights: np.ndarray) -> OptimumKind:
        """How a graph, from any data, stands to E_min."""
        eq, dag = self.members(), weights != 0
        if dag.sum() < eq.min_edges:
            return OptimumKind.TOO_SPARSE
        return OptimumKind.MINIMAL if is_minimal(eq, dag) else OptimumKind.OTHER

    def verdict(
        self, lam: float, delta: float, scaling: str = "raw", monitor: Monitor = UNWATCHED
    ) -> OptimumKind:
        """How the population's own optimum stands to E_min."""
        data, weights = self.scaled(scaling), self.optimum(lam, delta, scaling, monitor).weights
        if (place := self.place_of(weights)) != OptimumKind.MINIMAL:
            return place
        unshrunk = np.linalg.slogdet(data.matrix)[1] / 2 + edge_price(lam, delta) * self.members().min_edges
        shrunk = (np.abs(weights[weights != 0]) < delta).any()
        if shrunk and quasi_mcp_score(data, weights, lam, delta) < unshrunk - TIE:
            return OptimumKind.SHRUNK
        return OptimumKind.MINIMAL


def tau_of(population: Covariance) -> float:
    """τ, refused where rounding error would decide it."""
    eq = EquivalenceClass(population)
    if eq.warning:
        raise InputError(
            "τ, the smallest weight, cannot be told from rounding error. Try less extreme weights."
        )
    return eq.tau
