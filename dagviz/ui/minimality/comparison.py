"""The minimal members against the true graph's Markov equivalence class."""

from dagviz.errors import MAX_SUBSET_VARIABLES
from dagviz.figures.plan import MOST_NOISES_ON_A_PAGE
from dagviz.ui import jobs, projector, reference, show, state
from dagviz.ui.account import account, ask
from dagviz.ui.minimality import figures
from dagviz.ui.source_controls import Source
from dagviz.verdicts.minimality_sentences import comparison_verdict, sampling_note
from dagviz.words import count

_READING = (
    "A member is a model that gives this covariance: the Equivalence class page lists them. The minimal "
    "members come from the covariance alone, and the Markov equivalence class (MEC) from the graph alone. "
    "Where the two agree, counting edges finds the true graph, apart from the arrows that can be reversed."
)


def obstacle() -> str | None:
    """Why the minimal members cannot be found, if so."""
    study = state.study()
    if not study.family.gaussian:
        return "Minimal members are defined only for linear Gaussian models, and yours is of another family."
    if study.p > MAX_SUBSET_VARIABLES:
        most = MAX_SUBSET_VARIABLES
        return f"The search for minimal members takes at most {most} variables, and you have {study.p}."
    return None


def render(source: Source) -> None:
    study, distribution, zeros = state.study(), source.distribution, source.zeros
    source.disclose()
    found = jobs.compute(
        "comparison", source.key, "Searching all orders", lambda _: distribution.comparison(zeros)
    )
    with show.main_figure():
        if study.truth is None:
            members = count(found.n_both + found.n_minimal_only, "minimal member")
            show.say(
                f"The sample has {'' if found.counts_exact else 'about '}{members}, with "
                f"{count(source.eq.min_edges, 'edge')}. There is no true graph to compare with. "
                + reference.remedy()
            )
            _picture(figures.minimal_alone(found), 22)
        else:
            show.say(*comparison_verdict(found, distribution, zeros, bool(study.upload)))
            one_line = len(found.both) + len(found.minimal_only) + len(found.mec_only) <= 5
            _picture(figures.comparison(found), 40 if one_line else 24)
    if note := figures.classes_note(found):
        show.caption(note)
    if distribution.scope == "sample" and account().has_target:
        true = ask(
            "true-comparison", (), "Searching all orders", lambda asked, _: asked.population.comparison()
        )
        if note := sampling_note(found, true):
            show.caption(note)
    if study.p <= MOST_NOISES_ON_A_PAGE:
        show.caption("A number on an arrow is its weight, and ω is a variable's noise variance.")
    if study.truth_is_class:
        reference.disclose()
    source.details(_READING)


def _picture(groups: list[figures.Group], height: int) -> None:
    if projector.crowded():
        groups = figures.thinned(groups, 2)
    elif projector.crowded_in_a_gallery():
        groups = figures.thinned(groups, 4)
    across = sum(len(group.examples) or 1 for group in groups)
    draw = projector.drawer(across, 410 if across <= 2 else 350)
    show.picture("comparison", figures.side_by_side(groups, draw, height))
