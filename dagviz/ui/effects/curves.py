"""The outcome's distribution when the cause is set, and when it is only seen."""

import numpy as np

from dagviz.errors import InputError
from dagviz.figures import panels, plane
from dagviz.figures.style import GREY, SERIES
from dagviz.inference.effect_report import Group
from dagviz.inference.total_effects import true_effect
from dagviz.models.covariance import Covariance
from dagviz.ui import state
from dagviz.words import number

_DASHES = ("", "10 5", "12 4 3 4")


def true_effect_sentence(cause: int, outcome: int) -> str:
    if not (study := state.study()).is_linear:
        return ""
    return f" The true effect is {number(true_effect(study.drawn, cause, outcome))}."


def distributions(
    groups: list[Group], spreads: list[float], data: Covariance, cause: int, outcome: int, shift: float
) -> str:
    observed = _observed() if data.n else data
    data = observed or data
    step, scale, r = shift * data.scales[cause], data.scales[outcome], data.correlation[cause, outcome]
    bells = [
        (f"Set, if the effect is {number(group.effect)}", group.effect * step, spread, colour, dash)
        for group, spread, colour, dash in zip(groups, spreads, SERIES, _DASHES, strict=False)
    ]
    if observed:
        bells.append(("Merely seen, and not set", r * scale * shift, scale * np.sqrt(1 - r**2), GREY, "2 5"))
    # The same axis at every setting, so that the curves are seen to move.
    reach = 3 * max(scale, *(abs(group.effect) * data.scales[cause] for group in groups)) + 2 * max(spreads)
    grid = np.linspace(-1, 1, 241) * float(f"{reach:.2g}")
    finest = grid[1] - grid[0]
    lines = [
        plane.Curve(
            label, np.exp(-(((grid - mean) / max(sd, finest)) ** 2) / 2) / max(sd, finest), colour, dash
        )
        for label, mean, sd, colour, dash in bells
    ]
    names = state.study().names
    side = "below" if step < 0 else "above"
    title = f"{names[outcome]}, if {names[cause]} is {number(abs(step))} {side} its mean"
    deviations = f"{number(abs(shift))} standard {'deviation' if abs(shift) == 1 else 'deviations'}"
    note = f"That puts the cause {deviations} {side} its mean."
    alike = [
        group for group, bell in zip(groups, bells, strict=False) if np.allclose(bell[1:3], bells[-1][1:3])
    ]
    if observed and state.study().experiments:
        note += " The dotted curve uses only the rows of observation."
    if observed and alike:
        note += (
            f" Rows in which the cause merely happens to be there give the same curve as the effect "
            f"{number(alike[0].effect)}."
        )
    return panels.card(plane.curves(grid, lines, "outcome, less its usual mean"), title, note)


def _observed() -> Covariance | None:
    """None if experiments leave too few rows of observation."""
    try:
        return state.study().covariance
    except InputError:
        return None
