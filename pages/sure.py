from dagviz.models.settings import SURE_VIEW
from dagviz.ui import controls, reference, shell
from dagviz.ui.sure import classes, edges, effect, resamples

VIEWS = {
    "classes": ("Classes", classes),
    "edges": ("Edges", edges),
    "effect": ("An effect", effect),
    "bootstrap": ("Bootstrap", resamples),
}

shell.begin_page(
    "How sure?",
    "A sample leaves several graphs possible, and the **posterior** gives each a probability. More rows "
    "gather it on one **Markov equivalence class**, but never favour one DAG in a class over another.",
    r"P(G \mid \text{data}) \;\propto\; e^{-n \cdot \text{score}(G)}",
    "$n$ counts rows. A DAG $G$ scores its misfit, plus a price per edge.",
)
with (bar := controls.bar()):
    view = controls.view(SURE_VIEW, {name: label for name, (label, _) in VIEWS.items()})
VIEWS[view][1].render(bar)
reference.disclose()
