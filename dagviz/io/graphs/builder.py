"""What a reader has found so far. The checks that all formats share are made here."""

from collections import Counter
from typing import Any
from unicodedata import normalize

import numpy as np

from dagviz.errors import MAX_VARIABLES, InputError, quoted
from dagviz.graphs.dag import find_cycle
from dagviz.graphs.graph import Graph, graph_of, with_two_headed
from dagviz.graphs.hidden import member_marks
from dagviz.graphs.layout import fit_to_square, free_place
from dagviz.io.cells import to_number
from dagviz.io.graphs.marks import FORWARD, Mark
from dagviz.io.graphs.other_edges import (
    AS_REFERENCE,
    CIRCLED,
    FoundEdge,
    ancestral_marks,
    of_kind,
    refuse_unreadable,
)

MAX_DEPTH = 30
_MAX_MENTIONS = 2 * MAX_VARIABLES**2
_MAX_MAGNITUDE = 1e300


def number(value: object, what: str, where: str, decimal: str = ".") -> float:
    # With a decimal point a comma is refused: 1,250 is more often a slip than a thousand.
    text = str(value)
    found = None if decimal == "." and "," in text else to_number(text, decimal)
    if found is None or not abs(found) < _MAX_MAGNITUDE:
        raise InputError(f"{where}: {what} must be a finite number, not {quoted([text])}.")
    return found


def check_nodes(count: int) -> None:
    if count > MAX_VARIABLES:
        raise InputError(f"The graph has more than the limit of {MAX_VARIABLES} nodes.")


def check_depth(depth: int, where: str) -> None:
    if depth > MAX_DEPTH:
        raise InputError(
            f"{where}: the nesting is deeper than the limit of {MAX_DEPTH} levels. Check that each "
            "bracket or tag is closed."
        )


class GraphBuilder:
    """`where` is a place in the file, such as "Line 3"."""

    def __init__(self) -> None:
        self.nodes: dict[str, int] = {}
        self.notes: list[str] = []
        self.places: dict[str, tuple[float, float]] = {}
        self.roles: set[tuple[str, str]] = set()
        self.frame: tuple[float, ...] = (0, 0, 1, 1)
        """Left, top, right, bottom. Places that do not all lie inside are stretched to fill the square."""
        self.kind = ""
        """Such as "dag", "mag" or "pag", if the file says which it holds."""
        self._noise: dict[str, float] = {}
        self._edges: dict[tuple[str, str], tuple[float | None, str]] = {}
        self._others: list[FoundEdge] = []
        self._other_weights = False
        self._mentions = 0

    def node(self, name: str, where: str) -> None:
        if not name.strip():
            raise InputError(f"{where}: a node has no name.")
        self.nodes.setdefault(name, len(self.nodes))
        check_nodes(len(self.nodes))

    def new_node(self, name: str, where: str) -> None:
        if name in self.nodes:
            raise InputError(f"{where}: two nodes are named {quoted([name])}.")
        self.node(name, where)

    def place(self, name: str, x: object, y: object, where: str) -> None:
        what = f"the position of {quoted([name])}"
        self.places[name] = number(x, what, where), number(y, what, where)

    def noise(self, name: str, value: object, where: str) -> None:
        what = f"the noise variance of {quoted([name])}"
        self._noise[name] = number(value, what, where)
        if self._noise[name] <= 0:
            raise InputError(f"{where}: {what} must be positive, not {value}.")

    def edge(self, left: str, right: str, where: str, weight: object = None, mark: Mark = FORWARD) -> None:
        source, target = (right, left) if mark.backwards else (left, right)
        self.node(source, where)
        self.node(target, where)
        self._mentions += 1
        if self._mentions > _MAX_MENTIONS:
            raise InputError(f"{where}: the file lists more than the limit of {_MAX_MENTIONS} edges.")
        if mark.kind != "directed":
            self._others.append(FoundEdge(source, target, mark.kind, where, mark.sign))
            self._other_weights |= mark.kind == "bidirected" and weight is not None
            return
        what = f"the weight of {source[:60]} → {target[:60]}"
        value = None if weight is None else number(weight, what, where)
        before, _ = self._edges.get((source, target), (None, ""))
        if before is not None and value is not None and before != value:
            raise InputError(
                f"{where}: {what} is given twice, as {before:g} and as {value:g}. Keep one of the two."
            )
        self._edges[source, target] = before if value is None else value, where

    def arrows(self) -> list[tuple[str, str]]:
        """For a list that need be no graph, but must hold only arrows."""
        for other in self._others:
            raise InputError(
                f"{other.where}: the list can hold only arrows, and {other} is {other.kind}. Give that "
                "edge one direction, or remove it."
            )
        return [edge for edge, (weight, _) in self._edges.items() if weight != 0]

    def finish(self, dag: bool = True) -> Graph:
        """Unless it must be a `dag`, the graph may have undirected edges and cycles."""
        if not self.nodes:
            raise InputError("The graph has no nodes.")
        is_pag = self.kind == "pag" or bool(of_kind(self._others, *CIRCLED))
        ancestral = is_pag or self.kind == "mag"
        refuse_unreadable(self._others, dag, ancestral)
        names, notes = tuple(self.nodes), list(self.notes)
        weights = np.zeros((len(names),) * 2)
        for (source, target), (weight, _) in self._edges.items():
            weights[self.nodes[source], self.nodes[target]] = 1 if weight is None else weight
        if dag:
            self._refuse_cycle(weights)
        bare = [f"{a} → {b}" for (a, b), (weight, _) in self._edges.items() if weight is None]
        weighted = len(bare) < len(self._edges)
        if ancestral and weighted:
            notes.append("The edges of a MAG or a PAG are no direct effects, so their weights were ignored.")
        elif bare and not ancestral and not of_kind(self._others, "undirected"):
            notes.append(f"No weight is given for {quoted(bare) if weighted else 'any edge'}, so 1 was used.")
        if zero := [f"{a} → {b}" for (a, b), (weight, _) in self._edges.items() if weight == 0]:
            notes.append(f"A weight of 0 means no edge, so these were left out: {quoted(zero)}.")
        noise = np.array([self._noise.get(name, 1.0) for name in names]) if self._noise else None
        if self._noise and (quiet := [name for name in names if name not in self._noise]):
            notes.append(f"No noise variance is given for {quoted(quiet)}, so 1 was used.")
        folded = {name: normalize("NFKC", name).casefold().strip() for name in names}
        spellings = Counter(folded.values())
        if alike := [name for name in names if spellings[folded[name]] > 1]:
            notes.append(
                f"These names look alike, and were read as different nodes: {quoted(alike)}. If they "
                "mean one node, spell them alike."
            )
        roles = tuple(sorted((self.nodes[name], role) for name, role in self.roles))
        if (lines := self._joined_by("undirected") & (weights == 0) & (weights.T == 0)).any():
            weights = (weights != 0) | lines
        details = {"positions": self._positions(), "noise_variances": noise, "roles": roles}
        if ancestral:
            return self._ancestral(is_pag, notes=tuple(notes), **details)
        notes += self._two_headed_notes()
        graph = graph_of(weights, names, lines, weighted=weighted, notes=tuple(notes), **details)
        return with_two_headed(graph, pairs) if (pairs := self._joined_by("bidirected")).any() else graph

    def _ancestral(self, is_pag: bool, **details: Any) -> Graph:
        arrows = [
            FoundEdge(*ends, "directed", where)
            for ends, (weight, where) in self._edges.items()
            if weight != 0
        ]
        marks = ancestral_marks([*arrows, *self._others], self.nodes)
        graph = Graph(tuple(self.nodes), marks, ancestral=True, is_class=is_pag, **details)
        if not is_pag:
            member_marks(graph)  # refuses what is no MAG. A PAG is taken as it is, since FCI's may be none.
        return graph

    def _two_headed_notes(self) -> list[str]:
        found, notes = of_kind(self._others, "bidirected"), []
        if not self.kind and (pairs := [str(edge) for edge in found if edge.source != edge.target]):
            notes.append(
                f"An edge with two arrowheads was read as a hidden common cause: {quoted(pairs)}. The arrows "
                "were read as direct effects. If the graph is a MAG, give it as DAGitty text in mag { }."
            )
        if loops := [str(edge) for edge in found if edge.source == edge.target]:
            notes.append(f"These edges join a variable to itself, and were left out: {quoted(loops)}.")
        if self._other_weights:
            notes.append("The weights of two-headed edges were ignored.")
        return notes

    def _joined_by(self, kind: str) -> np.ndarray:
        joined = np.zeros((len(self.nodes),) * 2, dtype=bool)
        for edge in of_kind(self._others, kind):
            joined[self.nodes[edge.source], self.nodes[edge.target]] = edge.source != edge.target
        return joined | joined.T

    def _refuse_cycle(self, weights: np.ndarray) -> None:
        if not (cycle := [list(self.nodes)[node] for node in find_cycle(weights)]):
            return
        steps = set(zip(cycle, [*cycle[1:], cycle[0]], strict=True))
        where = next(where for edge, (_, where) in reversed(self._edges.items()) if edge in steps)
        path = " → ".join(name[:60] for name in [*cycle, cycle[0]])
        raise InputError(
            f"{where}: a DAG cannot have the cycle {path}. Remove or reverse one of these arrows. "
            f"{AS_REFERENCE}"
        )

    def _positions(self) -> np.ndarray | None:
        points = np.array(list(self.places.values()))
        if not self.places or (len(points) > 1 and not np.ptp(points, axis=0).any()):
            return None
        corner, opposite = np.reshape(self.frame, (2, 2))
        low, high = np.minimum(corner, opposite), np.maximum(corner, opposite)
        if (high > low).all() and ((low <= points) & (points <= high)).all():
            points = (points - corner) / (opposite - corner)
        else:
            points = fit_to_square(points * np.where(opposite < corner, -1, 1))
        placed = dict(zip(self.places, points + 0.0, strict=True))
        for name in self.nodes:
            if name not in placed:
                placed[name] = free_place(np.array(list(placed.values())))
        return np.array([placed[name] for name in self.nodes])
