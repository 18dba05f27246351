"""The one kind of graph that users read, pass and get back: names, and a mark at each end of each edge."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from dagviz.errors import InputError, check_names, check_square, quoted
from dagviz.graphs.dag import Edge, edges, find_cycle, graph_summary
from dagviz.graphs.names import Labels, places_of
from dagviz.graphs.patterns import extend_to_dag, pattern_of
from dagviz.lazy import cached_property
from dagviz.report import NamedGraph

NO_EDGE, CIRCLE, HEAD, TAIL = range(4)
Kind = Literal["dag", "cpdag", "pdag", "cyclic", "inconsistent"]


@dataclass(frozen=True, eq=False, repr=False)
class Graph(NamedGraph):
    """Named variables and the edges between them, as `read_graph` and a result's `.graph` give them.

    Args:
        names: one for each variable.
        marks: [i, j] is the mark at j's end of the edge between i and j: 0 for no edge, 2 for an arrowhead
            and 3 for a tail. So i → j has [i, j] = 2 and [j, i] = 3, and a line i — j has 3 both ways.
            A circle, 1, is refused for now.
        weights: [i, j] is the weight of i → j. Without them, every edge has the weight True.

    The other fields are filled in by `read_graph` and `fit`, and are not for passing.

    Example:
        >>> import dagviz
        >>> graph = dagviz.Graph(["rain", "mud"], [[0, 2], [3, 0]])
        >>> graph, graph.kind
        (<Graph on 2 variables: rain → mud>, 'dag')
    """

    names: tuple[str, ...]
    marks: np.ndarray
    weights: np.ndarray = None  # type: ignore[assignment]  # filled in from the marks
    _: KW_ONLY
    weighted: bool = True
    """False if the weights only say which edges there are."""
    is_class: bool = False
    """Whether it stands for a class of DAGs even if it has no line, as a learned graph does."""
    feedback: frozenset[Edge] = frozenset()
    """The arrows whose reverse is an arrow too. Such a cycle of two has a head at both ends."""
    labelled: bool = True
    """False if the names are stand-ins, as a plain matrix's are."""
    title: str = "the given graph"
    """What a sentence calls it."""
    roles: tuple[tuple[int, str], ...] = ()
    """From DAGitty, as (node, role), such as (0, "exposure")."""
    positions: np.ndarray | None = None
    """In the unit square, with y pointing down."""
    noise_variances: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    """What was skipped or assumed when it was read."""
    is_matrix: bool = False
    """Whether its file was a matrix, so that the direction of its edges was assumed."""

    def __post_init__(self) -> None:
        marks = check_square(self.marks, "The matrix of marks")
        vars(self).update(names=check_names(self.names, len(marks)))
        self._check_marks(marks)
        vars(self).update(marks=_frozen(marks.astype(np.uint8)))
        if self.weights is None:
            vars(self).update(weights=self.pattern, weighted=False)
            return
        weights, boolean = check_square(self.weights, "The weights"), np.asarray(self.weights).dtype == bool
        if weights.shape != marks.shape or not np.array_equal(weights != 0, self.pattern):
            raise InputError("The weights must be non-zero just where the marks have an arrow or a line.")
        vars(self).update(weights=_frozen(weights != 0 if boolean else weights))
        vars(self).update(weighted=self.weighted and not boolean)

    def _check_marks(self, marks: np.ndarray) -> None:
        sound = (marks + marks.T == 0) & (marks == NO_EDGE)
        sound |= (marks == TAIL) & ((marks.T == HEAD) | (marks.T == TAIL)) & ~np.eye(len(marks), dtype=bool)
        for edge in self.feedback:
            sound[edge] = marks[edge] == HEAD
        if not (sound | sound.T).all():
            i, j = edges(~(sound | sound.T))[0]
            raise InputError(
                f"The marks between {quoted([self.names[i]])} and {quoted([self.names[j]])} are "
                f"{marks[j, i]:g} and {marks[i, j]:g}. An arrow has 3 and 2, a line 3 and 3, and no edge "
                "0 and 0."
            )

    def __repr__(self) -> str:
        return f"<Graph on {graph_summary(self.pattern, self.names, self.feedback)}>"

    @cached_property
    def arrows(self) -> np.ndarray:
        """[i, j] is True for i → j."""
        return _frozen(self.marks == HEAD)

    @cached_property
    def undirected(self) -> np.ndarray:
        """[i, j] and [j, i] are True for a line i — j."""
        return _frozen((self.marks == TAIL) & (self.marks.T == TAIL))

    @cached_property
    def pattern(self) -> np.ndarray:
        """The arrows and the lines together, as `graphs/patterns.py` takes them."""
        return _frozen(self.arrows | self.undirected)

    @cached_property
    def kind(self) -> Kind:
        """A "cpdag" is a Markov class, and a "pdag" part of one. No DAG fits an "inconsistent" graph."""
        if self._member is None:
            return "cyclic" if find_cycle(self.arrows) else "inconsistent"
        if not (self.is_class or self.undirected.any()):
            return "dag"
        return "cpdag" if np.array_equal(pattern_of(self._member), self.pattern) else "pdag"

    @cached_property
    def _member(self) -> np.ndarray | None:
        if find_cycle(self.arrows):
            return None
        dag, consistent = extend_to_dag(self.pattern) if self.undirected.any() else (self.arrows, True)
        return dag if consistent else None

    def aligned(self, names: Sequence[str]) -> np.ndarray:
        """The weights among `names`, in their order. Other nodes are left out, with their edges."""
        return on_variables(self, names).weights.copy()

    def alignment_notes(self, names: Sequence[str]) -> tuple[str, ...]:
        """What `aligned` leaves out, for the user to read."""
        kept = set(on_variables(self, names).names)
        if not (others := [name for name in self.names if name not in kept]):
            return ()
        return (
            f"The data have no column for the graph's {quoted(others)}. Such a node was left out with all "
            "its edges, and no edge was added for a path that ran through it.",
        )

    def _among(self, places: Sequence[int]) -> Self:
        block, new = np.ix_(places, places), {old: place for place, old in enumerate(places)}
        return replace(
            self,
            names=tuple(self.names[place] for place in places),
            marks=self.marks[block],
            weights=self.weights[block],
            feedback=frozenset((new[i], new[j]) for i, j in self.feedback if i in new and j in new),
            roles=tuple((new[node], role) for node, role in self.roles if node in new),
            positions=None if self.positions is None else self.positions[list(places)],
            noise_variances=None if self.noise_variances is None else self.noise_variances[list(places)],
        )


def graph_of(
    weights: np.ndarray, names: Sequence[str], lines: np.ndarray | None = None, **details: Any
) -> Graph:
    """From a matrix whose non-zero [i, j] is i → j. By default, equal entries both ways are a line."""
    marks, feedback = marks_of(weights, lines)
    # These marks need no checks, which would cost more than a small CPDAG does.
    graph = object.__new__(Graph)
    vars(graph).update(details, names=tuple(names), marks=_frozen(marks), feedback=feedback)
    vars(graph).update(weights=_frozen(weights.copy()), weighted=graph.weighted and weights.dtype != bool)
    return graph


def marks_of(weights: np.ndarray, lines: np.ndarray | None = None) -> tuple[np.ndarray, frozenset[Edge]]:
    """And the arrows that are part of a cycle of one or two."""
    joined = weights != 0
    if lines is None:
        lines = joined & (weights == weights.T)
        np.fill_diagonal(lines, False)
    arrows = joined & ~lines
    marks = (joined | joined.T) * np.uint8(TAIL)
    marks[arrows] = HEAD
    return marks, frozenset(edges(both) if (both := arrows & arrows.T).any() else ())


def labels_in(graph: Graph) -> Labels:
    return Labels(graph.names, graph.labelled)


def among(graph: Graph, places: Sequence[int]) -> Graph:
    """On those of its nodes, in that order."""
    return graph if list(places) == list(range(len(graph.names))) else graph._among(places)


def on_variables(graph: Graph, names: Sequence[str]) -> Graph:
    """On a table's variables, in their order. Its other nodes are left out."""
    wanted = Labels(check_names(names, len(names)))
    return among(graph, places_of(wanted, labels_in(graph), "The graph", spare=True))


def member_of(graph: Graph) -> np.ndarray:
    """A boolean DAG: the graph itself, or one of those for which it stands. Refuses a graph with none."""
    if graph._member is not None:
        return graph._member
    if cycle := find_cycle(graph.arrows):
        names = graph.names if graph.labelled else check_names(None, len(graph.names))
        raise InputError(
            f"A DAG cannot have the cycle {' → '.join(names[j] for j in [*cycle, cycle[0]])}. Remove or "
            "reverse one of these arrows."
        )
    raise InputError(
        "No DAG has just the arrows and v-structures of this partly directed graph: whichever way its "
        "lines point, they make a cycle or a new collider. Give some of the lines a direction, or remove "
        "one."
    )


def _frozen(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array
