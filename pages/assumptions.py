from dagviz.models.settings import ASSUMPTIONS_VIEW
from dagviz.ui import controls, reference, shell, subject
from dagviz.ui.assumptions import equal, shape

shell.begin_page(
    "Assumptions",
    "Knowing more about the noise can single out one DAG, with no experiment. If the noise is not Gaussian, "
    "only the true DAG has **residuals** that are independent of the parents; if all **noise variances** "
    "are equal, only the true DAG finds them equal.",
    r"r_j \perp X_{\mathrm{pa}(j)} \qquad\text{or}\qquad \omega_1 = \dots = \omega_p",
    r"$r_j$ is the residual of $X_j$ on its parents pa(j), and $\omega_j$ is its variance. ⊥ means "
    "“independent of”.",
)
with (bar := controls.bar()):
    view = controls.view(ASSUMPTIONS_VIEW, {"shape": "Shape of the noise", "equal": "Equal noise"})
    source = subject.choose()
(shape if view == "shape" else equal).render(bar, subject.subject(source))
reference.disclose()
