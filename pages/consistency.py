import streamlit as st

from dagviz.models.settings import CONSISTENCY_VIEW
from dagviz.ui import controls, shell
from dagviz.ui.consistency.views import VIEWS

shell.begin_page(
    "Consistency",
    "With enough data, the best-scoring graphs are the sparsest ones that give the true distribution. "
    "The penalty need not shrink as $n$ grows: one **small enough** pair λ, δ serves for good.",
    r"P\big(\text{every optimal graph is in } \mathcal{E}_{\min}\big) \xrightarrow{n \to \infty} 1",
)
with (bar := controls.bar()):
    view = controls.view(CONSISTENCY_VIEW, {"samples": "Samples", "map": "Map", "delta": "δ study"})
    st.space("stretch")
VIEWS[view](bar)
