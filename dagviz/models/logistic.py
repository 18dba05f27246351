"""Binary data: Xⱼ ~ Bernoulli(sigmoid(BⱼᵀX))."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import check_integer, check_names
from dagviz.graphs.dag import check_dag, topological_order
from dagviz.models.linear import generator


def sigmoid(values: np.ndarray) -> np.ndarray:
    """Through tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(values / 2)


class LogisticSEM:
    """An acyclic weight matrix, where [i, j] is i → j. As in the paper, there are no intercepts."""

    def __init__(self, weights: ArrayLike, names: Sequence[str] | None = None):
        self.weights = check_dag(weights, names)
        self.names = check_names(names, len(self.weights))

    def sample(self, n: int, seed: int = 0) -> np.ndarray:
        """n rows of zeros and ones."""
        chance = generator(seed).random((check_integer(n, "The sample size n", 1), len(self.names)))
        values = np.zeros_like(chance)
        for node in topological_order(self.weights):
            values[:, node] = chance[:, node] < sigmoid(values @ self.weights[:, node])
        return values
