"""A rough forecast of an experiment's duration, from power laws fitted to runs on one core."""

from collections.abc import Iterable

from dagviz.experiments.grid import Run

_SET_UP_SECONDS = 0.005


def _seconds(run: Run) -> float:
    return method.cost.at(run.p, run.k, run.n) if (method := run.contender.method(run.p)) else 0.0


def estimated_seconds(runs: Iterable[Run], time_limit: float, workers: int) -> float:
    return sum(_SET_UP_SECONDS + min(_seconds(run), time_limit) for run in runs) / workers


def duration(seconds: float) -> str:
    if seconds < 5:
        return "a few seconds"
    if seconds < 90:
        return f"about {5 * round(seconds / 5)} s"
    return f"about {seconds / 60:.0f} min" if seconds < 5400 else f"about {seconds / 3600:.0f} h"
