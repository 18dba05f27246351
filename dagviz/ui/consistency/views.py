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
_ALWAYS = "Pick a worked example above, or open the δ study, which has its own models."
_TAU = "τ is the smallest weight in any model of the true distribution. The paper's proofs need δ under τ"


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
        "tally",
        (key, pair),
        "Finding the best graphs of every sample",
        lambda monitor: drawn.tally(*pair, monitor),
    )
    with show.main_figure():
        show.say(charts.shares_sentence(tally))
        components.mount("consistency/shares", "consistency-shares", {"panels": charts.share_panels(tally)})
    show.caption(
        "The true class is the true graph with all others that claim the same independences: its Markov "
        "equivalence class. As n grows, the samples approach the population, which is the model's exact "
        f"distribution. {population_sentence(_on_population(*pair), state.study().names)}"
    )
    show.details(
        f"Each point counts {repeats} fresh samples of that size. The Data page's sample is not among them. "
        "A band shows how unsure that share is: it is a 95% Wilson interval.",
        "Each line is one score: a measure of misfit, plus a penalty on the weights. quasi-MCP is the "
        "paper's penalty, and ℓ1 is the lasso's. All four use the sliders' λ and the data's own units. "
        "Every order of the variables is tried, and small weights are not cut off.",
        f"For {consistency.OURS}, the search proves a graph best when λ/δ is large enough: the Map shows "
        "where. For least squares + ℓ1 it always finds the best graph. For the other two scores, a better "
        "graph may exist than the one found.",
    )


def pair_map(bar: Any) -> None:
    target, scenario = _target(), state.scenario()
    penalty_sliders()
    grid = _compute(
        "map",
        target,
        "Finding the best graph at every λ and δ",
        lambda monitor: penalty_map.penalty_map(target, monitor),
    )
    pair = scenario.lam, scenario.delta
    here = _on_population(*pair)
    ties = penalty_map.tied_graphs(target, *pair, here.weights)
    figure = map_figure(grid, *pair, here, ties, state.drawing)
    with show.main_figure():
        show.picture("consistency-map", figure, on_pick=_move_point)
    show.caption(
        "Each cell shows which graph scores best at that λ and δ, with endlessly many rows. Click one to see "
        f"its graph. {_TAU}, left of the dashed line, and a small λ."
    )
    show.details(
        f"The score is {consistency.OURS}, on the model's exact distribution. “Simplest” marks the cells "
        "where the best models are those of E_min. In cells marked “Weights shrunk”, the graphs are still "
        "the simplest ones, but the penalty has pulled their weights towards zero.",
        "Below the solid line, a cell shows the best graph found, and a better one may exist. The cells use "
        "a quick search, and your own λ and δ a longer one, so the two can disagree there.",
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
        "Running the solver from every start",
        lambda monitor: delta_study.delta_study(preset(name), *settings, monitor),
    )
    with show.main_figure():
        show.say(charts.delta_sentence(study))
        # Separate charts, which stack on a phone.
        figures = charts.delta_charts(study)
        for place, (column, figure) in enumerate(zip(st.columns(len(figures)), figures, strict=True)):
            with column:
                show.chart(f"consistency-delta-{place}", figure, height=370)
    show.caption(
        f"The solver ran from {starts} starts at each δ, on the exact distribution of the {name}, which need "
        f"not be your model. The best start is the one that ends with the lowest score. {_TAU}. They speak "
        "of the best graph of all, which a solver can miss."
    )
    show.details(
        f"A start is a set of random weights between −{delta_study.START_RANGE:g} and "
        f"{delta_study.START_RANGE:g}. λ and δ stay fixed during a run. At its end, weights under "
        f"{delta_study.THRESHOLD} count as no edge.",
        "The first chart counts the pairs of variables whose edge is not as in the true class (the SHD). If "
        "the search of all orders is right where the solver is wrong, the fault is the solver's, and not "
        "the score's.",
        "The second chart gives the distance from the best start's weights to those of the nearest simplest "
        "model. The third gives the share of starts that end on a simplest graph, with a 95% Wilson "
        "interval.",
    )


VIEWS = {"samples": samples, "map": pair_map, "delta": delta}


def _target() -> consistency.Target:
    study = state.study()
    if (sem := study.sem) is None:
        reason = "Uploaded data have no known truth" if study.upload else "This model is not linear Gaussian"
        reason = "The true graph has a hidden common cause" if study.confounded else reason
        show.stop(f"{reason}, so this view cannot tell which graphs are right. {_ALWAYS}")
    if study.p > MAX_SMALL_VARIABLES:
        show.stop(
            f"This view takes at most {MAX_SMALL_VARIABLES} variables, and there are {study.p}. It tries "
            f"every order of the variables many times over, which would be too slow. {_ALWAYS}"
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
        "Searching all graphs",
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
