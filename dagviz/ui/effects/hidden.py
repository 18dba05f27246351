"""One effect in a diagram with hidden causes, beside what careless regressions give."""

from dataclasses import replace
from itertools import islice

import numpy as np

from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.adjustment import minimal_adjustments, possibly_between
from dagviz.graphs.dag import edges
from dagviz.graphs.graph import Graph
from dagviz.graphs.hidden import projected
from dagviz.inference.effect_estimates import SAME, estimate_by
from dagviz.inference.effect_report import Effects
from dagviz.inference.matching import Matched
from dagviz.inference.total_effects import effects_in
from dagviz.models.covariance import Covariance
from dagviz.ui import hidden_causes, jobs, projector, show, simulated_experiments, state
from dagviz.ui.effects.curves import distributions, true_effect_sentence
from dagviz.words import listed, number

_MOST_SETS = 4
_RULES = {
    "adjustment": "Adjustment",
    "instrument": "An instrument",
    "front door": "The front door",
    "no path": "No directed path",
}


def render(diagram: Graph, cause: int, outcome: int, exact: bool, shift: float) -> None:
    study = state.study()
    rows = study.population if exact else study.all_rows
    data = study.population if exact else study.covariance

    def answer(_: object) -> tuple[Effects, list[tuple[int, ...]]]:
        hidden = tuple(diagram.names[node] for node in diagram.hidden)
        found = effects_in(Matched(projected(diagram), rows, (), hidden=hidden), cause, outcome)
        return found, list(islice(minimal_adjustments(diagram, cause, outcome), _MOST_SETS + 1))

    key = study.key, diagram.title, diagram.marks.tobytes(), diagram.bows, cause, outcome, exact
    found, sets = jobs.compute("hidden-effect", key, "Finding a rule for the effect", answer)
    between = possibly_between(diagram.pattern, cause, outcome)
    lit = [(i, j) for i, j in edges(diagram.pattern) if between[j] and (between[i] or i == cause)]
    drawing = hidden_causes.drawing(
        replace(diagram, weighted=False), glow=frozenset(lit), ringed=frozenset((cause, outcome))
    )
    title = diagram.title[0].upper() + diagram.title[1:]
    note = "A dashed variable is hidden." if diagram.hidden else "Each ↔ stands for a hidden cause."
    cards: list[str] = [panels.card(graph_svg(projector.fitted(drawing, 2, 280)), title, note)]
    if found.groups:
        (group,) = found.groups
        # Setting the cause leaves the outcome all the spread that does not come through the cause.
        pair, weights = np.ix_(*[[cause, outcome]] * 2), np.array([-group.effect, 1])
        spread = float(np.sqrt(max(weights @ data.matrix[pair] @ weights, 0)))
        cards.append(distributions([group], [spread], data, cause, outcome, shift))
    said = replace(found, title="this diagram").verdict + true_effect_sentence(cause, outcome)
    if not study.family.gaussian:
        said += f" These are only straight-line fits to the sample of a {study.family.name} model."
    with show.main_figure():
        show.say(said, "note" if found.groups else "warn")
        show.picture("effects", panels.row(cards, 33))
    show.caption(
        f"An effect is how much {found.outcome} rises when you set {found.cause} higher by 1. To adjust for "
        f"a variable, add it to the regression of {found.outcome} on {found.cause}. "
        f"{_sets(sets, diagram.names)}"
    )
    show.picture("effect-table", _table(found, data, cause, outcome, exact))
    if found.sensitivity:
        show.caption(found.sensitivity)
    show.details(
        "The directed paths from the cause to the outcome glow. The chart compares setting the cause in an "
        "experiment with picking out the rows that happen to have that value.",
        *found.notes,
        "Your experiments on the Interventions page are not used here."
        if simulated_experiments.targets()
        else "",
    )


def _sets(sets: list[tuple[int, ...]], names: tuple[str, ...]) -> str:
    if not sets:
        return ""
    if sets == [()]:
        return "Here no adjustment is needed."
    choices = "; or for ".join(listed([names[node] for node in nodes]) for nodes in sets[:_MOST_SETS])
    return (
        "Here it is enough to adjust for "
        f"{choices}{'; and there are more ways' if sets[_MOST_SETS:] else ''}."
    )


def _table(found: Effects, data: Covariance, cause: int, outcome: int, exact: bool) -> str:
    rows = [(_RULES[found.rule], *group[:3], group.recipe) for group in found.groups]
    others = tuple(node for node in range(len(data.names)) if node not in (cause, outcome))
    careless: dict[str, tuple[tuple[int, ...], str]] = {"A plain regression": ((), "adjust for nothing")}
    if others:
        careless["A regression on everything"] = (others, "adjust for all the other observed variables")
    for label, (given, recipe) in careless.items():
        slope, reach = estimate_by(data, cause, ((outcome, (cause, *given)),))
        slope = slope if abs(slope) > SAME * data.scales[outcome] / data.scales[cause] else 0.0
        rows.append((f"For comparison: {label.lower()}", slope, slope - reach, slope + reach, recipe))
    shown = [
        (
            way,
            number(value),
            *(() if exact else [f"{number(low)} to {number(high)}" if low < high else "—"]),
            how,
        )
        for way, value, low, high, how in rows
    ]
    header = ("Method", "Result", *(() if exact else ["95% interval"]), "How to compute it")
    saved = [("method", "result", "low", "high", "recipe"), *rows]
    return panels.text_table(header, shown, ["good"] * len(found.groups), saved)
