"""d-separation: which paths between two variables are open, given some others.

A path is blocked at a chain (→ m →) or a fork (← m →) if m is given. It is blocked at a collider (→ m ←)
unless m or one of its descendants is given. If every path is blocked, the two variables are independent given
the others, whatever the weights (Pearl, "Causality", 2000).

Paths can be exponentially many. But whether a walk may go on from a node depends only on whether it came in
by an arrowhead, so a breadth-first search over 2p states decides, and finds a shortest open path.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from heapq import heappop, heappush
from itertools import pairwise
from typing import Literal, NamedTuple

import networkx as nx
import numpy as np

from dagviz.errors import InputError, check_names, quoted
from dagviz.graphs.arguments import GraphLike, as_graph
from dagviz.graphs.dag import Edge, reachable, topological_order
from dagviz.graphs.hidden import unfolded
from dagviz.graphs.names import nodes_named

Path = tuple[int, ...]
_State = tuple[int, bool]
"""A node, and whether the walk came into it by an arrowhead."""
_MOST_STEPS = 30_000


class Junction(NamedTuple):
    node: int
    kind: Literal["chain", "fork", "collider"]
    given: int | None
    """The node itself if it is given; or else, for a collider, a given descendant."""

    @property
    def blocks(self) -> bool:
        return (self.given is None) == (self.kind == "collider")


Variables = str | int | Iterable[str | int]


def d_separated(graph: GraphLike, a: Variables, b: Variables, given: Variables = ()) -> bool:
    """Whether the graph says that a and b are independent, once the `given` variables are known.

    Args:
        graph: a Graph of any kind, a matrix, a labelled DataFrame, a networkx graph, a model or a result.
            All members of a class give the same answer. A two-headed edge counts as a hidden common cause.
        a, b: each a variable's name, or a list of names.
        given: the variables that are held fixed. A latent one is refused, since nobody can see its value.

    Returns:
        True if `given` blocks every path between a and b.

    Example:
        >>> import dagviz
        >>> collider = dagviz.preset("collider")
        >>> dagviz.d_separated(collider, "X1", "X2"), dagviz.d_separated(collider, "X1", "X2", given=["X3"])
        (True, False)
    """
    known = as_graph(graph)
    dag, names = unfolded(known).dag, known.names if known.labelled else check_names(None, len(known.names))
    firsts, seconds, fixed = (
        nodes_named(nodes, names, what)
        for nodes, what in ((a, "The first name"), (b, "The second name"), (given, "The given name"))
    )
    asked = [*firsts, *seconds, *fixed]
    if twice := [name for node, name in enumerate(names) if asked.count(node) > 1]:
        raise InputError(f"{quoted(twice)} may stand in only one of a, b and given.")
    if unseen := [names[node] for node in fixed if node in known.hidden]:
        raise InputError(
            f"{quoted(unseen)} cannot be given: a latent variable is not measured, so nobody can hold it "
            "fixed."
        )
    return all(open_path(dag, first, second, fixed) is None for first in firsts for second in seconds)


def open_path(dag: np.ndarray, first: int, second: int, given: Collection[int]) -> Path | None:
    """A shortest one, or None if `given` d-separates the two."""
    opened = reachable(dag.T, given)
    queue: deque[tuple[Path, bool]] = deque([((first,), False)])
    seen = {(first, False), (first, True)}
    while queue:
        path, by_head = queue.popleft()
        if path[-1] == second:
            return path
        for end, head in _onward(dag, (path[-1], by_head), given, opened):
            if (end, head) not in seen:
                seen.add((end, head))
                queue.append(((*path, end), head))
    return None


def open_paths(dag: np.ndarray, first: int, second: int, given: Collection[int]) -> tuple[list[Path], bool]:
    """The open paths, the shortest first, and whether those are all. A dense graph has too many to list."""
    opened = reachable(dag.T, given)
    moves = {
        (node, head): [step for step in _onward(dag, (node, head), given, opened) if step[0] != first]
        for node in range(len(dag))
        for head in (False, True)
    }
    # The fewest steps that are left from each state keep the search on its way to the end.
    left = nx.multi_source_dijkstra_path_length(
        nx.DiGraph(moves).reverse(copy=False), {(second, False), (second, True)}
    )
    found: list[Path] = []
    queue: list[tuple[int, int, Path, bool]] = [(0, 0, (first,), False)]
    steps = 0
    while queue and (steps < _MOST_STEPS or not found):
        *_, path, by_head = heappop(queue)
        if path[-1] == second:
            found.append(path)
            continue
        for end, head in moves[path[-1], by_head]:
            if (end, head) in left and end not in path:
                heappush(queue, (len(path) + left[end, head], -len(path), (*path, end), head))
                steps += 1
    return found, not queue


def _onward(dag: np.ndarray, state: _State, given: Collection[int], opened: np.ndarray) -> list[_State]:
    """Where an open path may go next. `opened` marks the nodes that are given or have a given descendant."""
    node, by_head = state
    passes = node not in given
    children = np.flatnonzero(dag[node]).tolist() if passes else []
    parents = np.flatnonzero(dag[:, node]).tolist() if (opened[node] if by_head else passes) else []
    return [*((child, True) for child in children), *((parent, False) for parent in parents)]


def shortest_paths(dag: np.ndarray, first: int, second: int) -> Iterator[Path]:
    """Every path, open or not, the shortest first."""
    skeleton = nx.from_numpy_array(dag | dag.T, edge_attr=None)
    if nx.has_path(skeleton, first, second):
        yield from map(tuple, nx.shortest_simple_paths(skeleton, first, second))


def junctions(dag: np.ndarray, path: Path, given: Collection[int]) -> list[Junction]:
    found = []
    for before, node, after in zip(path, path[1:], path[2:], strict=False):
        heads = int(dag[before, node]) + int(dag[after, node])
        if heads < 2:
            found.append(Junction(node, "chain" if heads else "fork", node if node in given else None))
        else:
            below = reachable(dag, [node])
            openers = [each for each in (node, *sorted(given)) if each in given and below[each]]
            found.append(Junction(node, "collider", openers[0] if openers else None))
    return found


def path_edges(dag: np.ndarray, path: Path) -> list[Edge]:
    return [(a, b) if dag[a, b] else (b, a) for a, b in pairwise(path)]


def implied_independences(dag: np.ndarray) -> Iterator[tuple[int, int, tuple[int, ...]]]:
    """One for each missing edge: its ends, given the later one's parents. They imply all the others."""
    order = topological_order(dag)
    for place, child in enumerate(order):
        parents = tuple(np.flatnonzero(dag[:, child]).tolist())
        yield from ((other, child, parents) for other in order[:place] if not dag[other, child])
