"""Spreads runs over processes, threads or a Dask cluster. The results are the same on each."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from dagviz.errors import InputError, quoted
from dagviz.experiments.grid import TIMED_OUT, Grid, Record, Run
from dagviz.experiments.trial import perform
from dagviz.solvers import learner, learner_process
from dagviz.solvers.learner_version import Version

_CONNECT_SECONDS = 10


def remaining(grid: Grid, saved: Iterable[Record]) -> list[Run]:
    """The runs with no record yet, and those that ran out of a shorter time limit."""
    done = {r.run for r in saved if r.status != TIMED_OUT or r.time_limit >= grid.time_limit}
    return [run for run in grid.runs() if run not in done]


def in_processes(runs: Sequence[Run], time_limit: float, workers: int) -> Generator[Record, None, None]:
    """Records as their runs end. Closing the generator ends the workers."""
    # One BLAS thread for each run: its CPU time is then all on its own clock, and sums keep their order.
    with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1):
        yield from _afar(runs, time_limit, workers)


def in_threads(
    runs: Sequence[Run], time_limit: float, workers: int, cancelled: Callable[[], bool]
) -> Iterator[Record]:
    """For a server: the workers are threads, and `cancelled` ends even the runs under way, unrecorded."""
    wanted = takewhile(lambda _: not cancelled(), runs)
    parallel = _parallel(workers, backend="threading", pre_dispatch="n_jobs")
    with _settled(runs, cancelled) as version:
        for record in parallel(delayed(_perform)(run, time_limit, version, cancelled) for run in wanted):
            if not cancelled():
                yield record


def on_cluster(runs: Sequence[Run], time_limit: float, scheduler: str) -> Generator[Record, None, None]:
    with _client(scheduler), parallel_config("dask"):
        yield from _afar(runs, time_limit, -1)


@contextmanager
def _settled(runs: Sequence[Run], cancelled: Callable[[], bool] = lambda: False) -> Iterator[Version]:
    """The one version of the users' learners that all of these runs get."""
    with learner_process.keeping(version := learner.version_in_use()):
        learner.settle(version, (run.method for run in runs), cancelled)
        yield version


def _afar(runs: Sequence[Run], time_limit: float, workers: int) -> Iterator[Record]:
    learners = learner.offered()
    with _settled(runs) as version:
        tasks = (delayed(_perform_afar)(run, time_limit, learners, version) for run in runs)
        yield from _parallel(workers)(tasks)


def _perform_afar(run: Run, time_limit: float, learners: dict[str, str], version: Version) -> Record:
    """Another process knows of no learner until it is told. Nor does it hear when an experiment ends."""
    learner.offer(learners)
    learner_process.keep_until_the_next(version)
    return _perform(run, time_limit, version)


def _perform(
    run: Run, time_limit: float, version: Version, cancelled: Callable[[], bool] | None = None
) -> Record:
    with learner.one_version(version):
        return perform(run, time_limit, cancelled)


def _parallel(workers: int, **options: Any) -> Parallel:
    return Parallel(workers, return_as="generator_unordered", batch_size=1, **options)


@contextmanager
def _client(scheduler: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install the extra 'dagviz[dask]'.") from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {quoted([scheduler])}: {error}") from None
    with client:
        yield
