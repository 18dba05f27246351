"""Non-linear data: Xⱼ is a random one-layer network of its parents, plus Gaussian noise."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import check_integer
from dagviz.graphs.arguments import GraphLike, as_graph
from dagviz.graphs.dag import graph_summary, topological_order
from dagviz.models.linear import LinearSEM, generator
from dagviz.models.logistic import sigmoid
from dagviz.models.prediction import rows_for
from dagviz.report import NamedGraph

_UNITS = 100
_NETWORK_STREAM = 3
_ROWS_AT_ONCE = 20_000


class NeuralSEM(NamedGraph):
    """Each variable is a random network of its parents, with 100 sigmoid units, plus Gaussian noise.

    Args:
        graph: a DAG: a square matrix in which a non-zero [i, j] is i → j, a labelled DataFrame, a
            networkx graph, a model or a result.
        noise_variances: a positive number for each variable.
        names: one for each variable; X1, X2, … by default.
        seed: draws the networks' weights, from ±U[0.5, 2].

    Example:
        >>> import dagviz
        >>> dagviz.NeuralSEM([[0, 1], [0, 0]], [1, 1]).sample(100).shape
        (100, 2)
    """

    def __init__(
        self, graph: GraphLike, noise_variances: ArrayLike, names: Sequence[str] | None = None, seed: int = 0
    ):
        checked = LinearSEM(as_graph(graph), noise_variances, names)
        self.graph = checked.weights != 0
        self.names, self.noise_variances = checked.names, checked.noise_variances
        rng = generator(seed, _NETWORK_STREAM)
        # For each node, a row of first-layer weights for each parent, and then the output weights.
        shapes = [(parents + 1, _UNITS) for parents in self.graph.sum(axis=0)]
        self._layers = [rng.uniform(0.5, 2, shape) * rng.choice([-1, 1], shape) for shape in shapes]

    def _matrix(self) -> np.ndarray:
        return self.graph

    def __repr__(self) -> str:
        return f"<NeuralSEM on {graph_summary(self.graph, self.names)}>"

    def predict(self, values: ArrayLike) -> np.ndarray:
        """For each row and variable, the variable's mean given its parents' values in that row."""
        given = rows_for(values, self.names)
        rows = given.reshape(-1, len(self.names))
        means = np.column_stack([self._mean(node, rows) for node in range(len(self.names))])
        return means.reshape(given.shape)

    def sample(self, n: int, seed: int = 0) -> np.ndarray:
        """n rows of data."""
        noise = generator(seed).standard_normal((check_integer(n, "The sample size n", 1), len(self.names)))
        values = noise * np.sqrt(self.noise_variances)
        for node in topological_order(self.graph):
            values[:, node] += self._mean(node, values)
        return values

    def _mean(self, node: int, values: np.ndarray) -> np.ndarray:
        inputs, layers = values[:, self.graph[:, node]], self._layers[node]
        if not inputs.shape[1]:
            return np.zeros(len(values))
        blocks = np.array_split(inputs, 1 + len(inputs) // _ROWS_AT_ONCE)
        return np.concatenate([sigmoid(block @ layers[:-1]) @ layers[-1] for block in blocks])
