"""The Solver page's controls, as arguments of `fit`."""

from typing import Any, NamedTuple

from dagviz.models import settings
from dagviz.solvers.methods import Method, methods_of
from dagviz.ui import controls, method_controls, show, state

_ITERATIONS = {steps: f"{steps:,}" for steps in (10, 100, 1000, 5000, 20_000, 100_000)}
_H_WEIGHTS = {0.0: "automatic"} | {weight: f"{weight:g}" for weight in (0.1, 1.0, 10.0, 100.0, 1e3, 1e4)}
_H_TOLERANCES = {tolerance: f"{tolerance:g}" for tolerance in (1e-12, 1e-10, 1e-8, 1e-6, 1e-4, 1e-2)}
_METHOD_HELP = (
    "LOGLL, short for log-likelihood, is the solver of Deng et al. (2024). DAGMA and NOTEARS are two ways to "
    "remove cycles. A method marked “ours” is dagviz's own."
)
_THRESHOLD_HELP = "At the end, the solver drops every edge whose weight is smaller than this."
_POPULATION_HELP = "Fit the model's exact covariance matrix Σ, as if the sample were endless."
_CONTINUE_HELP = "Start from the solver's graph, and look for a better one by reordering the variables."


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
        show.stop(f"No method for the {family.name} model can be watched as it runs. Choose another model.")
    labels = {name: title_of(each) for name, each in offered.items()}
    method = offered[method_controls.choose(settings.SOLVER_METHOD, labels, help=_METHOD_HELP)]
    threshold = 0.0
    if method.thresholded:
        threshold = controls.slider(
            settings.SOLVER_THRESHOLD, "Threshold", 0.0, 1.0, step=0.01, width=150, help=_THRESHOLD_HELP
        )
    options: dict[str, Any] = {}
    on_population, uses_sliders, continues = False, True, False
    if family.gaussian:
        if not method.takes_rows:
            with controls.drawer("Step settings", "schedule"):
                if state.study().sem:
                    on_population = controls.toggle(
                        settings.SOLVER_POPULATION, "Use the population Σ", help=_POPULATION_HELP
                    )
                options = _schedule(method) if method.rival else {}
        continues = controls.toggle(
            settings.SOLVER_CONTINUE, "Continue with order search", help=_CONTINUE_HELP
        )
        if "price" in method.options:
            uses_sliders = controls.toggle(
                settings.SOLVER_OWN_PAIR,
                "Set λ, δ",
                help="When this is off, each edge costs log(n)/n, where n is the number of rows.",
            )
    else:
        options = {"decay": 1} if method.rival and _hold() else {}
        uses_sliders = bool(method.rival) and controls.toggle(
            settings.SOLVER_OWN_PAIR,
            "Set λ, δ",
            help=f"When this is off, the solver uses a λ and a δ that suit {family.name} data.",
        )
    if "intercepts" in method.options:
        options["intercepts"] = controls.toggle(
            settings.SOLVER_INTERCEPTS.with_default(bool(state.upload())),
            "Intercepts",
            help="Give each variable's regression an intercept. Real data need one.",
        )
    if uses_sliders:
        options |= {"lam": scenario.lam, "delta": scenario.delta}
    return SolverSettings(method, options, threshold, on_population, uses_sliders, continues)


def _hold() -> bool:
    about = "Run one round at the sliders' λ and δ. Otherwise each further round lowers both."
    return controls.toggle(settings.SOLVER_HOLD, "Hold λ, δ", help=about)


def _schedule(method: Method) -> dict[str, Any]:
    options = _rounds() if method.in_rounds else {}
    kind = method.rival if method.in_rounds else method.name
    with controls.bar("path"):
        options["l1"] = controls.number(
            settings.SOLVER_L1.of(kind).with_default(method.defaults["l1"]),
            "ℓ1 penalty",
            0.0,
            10.0,
            help="The strength of the ℓ1 penalty in the least-squares fit.",
        )
        first_weight = controls.select(
            settings.SOLVER_H_WEIGHT,
            "First weight on h",
            _H_WEIGHTS,
            width=150,
            help="How heavily cycles are punished at first. h is the measure of cycles.",
        )
        options["h_weight"] = first_weight or None
        options["h_growth"] = controls.number(
            settings.SOLVER_H_GROWTH,
            "Weight's growth",
            2,
            1000,
            help="Each stage multiplies the weight on h by this, until no cycle is left.",
        )
        options["h_tolerance"] = controls.select(
            settings.SOLVER_H_TOLERANCE,
            "Final h",
            _H_TOLERANCES,
            width=150,
            help="The graph counts as having no cycle once h is below this.",
        )
        options["max_iterations"] = controls.select(
            settings.SOLVER_STEPS,
            "Steps a stage",
            _ITERATIONS,
            width=150,
            help="The most steps that the solver takes at each weight on h.",
        )
    return options


def _rounds() -> dict[str, Any]:
    hold = _hold()
    with controls.bar("rounds"):
        decay = controls.number(
            settings.SOLVER_DECAY,
            "Factor on λ, δ",
            0.05,
            1.0,
            step=0.05,
            disabled=hold,
            help="Each new round multiplies λ and δ by this.",
        )
        most = controls.number(settings.SOLVER_ROUNDS, "Most rounds", 1, 100)
        least_gain = controls.number(
            settings.SOLVER_TOLERANCE,
            "Least gain",
            0.0,
            1.0,
            step=0.001,
            format="%g",
            help="The rounds end when one improves the fit by less than this for each variable.",
        )
    return {"decay": 1 if hold else decay, "max_rounds": most, "tolerance": least_gain}
