import streamlit as st

from dagviz.models.settings import EQUIVALENCE_VIEW
from dagviz.ui import controls, reference, shell
from dagviz.ui.equivalence import gallery, histogram, one_order, order_map
from dagviz.ui.source_controls import choose_source

shell.begin_page(
    "Equivalence class",
    "Put the variables in any order, and regress each on those before it. Every order fits equally well, and "
    "gives a **member** of the **equivalence class** E(Θ) of Deng et al. (2024).",
    r"\mathcal E(\Theta) = \{(B,\Omega) \text{ acyclic} : (I-B)\,\Omega^{-1}(I-B)^\top = \Theta\}",
    "B: weights. Ω: noise variances ω. Θ: inverse covariance. I:\u00a0identity matrix. ⊤:\u00a0transpose.",
)
shell.note_if_not_linear("The equivalence class is defined")
VIEWS = {
    "members": ("Members", gallery.render),
    "order": ("One order", one_order.render),
    "map": ("Map of orders", order_map.render),
    "histogram": ("Histogram", histogram.render),
}
with controls.bar():
    view = controls.view(EQUIVALENCE_VIEW, {key: label for key, (label, _) in VIEWS.items()})
    st.space("stretch")
    source = choose_source()
source.disclose()
VIEWS[view][1](source)
reference.disclose()
