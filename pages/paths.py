from dagviz.ui import reference, shell
from dagviz.ui.paths import view

shell.begin_page(
    "Paths",
    "Two variables can depend on each other only if an open path joins them. Holding a variable fixed blocks "
    "a path at a **chain** or a **fork**, and opens it at a **collider**.",
    r"X \perp_G Y \mid Z \;\Longrightarrow\; \rho_{XY \cdot Z} = 0",
    "If the graph G has no open path from X to Y given Z, then a linear model leaves them no correlation ρ "
    "once both are regressed on Z.",
)
view.render()
reference.disclose(with_hidden=True)
