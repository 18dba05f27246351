"""Every result on the Solver page, named once for saving it and for the Python that repeats it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from dagviz.solvers.methods import EXACT, rival_of
from dagviz.solvers.result import Result
from dagviz.ui import state, subject
from dagviz.ui.solver.runs import Side, pruned
from dagviz.ui.solver.settings import SolverSettings, title_of


class Takeaway(NamedTuple):
    name: str
    """A Python name, and the value of the setting that chooses it."""
    label: str
    result: Result
    """At the page's threshold."""
    options: dict[str, Any]
    """As `recipe` takes them."""

    @property
    def dag(self) -> np.ndarray:
        return self.result.weights

    @property
    def stopped(self) -> bool:
        return self.result.status == "stopped"


def outcomes(sides: list[Side], settings: SolverSettings) -> list[Takeaway]:
    """One side after the other. A job that never began has none."""
    found = [outcome for side in sides for outcome in _of_side(side, settings)]
    if not (state.study().experiments and state.study().family.gaussian):
        return found
    result = subject.learned_result()
    options = {"method": result.method, "standardize": False, "experiments": True}
    return [Takeaway("with_experiments_optimum", "With the experiments", result, options), *found]


def worth_saving(found: list[Takeaway]) -> list[Takeaway]:
    """The best first. A search that was stopped with no edge has found nothing, not the empty graph."""
    kept = [outcome for outcome in found if outcome.dag.any() or not outcome.stopped]
    return sorted(kept, key=lambda outcome: (outcome.stopped, "optimum" not in outcome.name))


def _of_side(side: Side, settings: SolverSettings) -> Iterator[Takeaway]:
    scenario, standardized = state.scenario(), side.title == "Standardized"
    by_penalty = not state.study().family.has_units
    stem = re.sub(r"\W", "_", side.method.name) if by_penalty else side.title.lower()

    def outcome(name: str, label: str, result: Result, dag: np.ndarray, **options: Any) -> Takeaway:
        stopped = result.status == "stopped"
        label += (f", {stem}" if not by_penalty else "") + (", stopped early" if stopped else "")
        return Takeaway(
            name,
            label,
            replace(result, weights=dag),
            {"method": result.method, **options, "standardize": standardized},
        )

    for name, job, method in (
        (stem, side.descent, side.method),
        (f"{stem}_rival", side.rival, rival_of(side.method)),
    ):
        if job and job.result and method:
            label = f"Descent with {side.title}" if by_penalty else title_of(method)
            cut = {"threshold": settings.threshold} if method.thresholded else {}
            dag = pruned(job.result, settings.threshold)[0]
            yield outcome(name, label, job.result, dag, **cut, **settings.options_for(method))
    provable = bool(
        side.edge_count and side.edge_count.result and side.edge_count.result.method == EXACT.name
    )
    searches: list[tuple[Any, str, str, dict[str, Any]]] = [
        (side.sequel, f"{stem}_continued", "After order search", {"after": stem}),
        (
            side.quasi_mcp,
            f"{stem}_quasi_mcp",
            "quasi-MCP optimum",
            {"lam": scenario.lam, "delta": scenario.delta},
        ),
        (
            side.edge_count,
            "standardized_optimum" if standardized else "optimum",
            "Edge-count optimum" if provable else "Best known by edge count",
            {"intercepts": settings.options["intercepts"]} if "intercepts" in settings.options else {},
        ),
    ]
    for job, name, label, options in searches:
        if job and job.result:
            yield outcome(name, label, job.result, job.result.weights, **options)
