from dagviz.ui import shell, state
from dagviz.ui.interventions import simulated, uploaded

shell.begin_page(
    "Interventions",
    "An **intervention** is an experiment that sets a variable from outside. The variable's effects follow "
    "it and its causes do not, which shows the direction of its edges.",
    r"p\big(x \mid do(X_k)\big) = \tilde p(x_k) \prod_{j \ne k} p\big(x_j \mid x_{\mathrm{pa}(j)}\big)",
    r"$do(X_k)$ draws $X_k$ from your own distribution $\tilde p$. Every other $X_j$ still follows its "
    "parents, pa(j).",
)
(uploaded if state.upload() else simulated).render()
