"""Find the graph: tests of independence on a hidden model, a budget of experiments, and the mark in words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from dagviz.errors import InputError
from dagviz.figures.drawing import Drawing
from dagviz.figures.geometry.scene import Places
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import check_dag, edge_list_text, edges
from dagviz.graphs.layout import fit_to_square
from dagviz.graphs.members import member_count
from dagviz.inference.dependence import zero_p_value
from dagviz.io.csv_export import write_csv
from dagviz.lessons.all_tests import LEVEL, mask_of, separations
from dagviz.lessons.course import Exercise
from dagviz.lessons.evidence import Evidence, evidence
from dagviz.lessons.hidden_model import hidden_model
from dagviz.lessons.marking import Marker, Moves, smallest_set
from dagviz.lessons.prose import literal
from dagviz.lessons.tasks import Solution, Task, edges_text, graph_of
from dagviz.models.table import Table
from dagviz.verdicts.refutations import refutation
from dagviz.words import count, listed, number, p_value

_GAPS_NAMED = 3


def _ring(p: int) -> Places:
    """Clockwise from the upper left. Any other layout would follow the edges."""
    angles = 2 * np.pi / p * (np.arange(p) - 0.5)
    places = fit_to_square(np.column_stack([np.sin(angles), -np.cos(angles)]))
    return tuple((x, y) for x, y in places.round(4).tolist())


class FindGraph(Task):
    form = "graph"

    def __init__(self, exercise: Exercise):
        super().__init__(exercise)
        self.choices, self.n, self._seed = {}, exercise.n, exercise.seed
        self._sem = hidden_model(exercise)
        self._truth, self.names = self._sem.weights != 0, self._sem.names
        self.budget = min(exercise.experiments, len(self.names))
        self.places = _ring(len(self.names))
        self.question = literal(
            f"A hidden DAG made {count(self.n, 'row')} of data. Draw a DAG that your evidence allows."
        )

    def drawing(self, graph: np.ndarray) -> Drawing:
        return Drawing(graph, self.names, self.places)

    @property
    def blank(self) -> Drawing:
        return self.drawing(np.zeros_like(self._truth))

    def _evidence(self, target: int | None = None) -> Evidence:
        return self.once(f"evidence {target}", lambda: evidence(self._sem, self.n, self._seed, target))

    @property
    def marker(self) -> Marker:
        return self.once("marker", lambda: Marker(self._truth, self._evidence()))

    def _moves(self, experiments: Iterable[int]) -> Moves:
        return {target: self._evidence(target).dependent[0, target] for target in experiments}

    def table(self, target: int | None = None) -> Table:
        """The rows of observation, or those of the experiment on `target`. Every student gets the same."""
        return self._evidence(target).table

    def csv(self, experiments: Sequence[int] = ()) -> str:
        """With experiments, a last column names each row's condition."""
        if not experiments:
            return write_csv(self.names, self.table().values.tolist())
        labels = {None: "observation"} | {node: f"set {self.names[node]}" for node in experiments}
        rows = ([*row, label] for node, label in labels.items() for row in self.table(node).values.tolist())
        return write_csv([*self.names, "condition" + ("_" if "condition" in self.names else "")], rows)

    def node(self, value: object) -> int:
        if type(value) is not int or not 0 <= value < len(self.names):
            raise InputError("That is not one of the variables.")
        return value

    def measured(
        self, first: int, second: int, given: Sequence[int], target: int | None = None
    ) -> tuple[float, float]:
        """The partial correlation, and its p-value."""
        found = float(self._evidence(target).correlations[mask_of(given), first, second])
        return found, float(zero_p_value(found, self.n, len(given)))

    def test(self, nodes: object) -> str:
        """Of the first two, given the others, in the rows of observation."""
        chosen = [self.node(node) for node in nodes] if isinstance(nodes, list) else []
        if len(chosen) < 2 or len(set(chosen)) < len(chosen):
            raise InputError("A test takes two different variables, given any of the others.")
        found, p = self.measured(chosen[0], chosen[1], given := sorted(chosen[2:]))
        verdict = "dependent" if p < LEVEL else "no dependence seen"
        return (
            f"{self._pair(chosen[0], chosen[1], given)}: {verdict} (r = {number(found, 2)}, p {p_value(p)})"
        )

    def experiment(self, target: int) -> str:
        """What follows the target, when it is set at random."""
        results = {
            name: self.measured(target, node, (), target)
            for node, name in enumerate(self.names)
            if node != target
        }
        moved = [f"{name} (r = {number(found, 2)})" for name, (found, p) in results.items() if p < LEVEL]
        still = [name for name, (_, p) in results.items() if p >= LEVEL]
        opening = f"Setting {self.names[target]} moves {listed(moved) or 'no other variable'}"
        return opening + (f", and not {listed(still, 'or')}" if moved and still else "") + "."

    def checked(self, answer: object) -> str:
        return edges_text(edges(check_dag(graph_of(answer, len(self.names)), self.names)))

    def label(self, answer: str) -> str:
        return edge_list_text(graph_of(answer, len(self.names)), self.names) or "No edge"

    def is_right(self, answer: str, experiments: Sequence[int]) -> bool:
        return self.marker.allows(graph_of(answer, len(self.names)), self._moves(experiments))

    def feedback(self, answer: str, experiments: Sequence[int]) -> list[str]:
        if not self.is_right(answer, experiments):
            return self._faults(graph_of(answer, len(self.names)), experiments)
        if gaps := self._gaps(experiments):
            return ["Your evidence supports your DAG at least as well as the hidden one.", gaps]
        size = member_count(cpdag(self._truth, [[node] for node in experiments])) or 0
        allowed = f"one of the {count(size)} DAGs" if size > 1 else "the only DAG"
        return [f"Yours is {allowed} that your evidence allows."]

    def _faults(self, drawn: np.ndarray, experiments: Sequence[int]) -> list[str]:
        """The plainest of each kind. What the hidden graph claims too is not held against the student."""
        said, names, truth = [], self.names, self._truth
        faults = self.marker.faults(drawn, self._moves(experiments))
        if faults.denied.any():
            implied = separations(drawn)
            claims = [(i, j, smallest_set(implied, i, j)) for i, j in edges(faults.denied)]
            worst = max(claims, key=lambda claim: abs(self.measured(*claim)[0]))
            said.append(
                f"Your graph says that {self._pair(*worst, ' are independent')}, but they are not. "
                + self._seen(*worst)
            )
        if needless := edges(faults.needless & ~(truth | truth.T)):
            claims = [(i, j, smallest_set(self._evidence().separated, i, j)) for i, j in needless]
            i, j, given = min(claims, key=lambda claim: len(claim[2]))
            said.append(
                f"The edge {names[i]} → {names[j]} is not needed: "
                f"{self._pair(i, j, given, ' are independent')}, which your graph does not allow. "
                f"{self._seen(i, j, given)}"
            )
        for i, j in edges((faults.backward | faults.idle) & truth.T)[:1]:
            shown = refutation((i, j), [j if faults.backward[i, j] else i], names)
            said.append(f"Your experiment refutes {names[i]} → {names[j]}: setting {shown}.")
        return said

    def _pair(self, first: int, second: int, given: Sequence[int], verb: str = "") -> str:
        conditions = f" given {listed([self.names[node] for node in given])}" if given else ""
        return f"{self.names[first]} and {self.names[second]}{verb}{conditions}"

    def _seen(self, first: int, second: int, given: Sequence[int]) -> str:
        found, p = self.measured(first, second, given)
        return f"In your data r = {number(found, 2)}, with p {p_value(p)}."

    def _gaps(self, experiments: Iterable[int]) -> str:
        """Which edges and directions of the hidden graph the evidence fails to show, if any."""
        names, marker, unseen = self.names, self.marker, self._evidence().unseen
        own = marker.faults(self._truth, self._moves(experiments))
        gaps = [
            f"{self._pair(i, j, smallest_set(unseen, i, j), ' look independent')}, though an edge joins them"
            for i, j in edges(own.needless)
        ]
        named = max(
            len(gaps), _GAPS_NAMED
        )  # each such edge is a row of the handout that its key must explain
        gaps += [
            f"the tests leave open whether {names[i]} and {names[j]} both point to {names[middle]}"
            for middle, i, j in marker.open_triples()
        ]
        gaps += [f"setting {names[i]} is not seen to move its child {names[j]}" for i, j in edges(own.idle)]
        if not gaps:
            return ""
        rest = f"; and {count(len(gaps) - named)} more" if len(gaps) > named else ""
        return (
            f"Part of the hidden graph is too faint to show in {count(self.n, 'row')}: "
            f"{'; '.join(gaps[:named])}{rest}."
        )

    @property
    def _possible_experiments(self) -> range:
        return range(len(self.names) if self.budget else 0)

    def solve(self) -> Solution:
        pattern, model = cpdag(self._truth), self.drawing(self._sem.weights)
        figures = (
            ("The hidden model", model),
            ("Its Markov equivalence class", replace(model, graph=pattern)),
        )
        size, observed = member_count(pattern) or 0, self._evidence()
        said = [
            f"{'Without an experiment, each' if self.budget else 'Each'} of the {count(size)} DAGs in the "
            "hidden model's Markov equivalence class is right. In the picture of that class, a line may "
            "point either way, if that makes no cycle and no new v-structure."
            if size > 1
            else "No other DAG is Markov equivalent to the hidden one."
        ]
        if self.budget and size > 1:
            said.append("An experiment shows the direction of the edges at the variable that you set.")
        if gaps := self._gaps(self._possible_experiments):
            said += [gaps, "So any other DAG that fits the evidence at least as well is right too."]
        elif (observed.unseen & ~observed.separated).any():
            said.append(
                f"Some indirect dependences are too faint to show in {count(self.n, 'row')}. That does not "
                "change which DAGs are right."
            )
        return Solution(edges_text(edges(self._truth)), literal(" ".join(said)), figures)

    def caution(self) -> str:
        """For the author: whether the evidence fails to single out the hidden graph's class."""
        if not (gaps := self._gaps(self._possible_experiments)):
            return ""
        return (
            f"{gaps} The tests may then fit other graphs, which are marked right too, or fit none exactly. "
            "For one clear answer, use more rows or another model."
        )
