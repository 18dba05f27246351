import numpy as np
import streamlit as st

from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.equivalence.showcase import showcase
from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.lessons.route import SECTIONS
from dagviz.ui import shell, show, state
from dagviz.words import count

shell.begin_page(
    "Many graphs, one distribution",
    "Each **DAG** (a graph of arrows with no cycle) below gives exactly the same Gaussian distribution. "
    "So neither the weights nor the structure are **identifiable**: no amount of data can pick one out.",
    r"X = B^\top X + N, \qquad \Sigma^{-1} = (I-B)\,\Omega^{-1}(I-B)^\top",
)
study = state.study()
if not study.family.gaussian:
    show.say(
        f"The data are {study.family.name}. This page shows the linear Gaussian model on the same graph."
    )
truth = None if study.upload else state.scenario().diagram.sem
covariance = study.covariance if truth is None else study.population
found = state.memo(
    "showcase",
    study.key,
    lambda: showcase(EquivalenceClass(covariance), None if truth is None else truth.weights),
)

models = [("The true model", truth, "accent")] if truth else []
models += [("Fits just as well", rival, "") for rival in found.rivals]
cards = [
    panels.card(graph_svg(state.drawing(sem)), title, count(np.count_nonzero(sem.weights), "edge"), tone)
    for title, sem, tone in models
]
with show.main_figure():
    show.picture("rivals", panels.row(cards, 34))
    shared, question = st.columns([2, 3], vertical_alignment="center")
    with shared:
        table = panels.matrix(covariance.matrix, study.names, most=6)
        show.picture("covariance", panels.card(table, "Their one covariance Σ", tone="plain"))
    with question:
        if found.rivals:
            total = ("At least " if found.sampled else "") + count(found.members, "model")
            st.subheader(f"{total} fit equally well. Which is simplest?", anchor=False)
        else:
            st.subheader("Without edges, one model fits. Add an edge, and it has rivals.", anchor=False)
        with st.container(horizontal=True):
            shell.link("lessons", "Lessons")
            shell.link("build", "Draw your own")
            shell.link("equivalence", "See them all")
            shell.link("minimality", "Find the simplest")
            shell.link("solver", "Watch a solver")
        st.caption(
            "B holds the weights: solid blue is positive, dashed orange is negative, and wider is larger. "
            "Ω holds each variable's noise variance ω."
        )

if not state.hidden("pages"):
    st.subheader("The route", anchor=False)
    ROUTE = {
        "Why alike?": "Graphs with the same open paths imply the same independences.",
        "Does it matter?": "They disagree on what happens when you change something.",
        "What tells them apart?": "An experiment does, or an assumption about the noise.",
        "Which is simplest?": "A score that counts edges, and a search for its optimum.",
    }
    for column, (step, (asked, answer)) in zip(st.columns(4), enumerate(ROUTE.items(), 1), strict=True):
        with column.container(border=True, gap="xsmall", height="stretch"):
            st.markdown(f"**{step} · {asked}**  \n{answer}")
            for name, title in SECTIONS[asked].items():
                shell.link(name, title)
