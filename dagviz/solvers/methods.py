"""The table of methods, and the check on each of their options."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from dagviz.errors import MAX_VARIABLES, InputError, check_integer, check_number, check_positive, check_square
from dagviz.solvers.result import Result

GRADIENT_LIMIT = 200
LOGISTIC_LIMIT = 100
NEURAL_LIMIT = 50
_INSTANT_EXACT = 16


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


class Method(NamedTuple):
    solver: str
    """A module of this package and its function of the same name, imported on first use.

    It takes the data, the constraints and a monitor, then the options by keyword.
    """
    options: tuple[str, ...] = ()
    limit: int = MAX_VARIABLES
    """The most variables, unless the solver itself refuses fewer."""
    context: tuple[str, ...] = ()
    """Further keywords that the solver wants: "method" for its name, "rng" for seeded random numbers."""

    def load(self) -> Callable[..., Result]:
        return getattr(import_module(f"dagviz.solvers.{self.solver}"), self.solver)


_PATH = ("l1", "threshold", "start", "max_iterations", "h_tolerance", "h_weight", "h_growth")
_ROUNDS = ("lam", "delta", "decay", "max_rounds", "tolerance")
_LEAST_SQUARES = Method("gradient", _PATH, GRADIENT_LIMIT, ("method", "rng"))
_LOGLL = _LEAST_SQUARES._replace(options=_ROUNDS + _PATH)
_LOGISTIC_L1 = Method("logistic", (*_PATH, "intercepts"), LOGISTIC_LIMIT, ("method", "rng"))
_LOGISTIC_LOGLL = _LOGISTIC_L1._replace(options=_ROUNDS + _LOGISTIC_L1.options)
_NEURAL_PATH = (*(name for name in _PATH if name != "start"), "units", "l2")
_NEURAL_L1 = Method("neural", _NEURAL_PATH, NEURAL_LIMIT, ("method", "rng"))
_NEURAL_LOGLL = _NEURAL_L1._replace(options=_ROUNDS + _NEURAL_PATH)

METHODS: dict[str, dict[str, Method]] = {
    "linear": {
        "exact": Method("exact", ("price", "lam", "delta")),
        "order-search": Method(
            "order_search", ("price", "lam", "delta", "start", "effort"), context=("rng",)
        ),
        "logll-dagma": _LOGLL,
        "logll-notears": _LOGLL,
        "dagma": _LEAST_SQUARES,
        "notears": _LEAST_SQUARES,
        "golem": Method(
            "golem", ("l1", "h_weight", "threshold", "start", "max_iterations"), GRADIENT_LIMIT, ("rng",)
        ),
        "varsort": Method("varsort", context=("rng",)),
        "pc": Method("pc", ("alpha",), GRADIENT_LIMIT),
        "ges": Method("ges", limit=GRADIENT_LIMIT),
    },
    "logistic": {
        "logll-dagma": _LOGISTIC_LOGLL,
        "logll-notears": _LOGISTIC_LOGLL,
        "dagma": _LOGISTIC_L1,
        "notears": _LOGISTIC_L1,
    },
    "neural": {
        "logll-dagma": _NEURAL_LOGLL,
        "dagma": _NEURAL_L1,
    },
}

AUTO: dict[str, Callable[[int], str]] = {
    "linear": lambda p: "exact" if p <= _INSTANT_EXACT else "order-search",
    "logistic": lambda p: "logll-dagma",
    "neural": lambda p: "logll-dagma",
}
"""For each model, its best method for p variables."""
