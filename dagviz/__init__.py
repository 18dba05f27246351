"""Markov equivalence and consistency in differentiable structure learning.

Matrices are numpy arrays in which [i, j] means i → j. The names in `__all__` are the public
interface; everything in the submodules may change.
"""

from importlib import import_module
from typing import Any

# Loaded on first use, so that the dashboard's first page does not wait for numba or pandas.
_HOMES = {
    "Covariance": "models.covariance",
    "EquivalenceClass": "equivalence.equivalence_class",
    "InputError": "errors",
    "Knowledge": "graphs.knowledge",
    "LinearSEM": "models.linear",
    "LogisticSEM": "models.logistic",
    "NeuralSEM": "models.neural",
    "Table": "models.table",
    "bootstrap": "solvers.bootstrap",
    "cpdag": "graphs.cpdag",
    "fit": "solvers.fit",
    "markov_class": "graphs.markov",
    "markov_class_size": "graphs.markov",
    "optimal_dags": "solvers.exact.solver",
    "preset": "models.presets",
    "quasi_mcp": "scores.penalties",
    "random_sem": "models.linear",
    "read_knowledge": "io.knowledge",
    "read_graph": "io.graphs.files",
    "read_table": "io.tables.reader",
    "shd": "graphs.metrics",
    "write_graph": "io.graphs.files",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dagviz' has no attribute '{name}'")
    return getattr(import_module(f"dagviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
