import streamlit as st

from dagviz.models.settings import MINIMALITY_VIEW
from dagviz.ui import controls, shell, show, state
from dagviz.ui.minimality import comparison, faithfulness, mec
from dagviz.ui.source_controls import choose_source

shell.begin_page(
    "Minimality",
    "Of all the models that fit exactly, the **minimal** members have the fewest edges. If no paths cancel, "
    "so that the distribution is **faithful**, they are the true graph's **Markov equivalence class** (MEC): "
    "the graphs that imply the same independences (Deng et al., 2024).",
    r"\text{faithful} \;\Longrightarrow\; \text{graphs of } \mathcal E_{\min} = \mathcal M(G)",
    r"$\mathcal E_{\min}$: the minimal members. $\mathcal M(G)$: the MEC of the true graph $G$.",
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
    show.caption(f"{obstacle} Here is the graph's Markov equivalence class instead.")
    mec.render(bar)
else:
    with bar:
        source = choose_source()
    comparison.render(source)
