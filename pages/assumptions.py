from dagviz.models.settings import ASSUMPTIONS_VIEW
from dagviz.ui import controls, reference, shell, subject
from dagviz.ui.assumptions import equal, shape

shell.begin_page(
    "Assumptions",
    "Members look alike only while the noise is Gaussian, with any variances. If it is not Gaussian, only "
    "the true DAG has independent **residuals**. If its variances are equal, only that DAG keeps them so.",
    r"X_j - B_j^\top X \;\perp\; X_{\mathrm{pa}(j)} \quad\text{or}\quad \Omega = \omega I",
)
with (bar := controls.bar()):
    view = controls.view(ASSUMPTIONS_VIEW, {"shape": "Shape of the noise", "equal": "Equal noise"})
    source = subject.choose()
(shape if view == "shape" else equal).render(bar, subject.subject(source))
reference.disclose()
