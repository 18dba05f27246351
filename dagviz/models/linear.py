"""The linear Gaussian model X = BᵀX + N, with N ~ 𝒩(0, Ω)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import InputError, check_choice, check_integer, check_positive
from dagviz.graphs.arguments import GraphLike, named_matrix
from dagviz.graphs.dag import check_dag, graph_summary, topological_order
from dagviz.graphs.names import labels_of, perhaps_defaults, places_of
from dagviz.graphs.random import random_dag
from dagviz.models.noise import GAUSSIAN, NOISES
from dagviz.models.variant import PAPER_WEIGHTS, Variant
from dagviz.report import NamedGraph

_MODEL_STREAM = 1


def generator(seed: int, stream: int = 0) -> np.random.Generator:
    """Random numbers for one purpose, so that a graph and its data can share a seed."""
    return np.random.default_rng([check_integer(seed, "The seed"), stream])


class LinearSEM(NamedGraph):
    """A linear Gaussian model: each variable is a weighted sum of its parents, plus noise.

    Args:
        weights: a DAG: a square matrix in which a non-zero [i, j] is i → j, a labelled DataFrame, a
            networkx graph, a model or a result.
        noise_variances: a positive number for each variable.
        names: one for each variable; X1, X2, … by default.

    Example:
        >>> import dagviz
        >>> sem = dagviz.LinearSEM([[0, 2], [0, 0]], [1, 1], names=["rain", "mud"])
        >>> sem.covariance().tolist()
        [[1.0, 2.0], [2.0, 5.0]]
    """

    def __init__(self, weights: GraphLike, noise_variances: ArrayLike, names: Sequence[str] | None = None):
        matrix, self.names = named_matrix(weights, names, "The weight matrix")
        self.weights, p = check_dag(matrix, self.names), len(matrix)
        variances = np.array(_in_order(noise_variances, self.names), dtype=object)
        if variances.shape != (p,):
            raise InputError(f"There must be {p} noise variances, not an array of shape {variances.shape}.")
        self.noise_variances = np.array(
            [
                check_positive(v, f"The noise variance of '{name}'")
                for name, v in zip(self.names, variances, strict=True)
            ]
        )
        self.weights.flags.writeable = self.noise_variances.flags.writeable = False

    def __repr__(self) -> str:
        return f"<LinearSEM on {graph_summary(self.weights, self.names)}>"

    def covariance(self) -> np.ndarray:
        """Σ = (I − B)⁻ᵀ Ω (I − B)⁻¹."""
        loadings = self._propagate(np.diag(np.sqrt(self.noise_variances)))
        return loadings.T @ loadings

    def precision(self) -> np.ndarray:
        """Θ = (I − B) Ω⁻¹ (I − B)ᵀ."""
        factor = (np.eye(len(self.names)) - self.weights) / np.sqrt(self.noise_variances)
        return factor @ factor.T

    def sample(self, n: int, seed: int = 0, noise: str = GAUSSIAN) -> np.ndarray:
        """n rows of data. The noise is "gaussian", "uniform", "laplace" or "skewed"."""
        shape = check_integer(n, "The sample size n", 1), len(self.names)
        drawn = NOISES[check_choice(noise, "The noise", NOISES)].draw(generator(seed), shape)
        return self._propagate(drawn * np.sqrt(self.noise_variances))

    def _propagate(self, noise: np.ndarray) -> np.ndarray:
        # Substitution in causal order keeps structural zeros exact, as a matrix inverse would not.
        values = np.asfortranarray(noise)
        for node in topological_order(self.weights):
            parents = np.flatnonzero(self.weights[:, node])
            values[:, node] += values[:, parents] @ self.weights[parents, node]
        return np.ascontiguousarray(values)


def _in_order(variances: Any, names: tuple[str, ...]) -> Any:
    """A dict or a labelled Series is matched by name."""
    if isinstance(variances, np.ma.MaskedArray):
        return variances.tolist()
    if not hasattr(variances, "keys"):
        return variances
    keys = list(variances.keys())
    values, labels = [variances[key] for key in keys], labels_of(keys)
    if not labels.given:
        return values
    return [
        values[place] for place in places_of(perhaps_defaults(names), labels, "The list of noise variances")
    ]


def standardized_weights(sem: LinearSEM) -> np.ndarray:
    """The model's weights after dividing each variable by its standard deviation."""
    with np.errstate(over="ignore", invalid="ignore"):
        scales = np.sqrt(np.diag(sem.covariance()))
    if not np.isfinite(scales).all():
        raise InputError("The model's variances are too large to compute. Use smaller weights.")
    return sem.weights * scales[:, None] / scales


def random_sem(
    p: int,
    k: float,
    kind: str = "ER",
    seed: int = 0,
    *,
    weight_range: tuple[float, float] = PAPER_WEIGHTS,
    equal_noise: bool = False,
    internally_standardized: bool = False,
) -> LinearSEM:
    """Draw a model, by default as the paper does: weights ±U[0.5, 1.5], noise deviations U[0.1, 0.7].

    Args:
        p: the number of variables.
        k: the edges for each variable. The graph has k·p, or is complete if that is fewer.
        kind: "ER" for Erdős–Rényi, or a scale-free graph: "SF", whose hubs are causes, or the paper's
            "SF-in", in which each new node points at k earlier ones. Its hubs are effects, and it
            has k(k + 1)/2 edges fewer, for a whole k.
        seed: the same seed gives the same model, and the same graph under all the options below.
        weight_range: the smallest and the largest size of a weight, from 0.001 to 100.
        equal_noise: give every variable the noise variance 1.
        internally_standardized: scale each variable to variance 1 before its children use it (an iSCM).
            The two options above then describe the weights and the noise before that scaling.

    Returns:
        A LinearSEM.

    Example:
        >>> import dagviz
        >>> int((dagviz.random_sem(10, 2).weights != 0).sum())
        20
    """
    variant = Variant.checked(weight_range, equal_noise, internally_standardized)
    rng = generator(seed, _MODEL_STREAM)
    return _drawn_on(random_dag(p, k, kind, rng), rng, variant)


def random_weights(dag: np.ndarray, seed: int, variant: Variant) -> LinearSEM:
    """As `random_sem` draws them, on a given DAG."""
    return _drawn_on(dag, generator(seed, _MODEL_STREAM), variant)


def _drawn_on(dag: np.ndarray, rng: np.random.Generator, variant: Variant) -> LinearSEM:
    sizes = rng.uniform(variant.weight_low, variant.weight_high, dag.shape)
    weights = np.where(dag, sizes * rng.choice([-1, 1], dag.shape), 0)
    return varied(weights, rng.uniform(0.1, 0.7, len(dag)) ** 2, variant)


def varied(weights: np.ndarray, noise: np.ndarray, variant: Variant) -> LinearSEM:
    """The model of these weights and noise variances, with the variant's equal noise and standardizing."""
    if variant.equal_noise:
        noise = np.ones(len(noise))
    if variant.internally_standardized:
        variances = _variances_on_standardized_parents(weights, noise)
        weights, noise = weights / np.sqrt(variances), noise / variances
    return LinearSEM(weights, noise)


def _variances_on_standardized_parents(weights: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """After Ormaniec et al., "Standardizing Structural Causal Models" (ICLR 2025)."""
    loadings = np.diag(np.sqrt(noise))  # a row for each variable, on independent noises of variance 1
    variances = np.empty(len(noise))
    for node in topological_order(weights):
        loadings[node] += weights[:, node] @ loadings
        variances[node] = loadings[node] @ loadings[node]
        loadings[node] /= np.sqrt(variances[node])
    return variances
