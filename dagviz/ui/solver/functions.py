"""What the neural fits learned."""

from dagviz.graphs.dag import edges
from dagviz.models.neural import NeuralSEM
from dagviz.models.settings import SOLVER_FUNCTIONS
from dagviz.ui import controls, show, state
from dagviz.ui.solver.function_charts import function_chart, in_raw_units
from dagviz.ui.solver.runs import Side

_AT_ONCE = 4


def render(sides: list[Side]) -> None:
    study = state.study()
    raw, standardized = (side.descent.result for side in sides)
    if not (raw and raw.predict and standardized and standardized.predict):
        return show.caption("This run has no fitted functions to show.")
    shown = edges(raw.weights if study.true_arrows is None else study.true_arrows)
    if not shown:
        return show.caption("The graph has no edges, so there are no functions to show.")
    values = study.table.adjusted_values()
    predictors = {
        "fitted to raw": raw.predict,
        "fitted to standardized": in_raw_units(standardized.predict, values),
    }
    if not (study.upload or study.hidden) and isinstance(study.model, NeuralSEM):
        predictors = {"true": study.model.predict, **predictors}
    first = 0
    if len(shown) > _AT_ONCE:
        pages = {k: f"{k + 1} to {min(k + _AT_ONCE, len(shown))}" for k in range(0, len(shown), _AT_ONCE)}
        first = controls.select(SOLVER_FUNCTIONS, "Edges", pages)
    show.chart(
        "functions", function_chart(predictors, values, study.names, shown[first : first + _AT_ONCE]), 330
    )
    lost = "dropped at its default threshold" if sides[0].method.thresholded else "left out"
    show.caption(
        "Each panel shows one edge: how the child's mean changes as that parent moves, averaged over the "
        f"other variables. A flat line is an edge that the fit {lost}, or turned round. If two parents are "
        "strongly correlated, the ends of a curve lie outside the data, and may be far off."
    )
