"""The views of the Scale invariance page. Each is given the page's row of controls."""

from typing import Any

import numpy as np
import streamlit as st

from dagviz.demonstrations import units
from dagviz.demonstrations.unit_rates import Rates
from dagviz.errors import MAX_SUBSET_VARIABLES, check_size
from dagviz.models.settings import SCALE_DECADES, SCALE_LIMIT_FACTOR, SCALE_PARTNER, SCALE_SHOWN
from dagviz.solvers.fit import watched_fit
from dagviz.solvers.methods import GRADIENT_LIMIT
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Result
from dagviz.ui import controls, projector, show, state
from dagviz.ui.account import account
from dagviz.ui.penalty_controls import penalty_sliders
from dagviz.ui.scale import cards, charts, comparison, learners, rates
from dagviz.ui.scale.check import check
from dagviz.ui.scale.comparison import Entry
from dagviz.ui.scale.unit_controls import (
    MEANINGS,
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
    "LOGLL is the solver of the paper (Deng et al., 2024). It runs the published method DAGMA on the "
    "likelihood with the quasi-MCP penalty. “Least squares” is DAGMA as it was published, and VarSort is "
    "also earlier work. The two methods marked “ours” are not from the paper. They charge log(n)/n for each "
    "edge, where n is the number of rows."
)
_CPDAG = (
    "Each picture is a CPDAG: it stands for all the graphs that claim the same independences, and has an "
    "arrow only where they all agree."
)


def _methods() -> str:
    return count(len(units.COMPARED), "method")


def grid(bar: Any) -> None:
    study = state.study()
    check_size(study.p, GRADIENT_LIMIT, "A gradient solver")
    with bar:
        change = choose_units()
        if learners.slots():
            st.button("Check again", on_click=learners.forget, help=learners.RELOADS)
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

    def draw(tally: Rates, own: dict[str, Entry], noun: str) -> None:
        entries = own | {
            method: Entry(title, about, (before[method], after[method]), tally)
            for method, (title, about) in cards.described(study.p).items()
        }
        if not own and not state.presenting():
            entries["own"] = learners.INVITATION
        shown = state.scenario().choice(SCALE_SHOWN, entries)
        with show.main_figure():
            show.say(f"{comparison.verdict(entries)} Click a method to see its graphs.")
            figure = comparison.figure(entries, shown, study.reference, projector.drawer(3, 310), noun)
            show.picture("scale-grid", figure, lambda method: state.set_setting(SCALE_SHOWN, method))

    rates.render(asked, factors, RULES.get(change, lambda _: factors), draw)
    show.caption(f"{MEANINGS[change]} The factors are: {cards.factor_list(study.names, factors)}.")
    _note_knowledge()
    show.details(
        _CPDAG,
        _wrong_pairs(before, after),
        _WHOSE,
        "After standardizing, all variances are equal, so VarSort orders the variables at random.",
    )


def _wrong_pairs(before: dict[str, Result], after: dict[str, Result]) -> str:
    study = state.study()
    if (truth := study.reference) is None:
        return ""
    counts = [
        f"{title}, "
        + " then ".join(str(comparison.wrong_pairs(side[method].cpdag, truth)) for side in (before, after))
        for method, (title, _) in cards.described(study.p).items()
    ]
    return (
        "A pair of variables is wrong if its edge is not as in the "
        f"{'reference' if study.upload else 'true'} graph. The wrong pairs, in the original and then in the "
        f"new units: {'; '.join(counts)}."
    )


def sweep(bar: Any) -> None:
    study = state.study()
    check_size(study.p, GRADIENT_LIMIT, "A gradient solver")
    if study.p < 2:
        show.stop(
            "This view follows the arrow between two variables, and there is only one. Add another on the "
            "Build page."
        )
    data = study.covariance
    with bar:
        variable = choose_variable()
        others = {j: name for j, name in enumerate(study.names) if j != variable}
        partner = controls.select(
            SCALE_PARTNER.with_default(units.closest_partner(data, variable)),
            "Follow its edge with",
            others,
            width=180,
        )
        decades = controls.select(SCALE_DECADES, "Factors", {1: "0.1 to 10", 6: "10⁻⁶ to 10⁶"}, width=170)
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
        "Each mark is one fit, and its shape shows just one edge. Its number counts the pairs in the whole "
        "graph that differ from the result in the original units. Equivalent graphs count as the same."
    )
    _note_knowledge()
    show.details(_WHOSE)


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
    crowded = projector.crowded()
    with show.main_figure():
        show.say(cards.shift_finding(found, factors))
        figure = cards.shift_table(found) if crowded else cards.shift_cards(found, state.drawing)
        show.picture("scale-why", figure)
    if crowded:
        show.picture("scale-why-graphs", cards.shift_graphs(found, state.drawing))
    show.caption(
        f"Each variable j is multiplied by a factor sⱼ: {cards.factor_list(study.names, factors)}. That "
        "multiplies its rⱼ by sⱼ², in any graph. The likelihood takes logarithms, so it always shifts by "
        "Σ log sⱼ. Least squares does not. Both are shown as losses: lower is better."
        + (
            " The best graph obeys your background knowledge. The others are only examples, and need not."
            if study.knowledge
            else ""
        )
    )


def limit(bar: Any) -> None:
    study, lam, delta = state.study(), state.scenario().lam, state.scenario().delta
    if study.p > MAX_SUBSET_VARIABLES:
        show.stop(
            f"This view searches all graphs, which is too slow beyond {MAX_SUBSET_VARIABLES} variables, and "
            f"there are {study.p}. Use fewer variables, or open another view."
        )
    data = study.covariance
    factors = units.FACTORS[:: 1 if study.p <= _MOST_FOR_FINE_SWEEPS else 4]
    with bar:
        variable = choose_variable()
        factor = factor_slider(SCALE_LIMIT_FACTOR, variable, factors)
    penalty_sliders()
    points = compute(
        ("limit", variable, lam, delta),
        f"Finding the best graph at {len(factors)} factors",
        lambda monitor: units.limit_sweep(data, variable, factors, lam, delta, monitor, study.knowledge),
    )
    point = points[factor]
    with show.main_figure():
        show.say(cards.limit_finding(points[1.0], point, delta), "warn" if point.change else "good")
        left, right = st.columns([2, 3] if projector.crowded() else 2, vertical_alignment="center")
        with left:
            if all(each.smallest is None for each in points.values()):
                show.say(
                    "At every factor the best graph has no edges, or only those that you require, so there "
                    "is no weight to plot."
                )
            else:
                figure = charts.limit_chart(list(points.values()), study.names[variable], delta, factor)
                figure.update_layout(margin_t=64)  # a narrow legend would reach the save button
                show.chart("scale-limit", figure, 320)
        with right:
            show.picture(
                "scale-limit-graphs", cards.limit_cards(points[1.0], point, projector.drawer(3.4, 285))
            )
    show.caption(
        "The paper's penalty, quasi-MCP, rises with slope λ, and is flat for weights above δ. New units "
        "change the weights, but not δ. An edge whose weight falls under δ becomes cheap, so another graph "
        "can win. The chart follows the best graph's smallest weight."
    )
    _note_knowledge()
    show.details(
        "If variables i and j are multiplied by sᵢ and sⱼ, the weight of i → j is multiplied by sⱼ/sᵢ. The "
        "dotted upright line marks the factor that you chose.",
        "The search proves a graph best only when λ/δ is large enough. Otherwise a better graph may exist. "
        "Raise λ or lower δ to get the proof.",
        _CPDAG,
    )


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
            "Our methods obey your background knowledge. A graph here shows an arrowhead only where the data "
            f"settle the direction. {clash or ''}"
        )


VIEWS = {"grid": grid, "sweep": sweep, "why": why, "limit": limit, "check": check}
