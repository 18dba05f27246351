from dagviz.models.settings import PENALTY_VIEW
from dagviz.ui import controls, reference, shell
from dagviz.ui.penalty import curve, landscape, scoreboard

shell.begin_page(
    "Penalty",
    "Among graphs that fit equally well, a **penalty** chooses. **quasi-MCP** (Deng et al., 2024) charges "
    "every weight above δ the same **price**, so with a small δ it counts edges.",
    r"p(t) = \lambda\big(|t| - \tfrac{t^2}{2\delta}\big) \text{ for } |t| < \delta, "
    r"\text{ else } \tfrac{\lambda\delta}{2}",
    "p(t): the penalty on a weight t. λ: its slope at 0. δ: where it turns flat.",
)
# Each view adds its own controls to the bar.
VIEWS = {
    "curve": ("Curve", curve.render),
    "scoreboard": ("Scoreboard", scoreboard.render),
    "landscape": ("Landscape", landscape.render),
}
with (bar := controls.bar()):
    view = controls.view(PENALTY_VIEW, {key: label for key, (label, _) in VIEWS.items()})
if view != "curve":
    shell.note_if_not_linear("These scores are computed")
VIEWS[view][1](bar)
reference.disclose()
