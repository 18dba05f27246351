"""The type and the check of each option that a method may take. `fit` says what they mean."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np

from dagviz.errors import InputError, check_integer, check_number, check_positive
from dagviz.graphs.arguments import GraphLike, as_graph
from dagviz.graphs.knowledge import Knowledge
from dagviz.models.preparation import Preparation
from dagviz.solvers.result import Frame


class Options(Preparation, total=False):
    """The keywords of `fit` and `bootstrap`. Every method takes those on the data, and the first three."""

    knowledge: Knowledge | None
    progress: Callable[[Frame], object] | None
    stop: Callable[[], object] | None

    alpha: float | None
    decay: float | None
    delta: float | None
    effort: float | None
    h_growth: float | None
    h_tolerance: float | None
    h_weight: float | None
    intercepts: bool | None
    l1: float | None
    l2: float | None
    lam: float | None
    max_iterations: int | None
    max_rounds: int | None
    price: float | None
    spline_start: bool | None
    start: GraphLike | None
    threshold: float | None
    tolerance: float | None
    units: int | None


def _check_flag(value: Any, what: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{what} must be True or False, not {repr(value)[:40]}.")
    return bool(value)


OPTION_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "alpha": partial(check_number, low=1e-12, high=0.999),
    "decay": partial(check_number, low=0.01, high=1),
    "delta": check_positive,
    "effort": partial(check_number, low=0.01, high=1000),
    "h_growth": partial(check_number, low=2, high=1000),
    "h_tolerance": check_positive,
    "h_weight": partial(check_number, low=1e-12, high=1e12),
    "intercepts": _check_flag,
    "l1": partial(check_number, low=0),
    "l2": partial(check_number, low=0, high=1e6),
    "lam": partial(check_number, low=0),
    "max_iterations": partial(check_integer, low=1),
    "max_rounds": partial(check_integer, low=1, high=100),
    "price": check_positive,
    "spline_start": _check_flag,
    "start": as_graph,
    "threshold": partial(check_number, low=0),
    "tolerance": partial(check_number, low=0),
    "units": partial(check_integer, low=1, high=100),
}


def take_preparation(options: Options) -> Preparation:
    """Removes the options on the data."""
    given = cast(dict[str, Any], options)
    return cast(Preparation, {name: given.pop(name) for name in Preparation.__annotations__ if name in given})
