"""The members of a class, grouped by the effect that they predict."""

import numpy as np

from dagviz.errors import InputError
from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.graphs.graph import Graph, graph_of
from dagviz.graphs.hidden import projected
from dagviz.graphs.members import is_member
from dagviz.inference.effect_report import Effects, Group, verdict_among
from dagviz.inference.matching import Matched
from dagviz.inference.posterior.effect import PosteriorEffect
from dagviz.inference.posterior.obstacle import NO_INTERVAL
from dagviz.inference.total_effects import causal_nodes, effects_in, spread_when_set
from dagviz.models.families import LOGISTIC
from dagviz.models.settings import EFFECTS_CAUSE, EFFECTS_DO, EFFECTS_KNOWN, EFFECTS_OUTCOME, EFFECTS_SOURCE
from dagviz.models.table import as_covariance
from dagviz.ui import controls, hidden_causes, jobs, projector, show, simulated_experiments, state, subject
from dagviz.ui.effects import hidden
from dagviz.ui.effects.curves import distributions, true_effect_sentence
from dagviz.ui.effects.doubt import honest_effect
from dagviz.words import count, listed, number

_MOST_DRAWN, _MOST_LISTED, _LONGEST_NOTE = 3, 100, 60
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
        source = subject.choose(with_hidden=True)
    shown = subject.subject(source)
    learned, diagram = shown.learned, hidden_causes.diagram(source)
    with bar:
        ends = EFFECTS_CAUSE, EFFECTS_OUTCOME
        cause, outcome = subject.choose_pair(ends, ("Cause", "Outcome"), _usual_pair(shown))
        scopes = {"population": "Population", "sample": "Sample"}
        scope = (
            controls.segments(EFFECTS_SOURCE, "Weights from", scopes, help=_SCOPES)
            if study.is_linear and not learned
            else "sample"
        )
        known = (
            shown.has_own_arrows
            and not diagram
            and controls.toggle(
                EFFECTS_KNOWN,
                "Trust its arrows",
                help=(
                    "Switch on to assume that every arrow of this DAG points the right way. Otherwise the "
                    "page asks every DAG that fits the same data."
                ),
            )
        )
        shift = (
            0.0
            if study.has_categories or not study.family.has_units
            else controls.slider(
                EFFECTS_DO, "do(): set the cause", -3.0, 3.0, step=0.25, width=200, format="%.2f SD", help=_DO
            )
        )
    if study.has_categories:
        return _with_categories(shown, diagram, cause, outcome, known)
    if diagram:
        return hidden.render(diagram, cause, outcome, scope == "population", shift)
    hidden_causes.notice()
    if learned and study.upload and study.upload.diagram:
        show.say(
            "Your reference graph allows for hidden causes, and a learned graph does not. To allow for "
            "them, choose Reference above.",
            "warn",
        )
    # Only a linear model's experiments can be simulated, and a learned graph needs their rows.
    chosen = [] if known else simulated_experiments.targets()
    targets = chosen if study.is_linear or not learned else []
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
        verdict = (honest.verdict if honest else by_class) + true_effect_sentence(cause, outcome)
        verdict += _units(cause, outcome)
        if len(targets) < len(chosen):
            verdict += " The learned graph ignores your experiments, which need a linear model."
        show.say(verdict, "warn" if honest and not honest.mixed else "note")
        if study.family.has_units:  # a yes/no variable has no bell curve
            cards.append(distributions(drawn, spreads, data, cause, outcome, shift))
        show.picture("effects", panels.row(cards, 33))
    if honest:
        show.caption(
            "Report the answer at the top, which allows for every graph. The pictures and the table use the "
            "learned graph alone." + ("" if honest.ruled_out else f" {by_class}")
        )
    show.caption(
        f"An effect is how much {found.outcome} rises when you set {found.cause} higher by 1. "
        + found.contrast
        + ("" if data.ordinal else " To adjust for a variable, add it to that regression.")
        + (
            " The table's intervals are too narrow, because they ignore that the learned graph may be wrong."
            if learned
            else ""
        )
        + (f" {NO_INTERVAL} {doubt}" if learned and not honest else "")
    )
    show.picture("effect-table", _table(found, true, exact))
    if found.sensitivity:
        show.caption(found.sensitivity)
    show.details(*_details(found, len(drawn), learned, bool(targets)), *_weighing(honest))


def _units(cause: int, outcome: int) -> str:
    """Where they are not those of the columns."""
    if (study := state.study()).family is LOGISTIC:
        return " Both variables are 0 or 1, so the effect is a change in probability, and not in log-odds."
    ordinal = study.upload.table.ordinal if study.upload else ()
    if not (ranks := [study.names[j] for j in (cause, outcome) if study.names[j] in ordinal]):
        return ""
    return f" For {listed(ranks)}, 1 is not one level, but one standard deviation of what the rank measures."


def _usual_pair(shown: subject.Subject) -> tuple[int, int]:
    """A category of several levels has no single effect, so an edge without one goes first."""
    study = state.study()
    barred = study.all_rows.unordered if study.upload else ()
    usable = [j for j, name in enumerate(study.names) if name not in barred]
    if not barred or len(usable) < 2:
        return subject.first_line(shown)
    return next((edge for edge in edges(shown.dag) if set(usable) >= set(edge)), (usable[0], usable[1]))


def _with_categories(
    shown: subject.Subject, diagram: Graph | None, cause: int, outcome: int, known: bool
) -> None:
    """The same answer with no curves, which would need a covariance."""
    study = state.study()
    graph = graph_of(shown.dag if known else shown.pdag, study.names, is_class=not known, title=shown.name)
    hidden_names = tuple(diagram.names[node] for node in diagram.hidden) if diagram else ()
    asked = Matched(
        projected(diagram) if diagram else graph, study.all_rows, (), (), hidden_names, study.family
    )
    try:
        found = jobs.compute(
            "effects",
            (shown.key, cause, outcome, known),
            "Finding the possible effects",
            lambda _: effects_in(asked, cause, outcome, known, shown.learned),
        )
    except InputError as error:
        show.stop(str(error))
    drawn, size = found.groups[: _MOST_DRAWN - projector.crowded()], None if found.known else shown.size
    with show.main_figure():
        show.say(found.verdict + _units(cause, outcome))
        show.picture(
            "effects",
            panels.row([_card(g, g.dag, "", size, (cause, outcome), len(drawn)) for g in drawn], 33),
        )
    show.caption(f"{found.contrast} {NO_INTERVAL if shown.learned else ''}".strip())
    show.picture("effect-table", _table(found, None, exact=False))
    show.details(*found.notes)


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
        "variables, such as a common cause."
        if study.family.has_units
        else "",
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
    if study.family.has_units and not study.is_gaussian:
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
