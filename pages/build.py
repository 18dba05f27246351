import streamlit as st

from dagviz.models.settings import BUILD_VIEW
from dagviz.ui import controls, shell, show, state
from dagviz.ui.build import editor, random_graph, results, text

shell.begin_page(
    "Build",
    "Draw the true model as a **DAG**: arrows from causes to effects, with no cycle. Each variable is a "
    "weighted sum of its direct causes, plus random noise. The other pages use data simulated from it.",
    r"X_j = \textstyle\sum_i B_{ij} X_i + N_j, \qquad N_j \sim \mathcal N(0, \omega_j)",
    "$B_{ij}$: the weight of $X_i$ → $X_j$. $N_j$: Gaussian noise, with variance $ω_j$.",
)
VIEWS = {"draw": "Draw", "table": "Table", "text": "Text"}
with controls.bar():
    view = controls.view(BUILD_VIEW, VIEWS)
    if not state.hidden("model"):
        random_graph.render()
    if view == "text" and not state.hidden("model"):
        text.offer_to_restore()
    if upload := state.upload():
        with st.container(width="stretch"):
            show.caption(f"The other pages use your file {upload.filename}, and not this model.")
        st.button("Simulate from this model", on_click=state.set_upload, args=(None,))
pattern = results.drawing()
with show.main_figure():
    if view == "table" and pattern.room:  # the fields of a large graph need the projector's whole width
        canvas, beside = st.columns(1)[0], None
    else:
        canvas, beside = st.columns([2, 1]) if view == "text" else show.beside_graph((2, 1), pattern)
    with canvas:
        editor.render("draw" if view == "text" else view)
    if beside:
        with beside:
            if view == "text" and not state.hidden("model"):
                text.render()
            else:
                results.pattern()
if not beside:
    results.pattern()
if not (family := state.study().family).gaussian:
    show.say(
        f"You chose the {family.name} model on the Data page. The matrices below belong to the linear "
        "Gaussian model on the same graph."
    )
results.matrices()
