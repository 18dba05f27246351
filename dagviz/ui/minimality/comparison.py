"""The minimal members against the true graph's Markov equivalence class."""

from dagviz.errors import MAX_SUBSET_VARIABLES
from dagviz.ui import jobs, reference, show, state
from dagviz.ui.account import account, ask
from dagviz.ui.minimality import figures
from dagviz.ui.source_controls import Source, explain_rules
from dagviz.verdicts.minimality_sentences import comparison_verdict, sampling_note
from dagviz.words import count


def obstacle() -> str | None:
    """Why the minimal members cannot be found, if so."""
    study = state.study()
    if not study.family.gaussian:
        return "E(Θ) and its minimal members hold only for linear Gaussian models."
    if study.p > MAX_SUBSET_VARIABLES:
        most = MAX_SUBSET_VARIABLES
        return f"Finding the minimal members takes at most {most} variables; there are {study.p}."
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
                f"On the sample, {'' if found.counts_exact else 'about '}{members} with "
                f"{count(source.eq.min_edges, 'edge')}. There is no true graph to compare with. "
                + reference.remedy()
            )
            show.picture("comparison", figures.minimal_alone(found, state.drawing))
        else:
            show.say(*comparison_verdict(found, distribution, zeros, bool(study.upload)))
            show.picture("comparison", figures.comparison(found, state.drawing))
    if note := figures.classes_note(found):
        show.caption(note)
    if distribution.scope == "sample" and account().has_target:
        true = ask(
            "true-comparison", (), "Searching all orders", lambda asked, _: asked.population.comparison()
        )
        if note := sampling_note(found, true):
            show.caption(note)
    if study.truth_is_class:
        reference.disclose()
    explain_rules(zeros)
