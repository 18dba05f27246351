"""The members of a class, grouped by the effect that they predict."""

import numpy as np

from dagviz.errors import InputError
from dagviz.figures import panels, plane
from dagviz.figures.style import GREY, SERIES
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.graphs.graph import graph_of
from dagviz.graphs.members import is_member
from dagviz.inference.matching import Matched
from dagviz.inference.total_effects import (
    Effects,
    Group,
    causal_nodes,
    effects_in,
    spread_when_set,
    true_effect,
)
from dagviz.models.covariance import Covariance
from dagviz.models.settings import EFFECTS_CAUSE, EFFECTS_DO, EFFECTS_KNOWN, EFFECTS_OUTCOME, EFFECTS_SOURCE
from dagviz.models.table import as_covariance
from dagviz.ui import controls, jobs, show, state, subject
from dagviz.words import count, number

_MOST_DRAWN, _MOST_LISTED = 3, 100
_DASHES = ("", "10 5", "12 4 3 4")


def render() -> None:
    study = state.study()
    if study.p < 2:
        show.stop("An effect needs two variables.")
    with (bar := controls.bar()):
        source = subject.choose()
    shown = subject.subject(source)
    learned = shown.learned
    with bar:
        ends = EFFECTS_CAUSE, EFFECTS_OUTCOME
        cause, outcome = subject.choose_pair(ends, ("Cause", "Outcome"), subject.first_line(shown))
        scopes = {"population": "Population", "sample": "Sample"}
        scope = (
            controls.segments(EFFECTS_SOURCE, "Weights from", scopes)
            if study.sem and not learned
            else "sample"
        )
        known = shown.has_own_arrows and controls.toggle(
            EFFECTS_KNOWN,
            "Trust its arrows",
            help="On: this very DAG is taken to be right. Off: so may be any DAG that fits the same data.",
        )
        shift = controls.slider(EFFECTS_DO, "do(): standard deviations", -3.0, 3.0, step=0.25, width=230)
    rows = study.population if scope == "population" else study.all_rows
    data, key = as_covariance(rows), (shown.key, cause, outcome, scope, known)
    graph = graph_of(shown.dag if known else shown.pdag, study.names, is_class=not known, title=shown.name)
    found = jobs.compute(
        "effects",
        key,
        "Finding the possible effects",
        lambda _: effects_in(Matched(graph, rows, ()), cause, outcome, known),
    )
    true = _true_group(found, shown, cause)
    ranked = sorted(found.groups, key=lambda group: (group is not true, -(group.members or 0)))
    drawn = sorted(ranked[:_MOST_DRAWN], key=lambda group: group.effect)
    spreads = state.memo(
        "spreads", key, lambda: [spread_when_set(g.dag, data, cause, outcome) for g in drawn]
    )
    cards = [_card(group, group is true, None if known else shown.size, cause, outcome) for group in drawn]
    with show.main_figure():
        show.say(
            f"{found.verdict} {found.contrast} These are from the {scope}.{_true_effect(cause, outcome)}"
        )
        chart = _distributions(drawn, spreads, data, cause, outcome, shift)
        show.picture("effects", panels.row([*cards, chart], 33))
    show.picture("effect-table", _table(found, true, sampled=scope == "sample"))
    show.caption(
        f"An effect is the rise in the outcome when the cause is raised by 1. {found.notes[-1]}"
        + (" The class is the sample's edge-count optimum, as on the Solver page." if learned else "")
        + (" It keeps the arrows of your knowledge." if learned and study.knowledge else "")
        + (
            f" The {study.family.name} model is not linear, so these are only slopes of a linear fit."
            if not study.family.gaussian
            else ""
        )
        + (
            f" Of {count(len(found.groups))} groups, {len(drawn)} are drawn."
            if len(found.groups) > len(drawn)
            else ""
        )
    )


def _true_group(found: Effects, shown: subject.Subject, cause: int) -> Group | None:
    """That of the true or reference graph, if it is a member."""
    truth = state.study().true_arrows
    if (
        truth is None
        or (found.known and shown.source != "truth")
        or not is_member(truth != 0, shown.dag, shown.pdag)
    ):
        return None
    parents = tuple(np.flatnonzero(truth[:, cause]).tolist())
    return next((group for group in found.groups if parents in group.parent_sets), None)


def _true_effect(cause: int, outcome: int) -> str:
    if (sem := state.study().sem) is None:
        return ""
    return f" The true effect is {number(true_effect(sem, cause, outcome))}."


def _truth_label() -> str:
    return "the reference" if state.upload() else "the truth"


def _card(group: Group, is_true: bool, size: int | None, cause: int, outcome: int) -> str:
    dag = np.asarray(state.study().true_arrows) != 0 if is_true else group.dag
    between = set(causal_nodes(dag, cause, outcome))
    lit = frozenset(edge for edge in edges(dag) if between.issuperset(edge))
    drawing = state.drawing(dag, glow=lit, ringed=frozenset((cause, outcome)))
    share = f"{count(group.members)} of {count(size, 'DAG')}; " if group.members and size and size > 1 else ""
    title = f"Effect {number(group.effect)}" + (f": {_truth_label()}" if is_true else "")
    return panels.card(graph_svg(drawing), title, share + group.recipe, "accent" if is_true else "")


def _distributions(
    groups: list[Group], spreads: list[float], data: Covariance, cause: int, outcome: int, shift: float
) -> str:
    observed = _observed() if data.n else data
    data = observed or data
    step, scale, r = shift * data.scales[cause], data.scales[outcome], data.correlation[cause, outcome]
    bells = [
        (f"Set, if the effect is {number(group.effect)}", group.effect * step, spread, colour, dash)
        for group, spread, colour, dash in zip(groups, spreads, SERIES, _DASHES, strict=False)
    ]
    if observed:
        bells.append(("Merely observed", r * scale * shift, scale * np.sqrt(1 - r**2), GREY, "2 5"))
    # The same axis at every setting, so that the curves are seen to move.
    reach = 3 * max(scale, *(abs(group.effect) * data.scales[cause] for group in groups)) + 2 * max(spreads)
    grid = np.linspace(-1, 1, 241) * float(f"{reach:.2g}")
    finest = grid[1] - grid[0]
    lines = [
        plane.Curve(
            label, np.exp(-(((grid - mean) / max(sd, finest)) ** 2) / 2) / max(sd, finest), colour, dash
        )
        for label, mean, sd, colour, dash in bells
    ]
    names = state.study().names
    side = "below" if step < 0 else "above"
    title = f"{names[outcome]}, if {names[cause]} is {number(abs(shift))} SD {side} its mean"
    note = f"{number(abs(shift))} SD is {number(abs(step))}."
    note += (
        " Observing coincides with one curve."
        if any(np.allclose(bell[1:3], bells[-1][1:3]) for bell in bells[:-1])
        else ""
    )
    note += " Only the means and variances are fitted." if not state.study().is_gaussian else ""
    return panels.card(plane.curves(grid, lines, "distance from its mean"), title, note)


def _observed() -> Covariance | None:
    """None if experiments leave too few rows of observation."""
    try:
        return state.study().covariance
    except InputError:
        return None


def _table(found: Effects, true: Group | None, sampled: bool) -> str:
    def interval(group: Group) -> str:
        return f"{number(group.low)} to {number(group.high)}" if sampled and group.low < group.high else "—"

    rows = [
        (
            number(group.effect) + (f" ({_truth_label()})" if group is true else ""),
            interval(group),
            count(group.members) if group.members else "too many to count",
            group.recipe,
        )
        for group in found.groups[:_MOST_LISTED]
    ]
    rows.append((number(found.regression), "", "", "the plain regression, for contrast"))
    saved = [Group._fields[:5], *((*g[:4], g.recipe) for g in found.groups)]
    tones = ["good" if group is true else "" for group in found.groups[:_MOST_LISTED]]
    return panels.text_table(("Effect", "95% interval", "DAGs", "To estimate it"), rows, tones, saved)
