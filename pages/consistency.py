import streamlit as st

from dagviz.models.settings import CONSISTENCY_VIEW
from dagviz.ui import controls, shell
from dagviz.ui.consistency.views import VIEWS

shell.begin_page(
    "Consistency",
    "With enough rows, the best-scoring graphs are the simplest ones that give the true distribution (Deng "
    "et al., 2024). The penalty's slope **λ** and width **δ** must be **small enough**, but need not shrink "
    "as the rows grow.",
    r"P\big(\text{every best graph is in } \mathcal{E}_{\min}\big) \xrightarrow{n \to \infty} 1",
    r"$n$ counts rows. $\mathcal{E}_{\min}$, or E_min, holds those simplest models.",
)
with (bar := controls.bar()):
    view = controls.view(CONSISTENCY_VIEW, {"samples": "Samples", "map": "Map", "delta": "δ study"})
    st.space("stretch")
VIEWS[view](bar)
