"""The minimal members against the true graph's Markov equivalence class."""

from dagviz.equivalence.equivalence_class import MAX_TABLE_VARIABLES
from dagviz.equivalence.minimality import Comparison, compare
from dagviz.figures import minimality_cards
from dagviz.figures.style import count
from dagviz.ui import jobs, show, state
from dagviz.ui.views.equivalence_source import Source


def obstacle() -> str | None:
    """Why the minimal members cannot be found, if so."""
    study = state.study()
    if study.family != "linear":
        return "E(Θ) and its minimal members hold only for linear Gaussian models."
    if study.p > MAX_TABLE_VARIABLES:
        return (
            f"Finding the minimal members takes at most {MAX_TABLE_VARIABLES} variables; there are {study.p}."
        )
    return None


def render(source: Source) -> None:
    truth = state.study().truth

    def search(_: object) -> Comparison:
        return compare(source.eq, source.eq.minimal_classes[0] if truth is None else truth, 6)

    source.disclose()
    found = jobs.compute("comparison", source.key, "Searching all orders", search)
    with show.main_figure():
        if truth is None:
            members = count(found.n_both + found.n_minimal_only, "minimal member")
            show.say(
                f"{'' if found.counts_exact else 'About '}{members} with "
                f"{count(source.eq.min_edges, 'edge')}. Uploaded data have no true graph to compare with."
            )
            show.picture("comparison", minimality_cards.minimal_alone(found, state.drawing))
        else:
            show.say(found.verdict, "warn" if found.n_minimal_only or found.n_mec_only else "good")
            show.picture("comparison", minimality_cards.comparison(found, state.drawing))
    if note := minimality_cards.classes_note(found):
        show.caption(note)
