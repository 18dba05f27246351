"""The DAGs that a partly directed graph stands for, when it is closed under Meek's rules.

Such a graph's lines fall into connected parts, which are oriented independently. Each line points either way
in some member, so turning one into an arrow and closing again splits the class in two, and neither half is
empty (Meek, UAI 1995). Splitting on the lines at one variable gives its possible sets of parents. That is the
semi-local IDA of Perković, Kalisch and Maathuis (UAI 2017), and also what an experiment on it can reveal.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import prod

import networkx as nx
import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import from_parents, reachable, to_parents
from dagviz.graphs.markov import orientation_count, reverse_covered_edges
from dagviz.graphs.meek import closed
from dagviz.graphs.patterns import arrows_of, lines_of

MOST_PARENT_SETS = 1024
_MOST_SPLITS = 2000


def members(dag: np.ndarray, pdag: np.ndarray) -> Iterator[np.ndarray]:
    """Lazily, from `dag`, which is one of them."""
    return map(from_parents, reverse_covered_edges(to_parents(dag), to_parents(arrows_of(pdag))))


def is_member(other: np.ndarray, dag: np.ndarray, pdag: np.ndarray) -> bool:
    """Whether `other` is in the class `pdag`, as `dag` is."""
    return not (other & ~pdag).any() and np.array_equal(cpdag(other), cpdag(dag))


def part_of(pdag: np.ndarray, node: int) -> np.ndarray:
    """The nodes that lines join to this one, in order, with itself."""
    return np.flatnonzero(reachable(lines_of(pdag), [node]))


def by_parents(pdag: np.ndarray, node: int, name: str) -> list[np.ndarray]:
    """The class, split into one graph for each set of parents that the node can have."""
    refusal = InputError(
        f"'{name}' has more than {MOST_PARENT_SETS:,} possible sets of parents in this class, too many to "
        "try each one. Knowledge that orients some of its edges would leave fewer."
    )
    beside = np.flatnonzero(pdag[node] & pdag[:, node])
    among = nx.from_numpy_array(lines_of(pdag)[np.ix_(beside, beside)], edge_attr=None)
    if any(2 ** len(clique) > MOST_PARENT_SETS for clique in nx.find_cliques(among)):
        raise refusal
    found: list[np.ndarray] = []
    pending = [pdag]
    while pending:
        graph = pending.pop()
        if (others := np.flatnonzero(graph[node] & graph[:, node])).size:
            pending += [_with_arrow(graph, others[0], node), _with_arrow(graph, node, others[0])]
        elif len(found) == MOST_PARENT_SETS:
            raise refusal
        else:
            found.append(graph)
    return found


def one_member(pdag: np.ndarray) -> np.ndarray:
    while (lines := np.argwhere(lines_of(pdag))).size:
        pdag = _with_arrow(pdag, *lines[0])
    return pdag


def member_count(pdag: np.ndarray) -> int | None:
    """None if arrows from knowledge, inside a part, make it too slow to count."""
    splits = iter(range(_MOST_SPLITS))

    def total(graph: np.ndarray) -> int:
        parts = nx.connected_components(nx.Graph(np.argwhere(np.triu(lines_of(graph))).tolist()))
        return prod([of_part(graph[np.ix_(*[sorted(part)] * 2)]) for part in parts])

    def of_part(part: np.ndarray) -> int:
        if (part == part.T).all():
            return orientation_count(part)
        next(splits)
        a, b = np.argwhere(lines_of(part))[0]
        return total(_with_arrow(part, a, b)) + total(_with_arrow(part, b, a))

    with suppress(StopIteration, RecursionError):
        return total(pdag)
    return None


def worst_cases(pdag: np.ndarray, names: tuple[str, ...]) -> dict[int, int]:
    """For each variable with a line: the most members that an experiment on it alone could leave."""
    whole, found = member_count(pdag), {}
    for node in np.flatnonzero(lines_of(pdag).any(axis=0)).tolist():
        part = part_of(pdag, node)
        outcomes = by_parents(pdag[np.ix_(part, part)], int(np.searchsorted(part, node)), names[node])
        sizes = [size for size in map(member_count, outcomes) if size]
        if whole is None or len(sizes) < len(outcomes):
            raise InputError("This class is too large to count which of its DAGs obey the knowledge.")
        found[node] = whole // sum(sizes) * max(sizes)
    return found


def _with_arrow(pdag: np.ndarray, source: int, target: int) -> np.ndarray:
    graph = pdag.copy()
    graph[target, source] = False
    return closed(graph, (source, target))
