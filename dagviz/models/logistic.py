"""Binary data: Xⱼ ~ Bernoulli(sigmoid(BⱼᵀX))."""

from collections.abc import Sequence

import numpy as np

from dagviz.errors import check_integer
from dagviz.graphs.arguments import GraphLike, named_matrix
from dagviz.graphs.dag import check_dag, graph_summary, topological_order
from dagviz.models.linear import generator
from dagviz.report import NamedGraph


def sigmoid(values: np.ndarray) -> np.ndarray:
    """Through tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(values / 2)


class LogisticSEM(NamedGraph):
    """Binary variables, each with log-odds linear in its parents. As in the paper, there are no intercepts.

    Args:
        weights: a DAG: a square matrix in which a non-zero [i, j] is i → j, a labelled DataFrame, a
            networkx graph, a model or a result.
        names: one for each variable; X1, X2, … by default.

    Example:
        >>> import dagviz
        >>> rows = dagviz.LogisticSEM([[0, 2], [0, 0]]).sample(100)
        >>> rows.shape, sorted(set(rows.ravel().tolist()))
        ((100, 2), [0.0, 1.0])
    """

    def __init__(self, weights: GraphLike, names: Sequence[str] | None = None):
        matrix, self.names = named_matrix(weights, names, "The weight matrix")
        self.weights = check_dag(matrix, self.names)

    def __repr__(self) -> str:
        return f"<LogisticSEM on {graph_summary(self.weights, self.names)}>"

    def sample(self, n: int, seed: int = 0) -> np.ndarray:
        """n rows of zeros and ones."""
        chance = generator(seed).random((check_integer(n, "The sample size n", 1), len(self.names)))
        values = np.zeros_like(chance)
        for node in topological_order(self.weights):
            values[:, node] = chance[:, node] < sigmoid(values @ self.weights[:, node])
        return values
