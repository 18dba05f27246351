from dagviz.ui import reference, shell
from dagviz.ui.paths import view

shell.begin_page(
    "Paths",
    "Dependence flows along open paths. Conditioning on a **chain** or a **fork** blocks a path, and "
    "conditioning on a **collider** opens it. With no open path, two variables are **d-separated**.",
    r"X \perp_G Y \mid Z \;\Longrightarrow\; \rho_{XY \cdot Z} = 0",
)
view.render()
reference.disclose()
