"""A rough forecast of an experiment's duration, from power laws fitted to runs on one core."""

from collections.abc import Iterable

from dagviz.experiments.grid import Run

_SET_UP_SECONDS = 0.005


def _seconds(run: Run) -> tuple[float, bool]:
    """And whether they hold the interpreter lock."""
    if (method := run.contender.method(run.p)) is None:
        return 0.0, False
    return method.cost.at(run.p, run.k, run.n), method.cost.serial


def estimated_seconds(
    runs: Iterable[Run], time_limit: float, workers: int, in_threads: bool = False
) -> float:
    """In threads, the methods written in plain Python run one at a time."""
    costs = [(locks, _SET_UP_SECONDS + min(seconds, time_limit)) for seconds, locks in map(_seconds, runs)]
    serial = sum(cost for locks, cost in costs if in_threads and locks)
    return serial + (sum(cost for _, cost in costs) - serial) / workers


def duration(seconds: float) -> str:
    if seconds < 5:
        return "a few seconds"
    if seconds < 90:
        return f"about {5 * round(seconds / 5)} s"
    return f"about {seconds / 60:.0f} min" if seconds < 5400 else f"about {seconds / 3600:.0f} h"
