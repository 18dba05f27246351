"""The penalty, its derivative and its thresholding rule, above the verdicts on the current pair."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from dagviz.equivalence.equivalence_class import MAX_TABLE_VARIABLES
from dagviz.errors import InputError
from dagviz.figures.penalty_verdicts import Verdict, certificate_verdict, price_verdict, tau_verdict
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM
from dagviz.models.study import Study
from dagviz.scores.guarantees import standardized_weights, tau_of
from dagviz.scores.penalties import MCP_GAMMA, SCAD_A
from dagviz.ui import controls, jobs, show, state
from dagviz.ui.penalty_controls import mount_with_sliders

_SCALINGS = {"raw": "Raw", "standardized": "Standardized"}
_RIVALS = {"l0": "ℓ0", "l1": "ℓ1", "scad": "SCAD", "mcp": "MCP"}
_LABEL_LENGTH = 10
_TERMS = f"""
**τ** is the smallest non-zero |weight| in any model that gives the true distribution. The theorems assume
δ < τ; past it the answer may still be right. The price **removes** a true edge if, in the population and with
the other edges in place, the score is best without it. A pair is **certified** on the sample if λ/δ exceeds
the likelihood's largest curvature along one weight: then the exact search finds the global optimum.

The **thresholding rule** turns an estimate z into the b that minimises ½(b − z)² + p(b). **ℓ0** charges the
price for any weight but 0, and **ℓ1** is λ|t|. **MCP** (γ = {MCP_GAMMA:g}) and **SCAD** (a = {SCAD_A:g}) turn
flat at γλ and aλ, whatever δ is.
"""

Taus = dict[str, float] | str
"""τ on each scaling, or why there is none."""


def render(bar: Any) -> None:
    study = state.study()
    with bar:
        st.space("stretch")
        rivals = controls.pills("penalty.compare", "Compare with", _RIVALS, label_visibility="collapsed")
        zoom = controls.toggle("penalty.zoom", "Zoom to δ")
        scaling = study.sem and controls.segments(
            "penalty.scaling", "Weights", _SCALINGS, label_visibility="collapsed"
        )
    taus = _known_taus(study)
    marked = taus if isinstance(taus, dict) else {}
    with show.main_figure():
        mount_with_sliders(
            "penalty-curve",
            rivals=[key for key in _RIVALS if key in rivals],
            shapes={"gamma": MCP_GAMMA, "a": SCAD_A},
            zoom=zoom,
            scaling=scaling,
            weights=_weights(study.sem, scaling) if study.sem and scaling else [],
            taus={key: tau for key, tau in marked.items() if math.isfinite(tau)},
            scalings=list(_SCALINGS.values()),
            verdicts=_verdicts(study, taus),
        )
    if study.sem is None:
        show.caption("True weights, τ and removed edges need a known linear model, and these data have none.")
    st.caption(_TERMS)
    if taus is None:
        # Last, so that the sliders and curves work during the search.
        jobs.compute("penalty-tau", _model_key(), "Searching all orders for τ", lambda _: _find_taus(study))
        st.rerun()


def _scaled(covariance: Covariance, scaling: str) -> Covariance:
    return covariance if scaling == "raw" else covariance.standardized()


def _model_key() -> Any:
    return state.scenario().diagram.model_key


def _find_taus(study: Study) -> Taus:
    try:
        return {scaling: tau_of(_scaled(study.population, scaling)) for scaling in _SCALINGS}
    except InputError as error:
        return str(error)


def _known_taus(study: Study) -> Taus | None:
    """None while the search is still to finish."""
    if study.sem is None:
        return {}
    if study.p > MAX_TABLE_VARIABLES:
        return f"τ is found for up to {MAX_TABLE_VARIABLES} variables, and there are {study.p}."
    job = jobs.current("penalty-tau", _model_key())
    return job.result if job and job.finished.is_set() and not job.cancelled else None


def _weights(sem: LinearSEM, scaling: str) -> list[tuple[str, float]]:
    try:
        weights = sem.weights if scaling == "raw" else standardized_weights(sem)
    except InputError:
        return []  # The verdicts say why.
    names = [name if len(name) <= _LABEL_LENGTH else f"{name[: _LABEL_LENGTH - 1]}…" for name in sem.names]
    return [(f"{names[i]}→{names[j]}", float(weights[i, j])) for i, j in np.argwhere(sem.weights)]


def _column(question: str, judge: Callable[[str], Verdict]) -> dict[str, Any]:
    """A verdict for each scaling, or one reason why there is none."""
    try:
        verdicts = [judge(scaling) for scaling in _SCALINGS]
    except InputError as error:
        verdicts = [Verdict(None, str(error))]
    return {"question": question, "answers": [verdict._asdict() for verdict in verdicts]}


def _verdicts(study: Study, taus: Taus | None) -> list[dict[str, Any]]:
    lam, delta = state.scenario().lam, state.scenario().delta

    def certificate(scaling: str) -> Verdict:
        return certificate_verdict(_scaled(study.covariance, scaling), lam, delta)

    certified = _column("Is exact search sure of the optimum?", certificate)
    if (sem := study.sem) is None:
        return [certified]

    def against_tau(scaling: str) -> Verdict:
        if not isinstance(taus, dict):
            raise InputError(taus or "Searching all orders for τ…")
        return tau_verdict(taus[scaling], delta)

    def price(scaling: str) -> Verdict:
        return price_verdict(_scaled(study.population, scaling), sem.weights != 0, lam, delta)

    return [
        _column("Is δ below τ, the least equivalent weight?", against_tau),
        _column("Do the true edges survive?", price),
        certified,
    ]
