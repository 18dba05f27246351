"""Find the graph: data from a hidden model, tests of independence, a budget of experiments, and the mark."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from dagviz.errors import InputError
from dagviz.figures.drawing import Drawing
from dagviz.figures.geometry.scene import Places
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import check_dag, edge_list_text, edges
from dagviz.graphs.layout import fit_to_square
from dagviz.graphs.members import member_count
from dagviz.inference.dependence import partial_correlation, zero_p_value
from dagviz.io.csv_export import write_csv
from dagviz.lazy import cached_property
from dagviz.lessons import marking
from dagviz.lessons.course import Exercise
from dagviz.lessons.prose import literal
from dagviz.lessons.short_tasks import random_graphs
from dagviz.lessons.tasks import Solution, Task, edges_text, graph_of
from dagviz.models.conditions import experiment_rows
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM
from dagviz.models.noise import GAUSSIAN
from dagviz.models.table import Table
from dagviz.verdicts.refutations import refutation, refuted_edges
from dagviz.words import count, listed, number, p_value

LEVEL = 0.01
_TRIES, _STRONG_ENOUGH = 100, 0.11
# A correlation this many standard errors from zero passes for zero in fewer than one test in ten.
_CLEAR = 3.9


def weakest_clue(sem: LinearSEM) -> float:
    """The smallest partial correlation that a student needs to see as not zero.

    Those are of neighbours, given anything, and of two with a common neighbour, given what leaves that open.
    """
    dag, p = (sem.weights != 0).astype(int), len(sem.names)
    # For every set at once: a pair in it is given the rest of it.
    inside = (np.arange(2**p)[:, None] >> np.arange(p) & 1)[:, None, :]
    pairs = inside * inside.transpose(0, 2, 1) > 0
    precisions = np.linalg.inv(np.where(pairs, Covariance(sem.covariance()).correlation, np.eye(p)))
    scales = np.sqrt(np.diagonal(precisions, axis1=1, axis2=2))
    sizes = np.abs(precisions) / scales[:, :, None] / scales[:, None, :]
    joined, outside = dag + dag.T, 1 - inside
    opened = (dag * inside) @ dag.T + (joined * outside) @ joined - (dag * outside) @ dag.T
    return float(sizes[pairs & (joined + opened > 0)].min(initial=1))


def _random_model(exercise: Exercise) -> LinearSEM:
    """One whose data speak clearly, and leave a direction for an experiment to settle."""
    rng, graphs = random_graphs(exercise)
    tried = []
    for dag in islice((dag for dag in graphs if (cpdag(dag) & dag.T).any()), _TRIES):
        weights = dag * rng.uniform(0.6, 1.1, dag.shape) * rng.choice([-1, 1], dag.shape)
        # In standard units, or the variances would give the order away.
        scales = np.sqrt(np.diag(LinearSEM(weights, np.ones(len(dag))).covariance()))
        sem = LinearSEM(weights * scales[:, None] / scales, scales**-2)
        tried.append((weakest_clue(sem), sem))
        if tried[-1][0] >= _STRONG_ENOUGH:
            break
    return max(tried, key=lambda each: each[0])[1]


def _by_name(sem: LinearSEM) -> LinearSEM:
    """People draw causes first, so the order of a model's nodes would give it away."""
    order = sorted(range(len(sem.names)), key=lambda node: sem.names[node].casefold())
    return LinearSEM(
        sem.weights[np.ix_(order, order)], sem.noise_variances[order], [sem.names[k] for k in order]
    )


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
        self._sem = _by_name(exercise.model.sem) if exercise.model else _random_model(exercise)
        self._truth, self.names = self._sem.weights != 0, self._sem.names
        self.budget = min(exercise.experiments, len(self.names))
        self.places = _ring(len(self.names))
        self.question = literal(
            f"A hidden DAG made {count(self.n, 'row')} of data. Draw a DAG that your evidence allows."
        )
        self._tables: dict[int | None, Table] = {}

    def drawing(self, graph: np.ndarray) -> Drawing:
        return Drawing(graph, self.names, self.places)

    @property
    def blank(self) -> Drawing:
        return self.drawing(np.zeros_like(self._truth))

    def table(self, target: int | None = None) -> Table:
        """The rows of observation, or those of the experiment on `target`. Every student gets the same."""
        if target not in self._tables:
            rows = (
                self._sem.sample(self.n, self._seed)
                if target is None
                else experiment_rows(self._sem, target, self.n, self._seed, GAUSSIAN)
            )
            self._tables[target] = Table(rows, self.names)
        return self._tables[target]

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
        found = partial_correlation(self.table(target).covariance, first, second, given)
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
        drawn = graph_of(answer, len(self.names))
        alike = np.array_equal(cpdag(drawn), self._pattern)
        return alike and not refuted_edges(drawn, self._truth, experiments)

    @cached_property
    def _pattern(self) -> np.ndarray:
        return cpdag(self._truth)

    def feedback(self, answer: str, experiments: Sequence[int]) -> list[str]:
        drawn = graph_of(answer, len(self.names))
        if not self.is_right(answer, experiments):
            return self._faults(drawn, experiments)
        size = member_count(cpdag(self._truth, [[node] for node in experiments])) or 0
        allowed = f"one of the {count(size)} DAGs" if size > 1 else "the only DAG"
        return [f"Yours is {allowed} that your evidence allows."]

    def _faults(self, drawn: np.ndarray, experiments: Sequence[int]) -> list[str]:
        """The plainest of each kind."""
        said, names = [], self.names
        if false := marking.implied_only_by(drawn, self._truth):
            worst = max(false, key=lambda claim: abs(self.measured(*claim)[0]))
            said.append(
                f"Your graph says that {self._pair(*worst, ' are independent')}, but they are not. "
                + self._seen(*worst)
            )
        if needless := marking.needless_edges(drawn, self._truth):
            i, j, given = min(needless, key=lambda edge: len(edge[2]))
            said.append(
                f"The edge {names[i]} → {names[j]} is not needed: "
                f"{self._pair(i, j, given, ' are independent')}, which your graph does not allow. "
                f"{self._seen(i, j, given)}"
            )
        for i, j in refuted_edges(drawn, self._truth, experiments)[:1]:
            shown = refutation((i, j), experiments, names)
            said.append(f"Your experiment refutes {names[i]} → {names[j]}: setting {shown}.")
        return said

    def _pair(self, first: int, second: int, given: Sequence[int], verb: str = "") -> str:
        conditions = f" given {listed([self.names[node] for node in given])}" if given else ""
        return f"{self.names[first]} and {self.names[second]}{verb}{conditions}"

    def _seen(self, first: int, second: int, given: Sequence[int]) -> str:
        found, p = self.measured(first, second, given)
        return f"In your data r = {number(found, 2)}, with p {p_value(p)}."

    def solve(self) -> Solution:
        size, model = member_count(self._pattern) or 0, self.drawing(self._sem.weights)
        figures = (
            ("The hidden model", model),
            ("What the data show without an experiment", replace(model, graph=self._pattern)),
        )
        text = (
            f"Without an experiment, the data allow {count(size, 'DAG')}. An experiment shows the "
            "direction of every edge at the variable that you set."
        )
        return Solution(edges_text(edges(self._truth)), literal(text), figures)

    def caution(self) -> str:
        """For the author: whether the data can show what the marking demands."""
        if (clue := round(weakest_clue(self._sem), 9)) * np.sqrt(self.n) >= _CLEAR:
            return ""
        return (
            f"A careful student could be marked wrong. One partial correlation that they need to detect is "
            f"only {number(clue, 2)}, which {count(self.n, 'row')} may not show. Use more rows, or another "
            "model."
        )
