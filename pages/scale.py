import streamlit as st

from dagviz.models.settings import SCALE_VIEW
from dagviz.ui import controls, reference, shell, show, state
from dagviz.ui.scale import rates
from dagviz.ui.scale.check import check
from dagviz.ui.scale.views import VIEWS

shell.begin_page(
    "Scale invariance",
    "Metres or millimetres should not decide what causes what. New units shift the **likelihood** of every "
    "graph equally, so the best graph stays best (Deng et al., 2024). With **least squares**, another graph "
    "can win.",
    r"\ell(G;\, \text{new units}) = \ell(G;\, \text{old units}) + \textstyle\sum_j \log s_j",
    "$\\ell$ is the likelihood loss of graph $G$. Variable $j$ is multiplied by $s_j$.",
)
if (family := state.study().family).variables != "numbers":
    check(controls.bar())
    show.end()
if not family.gaussian:
    show.say(
        f"Scale invariance is proven only for linear Gaussian models, and yours is {family.name}. The "
        "methods on this page fit straight lines to your data all the same, unless you choose another under "
        "Check."
    )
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
