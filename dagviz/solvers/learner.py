"""A user's own function as a method: it is given a copy of the rows, and its graph is taken as it comes.

A function that is passed to `fit` is simply called, unless an experiment has `Isolated` it. One that is named
as "module:function" runs in a process of its own, and only after `offer`, which the command line alone calls.
To all else a name is just text. It is loaded afresh for each fit, or once for all the fits inside
`one_version`.
"""

import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.arguments import GraphLike, matched
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import check_dag
from dagviz.graphs.graph import Graph
from dagviz.graphs.names import Labels, perhaps_defaults
from dagviz.graphs.patterns import extend_to_dag
from dagviz.models.families import FAMILIES, Family
from dagviz.models.table import Table
from dagviz.solvers import learner_process
from dagviz.solvers.learner_call import answer_of
from dagviz.solvers.learner_version import Version
from dagviz.solvers.methods import METHODS, Cost, Method
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Frame, Result

Learner = Callable[[np.ndarray], GraphLike]
COST = Cost(0.1, 2)
"""A guess for any function."""
_Ask = Callable[[np.ndarray, Callable[[], bool]], Graph | None]
_NAME = re.compile(r"(?=.{3,100}\Z)\w+(\.\w+)*:\w+(\.\w+)*")
_FOLDERS: dict[str, str] = {}
_LOCK = threading.Lock()
_VERSION: ContextVar[Version | None] = ContextVar("version", default=None)


def is_learner_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


@dataclass(frozen=True)
class Isolated:
    """A function that runs in a process of its own, which a time limit can end, and which may crash."""

    name: str
    pickled: bytes = field(repr=False)
    folder: str

    @classmethod
    def of(cls, function: Learner, name: str) -> "Isolated":
        import cloudpickle

        try:
            return cls(name, cloudpickle.dumps(function), os.getcwd())
        except Exception as error:
            raise InputError(
                f"The function {quoted([name])} cannot be sent to another process: {str(error)[:200]}. Open "
                "files, locks and connections inside the function, and not outside it."
            ) from error

    def __call__(self, rows: np.ndarray, stopped: Callable[[], bool] = lambda: False) -> Graph | None:
        with one_version() as version:
            program = learner_process.Program("a function", self.folder, version, self.pickled)
            return learner_process.ask(program, (rows,), stopped)


def name_of(function: Learner) -> str:
    return str(getattr(getattr(function, "func", function), "__name__", type(function).__name__))


def method_of(function: Learner, family: Family) -> Method:
    if isinstance(function, Isolated):
        return _method(function.name, family, function)
    return _method(name_of(function), family, lambda rows, _: answer_of(function, rows))


def offered() -> dict[str, str]:
    """Each named learner, with the folder that is searched first for its module."""
    return dict(_FOLDERS)


def offer(learners: Mapping[str, str]) -> None:
    """Add them to the table of methods, for every family. A worker is given its parent's `offered()`."""
    with _LOCK:
        for name, folder in learners.items():
            if name not in _FOLDERS:
                ask = partial(_ask_process, name)
                METHODS.extend(_method(name, family, ask) for family in FAMILIES)
            _FOLDERS[name] = folder


def version_in_use() -> Version:
    """That of the run that this thread is in, or else a new one."""
    return _VERSION.get() or Version()


@contextmanager
def one_version(version: Version | None = None) -> Iterator[Version]:
    """Around a run. Inside, and in this thread only, named learners keep their code and their processes."""
    version = version or version_in_use()
    token = _VERSION.set(version)
    try:
        with learner_process.keeping(version):
            yield version
    finally:
        _VERSION.reset(token)


def settle(version: Version, methods: Iterable[str], stopped: Callable[[], bool] = lambda: False) -> None:
    """Load the learners among `methods` now, so that workers who begin later get the same code."""
    for name in _FOLDERS.keys() & set(methods):
        with suppress(InputError):  # Each of its fits will report that.
            learner_process.load(learner_process.Program(name, _FOLDERS[name], version), stopped)


@contextmanager
def offering(names: Sequence[str]) -> Iterator[None]:
    """Around a command. A learner that does not load is refused at once."""
    folder = os.getcwd() if names else ""
    try:
        for name in names:
            if not is_learner_name(name) or ".py:" in name:
                raise InputError(f"--learner takes module:function, as in mine:learn, not {quoted([name])}.")
            with _blaming(name), one_version() as version:
                learner_process.load(learner_process.Program(name, folder, version))
        offer(dict.fromkeys(names, folder))
        yield
    finally:
        for name in names:
            _FOLDERS.pop(name, None)
            METHODS[:] = [method for method in METHODS if not (method.is_learner and method.name == name)]
        learner_process.end_idle()


def _ask_process(name: str, rows: np.ndarray, stopped: Callable[[], bool]) -> Graph | None:
    with one_version() as version:
        return learner_process.ask(learner_process.Program(name, _FOLDERS[name], version), (rows,), stopped)


def _method(name: str, family: Family, ask: _Ask) -> Method:
    return Method(
        name,
        family,
        name,
        partial(_solve, name, ask),
        takes=(),
        is_learner=True,
        replayable=True,
        cost=COST,
    )


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"The learner '{name}' failed. {error}") from error.__cause__


def _solve(name: str, ask: _Ask, table: Table, _: Constraints, monitor: Monitor) -> Result:
    with _blaming(name):
        graph = None if monitor.stopped() else ask(table.values.copy(), monitor.stopped)
        if graph is None:
            message = "Stopped on request. There is no graph, because a learner gives one only when it ends."
            return Result(np.zeros((len(table.names),) * 2), table.names, "stopped", message)
        result = _as_it_came(graph, table.names)
    monitor.report(Frame("result", 1.0, result.weights.copy()))
    return result


def _as_it_came(graph: Graph, names: tuple[str, ...]) -> Result:
    # A learner sees no names, so a plain matrix, or the X1, X2, … of whatever it called, go by place.
    if graph.labelled and perhaps_defaults(graph.names).given:
        graph = matched(graph, Labels(names), "Its graph")
    elif len(graph.names) != len(names):
        raise InputError(
            f"Its graph has {len(graph.names)} nodes, and there are {len(names)} variables. It must have "
            "one node for each column of the data."
        )
    weights, undirected = graph.weights.copy(), graph.undirected
    check_dag(graph.arrows, names)
    message = "This is the graph that the learner returned, unchanged."
    if not undirected.any():
        return Result(weights, names, message=message)
    dag, consistent = extend_to_dag(weights != 0)
    if not consistent:
        message += (
            " No DAG matches it: however its lines are made into arrows, they form a cycle or a new "
            "v-structure. Where a DAG is needed, a similar one stands in."
        )
    member = np.where(dag, np.where(weights != 0, weights, weights.T), 0)
    return Result(member, names, message=message, pattern=weights != 0, pattern_is_cpdag=True)
