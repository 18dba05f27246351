from dagviz.ui import shell, state
from dagviz.ui.interventions import simulated, uploaded

shell.begin_page(
    "Interventions",
    "An **intervention** sets a variable, and so cuts the edges into it. Its effects still follow it and its "
    "causes do not, which adds arrows to the CPDAG and makes it the **essential graph**.",
    r"p\big(x \mid do(X_k)\big) = \tilde p(x_k) \prod_{j \ne k} p\big(x_j \mid x_{\mathrm{pa}(j)}\big)",
)
(uploaded if state.upload() else simulated).render()
