import streamlit as st

from dagviz.ui import controls, shell
from dagviz.ui.views import minimality_comparison
from dagviz.ui.views.equivalence_source import choose_source

shell.begin_page(
    "Minimality",
    "The **minimal** members of E(Θ) have the fewest edges, and the **Markov equivalence class** (MEC) is "
    "the DAGs that imply the true graph's independences. They agree if the distribution is **faithful**: "
    "it has no others.",
    r"\text{faithful} \;\Longrightarrow\; G\big(\mathcal E_{\min}(\Theta)\big) = \mathcal M(G)",
)
with controls.bar():
    st.space("stretch")
    source = choose_source()
source.disclose()
minimality_comparison.render(source)
