"""What the page's views share: the slider for n, the study's posterior, and the caveats on it."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from dagviz.inference.posterior.obstacle import weighing_obstacle
from dagviz.inference.posterior.report import Posterior
from dagviz.models.scenario import MAX_CELLS
from dagviz.models.settings import SAMPLE_SIZE
from dagviz.solvers.monitor import Monitor
from dagviz.ui import controls, show, state
from dagviz.ui.account import ask
from dagviz.verdicts.account import Account
from dagviz.words import count

T = TypeVar("T")
_SIZES = 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000, 30_000, 100_000
_MOST_VARIABLES_UNASKED = 30
_KNOWLEDGE = (
    "A DAG that breaks your background knowledge has no probability. The page warns only where the data "
    "clearly speak against the knowledge, so silence does not confirm it."
)
_NOT_MIXED = (
    "Do not rely on these probabilities. There are too many graphs to sum, so random walks explored them, "
    "and the walks disagree: they have not mixed. Try fewer variables, or the Bootstrap view."
)


def choose_rows(bar: Any) -> None:
    """The scenario's own n, so that every page shows the same sample. An upload has no choice."""
    if (study := state.study()).upload:
        return
    sizes = {n for n in _SIZES if study.p + 1 < n <= MAX_CELLS // study.p} | {study.n}
    about = "How many rows are simulated. The other pages use the same rows."
    with bar:
        controls.steps(SAMPLE_SIZE, "Rows n", {n: count(n) for n in sorted(sizes)}, width=300, help=about)


def check_variables() -> None:
    """Ends the page, unless the graphs are to be weighed."""
    if (p := state.study().p) < 2:
        show.stop("One variable has only one possible graph. Add another on the Build page.")
    if refusal := weighing_obstacle(p, state.study().learning_family):
        show.stop(f"{refusal} Use fewer variables, or open the Bootstrap view.")
    if p > _MOST_VARIABLES_UNASKED and not _asked_for():
        show.stop(f"With {p} variables, weighing the graphs can take minutes, so it waits for your click.")


def _asked_for() -> bool:
    """Draws the button, until it has been clicked for these data."""
    key = state.study().key
    if st.session_state.get("weighing") != key:
        st.button(
            "Weigh the graphs", type="primary", on_click=st.session_state.update, kwargs={"weighing": key}
        )
        return False
    return True


def weigh(slot: str, key: Hashable, question: Callable[[Account, Monitor], T]) -> T:
    """The answer to a question that needs the posterior, from a job."""
    check_variables()
    return ask(slot, key, "Weighing the graphs", question)


def answer(found: Posterior, verdict: str) -> None:
    """The verdict, with any caveat that could overturn it."""
    study = state.study()
    caveats = [] if found.mixed else [_NOT_MIXED]
    if study.family is not study.learning_family:
        caveats.append(
            "These probabilities assume a linear model with Gaussian noise, and yours is "
            f"{study.family.name}, so they can be confidently wrong."
        )
    show.say(" ".join([*caveats, verdict]), "warn" if caveats else "note")
    if found.conflicts:
        show.say(" ".join(found.conflicts), "warn")


def details(found: Posterior, *notes: str) -> None:
    study, (*others, assumed) = state.study(), found.notes
    if study.upload:
        show.caption(assumed)
    show.details(
        *notes,
        "The probabilities of classes are exact. Those of edges and effects are counted in thousands of "
        "DAGs, picked at random by their probability, so they can be off by about a percentage point."
        if found.exact
        else "There are too many DAGs to sum, so random walks sampled them (MCMC). The probabilities are "
        "estimates.",
        _KNOWLEDGE if study.knowledge else "",
        *(others if found.mixed else others[1:]),  # the first would repeat the warning
        "" if study.upload else assumed,
    )


def truth_word() -> str:
    return "reference" if state.upload() else "true"
