"""Equal noise variances, which single out the true graph until the data are standardized."""

from streamlit.delta_generator import DeltaGenerator

from dagviz.demonstrations.assumptions import noise_spread
from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.models.linear import LinearSEM
from dagviz.models.settings import ASSUMPTIONS_LEVELLED, ASSUMPTIONS_STANDARDIZED
from dagviz.ui import controls, projector, shell, show, state, subject
from dagviz.words import count, number

_EQUAL = 1 + 1e-6
_MOST_DRAWN, _MOST_COMPARED = 4, 50


def render(bar: DeltaGenerator, shown: subject.Subject) -> None:
    study = state.study()
    unequal = not study.upload and len(set(study.full.noise_variances)) > 1
    with bar:
        standardized = controls.toggle(
            ASSUMPTIONS_STANDARDIZED, "Standardize", help="Divide each variable by its standard deviation."
        )
        levelled = unequal and controls.toggle(ASSUMPTIONS_LEVELLED, "Set every noise variance to 1")
    shell.note_if_not_linear("Equal noise variances are compared")
    data = study.covariance if study.upload else study.population
    if levelled:
        data = study.population_of(LinearSEM(study.full.weights, [1] * len(study.full.names)))
    data = data.standardized() if standardized else data
    dags = shown.first_members(_MOST_COMPARED)
    spreads = state.memo(
        "spreads-of-noise",
        (shown.key, standardized, levelled),
        lambda: [noise_spread(data, dag) for dag in dags],
    )
    ranked = sorted(range(len(dags)), key=lambda place: (round(spreads[place], 9), place))
    cards = [
        panels.card(
            graph_svg(projector.drawer(2, 360)(LinearSEM(*data.regress(dags[place])))),
            shown.title(place),
            "All noise variances ω are equal"
            if spreads[place] < _EQUAL
            else f"The largest ω is {number(spreads[place])} times the smallest",
            "good" if spreads[place] < _EQUAL else "",
        )
        for place in [0, *filter(None, ranked)][
            : _MOST_DRAWN if study.p <= 6 and not projector.crowded() else 2
        ]
    ]
    with show.main_figure():
        show.say(_verdict(shown, spreads, standardized, levelled))
        show.picture("equal-noise", panels.row(cards, 38))
    show.details(
        "Each DAG is fitted by regressing every variable on its parents. A variable's noise variance ω "
        "is the variance of its residual. The first member of the class is drawn, followed by those "
        "whose noise variances come closest to being equal.",
        "A search that minimises least squares assumes equal noise variances without saying so. That is "
        "why a change of units can change its answer.",
    )


def _verdict(shown: subject.Subject, spreads: list[float], standardized: bool, levelled: bool) -> str:
    study, dags = state.study(), count(len(spreads), "DAG")
    among = f"the class's {dags}" if len(spreads) == shown.size else f"the first {dags} of the class"
    opening = "Fitted to your rows" if study.upload else "In the population"
    opening = "With every true noise variance set to 1" if levelled else opening
    equal = sum(spread < _EQUAL for spread in spreads)
    which = count(equal, "has", "have") if equal else "none has"
    if equal == 1 and spreads[0] < _EQUAL and not shown.learned and not study.upload:
        which = "only the true graph has"
    found = f"{opening}, among {among}, {which} equal noise variances."
    if standardized:
        return (
            f"{found} Standardizing rescales each variable's noise by a different factor, so this clue "
            "depends on the units."
        )
    if study.upload:
        return (
            f"{found} Estimates are seldom exactly equal, and which DAG comes closest depends on your units."
        )
    return (
        f"{found} Switch on Standardize to see whether that survives a change of units." if equal else found
    )
