"""The Solver page's jobs. Each side is given its own matrix, and nothing from the other."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dagviz.figures.replay import still_of
from dagviz.models.covariance import Covariance
from dagviz.solvers.fit import fit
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
    edge_count: Job | None
    quasi_mcp: Job | None

    @property
    def jobs(self) -> list[Job]:
        return [job for job in (self.descent, self.edge_count, self.quasi_mcp) if job]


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
        edge_count = quasi_mcp = None
        if study.p <= MAX_EXACT:
            edge_count = jobs.start(f"edge-count-{title}", source, _fitting(data, "exact"))
            pair: dict[str, Any] = {"lam": scenario.lam, "delta": scenario.delta}
            quasi_mcp = jobs.start(
                f"quasi-mcp-{title}", (source, *pair.values()), _fitting(data, "exact", **pair)
            )
        sides.append(Side(title, data, descents[title], edge_count, quasi_mcp))
    return sides


def running(sides: list[Side]) -> list[Job]:
    return [job for side in sides for job in side.jobs if not job.finished.is_set()]


def stop(sides: list[Side]) -> None:
    for job in running(sides):
        job.cancelled = True


def restart() -> None:
    for title in SIDES:
        for name in ("descent", "edge-count", "quasi-mcp"):
            jobs.forget(f"{name}-{title}")
