"""The Solver page's jobs. Each side is given its own matrix, and nothing from the other."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from dagviz.errors import InputError
from dagviz.figures.replay import still_of
from dagviz.models.covariance import Covariance
from dagviz.solvers.fit import fit
from dagviz.solvers.pruning import prune
from dagviz.solvers.result import Frame
from dagviz.ui import jobs, state
from dagviz.ui.job_queue import Job
from dagviz.ui.views.solver_settings import SolverSettings

MAX_EXACT = 20
SIDES = ("Raw", "Standardized")


class Side(NamedTuple):
    title: str
    data: Covariance
    descent: Job
    edge_count: Job
    """The global optimum up to MAX_EXACT variables, and beyond that an order search's best."""
    quasi_mcp: Job | None
    sequel: Job | None
    """An order search that continues from the descent's graph."""

    @property
    def jobs(self) -> list[Job]:
        return [job for job in (self.descent, self.edge_count, self.quasi_mcp, self.sequel) if job]


def _fitting(data: Covariance, method: str, record: bool = False, **options: Any) -> Callable[[Job], object]:
    def work(job: Job) -> object:
        def report(frame: Frame) -> None:
            job.done = frame.done
            if record and frame.weights is not None:
                job.updates.append(still_of(frame))

        return fit(data, method, progress=report, stop=job.should_stop, **options)

    return work


def start_sides(settings: SolverSettings) -> list[Side]:
    """Starts whatever has not run for the current inputs. The two descents go first, and run at once."""
    study, scenario = state.study(), state.scenario()
    raw = study.population if settings.on_population else study.covariance
    source = study.key, settings.on_population
    matrices = dict(
        zip(SIDES, state.memo("solver-data", source, lambda: (raw, raw.standardized())), strict=True)
    )
    descents = {
        title: jobs.start(
            f"descent-{title}",
            (source, settings.method, settings.options),
            _fitting(data, settings.method, True, seed=study.seed, **dict(settings.options)),
        )
        for title, data in matrices.items()
    }
    sides = []
    for title, data in matrices.items():
        best = "exact" if study.p <= MAX_EXACT else "order-search"
        edge_count = jobs.start(f"edge-count-{title}", source, _fitting(data, best, seed=study.seed))
        quasi_mcp = None
        if study.p <= MAX_EXACT:
            pair: dict[str, Any] = {"lam": scenario.lam, "delta": scenario.delta}
            quasi_mcp = jobs.start(
                f"quasi-mcp-{title}", (source, *pair.values()), _fitting(data, "exact", **pair)
            )
        sequel = jobs.current(f"sequel-{title}", (descents[title], settings.threshold))
        sides.append(Side(title, data, descents[title], edge_count, quasi_mcp, sequel))
    return sides


def continue_with_order_search(sides: list[Side], threshold: float) -> None:
    for side in sides:
        start = prune(side.descent.result.unthresholded, threshold)[0]
        work = _fitting(side.data, "order-search", True, start=start, seed=state.study().seed)
        try:
            jobs.start(f"sequel-{side.title}", (side.descent, threshold), work)
        except InputError as error:
            state.refuse(error)


def running(sides: list[Side]) -> list[Job]:
    return [job for side in sides for job in side.jobs if not job.finished.is_set()]


def finish_soon(sides: list[Side]) -> bool:
    """Whether all jobs end within a moment. Small ones do, and the page is then drawn just once."""
    deadline = time.monotonic() + 0.12
    return all(job.finished.wait(max(0, deadline - time.monotonic())) for job in running(sides))


def stop(sides: list[Side]) -> None:
    for job in running(sides):
        job.cancelled = True


def restart() -> None:
    """Run the descents again, and whatever else was stopped."""
    for title in SIDES:
        jobs.forget(f"descent-{title}")
    jobs.forget_cancelled()
