"""Three short exercises on a seeded random graph. Each draws until it finds a case worth asking."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count as naturals
from itertools import islice

import numpy as np

from dagviz.errors import InputError, check_names
from dagviz.figures.drawing import Drawing
from dagviz.graphs.cpdag import cpdag, v_structures
from dagviz.graphs.dag import edge_list_text, edges, find_cycle, reachable
from dagviz.graphs.layout import layout
from dagviz.graphs.markov import markov_class
from dagviz.graphs.random import random_dag
from dagviz.graphs.separation import path_edges, shortest_paths
from dagviz.lessons.course import Exercise
from dagviz.lessons.prose import literal
from dagviz.lessons.tasks import Solution, Task, edges_text, graph_of
from dagviz.models.linear import generator
from dagviz.verdicts.path_sentences import path_text, reason
from dagviz.words import listed

# Apart from those of the dashboard's models and samples, so that no page shows the same graph for a seed.
_STREAM = 7
_TRIES = 200


def random_graphs(exercise: Exercise) -> tuple[np.random.Generator, Iterator[np.ndarray]]:
    """The exercise's source of chance, and an endless run of connected DAGs from it."""
    p, rng = exercise.variables, generator(exercise.seed, _STREAM)
    drawn = (random_dag(p, 1 - (p < 4) / p, "ER", rng) for _ in naturals())
    return rng, (dag for dag in drawn if reachable(dag | dag.T, [0]).all())


def _drawing(dag: np.ndarray) -> Drawing:
    places = tuple((x, y) for x, y in layout(dag).round(4).tolist())
    return Drawing(dag, check_names(None, len(dag)), places)


def _colliders(dag: np.ndarray) -> set[str]:
    return {f"X{a + 1} → X{c + 1} ← X{b + 1}" for a, c, b in v_structures(dag)}


class Equivalent(Task):
    question = literal("Are these two DAGs Markov equivalent?")

    def __init__(self, exercise: Exercise):
        super().__init__(exercise)
        self.choices = {"yes": literal("Yes"), "no": literal("No")}
        rng, graphs = random_graphs(exercise)
        self._alike = bool(rng.integers(2))
        for first in graphs:
            turned = first & (rng.random(first.shape) < 0.4)
            second = first & ~turned | turned.T
            if (
                turned.any()
                and not find_cycle(second)
                and (_colliders(first) == _colliders(second)) == self._alike
            ):
                break
        shown = _drawing(first)
        self.figures = (("First", shown), ("Second", replace(shown, graph=second)))

    def solve(self) -> Solution:
        (_, first), (_, second) = self.figures
        ours, theirs = _colliders(first.graph), _colliders(second.graph)
        if not self._alike:
            whose, own = ("first", ours - theirs) if ours - theirs else ("second", theirs - ours)
            why = f"The two DAGs join the same pairs, but only the {whose} has the v-structure {min(own)}."
        elif ours:
            why = f"The two DAGs join the same pairs, and have the same v-structures: {listed(sorted(ours))}."
        else:
            why = "The two DAGs join the same pairs, and neither has a v-structure."
        return Solution("yes" if self._alike else "no", literal(why))


class Compelled(Task):
    form = "several"
    question = literal("Which edges point the same way in every Markov equivalent DAG?")

    def __init__(self, exercise: Exercise):
        super().__init__(exercise)
        for dag in islice(random_graphs(exercise)[1], _TRIES):  # with three variables none has both kinds
            self._dag, self._compelled = dag, dag & ~cpdag(dag).T
            if 0 < self._compelled.sum() < dag.sum():
                break
        self._shown = _drawing(self._dag)
        self.figures = (("", self._shown),)
        self.choices = {edges_text([(i, j)]): literal(f"X{i + 1} → X{j + 1}") for i, j in edges(self._dag)}

    def checked(self, answer: object) -> str:
        if ((chosen := graph_of(answer, len(self._dag))) & ~self._dag).any():
            raise InputError("The answer has an edge that the graph does not have.")
        return edges_text(edges(chosen))

    def label(self, answer: str) -> str:
        return edge_list_text(graph_of(answer, len(self._dag)), self._shown.names) or "No edge"

    def solve(self) -> Solution:
        why = (
            "An edge is compelled if it is in a v-structure, or if reversing it would force a new "
            "v-structure or a cycle. The CPDAG draws the compelled edges as arrows, and the others as lines."
        )
        pattern = replace(self._shown, graph=cpdag(self._dag))
        return Solution(edges_text(edges(self._compelled)), literal(why), (("The CPDAG", pattern),))

    def feedback(self, answer: str, experiments: Sequence[int]) -> list[str]:
        return [self._why(i, j) for i, j in edges(graph_of(answer, len(self._dag)) != self._compelled)]

    def _why(self, i: int, j: int) -> str:
        edge = f"X{i + 1} → X{j + 1}"
        if not self._compelled[i, j]:
            other = next(dag for dag in markov_class(self._dag) if dag[j, i])
            turned = edge_list_text((other != 0) & ~self._dag, self._shown.names)
            return f"{edge} is not compelled: the DAG that has {turned} instead is equivalent."
        if rivals := [a + b - i for a, c, b in v_structures(self._dag) if c == j and i in (a, b)]:
            return f"{edge} is compelled: it is in the v-structure {edge} ← X{rivals[0] + 1}."
        return (
            f"{edge} is compelled: given the other compelled edges, reversing it would force a new "
            "v-structure or a cycle."
        )


class OpenPath(Task):
    def __init__(self, exercise: Exercise):
        super().__init__(exercise)
        self.choices = {"open": literal("Open"), "blocked": literal("Blocked")}
        rng, graphs = random_graphs(exercise)
        p, names, self._open = (
            exercise.variables,
            check_names(None, exercise.variables),
            bool(rng.integers(2)),
        )
        for dag in graphs:
            first, second, *others = rng.permutation(p).tolist()
            given = sorted(others[: rng.integers(p > 3, min(p - 2, 2) + 1)])
            paths = [path for path in shortest_paths(dag, first, second) if min(p, 4) <= len(path) <= 5]
            if paths and (found := reason(dag, paths[0], given, names))[0] == self._open:
                break
        self._why, conditions = found[1], listed([names[node] for node in given]) or "nothing"
        self.question = literal(f"Is the path {path_text(dag, paths[0], names)} open, given {conditions}?")
        glow, ends = frozenset(path_edges(dag, paths[0])), frozenset((first, second))
        self.figures = (("", replace(_drawing(dag), glow=glow, ringed=ends, shaded=frozenset(given))),)

    def solve(self) -> Solution:
        return Solution("open" if self._open else "blocked", literal(self._why))
