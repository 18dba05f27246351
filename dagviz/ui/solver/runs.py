"""The Solver page's jobs. Each side is given its own matrix, and nothing from the other."""

import time
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from dagviz.errors import MAX_SUBSET_VARIABLES
from dagviz.graphs.cpdag import cpdag
from dagviz.models.covariance import Covariance
from dagviz.models.settings import SOLVER_CONTINUE
from dagviz.models.table import as_covariance
from dagviz.solvers.fit import fit
from dagviz.solvers.gradient.pruning import prune
from dagviz.solvers.methods import AUTO, EXACT, ORDER_SEARCH, Method, method_named, rival_of
from dagviz.solvers.options import Options
from dagviz.solvers.result import DroppedEdge, Frame, Result
from dagviz.ui import jobs, state
from dagviz.ui.job_queue import Job
from dagviz.ui.solver.replay import still_of
from dagviz.ui.solver.settings import SolverSettings

_SLOTS = [f"descent-{place}" for place in range(4)] + [
    f"{search}-{title}"
    for search in ("edge-count", "quasi-mcp", "sequel")
    for title in ("Raw", "Standardized")
]


class Side(NamedTuple):
    title: str
    method: Method
    data: Covariance | None
    """None for a logistic or neural model, which works on the rows."""
    descent: Job
    edge_count: Job | None = None
    """The global optimum up to MAX_SUBSET_VARIABLES variables, and beyond that an order search's best."""
    quasi_mcp: Job | None = None
    sequel: Job | None = None
    """An order search that continues from the descent's graph."""
    rival: Job | None = None
    """For a neural model, the other score on the same data."""

    @property
    def jobs(self) -> list[Job]:
        return [
            job for job in (self.descent, self.edge_count, self.quasi_mcp, self.sequel, self.rival) if job
        ]


def pruned(result: Result, threshold: float) -> tuple[np.ndarray, tuple[DroppedEdge, ...]]:
    """A descent's DAG at the page's threshold, and what that drops."""
    return prune(result.unthresholded, threshold, required_edges())


def class_found(side: Side, threshold: float) -> np.ndarray:
    """The CPDAG on which the side's descent ended, at the page's threshold."""
    result = side.descent.result
    return state.memo(
        f"class-found-{side.title}",
        (side.descent, threshold),
        lambda: cpdag(pruned(result, threshold)[0]) if result.pattern is None else result.pattern,
    )


def required_edges() -> np.ndarray | None:
    study = state.study()
    return study.knowledge.constraints(study.names).required if study.knowledge else None


def _fitting(data: Any, method: Method, record: bool = False, **options: Any) -> Callable[[Job], object]:
    study = state.study()

    def work(job: Job) -> object:
        def report(frame: Frame) -> None:
            job.done = frame.done
            if record and frame.weights is not None:
                job.updates.append(still_of(frame, method.thresholded))

        watch: Options = {"progress": report, "stop": job.should_stop, "knowledge": study.knowledge}
        return fit(data, method.name, method.family.name, study.seed, **watch, **options)

    return work


def _descent(place: int, data: Any, method: Method, settings: SolverSettings) -> Job:
    options = settings.options_for(method)
    key = state.study().key, settings.on_population, method, tuple(options.items())
    return jobs.start(f"descent-{place}", key, _fitting(data, method, True, **options))


def start_sides(settings: SolverSettings, with_quasi_mcp: bool) -> list[Side]:
    """Starts whatever has not run for the current inputs. The two descents go first, and run at once."""
    sides = _sides(settings, with_quasi_mcp)
    # Another family or method has other jobs, and a section that has closed needs its own no more.
    wanted = [job for side in sides for job in side.jobs]
    for slot in _SLOTS:
        if (job := jobs.held(slot)) and job not in wanted and not job.finished.is_set():
            jobs.forget(slot)
    return sides


def _sides(settings: SolverSettings, with_quasi_mcp: bool) -> list[Side]:
    study = state.study()
    rival = rival_of(settings.method)
    if not study.family.has_units:
        # Zeros and ones have no units to change, so the sides are the two penalties.
        pair = (
            {"quasi-MCP": settings.method, "ℓ1": rival} if rival else {settings.method.label: settings.method}
        )
        first, *others = (
            Side(title, method, None, _descent(place, study.table, method, settings))
            for place, (title, method) in enumerate(pair.items())
        )
        search = method_named(AUTO, study.family, study.p)
        options = settings.options_for(search)
        best = jobs.start(
            "edge-count-Raw", (study.key, *options.items()), _fitting(study.table, search, **options)
        )
        return [first._replace(edge_count=best), *others]
    source = study.key, settings.on_population
    scalings = state.memo("solver-data", source, lambda: _scalings(settings.on_population))
    given = scalings
    if settings.method.takes_rows:
        given = state.memo("solver-rows", study.key, lambda: _both_ways(study.table))
    sides = [
        Side(title, settings.method, None, _descent(place, data, settings.method, settings))
        for place, (title, data) in enumerate(given.items())
    ]
    if study.family.gaussian:
        return [_with_optima(side, scalings[side.title], source, settings, with_quasi_mcp) for side in sides]
    return [
        side._replace(rival=_descent(2 + place, scalings[side.title], rival, settings) if rival else None)
        for place, side in enumerate(sides)
    ]


def _both_ways(raw: Any) -> dict[str, Any]:
    return {"Raw": raw, "Standardized": raw.standardized()}


def _scalings(on_population: bool) -> dict[str, Any]:
    # The rows are standardized, as in experiments: a descent can magnify the last digit into another graph.
    study = state.study()
    both = _both_ways(study.population if on_population else study.table)
    return {title: as_covariance(data) for title, data in both.items()} if study.family.gaussian else both


def _with_optima(
    side: Side, data: Covariance, source: Hashable, settings: SolverSettings, with_quasi_mcp: bool
) -> Side:
    provable = len(data.names) <= MAX_SUBSET_VARIABLES
    best = _fitting(data, EXACT if provable else ORDER_SEARCH)
    edge_count, quasi_mcp = jobs.start(f"edge-count-{side.title}", source, best), None
    if provable and with_quasi_mcp:
        lam, delta = state.scenario().lam, state.scenario().delta
        work = _fitting(data, EXACT, lam=lam, delta=delta)
        quasi_mcp = jobs.start(f"quasi-mcp-{side.title}", (source, lam, delta), work)
    if not settings.continues:
        jobs.forget(f"sequel-{side.title}")
    sequel = jobs.current(f"sequel-{side.title}", (side.descent, settings.threshold))
    return side._replace(data=data, edge_count=edge_count, quasi_mcp=quasi_mcp, sequel=sequel)


def continued(sides: list[Side], threshold: float) -> list[Side]:
    """The sides with an order search from each descent's graph. Call it once the descents have ended."""

    def sequel(side: Side) -> Job | None:
        if side.sequel or not side.descent.result:
            return side.sequel
        work = _fitting(side.data, ORDER_SEARCH, True, start=pruned(side.descent.result, threshold)[0])
        return jobs.start(f"sequel-{side.title}", (side.descent, threshold), work)

    return [side._replace(sequel=sequel(side)) for side in sides]


def running(sides: list[Side]) -> list[Job]:
    return [job for side in sides for job in side.jobs if not job.finished.is_set()]


def finish_soon(sides: list[Side]) -> bool:
    """Whether all jobs end within a moment. Small ones do, and the page is then drawn just once."""
    waiting = running(sides)
    # Stopped jobs are about to end, and another live view in between would only delay the answer to Stop.
    deadline = time.monotonic() + (1 if all(job.cancelled for job in waiting) else 0.06)
    return all(job.finished.wait(max(0, deadline - time.monotonic())) for job in waiting)


def stop(sides: list[Side], point: Job | None) -> None:
    if not any(side.sequel for side in sides):  # or the order search would begin as the descents end
        state.set_setting(SOLVER_CONTINUE, None)
    for job in [*running(sides), point]:
        if job and not job.finished.is_set():
            job.cancelled = True


def restart() -> None:
    """Run the descents again, and whatever else was stopped."""
    for place in range(2):
        jobs.forget(f"descent-{place}")
    jobs.forget_cancelled()
