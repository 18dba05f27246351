"""The three views of the Consistency page. Each is given the page's row of controls."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from dagviz.demonstrations import consistency, delta_study, penalty_map
from dagviz.demonstrations.small_optima import MAX_SMALL_VARIABLES
from dagviz.errors import InputError
from dagviz.models.families import LINEAR
from dagviz.models.presets import preset
from dagviz.models.settings import (
    CONSISTENCY_LAM,
    CONSISTENCY_MODEL,
    CONSISTENCY_REPEATS,
    CONSISTENCY_SOLVER,
    CONSISTENCY_STARTS,
)
from dagviz.solvers.methods import methods_of
from dagviz.solvers.monitor import Monitor
from dagviz.ui import components, controls, jobs, show, state
from dagviz.ui.account import ask
from dagviz.ui.consistency import charts
from dagviz.ui.consistency.map_figure import map_figure
from dagviz.ui.penalty_controls import penalty_sliders
from dagviz.verdicts.account import Outcome
from dagviz.verdicts.penalty_sentences import population_sentence

T = TypeVar("T")
_ALWAYS = "Pick a worked example above, or open the δ study, which brings its own models."
_TERMS = "E_min is the models with the fewest edges that give the true distribution"


def samples(bar: Any) -> None:
    target, scenario = _target(), state.scenario()
    with bar:
        choices = {number: f"{number} repeats" for number in (40, 100, consistency.MAX_REPEATS)}
        repeats = controls.segments(CONSISTENCY_REPEATS, "Repeats", choices, label_visibility="collapsed")
    penalty_sliders()
    key = target, repeats, scenario.seed
    drawn = state.memo("consistency-samples", key, lambda: consistency.Samples(*key))
    pair = scenario.lam, scenario.delta
    tally = _compute(
        "tally", (key, pair), "Solving every sample", lambda monitor: drawn.tally(*pair, monitor)
    )
    with show.main_figure():
        components.mount("consistency/shares", "consistency-shares", {"panels": charts.share_panels(tally)})
        show.caption(charts.shares_sentence(tally))
    show.caption(
        f"{population_sentence(_on_population(*pair), state.study().names)} That is where the samples head "
        "as n grows. They are drawn afresh, and the Data page's sample is not among them."
    )
    show.caption(
        f"{_TERMS}, and the MEC is the graphs with the true graph's independences. Bands are 95% Wilson "
        "intervals. All four scores use the sliders' λ on raw data, every order of the variables is scored, "
        "and no weight is thresholded. An optimum is certified, that is, proved global, when λ/δ exceeds the "
        "likelihood's curvature. The other three scores show the best found by descent from every set of "
        "parents; for least squares + ℓ1, which is convex within an order, that is the global optimum."
    )


def pair_map(bar: Any) -> None:
    target, scenario = _target(), state.scenario()
    penalty_sliders()
    grid = _compute(
        "map", target, "Solving every pair", lambda monitor: penalty_map.penalty_map(target, monitor)
    )
    pair = scenario.lam, scenario.delta
    here = _on_population(*pair)
    ties = penalty_map.tied_graphs(target, *pair, here.weights)
    figure = map_figure(grid, *pair, here, ties, state.drawing)
    with show.main_figure():
        show.picture("consistency-map", figure, on_pick=_move_point)
    show.caption(
        "Click the map or move the sliders. Each cell is the optimum of likelihood + quasi-MCP on the "
        f"population, with no sampling error. {_TERMS}. τ is the smallest weight in any model that gives it, "
        "and the theorems assume δ < τ and a small λ. Above the solid line the optimum is certified, that "
        "is, proved global; below it, it is the best found, and your own point is searched harder than "
        "the cells."
    )


def delta(bar: Any) -> None:
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}
    with bar:
        models = {name: name.capitalize() for name in delta_study.MODELS}
        name = controls.segments(CONSISTENCY_MODEL, "Model", models, **hidden)
    with controls.bar("delta"):
        solvers = {name: each.label for name, each in methods_of(LINEAR).items() if each.in_rounds}
        method = controls.segments(CONSISTENCY_SOLVER, "Solver", solvers, **hidden)
        lams = {lam: f"λ = {lam}" for lam in (0.02, 0.1, 0.4)}
        lam = controls.segments(CONSISTENCY_LAM, "λ", lams, **hidden)
        counts = {number: f"{number} starts" for number in (20, 50, 200)}
        starts = controls.segments(CONSISTENCY_STARTS, "Starts", counts, **hidden)
    settings = lam, starts, method, state.scenario().seed
    study = _compute(
        f"delta-{name}",
        settings,
        "Solving from every start",
        lambda monitor: delta_study.delta_study(preset(name), *settings, monitor),
    )
    with show.main_figure():
        # Separate charts, which stack on a phone.
        figures = charts.delta_charts(study)
        for place, (column, figure) in enumerate(zip(st.columns(len(figures)), figures, strict=True)):
            with column:
                show.chart(f"consistency-delta-{place}", figure, height=400)
    show.caption(
        f"The {name}'s population, not your model, solved from {starts} starts with weights "
        "drawn from U[−5, 5], with λ and δ held fixed and weights under "
        f"{delta_study.THRESHOLD} dropped. The best start ends with the "
        "lowest score. SHD counts the pairs of variables on which its Markov class and the true one "
        f"differ. {_TERMS}; the distance is that of the weights to the nearest of them, and a start reaches "
        "E_min if it ends on one of their graphs (with a 95% Wilson band). The theorems assume δ < τ, the "
        "smallest weight in any model of that distribution. They speak of the optimum, which a gradient "
        "solver can miss."
    )


VIEWS = {"samples": samples, "map": pair_map, "delta": delta}


def _target() -> consistency.Target:
    study = state.study()
    if (sem := study.sem) is None:
        reason = "Uploaded data have no known truth" if study.upload else "This model is not linear Gaussian"
        show.stop(f"{reason}, so there is no E_min to compare with. {_ALWAYS}")
    if study.p > MAX_SMALL_VARIABLES:
        show.stop(
            f"This view scores every order of the variables many times over, so it takes at most "
            f"{MAX_SMALL_VARIABLES} variables, and there are {study.p}. {_ALWAYS}"
        )
    try:
        key = state.scenario().diagram.model_key
        return state.memo("consistency-target", key, lambda: consistency.Target(sem))
    except InputError as error:
        show.stop(f"{error} {_ALWAYS}")


def _on_population(lam: float, delta: float) -> Outcome:
    return ask(
        "consistency-optimum",
        (lam, delta),
        "Searching all DAGs",
        lambda asked, monitor: asked.outcome(asked.population, lam, delta, monitor=monitor),
    )


def _compute(slot: str, key: Hashable, doing: str, work: Callable[[Monitor], T]) -> T:
    return jobs.compute(
        f"consistency-{slot}",
        key,
        doing,
        lambda job: work(job.monitor()),
    )


def _move_point(cell: str) -> None:
    lam, delta = map(float, cell.split(","))
    state.update(lam=lam, delta=delta)
