"""The Solver page's controls, as arguments of `fit`."""

from typing import Any, NamedTuple

import streamlit as st

from dagviz.ui import controls, state

METHODS = {
    "logll-dagma": "LOGLL-DAGMA",
    "logll-notears": "LOGLL-NOTEARS",
    "dagma": "DAGMA, least squares",
    "notears": "NOTEARS, least squares",
}
_ITERATIONS = {steps: f"{steps:,}" for steps in (10, 100, 1000, 5000, 20_000, 100_000)}
_H_WEIGHTS = {0.0: "automatic"} | {
    weight: f"{weight:g}" for weight in (0.1, 1.0, 10.0, 100.0, 1000.0, 10000.0)
}
_H_TOLERANCES = {tolerance: f"{tolerance:g}" for tolerance in (1e-12, 1e-10, 1e-8, 1e-6, 1e-4, 1e-2)}


class SolverSettings(NamedTuple):
    method: str
    options: tuple[tuple[str, Any], ...]
    threshold: float
    """Applied afterwards, so that moving it does not run the solver again."""
    on_population: bool


def choose_settings() -> SolverSettings:
    """Call it inside a bar of controls."""
    scenario = state.scenario()
    method = controls.select("solver.method", "Method", METHODS)
    threshold = controls.slider("solver.threshold", "Threshold", 0.3, 0.0, 1.0, step=0.01, width=190)
    in_rounds = method.startswith("logll")
    hold = controls.toggle(
        "solver.hold", "Hold λ, δ", disabled=not in_rounds, help="One round at the sliders' pair"
    )
    options: dict[str, Any] = {}
    with st.popover("Schedule"):
        on_population = bool(state.study().sem) and controls.toggle(
            "solver.population", "Use the population Σ"
        )
        with controls.bar("rounds"):
            if in_rounds:
                decay = controls.number(
                    "solver.decay", "Factor on λ, δ", 0.8, 0.05, 1.0, step=0.05, disabled=hold
                )
                options |= {"lam": scenario.lam, "delta": scenario.delta, "decay": 1 if hold else decay}
                options["max_rounds"] = controls.number("solver.rounds", "Most rounds", 30, 1, 100)
                options["tolerance"] = controls.number(
                    "solver.tolerance", "Least gain a round", 0.01, 0.0, 1.0
                )
            kind, l1 = ("dagma", 0.03) if method.endswith("dagma") else ("notears", 0.1)
            options["l1"] = controls.number(f"solver.l1-{kind}", "ℓ1 of least squares", l1, 0.0, 10.0)
        with controls.bar("path"):
            options["h_weight"] = (
                controls.select("solver.h-weight", "First weight on h", _H_WEIGHTS, width=150) or None
            )
            options["h_growth"] = controls.number("solver.h-growth", "Its growth", 10, 2, 1000)
            options["h_tolerance"] = controls.select(
                "solver.h-tolerance", "Final h", _H_TOLERANCES, 1e-8, width=150
            )
            options["max_iterations"] = controls.select(
                "solver.steps", "Steps a stage", _ITERATIONS, 20_000, width=150
            )
    return SolverSettings(method, tuple(options.items()), threshold, on_population)
