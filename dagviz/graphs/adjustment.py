"""What to adjust for, so that a regression gives a total effect.

A set will do if it holds nothing that the paths from cause to outcome may lead to, and blocks every other
path between the two. In a class or a MAG, every such path must also start with an arrow that surely is one,
with no hidden cause beside it. This is the generalized adjustment criterion of Perković, Textor, Kalisch and
Maathuis (JMLR 2018).

The minimal sets are the minimal separators of the moral graph of the two variables' ancestors, once the first
edge of each causal path is cut (van der Zander, Liśkiewicz and Textor, UAI 2014).
"""

from collections import deque
from collections.abc import Collection, Iterator
from itertools import islice

import numpy as np

from dagviz.errors import InputError, check_names, quoted
from dagviz.graphs.arguments import GraphLike, claimed_graph
from dagviz.graphs.dag import bits, reachable, to_parents
from dagviz.graphs.graph import Graph
from dagviz.graphs.hidden import projected, unfolded
from dagviz.graphs.marks import HEAD
from dagviz.graphs.meek import closed
from dagviz.graphs.names import node_named

MOST_SETS = 10_000


def adjustment_sets(graph: GraphLike, cause: str | int, outcome: str | int) -> list[set[str]]:
    """The smallest sets of observed variables to adjust for, so that a regression gives the total effect.

    Args:
        graph: a Graph of any kind, a matrix, a labelled DataFrame, a networkx graph, a model or a result. A
            DAG is taken as it is. For a CPDAG, a MAG or a PAG, a set must be right in every model that the
            graph stands for.
        cause, outcome: two variables' names.

    Returns:
        Every set that works and has no variable to spare, the smallest first. `[set()]` says that no
        adjustment is needed, and `[]` that no observed set works. More than 10,000 sets are refused.

    Example:
        >>> import dagviz
        >>> dagviz.adjustment_sets(dagviz.preset("ice-cream"), "ice cream", "rescues")
        [{'heat'}, {'bathers'}]
    """
    given = claimed_graph(graph)
    names = given.names if given.labelled else check_names(None, len(given.names))
    ends = node_named(cause, names, "The cause"), node_named(outcome, names, "The outcome")
    check_ends(given, names, *ends)
    found = list(islice(minimal_adjustments(given, *ends), MOST_SETS + 1))
    if len(found) > MOST_SETS:
        raise InputError(
            f"There are more than {MOST_SETS:,} minimal sets. One of them is "
            f"{quoted([names[node] for node in found[0]], len(names))}."
        )
    return [{names[node] for node in nodes} for nodes in sorted(found, key=lambda nodes: (len(nodes), nodes))]


def check_ends(graph: Graph, names: tuple[str, ...], cause: int, outcome: int) -> None:
    if cause == outcome:
        raise InputError(f"The cause and the outcome are both '{names[cause]}'. Choose two variables.")
    if unseen := [names[node] for node in (cause, outcome) if node in graph.hidden]:
        raise InputError(f"{quoted(unseen)} is marked as latent. The cause and the outcome must be measured.")


def minimal_adjustments(graph: Graph, cause: int, outcome: int) -> Iterator[tuple[int, ...]]:
    """The first is the one nearest to the outcome, which gives the narrowest interval."""
    if graph.hidden and (graph.ancestral or graph.undirected.any()):
        observed = unfolded(graph).observed
        for nodes in minimal_adjustments(projected(graph), observed.index(cause), observed.index(outcome)):
            yield tuple(observed[node] for node in nodes)
        return
    dag, observed = unfolded(graph)
    may_point = closed(graph.pattern) if graph.undirected.any() else graph.pattern
    on_the_way = possibly_between(may_point, cause, outcome)
    firsts = np.flatnonzero(on_the_way & may_point[cause]).tolist()
    if not all(_is_plain_arrow(graph, may_point, cause, first) for first in firsts):
        return
    forbidden = reachable(may_point, np.flatnonzero(on_the_way))
    dag[cause, firsts] = False
    yield from minimal_separators(dag, outcome, cause, [node for node in observed if not forbidden[node]])


def possibly_between(may_point: np.ndarray, cause: int, outcome: int) -> np.ndarray:
    """The nodes after the cause on paths to the outcome whose edges may all point that way."""
    onward = may_point.copy()
    onward[:, cause] = onward[outcome] = False
    between = reachable(onward, [cause]) & reachable(onward.T, [outcome])
    between[cause] = False
    return between


def _is_plain_arrow(graph: Graph, may_point: np.ndarray, source: int, target: int) -> bool:
    if graph.ancestral:
        return bool(graph.arrows[source, target]) and is_visible(graph, source, target)
    return not may_point[target, source]


def is_visible(graph: Graph, source: int, target: int) -> bool:
    """Whether this arrow of a MAG or a PAG rules out a hidden common cause of its ends (Zhang, JMLR 2008).

    It does if a node apart from the target points at the source, or along colliders that are all the
    target's parents.
    """
    colliders = reachable(graph.two_headed & graph.arrows[:, target], [source])
    witnesses = (graph.marks[:, colliders] == HEAD).any(axis=1) & (graph.marks[:, target] == 0)
    return bool(np.delete(witnesses, target).any())


def minimal_separators(
    dag: np.ndarray, first: int, second: int, allowed: Collection[int]
) -> Iterator[tuple[int, ...]]:
    """The minimal sets of `allowed` nodes that d-separate two others, the nearest to `first` first."""
    kept = reachable(dag.T, [first, second])
    families = ((dag | np.eye(len(dag), dtype=bool)) & kept).astype(np.float32)
    near = list(to_parents(families @ families.T))
    usable = sum(1 << node for node in set(allowed) - {first, second})

    def around(start: int, passable: int) -> tuple[int, int]:
        """The nodes that are reached through passable ones, and the border at which that ends."""
        inside, touched, frontier = 0, 0, start
        while frontier:
            inside |= frontier
            for node in bits(frontier):
                touched |= near[node]
            frontier = touched & passable & ~inside
        return inside, touched & ~inside

    def closest(side: int) -> int | None:
        """The minimal separator that is nearest to this side."""
        inside, border = around(side, ~usable)
        return None if inside >> second & 1 else around(1 << second, ~border)[1]

    seen, waiting = set(), deque([closest(1 << first)])
    while waiting:
        if (separator := waiting.popleft()) is not None and separator not in seen:
            seen.add(separator)
            yield tuple(bits(separator))
            side = around(1 << first, ~separator)[0]
            waiting += (closest(side | 1 << node) for node in bits(separator))
