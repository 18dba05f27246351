"""The one kind of graph that users read, pass and get back: names, and a mark at each end of each edge."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from dagviz.display import Display
from dagviz.errors import InputError, check_names, check_square, quoted
from dagviz.graphs.dag import Edge, edges, find_cycle, summary_of
from dagviz.graphs.marks import CIRCLE, HEAD, NO_EDGE, TAIL, edge_texts, links_of_graph
from dagviz.graphs.names import Labels, places_of
from dagviz.graphs.patterns import extend_to_dag, pattern_of
from dagviz.lazy import cached_property
from dagviz.report import NamedGraph

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

Kind = Literal["dag", "cpdag", "pdag", "admg", "mag", "pag", "cyclic", "inconsistent"]


@dataclass(frozen=True, eq=False, repr=False)
class Graph(NamedGraph):
    """Named variables and the edges between them, as `read_graph` and a result's `.graph` give them.

    Args:
        names: one for each variable.
        marks: [i, j] is the mark at j's end of the edge between i and j: 0 for no edge, 1 for a circle, 2 for
            an arrowhead and 3 for a tail. So i → j has [i, j] = 2 and [j, i] = 3, and a line i — j has 3
            both ways. With 2 both ways, i ↔ j says that they have a hidden common cause. A graph with a
            circle is a PAG: see `pag`.
        weights: [i, j] is the weight of i → j. Without them, every edge has the weight True.

    The other fields are filled in by `read_graph`, `fit`, `mag` and `pag`, and are not for passing.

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
    bows: frozenset[Edge] = frozenset()
    """The arrows whose ends also have a hidden common cause: i → j and i ↔ j. `marks` has the arrow."""
    ancestral: bool = False
    """Whether its marks say who is an ancestor of whom, as those of a MAG do, or with `is_class` of a PAG."""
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
        if (marks == CIRCLE).any():
            vars(self).update(ancestral=True, is_class=True)
        if self.weights is None:
            vars(self).update(weights=self.pattern, weighted=False)
            return
        weights, boolean = check_square(self.weights, "The weights"), np.asarray(self.weights).dtype == bool
        if weights.shape != marks.shape or not np.array_equal(weights != 0, self.pattern):
            raise InputError("The weights must be non-zero just where the marks have an arrow or a line.")
        vars(self).update(weights=_frozen(weights != 0 if boolean else weights))
        vars(self).update(weighted=self.weighted and not boolean)

    def _check_marks(self, marks: np.ndarray) -> None:
        ends = np.isin(marks, (CIRCLE, HEAD, TAIL))
        sound = ((marks == NO_EDGE) & (marks.T == NO_EDGE)) | (
            ends & ends.T & ~np.eye(len(marks), dtype=bool)
        )
        for edge in self.feedback:
            sound[edge] = marks[edge] == HEAD
        if not sound.all():
            i, j = edges(~sound)[0]
            raise InputError(
                f"The marks between {quoted([self.names[i]])} and {quoted([self.names[j]])} are "
                f"{marks[j, i]:g} and {marks[i, j]:g}. An edge joins two variables, and each of its ends is "
                "1 for a circle, 2 for an arrowhead or 3 for a tail. No edge is 0 and 0."
            )
        headless = (marks != HEAD) & (marks.T == TAIL)
        if headless.any() and (self.ancestral or (marks == CIRCLE).any()):
            i, j = edges(headless)[0]
            raise InputError(
                f"In a MAG or a PAG, an edge with a tail and no arrowhead, as between "
                f"{quoted([self.names[i]])} and {quoted([self.names[j]])}, stands for selection bias: the "
                "rows were chosen by a common effect. dagviz assumes that there is none."
            )

    def __repr__(self) -> str:
        return f"<Graph on {summary_of(edge_texts(self, [name[:60] for name in self.names]), self.names)}>"

    @cached_property
    def arrows(self) -> np.ndarray:
        """[i, j] is True for i → j."""
        arrows = (self.marks == HEAD) & (self.marks.T == TAIL)
        for edge in self.feedback:
            arrows[edge] = True
        return _frozen(arrows)

    @cached_property
    def undirected(self) -> np.ndarray:
        """[i, j] and [j, i] are True for a line i — j."""
        return _frozen((self.marks == TAIL) & (self.marks.T == TAIL))

    @cached_property
    def two_headed(self) -> np.ndarray:
        """[i, j] and [j, i] are True for i ↔ j."""
        joined = (self.marks == HEAD) & (self.marks.T == HEAD) & ~self.arrows
        for i, j in self.bows:
            joined[i, j] = joined[j, i] = True
        return _frozen(joined)

    @cached_property
    def pattern(self) -> np.ndarray:
        """[i, j] is True if the edge is i → j or may be, as `graphs/patterns.py` takes it."""
        return _frozen(self.arrows | (self.marks.T == TAIL) | (self.marks.T == CIRCLE))

    @property
    def hidden(self) -> tuple[int, ...]:
        """The places of the variables that are marked as latent: they are not measured."""
        return tuple(sorted({node for node, role in self.roles if role == "latent"}))

    @cached_property
    def is_mixed(self) -> bool:
        """Whether its edges allow for hidden causes, so that no matrix of weights can stand for it."""
        return self.ancestral or bool(self.two_headed.any())

    @cached_property
    def kind(self) -> Kind:
        """A "cpdag" is a Markov class, and a "pdag" part of one. No DAG fits an "inconsistent" graph.

        An "admg" is a causal diagram with two-headed edges. For the other two, see `mag` and `pag`.
        """
        if self.ancestral:
            return "pag" if self.is_class else "mag"
        if self._member is None:
            return "cyclic" if find_cycle(self.arrows) else "inconsistent"
        if self.is_mixed:
            return "inconsistent" if self.undirected.any() else "admg"
        if not (self.is_class or self.undirected.any()):
            return "dag"
        return "cpdag" if np.array_equal(pattern_of(self._member), self.pattern) else "pdag"

    @cached_property
    def _member(self) -> np.ndarray | None:
        if find_cycle(self.arrows):
            return None
        dag, consistent = extend_to_dag(self.pattern) if self.undirected.any() else (self.arrows, True)
        return dag if consistent else None

    def _display(self) -> Display:
        shown = super()._display()
        return shown._replace(graphs={"": self}) if self.is_mixed or self.hidden else shown

    def to_frame(self) -> "pd.DataFrame":
        """The weights, with edges from row to column. With hidden causes, a list of the edges."""
        if not self.is_mixed:
            return super().to_frame()
        import pandas as pd

        rows = [(self.names[i], sign, self.names[j]) for i, sign, j in links_of_graph(self)]
        return pd.DataFrame(rows, columns=["first", "edge", "second"])

    def to_networkx(self) -> "nx.DiGraph":
        """A DiGraph on the names, whose edges have a `weight`. A line is an edge each way."""
        check_unmixed(self, "A networkx graph", "Use .marks or .to_frame().")
        return super().to_networkx()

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
            bows=frozenset((new[i], new[j]) for i, j in self.bows if i in new and j in new),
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


def with_two_headed(graph: Graph, pairs: np.ndarray) -> Graph:
    """With i ↔ j wherever `pairs` is True either way, beside any arrow that joins the two already."""
    pairs = pairs | pairs.T
    marks = np.where(pairs & (graph.marks == NO_EDGE), HEAD, graph.marks)
    return replace(graph, marks=marks, bows=graph.bows | frozenset(edges(pairs & graph.arrows)))


def check_unmixed(graph: Graph, what: str, advice: str) -> None:
    """Refuses a graph that allows for hidden causes, on behalf of `what`, which cannot."""
    if graph.is_mixed:
        found = f"is a {graph.kind.upper()}" if graph.ancestral else "has two-headed edges"
        raise InputError(f"{what} cannot stand for hidden causes, and {graph.title} {found}. {advice}")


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
    check_unmixed(
        graph, "A DAG on these variables alone", "The function pag gives the class of such a graph."
    )
    return arrows_of_member(graph)


def arrows_of_member(graph: Graph) -> np.ndarray:
    """As `member_of`, but two-headed edges are passed over."""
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
