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
from dagviz.inference.posterior.effect import PosteriorEffect
from dagviz.inference.posterior.obstacle import NO_INTERVAL
from dagviz.inference.total_effects import (
    Effects,
    Group,
    causal_nodes,
    effects_in,
    spread_when_set,
    true_effect,
    verdict_among,
)
from dagviz.models.covariance import Covariance
from dagviz.models.settings import EFFECTS_CAUSE, EFFECTS_DO, EFFECTS_KNOWN, EFFECTS_OUTCOME, EFFECTS_SOURCE
from dagviz.models.table import as_covariance
from dagviz.ui import controls, jobs, projector, show, simulated_experiments, state, subject
from dagviz.ui.effects.doubt import honest_effect
from dagviz.words import count, listed, number

_MOST_DRAWN, _MOST_LISTED, _LONGEST_NOTE = 3, 100, 60
_DASHES = ("", "10 5", "12 4 3 4")
_SCOPES = "The population gives exact numbers, as unlimited rows would. The sample gives estimates."
_DO = (
    "do() means setting a variable from outside. Choose how many standard deviations (SD) above its mean "
    "the cause is set, and watch the outcome's curves move."
)


def render() -> None:
    study = state.study()
    if study.p < 2:
        show.stop("An effect needs two variables, and there is only one. Add another on the Build page.")
    with (bar := controls.bar()):
        source = subject.choose()
    shown = subject.subject(source)
    learned = shown.learned
    with bar:
        ends = EFFECTS_CAUSE, EFFECTS_OUTCOME
        cause, outcome = subject.choose_pair(ends, ("Cause", "Outcome"), subject.first_line(shown))
        scopes = {"population": "Population", "sample": "Sample"}
        scope = (
            controls.segments(EFFECTS_SOURCE, "Weights from", scopes, help=_SCOPES)
            if study.sem and not learned
            else "sample"
        )
        known = shown.has_own_arrows and controls.toggle(
            EFFECTS_KNOWN,
            "Trust its arrows",
            help="Switch on to assume that every arrow of this DAG points the right way. Otherwise the page "
            "asks every DAG that fits the same data.",
        )
        shift = controls.slider(
            EFFECTS_DO, "do(): set the cause", -3.0, 3.0, step=0.25, width=200, format="%.2f SD", help=_DO
        )
    # Only a linear model's experiments can be simulated, and a learned graph needs their rows.
    chosen = [] if known else simulated_experiments.targets()
    targets = chosen if study.sem or not learned else []
    if targets and learned:
        shown = simulated_experiments.evidence(targets).learned
    elif targets:
        shown = simulated_experiments.narrowed(shown, targets)
    exact = scope == "population"
    rows = study.population if exact else study.all_rows
    data, key = as_covariance(rows), (shown.key, cause, outcome, scope, known, *targets)
    graph = graph_of(shown.dag if known else shown.pdag, study.names, is_class=not known, title=shown.name)
    found = jobs.compute(
        "effects",
        key,
        "Finding the possible effects",
        lambda _: effects_in(Matched(graph, rows, ()), cause, outcome, known, learned),
    )
    doubt = honest_effect(cause, outcome, targets) if learned else ""
    honest = None if isinstance(doubt, str) else doubt
    true = _true_group(found, shown, cause)
    ranked = sorted(found.groups, key=lambda group: (group is not true, -(group.members or 0)))
    drawn = sorted(ranked[: _MOST_DRAWN - projector.crowded()], key=lambda group: group.effect)
    dags = [np.asarray(study.true_arrows) != 0 if group is true else group.dag for group in drawn]
    spreads = state.memo("spreads", key, lambda: [spread_when_set(dag, data, cause, outcome) for dag in dags])
    label, size = _truth_label(exact), None if known else shown.size
    cards = [
        _card(group, dag, label if group is true else "", size, (cause, outcome), len(drawn) + 1)
        for group, dag in zip(drawn, dags, strict=True)
    ]
    by_class = _verdict(found, shown, targets, exact)
    with show.main_figure():
        verdict = (honest.verdict if honest else by_class) + _true_effect(cause, outcome)
        if len(targets) < len(chosen):
            verdict += " The learned graph ignores your experiments, which need a linear model."
        show.say(verdict, "warn" if honest and not honest.mixed else "note")
        chart = _distributions(drawn, spreads, data, cause, outcome, shift)
        show.picture("effects", panels.row([*cards, chart], 33))
    if honest:
        show.caption(
            "Report the answer at the top, which allows for every graph. The pictures and the table use the "
            "learned graph alone." + ("" if honest.ruled_out else f" {by_class}")
        )
    show.caption(
        f"An effect is how much {found.outcome} rises when you set {found.cause} higher by 1. "
        f"{found.contrast} To adjust for a variable, add it to that regression."
        + (
            " The table's intervals are too narrow, because they ignore that the learned graph may be wrong."
            if learned
            else ""
        )
        + (f" {NO_INTERVAL} {doubt}" if learned and not honest else "")
    )
    show.picture("effect-table", _table(found, true, exact))
    show.details(*_details(found, len(drawn), learned, bool(targets)), *_weighing(honest))


def _verdict(found: Effects, shown: subject.Subject, targets: list[int], exact: bool) -> str:
    study, said = state.study(), found.verdict
    if targets:
        names = listed([study.names[node] for node in targets])
        yours = f"your {'experiment' if len(targets) == 1 else 'experiments'} on {names}"
        said = verdict_among(found, f"learned with {yours}" if shown.learned else f"left by {yours}")
    if not study.family.gaussian:
        return f"{said} These are only straight-line fits to the sample of a {study.family.name} model."
    if exact:
        return said
    numbers = "The number is" if len(found.groups) == 1 else "The numbers are"
    return f"{said} {numbers} estimated from the sample."


def _details(found: Effects, drawn: int, learned: bool, simulated: bool) -> list[str]:
    study = state.study()
    details = [
        "Each picture shows one example of the DAGs that give the effect in its title. The directed paths "
        "from the cause to the outcome glow.",
        "The chart compares two ways for the cause to have a value. An experiment can set it, or you can "
        "pick out the rows that happen to have it. The curves differ if something else links the two "
        "variables, such as a common cause.",
        found.notes[-1],
    ]
    if len(found.groups) > drawn:
        details.append(f"Only {drawn} of the {count(len(found.groups))} possible effects are drawn.")
    if learned:
        details.append(
            "The learned graph is the best that the search found by the edge-count score, which weighs the "
            "fit against a price for each edge."
            + (" The search obeys your background knowledge." if study.knowledge else "")
        )
    if simulated:
        details.append(
            "You chose the experiments on the Interventions page, and can remove them there. They decide "
            "which DAGs are left. Each effect in the table is then computed from observation alone."
        )
    if not study.is_gaussian:
        details.append(
            "The curves are drawn as bells with the fitted mean and variance. The outcome's real "
            "distribution may have another shape."
        )
    return details


def _weighing(honest: PosteriorEffect | None) -> list[str]:
    if honest is None:
        return []
    return [
        "To allow for the choice of graph, each DAG gets a probability from its score, and thousands are "
        "picked at random, each with weights that suit the rows. The interval at the top holds the middle "
        "95% of their effects. The probability of no effect is the share with no directed path from cause "
        "to outcome. That includes the graphs in which the outcome is the cause, which data often cannot "
        "rule out. If you know which came first in an uploaded table, give tiers on the Data page.",
        honest.notes[-1],
    ]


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


def _truth_label(exact: bool) -> str:
    """For the true graph's number, which is the true effect only in the population."""
    if state.upload():
        return "by the reference graph"
    return "the truth" if exact else "estimated with the true graph"


def _card(
    group: Group, dag: np.ndarray, label: str, size: int | None, ends: tuple[int, int], across: int
) -> str:
    between = set(causal_nodes(dag, *ends))
    lit = frozenset(edge for edge in edges(dag) if between.issuperset(edge))
    drawing = projector.drawer(across, 320)(dag, glow=lit, ringed=frozenset(ends))
    share = f"{count(group.members)} of {count(size, 'DAG')}; " if group.members and size and size > 1 else ""
    title = f"Effect {number(group.effect)}" + (f": {label}" if label else "")
    recipe = group.recipe if len(group.recipe) <= _LONGEST_NOTE else "see the table below for how to get it"
    return panels.card(graph_svg(drawing), title, share + recipe, "accent" if label else "")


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
        bells.append(("Merely seen, and not set", r * scale * shift, scale * np.sqrt(1 - r**2), GREY, "2 5"))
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
    title = f"{names[outcome]}, if {names[cause]} is {number(abs(step))} {side} its mean"
    deviations = f"{number(abs(shift))} standard {'deviation' if abs(shift) == 1 else 'deviations'}"
    note = f"{number(abs(step))} is {deviations} of the cause."
    alike = [
        group for group, bell in zip(groups, bells, strict=False) if np.allclose(bell[1:3], bells[-1][1:3])
    ]
    if observed and state.study().experiments:
        note += " The dotted curve uses only the rows of observation."
    if observed and alike:
        note += (
            " With no experiment, the rows that happen to have that value follow the curve of the effect "
            f"{number(alike[0].effect)}."
        )
    return panels.card(plane.curves(grid, lines, "outcome, less its usual mean"), title, note)


def _observed() -> Covariance | None:
    """None if experiments leave too few rows of observation."""
    try:
        return state.study().covariance
    except InputError:
        return None


def _table(found: Effects, true: Group | None, exact: bool) -> str:
    def interval(group: Group) -> str:
        return f"{number(group.low)} to {number(group.high)}" if group.low < group.high else "—"

    shown = found.groups[:_MOST_LISTED]
    rows = [
        (
            number(group.effect) + (f" ({_truth_label(exact)})" if group is true else ""),
            *(() if exact else [interval(group)]),
            count(group.members) if group.members else "too many to count",
            group.recipe,
        )
        for group in shown
    ]
    intervals = "95% interval, if the graph is right" if found.learned else "95% interval"
    header = ("Effect", *(() if exact else [intervals]), "DAGs that predict it", "How to compute it")
    saved = [Group._fields[:5], *((*g[:4], g.recipe) for g in found.groups)]
    return panels.text_table(header, rows, ["good" if group is true else "" for group in shown], saved)
