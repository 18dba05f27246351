"""One run: draw the data, fit within the time limit, and measure the distance from the truth."""

import platform
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.metadata import version
from typing import NamedTuple

import numpy as np

import dagviz
from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.errors import InputError
from dagviz.experiments.contenders import Contender, contender_named
from dagviz.experiments.data_set import DataSet
from dagviz.experiments.given import NOTHING, Given, GivenGraph
from dagviz.experiments.measures import class_of, edge_text, measured
from dagviz.experiments.run import FAILED, INTERNAL, TIMED_OUT, Record, Run
from dagviz.graphs.patterns import extend_to_dag, lines_of
from dagviz.models.covariance import Covariance
from dagviz.models.families import Family
from dagviz.models.linear import LinearSEM
from dagviz.models.table import Table, as_covariance
from dagviz.solvers.fit import fit
from dagviz.solvers.learner_process import thread_seconds

_PACKAGES = ("numpy", "scipy", "numba", "scikit-learn", "causal-learn")
# Two threads that import one package at once can each meet it half made.
_REHEARSAL_LOCK = threading.Lock()
# A larger data set takes longer to fit than to draw again, and would stay in memory.
_MOST_KEPT_VALUES = 500_000
Stop = Callable[[], bool]


@cache
def versions() -> str:
    packages = (f"{name}={version(name)}" for name in _PACKAGES)
    return " ".join([f"dagviz={dagviz.__version__}", *packages, f"python={platform.python_version()}"])


def true_model(run: Run, graph: GivenGraph | None = None) -> LinearSEM:
    variant = run.variant._replace(internally_standardized=True) if run.scaling == INTERNAL else run.variant
    if graph:
        return graph.drawing(run.family, run.seed, variant)
    return run.family.paper_sem(run.p, run.k, run.graph, run.seed, variant)


def data_set_of(run: Run, graph: GivenGraph | None = None) -> DataSet:
    """The runs on one data set follow each other, so it is drawn once for them all."""
    draw = _draw if run.n * run.p <= _MOST_KEPT_VALUES else _draw.__wrapped__
    return draw(run._replace(method="", scaling=run.setting.unscaled.scaling), graph)


@lru_cache(2)
def _draw(run: Run, graph: GivenGraph | None) -> DataSet:
    model = graph.whole_model(run.family) if graph else None
    return DataSet(true_model(run, graph), run.family, run.n, run.seed, run.noise, model)


class Answer(NamedTuple):
    graphs: list[np.ndarray]
    """One DAG from each Markov class of the answer, or a learner's CPDAG."""
    status: str = "converged"
    message: str = ""
    """Anything amiss."""
    score: float | None = None
    """What `DataSet.score` would give, if the fit has it already."""


class Trial(NamedTuple):
    """A run whose model has been drawn."""

    data_set: DataSet
    scaling: str
    contender: Contender

    def data(self) -> Table | Covariance:
        if not self.contender.on_population:
            return self.data_set.table(self.scaling)
        population = Covariance(self.data_set.sem.covariance())
        return population.standardized() if self.scaling == "standardized" else population

    def rehearse(self) -> None:
        # A learner loads off the clock anyway, and a rehearsal has no time limit to end it.
        if (method := self.contender.method(len(self.data_set.truth))) and not method.is_learner:
            plain = self.contender._replace(name="", label="", fits=(method.name, method.family), options=())
            _rehearse(plain, self.data_set.family)

    def solve(self, data: Table | Covariance, stop: Stop) -> Answer:
        contender, p = self.contender, len(data.names)
        if contender.fits is None:
            return Answer([np.zeros((p, p))])
        if contender.averages_minimal:
            members = EquivalenceClass(as_covariance(data))
            if not members.minimal_classes_complete:
                raise InputError(
                    "The simplest models fall into too many classes to average their errors. Use fewer "
                    "variables."
                )
            return Answer(members.minimal_classes, message=members.warning or "")
        (name, family), options = contender.fits, dict(contender.options)
        result = fit(data, contender.function or name, family.name, self.data_set.seed, stop=stop, **options)
        graph = result.cpdag if result.pattern_is_cpdag else result.weights
        message = "" if result.status == "converged" else result.message
        is_scored = self.data_set.family.gaussian and not contender.on_population
        return Answer([graph], result.status, message, result.score if is_scored else None)


def perform(run: Run, time_limit: float, cancelled: Stop | None = None, given: Given = NOTHING) -> Record:
    """An error in drawing the rows, fitting or measuring becomes a record of a failure."""
    started = None
    data_set = data_set_of(run, given.graph)
    trial = Trial(data_set, run.scaling, contender_named(run.method, run.family, given.function))

    def spent() -> float:
        # The thread's own clock, so that neither other runs nor other programs use up the limit.
        return 0.0 if started is None else thread_seconds() - started

    def stop() -> bool:
        return spent() > time_limit or (cancelled is not None and cancelled())

    try:
        data = trial.data()
        trial.rehearse()
        started = thread_seconds()
        answer = trial.solve(data, stop)
        seconds = spent()
        if answer.status != "stopped" and seconds <= time_limit:
            record = bare_record(run, data_set, answer.status, answer.message, seconds, time_limit)
            return _with_measures(record, answer, data_set)
    except Exception as error:
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        return bare_record(run, data_set, FAILED, cause, spent(), time_limit)
    is_learner = (method := trial.contender.method(run.p)) and method.is_learner
    message = f"Not finished within {time_limit:g} s{'' if is_learner else ' of CPU time'}."
    return bare_record(run, data_set, TIMED_OUT, message, seconds, time_limit)


def bare_record(
    run: Run, data_set: DataSet, status: str, message: str, seconds: float, time_limit: float
) -> Record:
    true_edges = int(np.count_nonzero(data_set.sem.weights))
    return Record(run, status, None, None, true_edges, round(seconds, 6), time_limit, message, versions())


def _with_measures(record: Record, answer: Answer, data_set: DataSet) -> Record:
    classes, first = [class_of(graph) for graph in answer.graphs], answer.graphs[0] != 0
    dag = extend_to_dag(first)[0] if lines_of(first).any() else first
    shd, precision, recall, arrow_precision, arrow_recall = measured(classes, data_set.truth)
    return record._replace(
        shd=shd,
        edges=int(np.count_nonzero(dag)),
        precision=precision,
        recall=recall,
        arrow_precision=arrow_precision,
        arrow_recall=arrow_recall,
        score=data_set.score(dag) if answer.score is None else answer.score,
        learned=edge_text(classes[0]),
    )


@cache
def _rehearse(contender: Contender, family: Family) -> None:
    """A tiny run, once in each process, so that imports and compiling are not charged to a real one."""
    trial = Trial(DataSet(family.paper_sem(3, 1, "ER", 0), family, 100, 0), "raw", contender)
    with _REHEARSAL_LOCK:
        trial.solve(trial.data(), lambda: False)
