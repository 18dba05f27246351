"""The check on each option that a method may take. `fit` says what they mean."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from dagviz.errors import InputError, check_integer, check_number, check_positive, check_square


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
    "start": check_square,
    "threshold": partial(check_number, low=0),
    "tolerance": partial(check_number, low=0),
    "units": partial(check_integer, low=1, high=100),
}
