"""List a Markov equivalence class lazily, or count it without listing it.

Listing: an edge is covered if its ends share all other parents. Turning one never leaves the class, and such
turns lead from any member to any other (Chickering, UAI 1995).

Counting: the CPDAG's undirected parts are chordal, and are oriented independently. Each orientation has an
order that starts with a maximal clique, and fixing that clique leaves smaller chordal parts. Barring the
orders that start with a separator counts each orientation at exactly one clique. This is the clique-picking
method of Wienöbst, Bannach and Liśkiewicz (AAAI 2021).
"""

from collections import deque
from collections.abc import Iterator
from functools import cache
from math import factorial, prod

import networkx as nx
import numpy as np

from dagviz.graphs.arguments import GraphLike, as_graph
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import Parents, bits, from_parents, to_parents
from dagviz.graphs.graph import member_of
from dagviz.graphs.patterns import lines_of


def markov_class(weights: GraphLike) -> Iterator[np.ndarray]:
    """Every DAG with the d-separations of the given one.

    Args:
        weights: a DAG or a CPDAG: a Graph, a square matrix in which a non-zero [i, j] is i → j, a labelled
            DataFrame, a networkx graph, a model or a result.

    Returns:
        A lazy iterator of boolean matrices, starting with the DAG itself if one was given.

    Example:
        >>> import dagviz
        >>> [dag.astype(int).tolist() for dag in dagviz.markov_class([[0, 1], [0, 0]])]
        [[[0, 1], [0, 0]], [[0, 0], [1, 0]]]
    """
    return map(
        from_parents, reverse_covered_edges(to_parents(member_of(as_graph(weights, "The weight matrix"))))
    )


def reverse_covered_edges(start: Parents, fixed: Parents | None = None) -> Iterator[Parents]:
    """Breadth-first search: reversals of covered edges connect the whole class. `fixed` edges stay."""
    seen, queue = {start}, deque([start])
    yield start
    while queue:
        parents = queue.popleft()
        for j, mask in enumerate(parents):
            for i in bits(mask & ~fixed[j] if fixed else mask):
                if mask != parents[i] | 1 << i:
                    continue
                turned = list(parents)
                turned[i], turned[j] = parents[i] | 1 << j, parents[i]
                if (neighbour := tuple(turned)) not in seen:
                    seen.add(neighbour)
                    queue.append(neighbour)
                    yield neighbour


def markov_class_size(weights: GraphLike) -> int:
    """Count a Markov class without listing it, in polynomial time by the clique-picking method.

    Args:
        weights: a DAG or a CPDAG: a Graph, a square matrix in which a non-zero [i, j] is i → j, a labelled
            DataFrame, a networkx graph, a model or a result.

    Returns:
        The number of DAGs in its class, itself included.

    Example:
        >>> import dagviz
        >>> dagviz.markov_class_size(dagviz.preset("chain").weights)
        3
    """
    lines = lines_of(cpdag(weights))
    parts = map(sorted, nx.connected_components(nx.from_numpy_array(lines)))
    return prod(orientation_count(lines[np.ix_(part, part)]) for part in parts)


def orientation_count(lines: np.ndarray) -> int:
    """The ways to orient a connected chordal graph with no cycle and no v-structure."""

    @cache
    def orientations(nodes: frozenset[int]) -> int:
        order, size = np.array(sorted(nodes)), len(nodes)
        pairs = order[np.argwhere(np.triu(lines[np.ix_(order, order)]))]
        # Most parts are cliques or trees, for which building a networkx graph would be all the cost.
        if len(pairs) == size * (size - 1) // 2:
            return factorial(size)
        if len(pairs) == size - 1:
            return size
        chordal = nx.Graph(pairs.tolist())
        return sum(
            _orders_avoiding(len(clique), prefixes) * prod(map(orientations, _parts_after(chordal, clique)))
            for clique, prefixes in _cliques_with_prefixes(chordal)
        )

    return orientations(frozenset(range(len(lines))))


def _cliques_with_prefixes(chordal: nx.Graph) -> Iterator[tuple[frozenset[int], list[int]]]:
    """Each maximal clique, with the sizes of the nested separators above it that it contains.

    An order that starts with such a separator is counted at a clique nearer the tree's root.
    """
    cliques = [frozenset(clique) for clique in nx.find_cliques(chordal)]
    overlaps = nx.Graph()
    overlaps.add_weighted_edges_from(
        (a, b, len(a & b)) for index, a in enumerate(cliques) for b in cliques[:index] if a & b
    )
    separators: dict[frozenset[int], set[frozenset[int]]] = {cliques[0]: set()}
    for above, clique in nx.bfs_edges(nx.maximum_spanning_tree(overlaps), cliques[0]):
        separators[clique] = {above & clique} | {kept for kept in separators[above] if kept <= clique}
    for clique, nested in separators.items():
        yield clique, sorted(map(len, nested))


def _orders_avoiding(size: int, prefixes: list[int]) -> int:
    """Orders of `size` nodes that start with none of the nested sets of the given sizes."""
    counts: list[int] = []
    for length in [*prefixes, size]:
        barred = sum(
            factorial(length - shorter) * count for shorter, count in zip(prefixes, counts, strict=False)
        )
        counts.append(factorial(length) - barred)
    return counts[-1]


def _parts_after(chordal: nx.Graph, clique: frozenset[int]) -> Iterator[frozenset[int]]:
    """The parts that stay undirected once `clique` comes first, by lexicographic search."""
    cells = [set(clique), set(chordal) - clique]
    settled = set(clique)
    while cells:
        if not cells[0] <= settled:
            settled |= cells[0]
            yield from map(frozenset, nx.connected_components(chordal.subgraph(cells[0])))
        neighbours = set(chordal[cells[0].pop()])
        cells = [part for cell in cells for part in (cell & neighbours, cell - neighbours) if part]
