"""Equal noise variances, which single out the true graph until the data are standardized."""

from streamlit.delta_generator import DeltaGenerator

from dagviz.demonstrations.assumptions import noise_spread
from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM
from dagviz.models.settings import ASSUMPTIONS_LEVELLED, ASSUMPTIONS_STANDARDIZED
from dagviz.ui import controls, shell, show, state, subject
from dagviz.words import count, number

_EQUAL = 1 + 1e-6
_MOST_DRAWN, _MOST_COMPARED = 4, 50


def render(bar: DeltaGenerator, shown: subject.Subject) -> None:
    study = state.study()
    unequal = not study.upload and len(set(study.drawn.noise_variances)) > 1
    with bar:
        standardized = controls.toggle(ASSUMPTIONS_STANDARDIZED, "Standardize")
        levelled = unequal and controls.toggle(ASSUMPTIONS_LEVELLED, "Set every noise variance to 1")
    shell.note_if_not_linear("Equal noise is shown")
    data = study.covariance if study.upload else study.population
    if levelled:
        data = Covariance(LinearSEM(study.drawn.weights, [1] * study.p).covariance(), None, study.names)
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
            graph_svg(state.drawing(LinearSEM(*data.regress(dags[place])))),
            shown.title(place),
            "All ω are equal"
            if spreads[place] < _EQUAL
            else f"The largest ω is {number(spreads[place])} times the least",
            "good" if spreads[place] < _EQUAL else "",
        )
        for place in [0, *filter(None, ranked)][: _MOST_DRAWN if study.p <= 6 else 2]
    ]
    among = (
        f"the first {len(dags)} members"
        if len(dags) != shown.size
        else f"the class's {count(len(dags), 'DAG')}"
    )
    opening = f"{'On the sample' if study.upload else 'In the population'}, among {among},"
    opening = f"With every noise variance set to 1, among {among}," if levelled else opening
    equal = sum(spread < _EQUAL for spread in spreads)
    if equal == 1 and spreads[0] < _EQUAL and not shown.learned and not study.upload:
        found = f"{opening} only the true graph has equal noise variances."
    elif equal:
        found = f"{opening} {count(equal, 'has', 'have')} equal noise variances."
    else:
        found = f"{opening} none has equal noise variances."
    if standardized:
        found += " Standardizing divides each by its variable's variance, so the clue was only in the units."
    elif study.upload:
        found += " Which comes closest depends on your columns' units."
    with show.main_figure():
        show.say(found)
        show.picture("equal-noise", panels.row(cards, 42))
    show.caption(
        "ω is a variable's noise variance. The first member is drawn, and those whose ω come closest to "
        "equal. Least squares assumes equal noise, which is why the units move its answer."
    )
