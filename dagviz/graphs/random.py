"""Random DAGs, as in the paper's experiments."""

import numpy as np

from dagviz.errors import MAX_VARIABLES, check_choice, check_integer, check_number

GRAPH_KINDS = {
    "ER": "Erdős–Rényi",
    "SF": "scale-free, hubs as causes",
    "SF-in": "scale-free, hubs as effects",
}


def random_dag(p: int, k: float, kind: str, rng: np.random.Generator) -> np.ndarray:
    """A DAG with k·p edges, or complete if that is fewer. "SF-in" lacks those of its first few nodes."""
    p = check_integer(p, "The number of nodes p", 1, MAX_VARIABLES)
    check_choice(kind, "The kind of graph", GRAPH_KINDS)
    k = check_number(k, "The edges per node k", 0, MAX_VARIABLES)
    count = min(round(k * p), p * (p - 1) // 2)
    if kind == "SF-in":
        dag = _hubs_as_effects(p, k, rng)
    else:
        dag = _erdos_renyi(p, count, rng) if kind == "ER" else _hubs_as_causes(p, count, rng)
    labels = rng.permutation(p)
    return dag[np.ix_(labels, labels)]


def _erdos_renyi(p: int, count: int, rng: np.random.Generator) -> np.ndarray:
    rows, columns = np.triu_indices(p, 1)
    chosen = rng.choice(len(rows), count, replace=False)
    dag = np.zeros((p, p), dtype=bool)
    dag[rows[chosen], columns[chosen]] = True
    return dag


def _hubs_as_causes(p: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Each new node picks its parents in proportion to their degree, so hubs are common causes."""
    dag = np.zeros((p, p), dtype=bool)
    degree = np.ones(p)
    for node in range(1, p):
        wanted = min(node, -(-count // (p - node)))
        parents = rng.choice(node, wanted, replace=False, p=degree[:node] / degree[:node].sum())
        dag[parents, node] = True
        degree[parents] += 1
        degree[node] += wanted
        count -= wanted
    return dag


def _hubs_as_effects(p: int, k: float, rng: np.random.Generator) -> np.ndarray:
    """Each new node points at k earlier ones, picked in proportion to one plus their number of parents."""
    dag = np.zeros((p, p), dtype=bool)
    appeal = np.ones(p)
    for node in range(1, p):
        # A fractional k is met on average.
        wanted = min(node, round(k * node) - round(k * (node - 1)))
        children = rng.choice(node, wanted, replace=False, p=appeal[:node] / appeal[:node].sum())
        dag[node, children] = True
        appeal[children] += 1
    return dag
