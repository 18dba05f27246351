"""A rough forecast of an experiment's duration, from power laws fitted to runs on one core."""

from collections.abc import Iterable

from dagviz.experiments.contenders import EMPTY, EXACT_REFERENCES, fit_arguments
from dagviz.experiments.grid import Run

# CPU seconds at p = 10 and k = 2, then the powers of p and of k.
_LAWS = {
    ("linear", "order-search"): (0.003, 2.3, 0.3),
    ("linear", "logll-dagma"): (0.007, 2.4, 1.3),
    ("linear", "logll-notears"): (0.05, 2.7, 1.4),
    ("linear", "dagma"): (0.003, 2.1, 0.8),
    ("linear", "notears"): (0.012, 2.4, 0.9),
    ("linear", "golem"): (0.008, 3.2, 1.1),
    ("linear", "varsort"): (0.013, 1.8, 0.0),
    ("linear", "pc"): (0.11, 2.4, 1.0),
    ("linear", "ges"): (0.35, 2.9, 1.4),
    ("logistic", "logll-dagma"): (0.06, 3.5, 0.3),
    ("logistic", "dagma"): (0.03, 3.5, 0.3),
    ("neural", "logll-dagma"): (1.5, 2.0, 0.0),
    ("neural", "dagma"): (0.45, 1.8, 0.0),
}
_SET_UP_SECONDS = 0.005
_PURE_PYTHON = ("pc", "ges")


def run_seconds(run: Run) -> float:
    method, model = fit_arguments(run.method, run.model, run.p)
    if method == EMPTY:
        return 0.0
    if method in ("exact", *EXACT_REFERENCES):
        return 1e-6 * 2**run.p
    base, p_power, k_power = _LAWS.get((model, method), _LAWS[model, "logll-dagma"])
    rows = run.n / 1000 if model == "neural" else 1
    return base * rows * (run.p / 10) ** p_power * (max(run.k, 0.5) / 2) ** k_power


def estimated_seconds(
    runs: Iterable[Run], time_limit: float, workers: int, in_threads: bool = False
) -> float:
    """In threads, the methods written in plain Python run one at a time."""
    costs = [(run.method, _SET_UP_SECONDS + min(run_seconds(run), time_limit)) for run in runs]
    serial = sum(cost for method, cost in costs if in_threads and method in _PURE_PYTHON)
    return serial + (sum(cost for _, cost in costs) - serial) / workers


def duration(seconds: float) -> str:
    if seconds < 5:
        return "a few seconds"
    if seconds < 90:
        return f"about {5 * round(seconds / 5)} s"
    return f"about {seconds / 60:.0f} min" if seconds < 5400 else f"about {seconds / 3600:.0f} h"
