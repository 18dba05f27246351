"""The views of the Scale invariance page. Each is given the page's row of controls."""

from typing import Any

import numpy as np
import streamlit as st

from dagviz.demonstrations import units
from dagviz.demonstrations.unit_rates import Rates
from dagviz.errors import MAX_SUBSET_VARIABLES, check_size
from dagviz.models.settings import SCALE_DECADES, SCALE_LIMIT_FACTOR, SCALE_PARTNER
from dagviz.solvers.fit import watched_fit
from dagviz.solvers.methods import GRADIENT_LIMIT
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Result
from dagviz.ui import controls, show, state
from dagviz.ui.account import account
from dagviz.ui.penalty_controls import penalty_sliders
from dagviz.ui.scale import cards, charts, rates
from dagviz.ui.scale.check import check
from dagviz.ui.scale.unit_controls import (
    RULES,
    choose_units,
    choose_variable,
    compute,
    factor_slider,
    factors_for,
)
from dagviz.verdicts.diagnosis import conflict
from dagviz.words import count

# Beyond this many variables a sweep visits fewer factors.
_MOST_FOR_FINE_SWEEPS = 10
_WHOSE = (
    "LOGLL is the paper's method: DAGMA on the likelihood with quasi-MCP. Least squares (DAGMA) and VarSort "
    "are earlier work. Methods marked “ours” are not from the paper, and nor is the last, our search "
    "for the least likelihood loss plus a fixed price for each edge, log(n)/n."
)


def _methods() -> str:
    return count(len(units.COMPARED), "method")


def grid(bar: Any) -> None:
    study = state.study()
    check_size(study.p, GRADIENT_LIMIT, "A gradient solver")
    with bar:
        change = choose_units()
    data, factors = study.covariance, factors_for(change)
    asked = change, tuple(factors)
    rates.keep_only(asked)
    # Kept apart from the job, so that new units refit only the rescaled side.
    original: dict[str, Result] = state.memo("scale-original", study.key, dict)

    def work(monitor: Monitor) -> tuple[dict[str, Result], dict[str, Result]]:
        if not original:
            results = units.fit_all(data, study.seed, monitor.part(0, 2), study.knowledge)
            if monitor.stopped():
                return results, {}
            original.update(results)
            monitor = monitor.part(1, 2)
        return original, units.fit_all(data.rescaled(factors), study.seed, monitor, study.knowledge)

    before, after = compute(("grid", tuple(factors)), f"Fitting {_methods()} in both units", work)

    def draw(tally: Rates, noun: str) -> None:
        with show.main_figure():
            show.picture("scale-grid", cards.grid(before, after, study.reference, state.drawing, tally, noun))

    rates.render(asked, RULES.get(change, lambda _: factors), draw)
    show.caption(
        f"The pictures are fits to the sample in view. Factors: {cards.factor_list(study.names, factors)}. "
        "Each is a CPDAG: it keeps an arrow only where all Markov equivalent graphs agree. Edges that "
        f"differ glow. {_WHOSE}"
    )
    _note_knowledge()


def sweep(bar: Any) -> None:
    study = state.study()
    check_size(study.p, GRADIENT_LIMIT, "A gradient solver")
    if study.p < 2:
        show.stop("An arrow needs two variables. Add one on the Build page.")
    data = study.covariance
    with bar:
        variable = choose_variable()
        others = {j: name for j, name in enumerate(study.names) if j != variable}
        partner = controls.select(
            SCALE_PARTNER.with_default(units.closest_partner(data, variable)),
            "Its arrow with",
            others,
            width=180,
        )
        decades = controls.select(SCALE_DECADES, "Factors", {1: "0.1 to 10", 6: "1e−6 to 1e6"}, width=170)
    factors = np.logspace(-decades, decades, 25 if study.p <= _MOST_FOR_FINE_SWEEPS else 7).tolist()
    found = compute(
        ("sweep", variable, partner, decades),
        f"Fitting {_methods()} at {len(factors)} factors",
        lambda monitor: units.sweep(data, variable, partner, factors, study.seed, monitor, study.knowledge),
    )
    with show.main_figure():
        show.say(cards.flip_finding(found, study.names))
        show.chart(
            "scale-sweep", charts.sweep_chart(found, study.names), max(390, 140 + 50 * len(found.arrows))
        )
        show.caption(
            "Numbers: the pairs of nodes at which the method's CPDAG differs from its own at factor 1."
        )
    show.caption(_WHOSE)
    _note_knowledge()


def why(bar: Any) -> None:
    study = state.study()
    with bar:
        change = choose_units()
    data, factors = study.covariance, factors_for(change)
    sample = account().sample

    def search(monitor: Monitor) -> Result:
        if sample.searchable:
            return sample.edge_count_optimum(monitor=monitor)
        return watched_fit(monitor, data, "auto", seed=study.seed, knowledge=study.knowledge)

    best = compute("why", "Finding the best graph", search)
    found = state.memo(
        "scale-shifts", (study.key, tuple(factors)), lambda: units.shifts(data, factors, best.weights)
    )
    with show.main_figure():
        show.say(cards.shift_finding(found, factors))
        show.picture("scale-why", cards.shift_cards(found, state.drawing))
    show.caption(
        f"Factors sⱼ: {cards.factor_list(study.names, factors)}. In any graph, rescaling "
        "multiplies rⱼ by sⱼ². The logarithm turns that into a constant; a plain sum does not. "
        "The likelihood is shown as a loss: lower is better."
        + (" The best graph obeys your knowledge; the others only show the shift." if study.knowledge else "")
    )


def limit(bar: Any) -> None:
    study, lam, delta = state.study(), state.scenario().lam, state.scenario().delta
    if study.p > MAX_SUBSET_VARIABLES:
        show.stop(
            f"The quasi-MCP optimum takes at most {MAX_SUBSET_VARIABLES} variables; there are {study.p}."
        )
    data = study.covariance
    factors = units.FACTORS[:: 1 if study.p <= _MOST_FOR_FINE_SWEEPS else 4]
    with bar:
        variable = choose_variable()
        factor = factor_slider(SCALE_LIMIT_FACTOR, variable, factors)
    penalty_sliders()
    points = compute(
        ("limit", variable, lam, delta),
        f"Finding the optimum at {len(factors)} factors",
        lambda monitor: units.limit_sweep(data, variable, factors, lam, delta, monitor, study.knowledge),
    )
    point = points[factor]
    with show.main_figure():
        show.say(cards.limit_finding(points[1.0], point, delta), "warn" if point.change else "good")
        left, right = st.columns(2, vertical_alignment="center")
        with left:
            if all(each.smallest is None for each in points.values()):
                show.say("The optimum has no penalised weight at any factor, so there is none to follow.")
            else:
                figure = charts.limit_chart(list(points.values()), study.names[variable], delta, factor)
                show.chart("scale-limit", figure, 320)
        with right:
            show.picture("scale-limit-graphs", cards.limit_cards(points[1.0], point, state.drawing))
    show.caption(
        "A weight i → j is multiplied by sⱼ/sᵢ, but δ stays. The chart shows the optimum's smallest "
        "weight at each factor: under δ an edge is cheap, so the optimum can change. A certified result is "
        "proven to be the global optimum, which needs a large λ/δ; any other is the best found."
    )
    _note_knowledge()


def _note_knowledge() -> None:
    study = state.study()
    if study.knowledge:
        constraints = study.knowledge.constraints(study.names)
        clash = (
            None
            if study.truth is None
            else conflict(study.truth, constraints, study.names, study.truth_is_class)
        )
        show.caption(
            f"Every fit obeys your knowledge; a CPDAG shows only what the data orient. {clash or ''}"
        )


VIEWS = {"grid": grid, "sweep": sweep, "why": why, "limit": limit, "check": check}
