"""An effect from regressions: its size, its interval, how to repeat it, and how much confounding it bears."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from dagviz.errors import quoted
from dagviz.inference.dependence import partial_correlation
from dagviz.inference.effect_report import Group
from dagviz.models.conditions import MOST_CONDITIONS, MixedRows
from dagviz.models.covariance import Contrast, Covariance
from dagviz.models.table import Table, as_covariance
from dagviz.words import listed, number

SAME = 1e-9
"""In standard units. Effects this close are one, and differ by rounding."""
Steps = tuple[tuple[int, tuple[int, ...]], ...]
"""Regressions in causal order: a variable, and its inputs."""


def estimate_by(data: Covariance, cause: int, steps: Steps, direct: bool = True) -> tuple[float, float]:
    """The effect, and how far its 95% interval reaches on each side.

    Without `direct`, the cause's slope in the last regression is only confounding, and is not counted.
    """
    from_cause, on_outcome = np.zeros((2, len(data.names)))
    from_cause[cause] = on_outcome[steps[-1][0]] = 1
    fits, bases = [], data.bases
    for node, inputs in steps:
        rows, parents = bases[node], list(inputs)
        from_cause[cause] = direct or node != steps[-1][0]
        standard = np.linalg.solve(
            rows.correlation[np.ix_(parents, parents)], rows.correlation[parents, node]
        )
        fits.append((node, parents, slopes := standard * rows.scales[node] / rows.scales[parents]))
        from_cause[node] = from_cause[parents] @ slopes
    effect, contrasts = float(from_cause[node]), []
    if data.n is None:
        return effect, 0.0
    for node, parents, slopes in reversed(fits):
        from_cause[cause] = direct or node != steps[-1][0]
        on_outcome[parents] += slopes * on_outcome[node]
        contrasts.append(Contrast(node, parents, on_outcome[node] * from_cause[parents]))
    freedom = min((bases[node].n or 0) - len(parents) - 1 for node, parents, _ in fits)
    return effect, float(data.standard_error(contrasts) * special.stdtrit(max(freedom, 1), 0.975))


def recipe_of(
    source: Table | Covariance,
    data: Covariance,
    names: tuple[str, ...],
    steps: Steps,
    adjusting: tuple[str, ...],
    ending: str = "then multiply the slopes along each path, and add up the paths",
) -> str:
    table = source if isinstance(source, Table) else None
    levels = table.adjust_for if table else ()

    def terms(columns: Sequence[str]) -> str:
        return listed([f"the levels of {name}" if name in levels else name for name in columns]) or "nothing"

    def rows(node: int) -> str:
        labels = data.experiments.setting([node]) if isinstance(data, MixedRows) else ()
        return f", leaving out the rows of {quoted(sorted(labels), MOST_CONDITIONS)}" if labels else ""

    recipe = f"adjust for {terms(adjusting)}{rows(steps[0][0])}"
    if len(steps) > 1:
        regressions = (
            f"regress {names[node]} on {terms([*(names[j] for j in inputs), *levels])}{rows(node)}; "
            for node, inputs in steps
        )
        recipe = "".join(regressions) + ending
    if any(data.names[j] in data.ordinal for node, inputs in steps for j in (node, *inputs)):
        return (
            f"{recipe} (from the correlations of the ranks' underlying variables, and not from their codes)"
        )
    return recipe + (
        " (a regression that drops the blanks will differ a little)" if table and table.has_blanks else ""
    )


def contrast_of(
    source: Table | Covariance, names: tuple[str, ...], cause: int, outcome: int
) -> tuple[float, str]:
    """The slope of the plain regression, and a sentence with it."""
    data = as_covariance(source)
    slope = float(data.matrix[cause, outcome] / data.matrix[cause, cause])
    inputs = listed([names[cause], *(source.adjust_for if isinstance(source, Table) else ())])
    rows = ", in all rows," if isinstance(data, MixedRows) else ""
    shown = slope if abs(data.correlation[cause, outcome]) > SAME else 0.0
    return slope, f"A regression of {names[outcome]} on {inputs} alone{rows} has the slope {number(shown)}."


def robustness_of(
    data: Covariance, names: tuple[str, ...], cause: int, outcome: int, group: Group
) -> float | None:
    """The robustness value of Cinelli and Hazlett (JRSS B 2020), for the regression with that adjustment.

    A hidden cause that explains this share of what the regression leaves of both the cause and the outcome
    can bring the slope to 0. Rows from experiments are partly safe from hidden causes, so they get none.
    """
    if group.adjust_for is None or group.effect == 0 or isinstance(data, MixedRows):
        return None
    given = [node for node, name in enumerate(names) if name in group.adjust_for]
    explained = partial_correlation(data, cause, outcome, given) ** 2
    odds = explained / max(1 - explained, SAME)
    return float((np.sqrt(odds**2 + 4 * odds) - odds) / 2)
