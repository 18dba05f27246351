"""What users bring to an experiment, and a run's names cannot say: their own graphs and functions."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.arguments import as_graph
from dagviz.graphs.graph import Graph, member_of
from dagviz.models.categorical import CategoricalNetwork
from dagviz.models.families import CATEGORICAL, LINEAR, LOGISTIC, NEURAL, Family, Model
from dagviz.models.linear import LinearSEM, random_weights, varied
from dagviz.models.logistic import LogisticSEM
from dagviz.models.neural import NeuralSEM
from dagviz.models.variant import Variant
from dagviz.solvers.learner import Isolated

_FAMILIES: dict[type, Family] = {
    LinearSEM: LINEAR,
    LogisticSEM: LOGISTIC,
    NeuralSEM: NEURAL,
    CategoricalNetwork: CATEGORICAL,
}


@dataclass(frozen=True)
class GivenGraph:
    """A DAG with as much of a model as came with it. What it lacks is drawn afresh for each seed."""

    name: str
    fingerprint: str
    graph: Graph = field(compare=False)
    has_weights: bool = field(compare=False)
    noise_variances: np.ndarray | None = field(compare=False)
    model: Any = field(compare=False)
    """What came, if that can be sampled."""

    @classmethod
    def of(cls, source: Any, name: str) -> "GivenGraph":
        graph = as_graph(source, what := f"The graph {quoted([name])}")
        if graph.hidden or graph.is_mixed:
            raise InputError(f"{what} has hidden causes, and an experiment simulates none. Give a plain DAG.")
        if graph.undirected.any():
            raise InputError(f"{what} has undirected edges, so it cannot make data. Give each a direction.")
        try:
            dag = member_of(graph)
        except InputError as error:
            raise InputError(f"{what} is not a DAG. {error}") from None
        model = source if type(source) in _FAMILIES else None
        # A matrix of 0 and 1 only says where the edges are.
        has_weights = isinstance(model, LinearSEM | LogisticSEM) or bool((graph.weights[dag] != 1).any())
        noise = getattr(source, "noise_variances", None)
        parts = [graph.weights, () if noise is None else noise, has_weights, *_inner_numbers(model)]
        digest = hashlib.sha256(b"".join(np.asarray(part, "<f8").tobytes() for part in parts))
        # The letter keeps a spreadsheet from reading it as a number.
        return cls(name, f"g{digest.hexdigest()[:11]}", graph, has_weights, noise, model)

    @property
    def family(self) -> Family:
        """That of its data, unless another is asked for."""
        return _FAMILIES.get(type(self.model), LINEAR)

    def whole_model(self, family: Family) -> Model | CategoricalNetwork | None:
        """Its own networks or probability tables, for which no `drawing` can stand."""
        return self.model if family is self.family and family in (NEURAL, CATEGORICAL) else None

    def variant_options(self, family: Family) -> set[str]:
        if self.whole_model(family):
            return set()
        return set(family.variant_options) - ({"weight_range"} if self.has_weights else set())

    def drawing(self, family: Family, seed: int, variant: Variant) -> LinearSEM:
        plain = variant._replace(internally_standardized=False)
        drawn = family.with_paper_noise(random_weights(self.graph.arrows, seed, plain), seed, plain)
        weights = self.graph.weights if self.has_weights else drawn.weights
        noise = drawn.noise_variances if self.noise_variances is None else self.noise_variances
        return varied(weights.astype(float), noise, variant)


def _inner_numbers(model: Any) -> list[np.ndarray]:
    if isinstance(model, NeuralSEM):
        return model._layers
    return list(model.tables) if isinstance(model, CategoricalNetwork) else []


class Given(NamedTuple):
    """Those of one run."""

    graph: GivenGraph | None = None
    function: Isolated | None = None


NOTHING = Given()
