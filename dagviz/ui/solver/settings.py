"""The Solver page's controls, as arguments of `fit`."""

from typing import Any, NamedTuple

from dagviz.models import settings
from dagviz.solvers.methods import Method, methods_of
from dagviz.ui import controls, show, state

_ITERATIONS = {steps: f"{steps:,}" for steps in (10, 100, 1000, 5000, 20_000, 100_000)}
_H_WEIGHTS = {0.0: "automatic"} | {weight: f"{weight:g}" for weight in (0.1, 1.0, 10.0, 100.0, 1e3, 1e4)}
_H_TOLERANCES = {tolerance: f"{tolerance:g}" for tolerance in (1e-12, 1e-10, 1e-8, 1e-6, 1e-4, 1e-2)}


class SolverSettings(NamedTuple):
    method: Method
    options: dict[str, Any]
    threshold: float
    """Applied afterwards, so that moving it does not run the solver again."""
    on_population: bool
    uses_sliders: bool
    continues: bool
    """Whether an order search follows each descent."""

    def options_for(self, method: Method) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if name in method.options}


def title_of(method: Method) -> str:
    return method.label + (", least squares" if method.minimises == "least squares" else "")


def choose_settings() -> SolverSettings:
    """Call it inside a bar of controls."""
    scenario, family = state.scenario(), state.study().family
    # Where the data have no units to change, a descent with ℓ1 plays beside its rival.
    offered = {
        name: each
        for name, each in methods_of(family).items()
        if each.replayable and (family.has_units or each.in_rounds or not each.rival)
    }
    if not offered:
        show.stop(f"No method for the {family.name} model can be watched as it runs.")
    method = offered[
        controls.select(settings.SOLVER_METHOD, "Method", {n: title_of(m) for n, m in offered.items()})
    ]
    threshold, hold = 0.0, False
    if method.thresholded:
        threshold = controls.slider(settings.SOLVER_THRESHOLD, "Threshold", 0.0, 1.0, step=0.01, width=190)
    if method.rival:
        in_rounds = method.in_rounds or not family.gaussian
        hold = controls.toggle(
            settings.SOLVER_HOLD, "Hold λ, δ", disabled=not in_rounds, help="Just one round"
        )
    options: dict[str, Any] = {}
    on_population, uses_sliders, continues = False, True, False
    if family.gaussian:
        if not method.takes_rows:
            with controls.drawer("Schedule", "schedule"):
                if state.study().sem:
                    on_population = controls.toggle(settings.SOLVER_POPULATION, "Use the population Σ")
                options = _schedule(method, hold) if method.rival else {}
        continues = controls.toggle(settings.SOLVER_CONTINUE, "Continue with order search")
        if "price" in method.options:
            uses_sliders = controls.toggle(
                settings.SOLVER_OWN_PAIR, "Set λ, δ", help="Else an edge costs log(n)/n"
            )
    else:
        uses_sliders = bool(method.rival) and controls.toggle(
            settings.SOLVER_OWN_PAIR, "Set λ, δ", help=f"Else a pair that suits {family.name} data"
        )
    if "intercepts" in method.options:
        options["intercepts"] = controls.toggle(
            settings.SOLVER_INTERCEPTS.with_default(bool(state.upload())), "Intercepts"
        )
    if uses_sliders:
        options |= {"lam": scenario.lam, "delta": scenario.delta}
    if hold:
        options["decay"] = 1
    return SolverSettings(method, options, threshold, on_population, uses_sliders, continues)


def _schedule(method: Method, hold: bool) -> dict[str, Any]:
    options: dict[str, Any] = {}
    with controls.bar("rounds"):
        if method.in_rounds:
            options["decay"] = controls.number(
                settings.SOLVER_DECAY, "Factor on λ, δ", 0.05, 1.0, step=0.05, disabled=hold
            )
            options["max_rounds"] = controls.number(settings.SOLVER_ROUNDS, "Most rounds", 1, 100)
            options["tolerance"] = controls.number(
                settings.SOLVER_TOLERANCE, "Least gain a variable", 0.0, 1.0, step=0.001, format="%g"
            )
        kind = method.rival if method.in_rounds else method.name
        options["l1"] = controls.number(
            settings.SOLVER_L1.of(kind).with_default(method.defaults["l1"]), "ℓ1 of least squares", 0.0, 10.0
        )
    with controls.bar("path"):
        options["h_weight"] = (
            controls.select(settings.SOLVER_H_WEIGHT, "First weight on h", _H_WEIGHTS, width=150) or None
        )
        options["h_growth"] = controls.number(settings.SOLVER_H_GROWTH, "Its growth", 2, 1000)
        options["h_tolerance"] = controls.select(
            settings.SOLVER_H_TOLERANCE, "Final h", _H_TOLERANCES, width=150
        )
        options["max_iterations"] = controls.select(
            settings.SOLVER_STEPS, "Steps a stage", _ITERATIONS, width=150
        )
    return options
