"""Which members of E(Θ) each score crowns."""

from typing import Any

import streamlit as st

from dagviz.equivalence.scoreboard import CRITERIA
from dagviz.errors import MAX_SUBSET_VARIABLES
from dagviz.models.settings import PENALTY_RANK
from dagviz.solvers.monitor import Monitor
from dagviz.ui import controls, show, state
from dagviz.ui.account import account, ask
from dagviz.ui.penalty.podium import MAX_ROWS, podium, ranking
from dagviz.ui.penalty_controls import penalty_sliders
from dagviz.verdicts.account import Account
from dagviz.verdicts.penalty_sentences import population_sentence, sample_sentence
from dagviz.verdicts.standings import listed_members, standings

_TERMS = """
A **member** is a model that gives exactly this covariance, so the likelihood loss **ℓₙ** cannot choose among
them. The **MEC** is the graphs with the true graph's independences. The lowest score wins: **quasi-MCP** is
the penalty summed over a member's weights, **ℓ1** the sum of their sizes, and **least squares** half the sum
of its noise variances. Try the fork, and raise δ until quasi-MCP sides with ℓ1.
"""


def render(bar: Any) -> None:
    study, distribution = state.study(), account().best_known
    pair = state.scenario().lam, state.scenario().delta
    with show.main_figure():
        penalty_sliders()
        members = ask(
            "scoreboard-members",
            (),
            "Going through the orders",
            lambda *_: listed_members(distribution, seed=study.seed),
        )
        board = ask(
            "scoreboard",
            pair,
            "Scoring the members",
            lambda *_: standings(distribution, members, *pair, study.seed),
        )
        show.picture("podium", podium(board, state.drawing))
    beyond_members = st.container()
    if warning := distribution.members().warning:
        show.say(warning, "warn")
    if study.upload:
        show.caption(
            "These members fit the sample covariance, where weights are hardly ever exactly zero. The "
            "Minimality page lets a test decide the zeros."
            + (" Members come from the covariance alone, not from your knowledge." if study.knowledge else "")
        )
    if board.proven:
        show.caption(
            "Each score's winners come from a search of all orders. The other members "
            f"tried come from {members.total_orders:,} random orders, and no verdict rests on them."
        )
    if not distribution.searchable:
        show.caption(
            f"All orders are searched for up to {MAX_SUBSET_VARIABLES} variables. These are the best of "
            f"random orders{' and the true one' if study.true_arrows is not None else ''}, "
            "and others may score better."
        )
    st.caption(_TERMS)
    criterion = controls.segments(PENALTY_RANK, "Rank by", CRITERIA)
    show.picture("ranking", ranking(board, criterion, study.names))
    if len(board.members) > MAX_ROWS:
        tried = " tried, ranked among themselves" if members.sampled else ""
        show.caption(f"The best {MAX_ROWS} of {len(board.members):,} members{tried}.")

    def optimum(asked: Account, monitor: Monitor) -> str:
        if study.upload:
            return sample_sentence(distribution.optimum(*pair, monitor=monitor), distribution)
        return population_sentence(asked.outcome(distribution, *pair, monitor=monitor), study.names)

    if distribution.searchable and not warning:
        with beyond_members:
            found = ask("scoreboard-optimum", pair, "Searching all DAGs", optimum)
            show.caption(
                f"Only perfect fits compete here, but a solver may give up fit to save penalty. {found}"
            )
