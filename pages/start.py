import numpy as np
import streamlit as st

from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.equivalence.showcase import showcase
from dagviz.figures import panels
from dagviz.figures.drawn_model import model_drawing
from dagviz.figures.svg import graph_svg
from dagviz.models.settings import DATA_VIEW
from dagviz.ui import family_controls, projector, shell, show, state
from dagviz.verdicts.hidden_sentences import who_is_hidden
from dagviz.words import count

with_numbers = family_controls.chosen().variables == "numbers"
shell.begin_page(
    "Many graphs, one distribution",
    "A causal graph, or **DAG**, has an arrow from each cause to its effect. The graphs below disagree about "
    "what causes what, yet they give exactly the same data. No number of rows could tell them apart."
    + ("" if with_numbers else " Only a graph that is marked “Not equivalent” differs."),
    r"X_j = \textstyle\sum_i B_{ij}\, X_i + N_j"
    if with_numbers
    else r"P(X) = \textstyle\prod_j P(X_j \mid \text{parents of } X_j)",
    "Each variable is a sum of its causes, with weights B, plus Gaussian noise N."
    if with_numbers
    else "The probability P of a row is a product, with one factor for each variable.",
)
study = state.study()
if study.has_categories:
    from dagviz.ui import networks  # here, so that the usual first page does not wait for numba

    networks.render()
    show.end()
if not study.family.gaussian:
    show.say(
        f"Your data come from a {study.family.name} model. This page holds only for linear Gaussian "
        "models, so it shows one of those on the same graph."
    )
if study.hidden:
    show.caption(
        f"{who_is_hidden(study)}, and drawn dashed. The other models assume no hidden cause, and still give "
        "the same covariance to the observed variables."
    )
truth = None if study.upload else study.drawn
covariance = study.covariance if truth is None else study.population
found = state.memo(
    "showcase",
    study.key,
    lambda: showcase(
        EquivalenceClass(covariance), None if truth is None or study.confounded else truth.weights
    ),
)

# A second row would push the question off a projector's screen.
crowded, draw = projector.crowded(), projector.drawer(2, 450)
models = [("Fits just as well", draw(rival), "") for rival in found.rivals]
if truth:
    whole = model_drawing(state.scenario().diagram)
    models.insert(0, ("The true model", projector.fitted(whole, 2, 450), "accent"))
while state.presenting() and len(models) > 2 and not projector.fit_in_a_row([m[1]] for m in models):
    models.pop()
cards = [
    panels.card(graph_svg(drawing), title, count(np.count_nonzero(drawing.graph), "edge"), tone)
    for title, drawing, tone in models
]
with show.main_figure():
    show.picture("rivals", panels.row(cards, 34))
    shared, question = (None, st.container()) if crowded else st.columns([2, 3], vertical_alignment="center")
    with question:
        if found.rivals:
            total = ("At least " if found.sampled else "") + count(found.members, "model")
            st.subheader(f"{total} fit equally well. Which is simplest?", anchor=False)
        else:
            st.subheader(
                "With no arrows, only one model fits. Add an arrow on Build, and it will have rivals.",
                anchor=False,
            )
        if not (state.hidden("pages") or state.presenting()):
            with st.container(gap="small", key="beginnings"):
                shell.link("lessons", "**Students:** begin with a short question on each idea")
                shell.link("classroom", "**Lecturers:** let a class vote on those questions")
                shell.link("scale", "**Researchers:** check whether a method depends on the units")
                shell.button_to(
                    "data", "Or learn a graph from your own table", DATA_VIEW, "upload", type="tertiary"
                )
with shared or st.container():
    table = panels.matrix(covariance.matrix, study.names, most=6)
    show.picture("covariance", panels.card(table, "The covariance that they all give", tone="plain"))
st.caption(
    "The number on an arrow is its weight: solid blue is positive, and dashed orange is negative. ω is the "
    "variance of a variable's own noise. Deng, Bello, Ravikumar and Aragam (2024), called “the paper” on "
    "these pages, show which score picks the graphs with the fewest arrows."
)
