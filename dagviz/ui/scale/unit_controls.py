"""The Scale invariance page's choice of units, and its way of running work that can be stopped."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import numpy as np
import streamlit as st

from dagviz.demonstrations.unit_rates import Factors
from dagviz.demonstrations.units import FACTORS, reversing_factors, standardizing_factors
from dagviz.models.setting import Setting
from dagviz.models.settings import SCALE_FACTOR, SCALE_UNITS, SCALE_VARIABLE
from dagviz.solvers.monitor import Monitor
from dagviz.ui import controls, jobs, show, state
from dagviz.ui.job_queue import Job
from dagviz.words import number

T = TypeVar("T")
_SLOT = "scale"
_UNITS = {"standardize": "Standardize", "reverse": "Reverse the variance order", "factors": "Own factors"}
RULES: dict[str, Factors] = {"standardize": standardizing_factors, "reverse": reversing_factors}
"""The choices whose factors follow from the sample."""
MEANINGS = {
    "standardize": "Standardizing multiplies each variable by the factor that makes its variance 1.",
    "reverse": "The variable with the smallest variance gets the largest, and so on in reverse order.",
    "factors": "Each variable is multiplied by the factor on its slider.",
}
_MOST_SLIDERS = 6


def choose_units() -> str:
    return controls.segments(SCALE_UNITS, "Units", _UNITS, label_visibility="collapsed", wrap=True)


def factors_for(units: str) -> np.ndarray:
    """One factor for each variable. For "factors" this adds a row of sliders."""
    study = state.study()
    if units in RULES:
        return RULES[units](study.covariance)
    sliders = [SCALE_FACTOR.of(j) for j in range(study.p)]
    sliders[0] = sliders[0].with_default(10.0)  # so that the units differ from the start
    with controls.bar("factors"):
        for j in range(study.p) if study.p <= _MOST_SLIDERS else [choose_variable()]:
            factor_slider(sliders[j], j, FACTORS)
    return np.array([state.scenario().choice(slider, FACTORS) for slider in sliders])


def choose_variable() -> int:
    names = dict(enumerate(state.study().names))
    return controls.select(SCALE_VARIABLE, "Variable to rescale", names, width=180)


def factor_slider(setting: Setting[float], variable: int, factors: Sequence[float]) -> float:
    label = f"Factor on {show.literal(state.study().names[variable])}"
    return controls.steps(setting, label, {factor: number(factor) for factor in factors})


def forget() -> None:
    """The next `compute` starts over."""
    jobs.forget(_SLOT)


def compute(key: Hashable, doing: str, work: Callable[[Monitor], T]) -> T:
    """A job behind a progress bar and a Stop button. Views share a slot, so leaving one ends its work."""
    key = (state.study().key, key)

    def watched(job: Job) -> T:
        return work(job.monitor())

    holder = st.empty()
    if (job := jobs.current(_SLOT, key)) and job.cancelled:
        holder.button("Run again", type="primary", on_click=forget)
        show.stop("Stopped before the result was ready. Press Run again to start over.")
    job = jobs.start(_SLOT, key, watched)
    if not job.finished.wait(0.5):
        holder.button("Stop", on_click=setattr, args=(job, "cancelled", True))
    result = jobs.compute(_SLOT, key, doing, watched)
    holder.empty()
    return result
