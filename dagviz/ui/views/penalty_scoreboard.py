"""Which members of E(Θ) each score crowns."""

from typing import Any

import streamlit as st

from dagviz.equivalence.catalogue import (
    affordable_catalogue,
)
from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.equivalence.scoreboard import CRITERIA, scoreboard
from dagviz.figures.scoreboard import MAX_ROWS, podium, ranking
from dagviz.ui import controls, jobs, show, state
from dagviz.ui.penalty_controls import penalty_sliders

_TERMS = """
A **member** is a model that gives exactly this covariance, so the likelihood loss **ℓₙ** cannot choose among
them. The **MEC** is the graphs with the true graph's independences. The lowest score wins: **quasi-MCP** is
the penalty summed over a member's weights, **ℓ1** the sum of their sizes, and **least squares** half the sum
of its noise variances. Try the fork, and raise δ until quasi-MCP sides with ℓ1.
"""


def render(bar: Any) -> None:
    study, scenario = state.study(), state.scenario()
    data = study.covariance if study.upload else study.population
    eq = state.memo("scoreboard-class", study.key, lambda: EquivalenceClass(data))
    with show.main_figure():
        penalty_sliders()
        members = jobs.compute(
            "scoreboard-members",
            study.key,
            "Going through the orders",
            lambda _: affordable_catalogue(eq, study.seed),
        )
        board = jobs.compute(
            "scoreboard",
            (study.key, scenario.lam, scenario.delta),
            "Scoring the members",
            lambda _: scoreboard(members, data, study.truth, scenario.lam, scenario.delta),
        )
        show.picture("podium", podium(board, state.drawing))
    if eq.warning:
        show.say(eq.warning, "warn")
    if study.upload:
        show.caption("These members fit the sample covariance, where weights are hardly ever exactly zero.")
    if members.sampled:
        show.caption("The winners are the best of this sample of orders, which may miss the MEC altogether.")
    st.caption(_TERMS)
    criterion = controls.segments("penalty.rank", "Rank by", CRITERIA, "quasi-mcp")
    show.picture("ranking", ranking(board, criterion, study.names))
    if len(members) > MAX_ROWS:
        show.caption(f"The best {MAX_ROWS} of {len(members):,} members.")
