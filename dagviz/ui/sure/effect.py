"""One effect's whole distribution, beside what the single learned graph says of it."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.graph import graph_of
from dagviz.inference.effect_report import Effects
from dagviz.inference.matching import Matched
from dagviz.inference.posterior.effect import PosteriorEffect
from dagviz.inference.posterior.obstacle import obstacle
from dagviz.inference.posterior.report import Posterior
from dagviz.inference.total_effects import effects_in, true_effect
from dagviz.models.settings import EFFECTS_CAUSE, EFFECTS_OUTCOME
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.shares import DASHED, owed_to_knowledge
from dagviz.ui import projector, show, state, subject
from dagviz.ui.sure import figures, weighed
from dagviz.verdicts.account import Account
from dagviz.words import count, number

_MOST_LISTED = 3


class Estimates(NamedTuple):
    found: Posterior
    effect: PosteriorEffect
    learned: np.ndarray
    single: Effects
    """In the class of the learned graph."""


def render(bar: Any) -> None:
    study = state.study()
    weighed.choose_rows(bar)
    weighed.check_variables()
    if study.has_categories:
        show.stop(
            "This view cannot weigh an effect over all graphs when the data have categories. "
            f"{obstacle(study.p, linear=False)} The Effects page gives the effect, but takes the learned "
            "graph as right."
        )
    usual = subject.first_line(subject.subject("learned" if study.upload else "truth"))
    with bar:
        ends = subject.choose_pair((EFFECTS_CAUSE, EFFECTS_OUTCOME), ("Cause", "Outcome"), usual)
    found, effect, learned, single = weighed.weigh("likely-effect", ends, partial(_estimate, ends))
    true = true_effect(study.drawn, *ends) if study.is_linear else None
    intervals = [(group.low, group.high) for group in single.groups]
    chart = figures.effect_distribution(effect, intervals, true)
    known = owed_to_knowledge(found, learned)
    drawing = projector.drawer(2.3, 270)(learned, ringed=frozenset(ends), known=known)
    cards = [
        panels.card(chart, f"The effect of {effect.cause} on {effect.outcome}"),
        panels.card(
            graph_svg(drawing), "The learned graph: the one that a search finds", _single_note(intervals)
        ),
    ]
    with show.main_figure():
        verdict = replace(effect, mixed=True).verdict  # `answer` puts that warning first
        weighed.answer(found, f"{verdict} {_about_the_truth(true, effect, intervals)}".strip())
        show.picture("likely-effect", panels.row(cards, 40))
    show.caption(
        f"The effect is how much {effect.outcome} rises when you set {effect.cause} higher by 1. The "
        "orange bar is the probability of no effect, which means no directed path from cause to outcome. "
        "The blue bars show which sizes are likely if there is an effect. The lines under the bars are 95% "
        "intervals. Those from the learned graph assume that it is right, so they are often too narrow."
        + (f" {DASHED}" if known else "")
    )
    weighed.details(
        found,
        "For each sampled DAG, the weights of its arrows are picked at random, within the doubt that its "
        "regressions leave. The effect multiplies the weights along each directed path, and sums the paths.",
        "The blue bars are drawn on a larger scale than the orange one, so that they can be seen.",
        "The learned graph has several intervals if the DAGs of its class disagree about the effect.",
    )


def _estimate(ends: tuple[int, int], asked: Account, monitor: Monitor) -> Estimates:
    study, found = asked.study, asked.posterior(monitor)
    learned = asked.learned(monitor).pdag
    single = effects_in(Matched(graph_of(learned, study.names, is_class=True), study.all_rows, ()), *ends)
    return Estimates(found, found.effect(*(study.names[end] for end in ends)), learned, single)


def _single_note(intervals: list[tuple[float, float]]) -> str:
    if len(intervals) > _MOST_LISTED:
        return f"Its DAGs give {count(len(intervals), 'interval')}."
    spans = [f"{number(low)} to {number(high)}" if low < high else "0" for low, high in intervals]
    return f"If this graph is right, the effect is {', or '.join(spans)}."


def _about_the_truth(true: float | None, effect: PosteriorEffect, single: list[tuple[float, float]]) -> str:
    if true is None:
        return ""
    inside, in_single = effect.low <= true <= effect.high, any(low <= true <= high for low, high in single)
    said = f"The true effect is {number(true)}"
    if inside == in_single:
        return f"{said}." if inside else f"{said}, which every interval here misses."
    if inside:
        return f"{said}, which the learned graph's interval misses."
    if state.study().confounded:
        return f"{said}, outside this interval, which does not allow for the hidden cause."
    return f"{said}, outside this interval. Even an honest 95% interval sometimes misses."
