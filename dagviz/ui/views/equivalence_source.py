"""Which covariance the equivalence pages work on, and what decides its zeros."""

from collections.abc import Hashable
from typing import NamedTuple

import streamlit as st

from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.models.covariance import Covariance
from dagviz.ui import controls, show, state

_LEVELS = {level: f"{level:g}" for level in (1e-6, 1e-4, 1e-3, 0.01, 0.05, 0.1, 0.2)}


class Source(NamedTuple):
    eq: EquivalenceClass
    covariance: Covariance
    key: Hashable
    """Equal when `eq` is."""
    note: str
    """How the zeros were decided, if they are not exact."""

    def disclose(self) -> None:
        if warning := self.eq.warning:
            show.say(warning, "warn")
        if self.note:
            show.caption(self.note)


def choose_source() -> Source:
    """Call it inside a bar of controls."""
    study = state.study()
    rule: dict[str, float]
    choices = {"sample": "Sample"} if study.upload else {"population": "Population", "sample": "Sample"}
    if (
        controls.segments("equivalence.source", "Covariance", choices, label_visibility="collapsed")
        == "population"
    ):
        covariance, rule, note = study.population, {}, ""
    else:
        covariance = study.covariance
        with st.popover("Zeros"):
            rule, note = _zero_rule(bool(study.upload))
    key = study.key, covariance.n, tuple(rule.items())
    eq = state.memo("equivalence", key, lambda: EquivalenceClass(covariance, None, n=covariance.n, **rule))
    return Source(eq, covariance, key, note)


def _zero_rule(uploaded: bool) -> tuple[dict[str, float], str]:
    rules = {"none": "Nothing", "fisher": "Fisher-z test", "threshold": "Threshold"}
    rule = controls.segments(
        "equivalence.zeros", "What makes a weight zero", rules, "fisher" if uploaded else None
    )
    if rule == "fisher":
        alpha = controls.steps("equivalence.alpha", "Level of the test", _LEVELS, 0.01)
        return {
            "alpha": alpha
        }, f"An edge stays if a Fisher-z test of its partial correlation rejects at {alpha:g}."
    if rule == "threshold":
        least = controls.slider("equivalence.threshold", "Least partial correlation", 0.1, 0.01, 0.9)
        return {
            "threshold": least
        }, f"An edge stays if its partial correlation is at least {least:g} in size."
    return (
        {},
        "In a sample no weight is exactly zero, so every member is complete. Under Zeros, let a test decide.",
    )
