import streamlit as st

from dagviz.models.settings import MINIMALITY_VIEW
from dagviz.ui import controls, shell, show, state
from dagviz.ui.minimality import comparison, faithfulness, mec
from dagviz.ui.source_controls import choose_source

shell.begin_page(
    "Minimality",
    "The **minimal** members of E(Θ) have the fewest edges, and the **Markov equivalence class** (MEC) is "
    "the DAGs that imply the true graph's independences. They agree if the distribution is **faithful**: "
    "it has no others.",
    r"\text{faithful} \;\Longrightarrow\; G\big(\mathcal E_{\min}(\Theta)\big) = \mathcal M(G)",
)
bar = controls.bar()
with bar:
    view = controls.view(
        MINIMALITY_VIEW, {"comparison": "Comparison", "mec": "MEC", "faithfulness": "Faithfulness"}
    )
    st.space("stretch")
if view == "faithfulness":
    faithfulness.render(bar)
elif view == "mec":
    mec.render(bar)
elif obstacle := comparison.obstacle():
    if state.study().upload:
        show.stop(obstacle)
    show.caption(f"{obstacle} Here is the MEC, which depends on the graph alone.")
    mec.render(bar)
else:
    with bar:
        source = choose_source()
    comparison.render(source)
