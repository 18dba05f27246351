"""Spreads runs over processes, threads or a Dask cluster. The results are the same on each."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import islice, takewhile
from typing import Any

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from dagviz.errors import InputError, quoted
from dagviz.experiments.given import NOTHING, Given
from dagviz.experiments.run import FAILED, TIMED_OUT, Record, Run
from dagviz.experiments.trial import bare_record, data_set_of, perform
from dagviz.solvers import learner, learner_process
from dagviz.solvers.learner_version import Version

_CONNECT_SECONDS = 10
_MOST_SUBMITTED = 256
_Supply = Callable[[Run], Given]


def remaining(planned: Iterable[Run], time_limit: float, saved: Iterable[Record]) -> list[Run]:
    """The runs with no record yet, and those that ran out of a shorter time limit."""
    done = {r.run for r in saved if r.status != TIMED_OUT or r.time_limit >= time_limit}
    return [run for run in planned if run not in done]


def in_processes(
    runs: Sequence[Run], time_limit: float, workers: int, given: _Supply = lambda _: NOTHING
) -> Generator[Record, None, None]:
    """Records as their runs end. Closing the generator ends the workers. One worker is this process."""
    # One BLAS thread for each run: its CPU time is then all on its own clock, and sums keep their order.
    with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1), _settled(runs) as version:
        if workers == 1:
            yield from (_perform(run, time_limit, version, None, given(run)) for run in runs)
        else:
            tasks = (delayed(_task(run, time_limit, version, given(run)))() for run in runs)
            yield from _parallel(workers)(tasks)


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


def on_cluster(
    runs: Sequence[Run], time_limit: float, scheduler: Any, given: _Supply = lambda _: NOTHING
) -> Generator[Record, None, None]:
    """Dask repeats the runs of a worker that dies. A run that keeps killing its worker is a failure."""
    with _client(scheduler) as client, _settled(runs) as version:
        from distributed import KilledWorker, as_completed

        waiting, arrivals, submitted = iter(runs), as_completed(loop=client.loop), {}

        def submit(count: int) -> None:
            for run in islice(waiting, count):
                future = client.submit(_task(run, time_limit, version, given(run)), pure=False)
                submitted[future] = run
                arrivals.add(future)

        try:
            submit(_MOST_SUBMITTED)
            for future in arrivals:
                run = submitted.pop(future)
                try:
                    record = future.result()
                except KilledWorker:
                    cause = "Each Dask worker that tried this run died, perhaps for want of memory."
                    record = bare_record(
                        run, data_set_of(run, given(run).graph), FAILED, cause, 0, time_limit
                    )
                except (CancelledError, OSError) as error:
                    raise InputError(f"The Dask scheduler was lost before the runs ended: {error}") from error
                yield record
                submit(1)
        finally:
            for future in submitted:
                future.release()


@contextmanager
def _settled(runs: Sequence[Run], cancelled: Callable[[], bool] = lambda: False) -> Iterator[Version]:
    """The one version of the users' learners that all of these runs get."""
    with learner_process.keeping(version := learner.version_in_use()):
        learner.settle(version, (run.method for run in runs), cancelled)
        yield version


def _task(run: Run, time_limit: float, version: Version, given: Given) -> Callable[[], Record]:
    return partial(_perform_afar, run, time_limit, learner.offered(), version, given)


def _perform_afar(
    run: Run, time_limit: float, learners: dict[str, str], version: Version, given: Given
) -> Record:
    """Another process knows of no learner until it is told. Nor does it hear when an experiment ends."""
    learner.offer(learners)
    learner_process.keep_until_the_next(version)
    return _perform(run, time_limit, version, None, given)


def _perform(
    run: Run,
    time_limit: float,
    version: Version,
    cancelled: Callable[[], bool] | None,
    given: Given = NOTHING,
) -> Record:
    with learner.one_version(version):
        return perform(run, time_limit, cancelled, given)


def _parallel(workers: int, **options: Any) -> Parallel:
    return Parallel(workers, return_as="generator_unordered", batch_size=1, **options)


def _client(scheduler: Any) -> Any:
    """As a context, which closes the client unless it is the user's own."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask: install the extra 'dagviz[dask]'.") from None
    if isinstance(scheduler, Client):
        return nullcontext(scheduler)
    if not isinstance(address := getattr(scheduler, "scheduler_address", scheduler), str):
        raise InputError(f"A scheduler is a Dask address, cluster or client, not {repr(scheduler)[:40]}.")
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {quoted([address])}: {error}") from None
