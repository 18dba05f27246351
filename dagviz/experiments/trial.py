"""One run: draw the data, fit within the time limit, and measure the distance from the truth."""

import platform
import threading
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

import numpy as np

import dagviz
from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.errors import InputError
from dagviz.experiments.contenders import Contender
from dagviz.experiments.grid import FAILED, TIMED_OUT, Record, Run
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.markov import markov_class_size
from dagviz.graphs.metrics import shd
from dagviz.graphs.patterns import lines_of
from dagviz.models.covariance import Covariance
from dagviz.models.families import Family
from dagviz.models.linear import LinearSEM
from dagviz.models.table import Table, as_covariance, as_table
from dagviz.solvers.fit import fit
from dagviz.solvers.learner_process import thread_seconds

_PACKAGES = ("numpy", "scipy", "numba", "scikit-learn", "causal-learn")
# Two threads that import one package at once can each meet it half made.
_REHEARSAL_LOCK = threading.Lock()
Stop = Callable[[], bool]


@cache
def versions() -> str:
    packages = (f"{name}={version(name)}" for name in _PACKAGES)
    return " ".join([f"dagviz={dagviz.__version__}", *packages, f"python={platform.python_version()}"])


def true_model(run: Run) -> LinearSEM:
    return run.family.paper_sem(run.p, run.k, run.graph, run.seed, run.variant)


class Trial(NamedTuple):
    """A run whose model has been drawn."""

    sem: LinearSEM
    family: Family
    n: int
    scaling: str
    contender: Contender
    seed: int

    @classmethod
    def of(cls, run: Run) -> "Trial":
        return cls(true_model(run), run.family, run.n, run.scaling, run.contender, run.seed)

    def data(self) -> Table | Covariance:
        data: Table | Covariance
        if self.contender.on_population:
            data = Covariance(self.sem.covariance())
        else:
            data = as_table(self.family.model(self.sem, self.seed).sample(self.n, self.seed))
        return data.standardized() if self.scaling == "standardized" else data

    def rehearse(self) -> None:
        # A learner loads off the clock anyway, and a rehearsal has no time limit to end it.
        if (method := self.contender.method(len(self.sem.names))) and not method.is_learner:
            _rehearse(self.contender._replace(fits=(method.name, method.family)), self.family)

    def solve(self, data: Table | Covariance, stop: Stop) -> tuple[list[np.ndarray], str, str]:
        """One DAG from each Markov class of the answer, or a learner's CPDAG; the status; anything amiss."""
        p = len(self.sem.names)
        if (method := self.contender.method(p)) is None:
            return [np.zeros((p, p))], "converged", ""
        if self.contender.averages_minimal:
            members = EquivalenceClass(as_covariance(data))
            if not members.minimal_classes_complete:
                raise InputError(
                    "The simplest models fall into too many classes to average their errors. Use fewer "
                    "variables."
                )
            return members.minimal_classes, "converged", members.warning or ""
        result = fit(data, method.name, method.family.name, seed=self.seed, stop=stop)
        graph = result.cpdag if result.pattern_is_cpdag else result.weights
        return [graph], result.status, "" if result.status == "converged" else result.message


def perform(run: Run, time_limit: float, cancelled: Stop | None = None) -> Record:
    """Never raises: an error becomes a record of a failure."""
    started = None
    trial = Trial.of(run)
    truth, true_edges = cpdag(trial.sem.weights), int(np.count_nonzero(trial.sem.weights))

    def spent() -> float:
        # The thread's own clock, so that neither other runs nor other programs use up the limit.
        return 0.0 if started is None else thread_seconds() - started

    def stop() -> bool:
        return spent() > time_limit or (cancelled is not None and cancelled())

    def unfinished(status: str, message: str) -> Record:
        return Record(run, status, None, None, true_edges, round(spent(), 6), time_limit, message, versions())

    try:
        data = trial.data()
        trial.rehearse()
        started = thread_seconds()
        dags, status, message = trial.solve(data, stop)
        seconds = spent()
    except Exception as error:
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        return unfinished(FAILED, cause)
    if status == "stopped" or seconds > time_limit:
        return unfinished(TIMED_OUT, f"Not finished within {time_limit:g} s{_clock_of(run)}.")
    distance, edges = mean_shd(dags, truth), int(np.triu(class_of(dags[0]) | class_of(dags[0]).T).sum())
    return Record(
        run, status, distance, edges, true_edges, round(seconds, 6), time_limit, message, versions()
    )


def _clock_of(run: Run) -> str:
    return "" if (method := run.contender.method(run.p)) and method.is_learner else " of CPU time"


def class_of(graph: np.ndarray) -> np.ndarray:
    """A DAG's CPDAG. A graph with undirected edges stands as it is."""
    joined = graph != 0
    return joined if lines_of(joined).any() else cpdag(graph)


def mean_shd(dags: list[np.ndarray], truth: np.ndarray) -> float:
    """E_min is made of whole Markov classes, so its mean over members weights each class by its size."""
    sizes = [markov_class_size(dag) for dag in dags] if len(dags) > 1 else [1]
    return sum(size * shd(class_of(dag), truth) for size, dag in zip(sizes, dags, strict=True)) / sum(sizes)


@cache
def _rehearse(contender: Contender, family: Family) -> None:
    """A tiny run, once in each process, so that imports and compiling are not charged to a real one."""
    trial = Trial(family.paper_sem(3, 1, "ER", 0), family, 100, "raw", contender, 0)
    with _REHEARSAL_LOCK:
        trial.solve(trial.data(), lambda: False)
