import streamlit as st

from dagviz.ui import controls, shell, show, state
from dagviz.ui.views import build_editor, build_random, build_results, build_text

shell.begin_page(
    "Build",
    "Draw the true **DAG**: arrows from causes to effects, with no cycle. "
    "Each variable is a weighted sum of its parents, plus Gaussian noise of variance ω.",
    r"X_j = \textstyle\sum_i B_{ij} X_i + N_j, \qquad N_j \sim \mathcal N(0, \omega_j)",
)
VIEWS = {"draw": "Draw", "table": "Table", "text": "Text"}
with controls.bar():
    view = controls.view("build", VIEWS)
    if not state.hidden("model"):
        build_random.render()
    if view == "text" and not state.hidden("model"):
        build_text.files()
    if upload := state.upload():
        with st.container(width="stretch"):
            show.caption(f"The other pages use {upload.filename}, not this model.")
        st.button("Simulate from this model", on_click=state.set_upload, args=(None,))
with show.main_figure():
    editor, beside = (
        st.columns([2, 1]) if view == "text" else show.beside_graph((2, 1), build_results.drawing())
    )
    with editor:
        build_editor.render("draw" if view == "text" else view)
    with beside:
        if view == "text" and not state.hidden("model"):
            build_text.render()
        else:
            build_results.pattern()
if (family := state.scenario().family) != "linear":
    show.say(f"The data are {family}. These are the matrices of the linear Gaussian model on the same graph.")
build_results.matrices()
