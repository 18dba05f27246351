"""The penalty, its derivative and its thresholding rule, above the verdicts on the current pair."""

import math
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from dagviz.errors import InputError
from dagviz.figures.geometry.names import short_names
from dagviz.models.linear import LinearSEM, standardized_weights
from dagviz.models.settings import PENALTY_COMPARE, PENALTY_SCALING, PENALTY_ZOOM
from dagviz.solvers.monitor import Monitor
from dagviz.ui import controls, show, state
from dagviz.ui.account import account, ask, glance
from dagviz.ui.job_queue import Job
from dagviz.ui.penalty_controls import mount_with_sliders
from dagviz.verdicts.account import Account
from dagviz.verdicts.penalty_sentences import Verdict, certificate_verdict, pair_verdicts, tau_verdict

MCP_GAMMA, SCAD_A = 3.0, 3.7
_SCALINGS = {"raw": "Raw", "standardized": "Standardized"}
_RIVALS = {"l0": "ℓ0", "l1": "ℓ1", "scad": "SCAD", "mcp": "MCP"}
_QUESTIONS = "Population: is δ below τ?", "Population: does E_min win?", "Sample: does E_min win?"
_LABEL_LENGTH = 10
_TERMS = f"""
**τ** is the smallest non-zero |weight| in any model that gives the true distribution. The theorems assume
δ < τ; past it the answer may still be right. The **optimum** is the best of all DAGs, and **E_min** is the
sparsest models that give the true distribution. The **population** is that distribution itself, and the
**sample** is the rows on the Data page. A pair is **certified** if λ/δ exceeds the likelihood's largest
curvature along one weight: then the exact search finds the global optimum, and otherwise the **best found**.

The **thresholding rule** turns an estimate z into the b that minimises ½(b − z)² + p(b). **ℓ0** charges the
price for any weight but 0, and **ℓ1** is λ|t|. **MCP** (γ = {MCP_GAMMA:g}) and **SCAD** (a = {SCAD_A:g}) turn
flat at γλ and aλ, whatever δ is.
"""


def render(bar: Any) -> None:
    study = state.study()
    with bar:
        st.space("stretch")
        rivals = controls.pills(PENALTY_COMPARE, "Compare with", _RIVALS, label_visibility="collapsed")
        zoom = controls.toggle(PENALTY_ZOOM, "Zoom to δ")
        scaling = study.sem and controls.segments(
            PENALTY_SCALING, "Weights", _SCALINGS, label_visibility="collapsed"
        )
    pair = state.scenario().lam, state.scenario().delta
    questions: dict[str, tuple[Hashable, Callable[[Account, Monitor], object]]] = {
        "penalty-tau": ((), _find_taus),
        "penalty-optima": (pair, partial(_judge, pair)),
    }
    obstacle = _obstacle()
    answers = [] if obstacle else [glance(slot, *question) for slot, question in questions.items()]
    taus = answers[0].result if answers and answers[0] else None
    if obstacle:
        columns = [[Verdict(None, obstacle)]] * len(_QUESTIONS) if study.sem else []
    else:
        columns = _columns(taus, answers[1], pair[1])
    with show.main_figure():
        mount_with_sliders(
            "penalty/penalty-curve",
            "penalty-curve",
            rivals=[key for key in _RIVALS if key in rivals],
            shapes={"gamma": MCP_GAMMA, "a": SCAD_A},
            zoom=zoom,
            scaling=scaling,
            weights=_weights(study.sem, scaling) if study.sem and scaling else [],
            taus={key: tau for key, tau in (taus or {}).items() if math.isfinite(tau)},
            scalings=list(_SCALINGS.values()),
            verdicts=[
                {"question": question, "answers": [verdict._asdict() for verdict in verdicts]}
                for question, verdicts in (*zip(_QUESTIONS, columns, strict=False), _certificates(pair))
            ],
        )
    if study.sem is None:
        show.caption("True weights, τ and E_min need a known linear model, and these data have none.")
    st.caption(_TERMS)
    # Last, so that the sliders and curves work during the search.
    for (slot, (key, question)), answer in zip(questions.items(), answers, strict=False):
        if answer is None:
            with suppress(InputError):  # The table shows it.
                ask(slot, key, "Searching all graphs", question)
            st.rerun()


def _obstacle() -> str | None:
    try:
        return account().population.obstacle if state.study().sem else "No population is known."
    except InputError as error:
        return str(error)


def _find_taus(asked: Account, _: Monitor) -> dict[str, float]:
    return asked.population.taus


def _judge(pair: tuple[float, float], asked: Account, monitor: Monitor) -> list[list[Verdict]]:
    return pair_verdicts(asked, *pair, monitor)


def _columns(taus: dict[str, float] | None, optima: Job | None, delta: float) -> list[list[Verdict]]:
    """For each question, a verdict for each scaling or one reason why there is none."""
    if optima and optima.result:
        return [
            column[:1] if column[0].holds is None else column
            for column in map(list, zip(*optima.result, strict=True))
        ]
    unknown = [Verdict(None, (optima and optima.error) or "Searching all graphs…")]
    return [[tau_verdict(tau, delta) for tau in taus.values()] if taus else unknown, unknown, unknown]


def _certificates(pair: tuple[float, float]) -> tuple[str, list[Verdict]]:
    try:
        verdicts = [certificate_verdict(account().sample.scaled(scaling), *pair) for scaling in _SCALINGS]
    except InputError as error:
        verdicts = [Verdict(None, str(error))]
    return "Sample: is the search sure?", verdicts


def _weights(sem: LinearSEM, scaling: str) -> list[tuple[str, float]]:
    try:
        weights = sem.weights if scaling == "raw" else standardized_weights(sem)
    except InputError:
        return []  # The verdicts say why.
    names = short_names(sem.names, _LABEL_LENGTH)
    return [(f"{names[i]}→{names[j]}", float(weights[i, j])) for i, j in np.argwhere(sem.weights)]
