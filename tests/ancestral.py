"""Ancestral graphs by their definitions, with networkx's d-separation."""

from itertools import chain, combinations

import networkx as nx
import numpy as np

NO_EDGE, CIRCLE, HEAD, TAIL = range(4)


def subsets(items):
    items = list(items)
    return chain.from_iterable(combinations(items, size) for size in range(len(items) + 1))


def random_hidden_dag(rng, observed, hidden, density=0.35):
    """A boolean DAG whose last nodes are to be hidden. Most of those are causes, and some are anywhere."""
    p = observed + hidden
    order = rng.permutation(p)
    dag = np.triu(rng.random((p, p)) < density, 1)[np.ix_(order, order)]
    for node in range(observed, p):
        if rng.random() < 0.7:
            dag[node] = dag[:, node] = False
            dag[node, rng.choice(observed, 2, replace=False)] = True
    return dag


def as_networkx(marks):
    """With a node of its own for each two-headed edge."""
    graph = nx.DiGraph()
    graph.add_nodes_from(range(len(marks)))
    for i, j in np.argwhere(marks == HEAD).tolist():
        graph.add_edge(frozenset((i, j)) if marks[j, i] == HEAD else i, j)
    return graph


def mag_by_definition(dag, observed):
    graph, marks = nx.DiGraph(dag.astype(int)), np.zeros((observed, observed), dtype=int)
    for a, b in combinations(range(observed), 2):
        others = set(range(observed)) - {a, b}
        if not any(nx.is_d_separator(graph, a, b, set(given)) for given in subsets(others)):
            marks[a, b] = TAIL if nx.has_path(graph, b, a) else HEAD
            marks[b, a] = TAIL if nx.has_path(graph, a, b) else HEAD
    return marks


def _closure(arrows):
    reach = arrows | np.eye(len(arrows), dtype=bool)
    for node in range(len(arrows)):
        reach |= np.outer(reach[:, node], reach[node])
    return reach


def independences(marks):
    """Which pairs have a partial correlation of 0 given each set, in a model with generic parameters."""
    p, rng = len(marks), np.random.default_rng(0)
    weights = ((marks == HEAD) & (marks.T == TAIL)) * rng.uniform(0.5, 1, (p, p))
    noise = np.triu(((marks == HEAD) & (marks.T == HEAD)) * rng.uniform(0.5, 1, (p, p)))
    noise = noise + noise.T
    total = np.linalg.inv(np.eye(p) - weights)
    covariance = total.T @ (noise + np.diag(noise.sum(axis=0) + 0.5)) @ total
    chosen = (np.arange(1 << p)[:, None] >> np.arange(p) & 1).astype(bool)
    blocks = np.where(chosen[:, :, None] & chosen[:, None, :], covariance, np.eye(p))
    return np.abs(np.linalg.inv(blocks)) < 1e-11


def whole_class(mag):
    """Change one mark at a time, and keep the ancestral graphs with the same independences."""
    wanted, members, tried = independences(mag), [mag], {mag.tobytes()}
    for member in members:
        for i, j in np.argwhere(member):
            changed = member.copy()
            changed[i, j] = HEAD + TAIL - member[i, j]
            if changed.tobytes() in tried or changed[i, j] == changed[j, i] == TAIL:
                continue
            tried.add(changed.tobytes())
            reach = _closure((changed == HEAD) & (changed.T == TAIL))
            if not (reach.T & (changed == HEAD)).any() and np.array_equal(independences(changed), wanted):
                members.append(changed)
    return np.array(members)


def pag_of_class(members):
    return np.where((members == members[0]).all(axis=0), members[0], CIRCLE)
