import streamlit as st

from dagviz.models.diagram import preset_diagram
from dagviz.models.settings import HIDDEN_SOURCE
from dagviz.solvers.methods import ANCESTRAL
from dagviz.ui import controls, shell, show, state
from dagviz.ui.hidden import learned, population

shell.begin_page(
    "Hidden causes",
    "An unmeasured cause can make two variables move together. A **MAG** (maximal ancestral graph) sums up "
    "the true DAG without its hidden variables. A **PAG** (partial ancestral graph) keeps what data can "
    "reveal.",
    r"a \leftrightarrow b \quad\text{stands for}\quad a \leftarrow u \rightarrow b",
    "a and b are observed. u is a hidden cause of both.",
)
study = state.study()
if not 2 <= study.p <= ANCESTRAL.limit:
    show.stop(f"This page takes 2 to {ANCESTRAL.limit} observed variables, and there are {study.p}.")
source = "sample"
if not study.upload:
    with controls.bar():
        scopes = {"population": "Unlimited rows", "sample": f"Learned from {study.n:,} rows"}
        source = controls.segments(HIDDEN_SOURCE, "Graphs", scopes, label_visibility="collapsed")
        st.space("stretch")
        cases = {"proven-hidden": "Example: a proven hidden cause", "admissions": "Example: one ruled out"}
        for name, label in () if state.hidden("model") else cases.items():
            st.button(
                label,
                on_click=state.load_diagram,
                args=(preset_diagram(name),),
                help="Opens a worked example. Undo on the Build page brings your model back.",
            )
(population if source == "population" else learned).render()
