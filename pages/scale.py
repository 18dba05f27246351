import streamlit as st

from dagviz.models.settings import SCALE_VIEW
from dagviz.ui import controls, reference, shell
from dagviz.ui.scale import rates
from dagviz.ui.scale.views import VIEWS

shell.begin_page(
    "Scale invariance",
    "Metres or millimetres should not decide what causes what. Multiplying each variable by a factor "
    "$s_j$ moves the likelihood $\\ell_n$ of *every* graph by the same amount, but least squares can "
    "change its answer.",
    r"\ell_n(G;\, XS) = \ell_n(G;\, X) + \textstyle\sum_j \log s_j",
)
shell.note_if_not_linear("Scale invariance is proven")
with (bar := controls.bar()):
    view = controls.view(
        SCALE_VIEW,
        {"grid": "Methods", "sweep": "Sweep", "why": "Why", "limit": "The limit", "check": "Check"},
    )
    st.space("stretch")
if view != "grid":
    rates.end()
VIEWS[view](bar)
reference.disclose()
