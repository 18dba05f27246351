"""A rough forecast of an experiment's duration, from power laws fitted to runs on one core."""

from collections import Counter
from collections.abc import Iterable

from dagviz.experiments.contenders import contenders_of
from dagviz.experiments.method_names import base_name
from dagviz.experiments.run import GridCell, Run
from dagviz.models.families import family_named
from dagviz.solvers.learner import COST

_SET_UP_SECONDS = 0.002


def _seconds(setting: GridCell, name: str) -> float:
    size = setting.p, setting.k, setting.n
    if (contender := contenders_of(family_named(setting.model)).get(base_name(name))) is None:
        return COST.at(*size)
    return method.cost.at(*size) if (method := contender.method(setting.p)) else 0.0


def estimated_seconds(runs: Iterable[Run], time_limit: float, workers: int) -> float:
    repeats = Counter((run.setting, run.method) for run in runs)
    each = (count * (_SET_UP_SECONDS + min(_seconds(*cell), time_limit)) for cell, count in repeats.items())
    return sum(each) / workers


def duration(seconds: float) -> str:
    if seconds < 5:
        return "a few seconds"
    if seconds < 90:
        return f"about {5 * round(seconds / 5)} s"
    return f"about {seconds / 60:.0f} min" if seconds < 5400 else f"about {seconds / 3600:.0f} h"
