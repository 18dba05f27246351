"""The penalty, its derivative and its thresholding rule, above the verdicts on the current pair."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

import numpy as np
import streamlit as st

from dagviz.errors import InputError
from dagviz.figures import panels
from dagviz.figures.geometry.names import short_names
from dagviz.models.linear import LinearSEM, standardized_weights
from dagviz.models.settings import PENALTY_COMPARE, PENALTY_DETAILS, PENALTY_SCALING, PENALTY_ZOOM
from dagviz.solvers.monitor import Monitor
from dagviz.ui import controls, show, state
from dagviz.ui.account import account, ask, glance
from dagviz.ui.penalty_controls import mount_with_sliders
from dagviz.verdicts.account import Account
from dagviz.verdicts.penalty_sentences import Verdict, certificate_verdict, pair_summary, pair_verdicts

MCP_GAMMA, SCAD_A = 3.0, 3.7
_SCALINGS = {"raw": "Raw", "standardized": "Standardized"}
_RIVALS = {"l0": "ℓ0", "l1": "ℓ1", "scad": "SCAD", "mcp": "MCP"}
_QUESTIONS = (
    "Is δ below τ, the smallest weight?",
    "Do the simplest graphs win on the population?",
    "Does one of them win on the sample?",
)
_PROOF_QUESTION = "Is a search of the sample sure to find the best graph?"
_SEARCHING = "Searching all graphs"
_LABEL_LENGTH = 10
_READING = (
    "A graph's score is its misfit plus the penalty on its weights, and the lowest score wins. The simplest "
    "graphs, which the paper calls E_min, are those with the fewest edges among all that give the true "
    "distribution. The population is that distribution itself. The sample is the rows on the Data page.",
    "τ is the size of the smallest weight on any edge of any model that gives the true distribution. The "
    "paper's proofs need δ to be below τ, but the answer can still be right above it. Raw data are in their "
    "own units, and standardized data have variance 1.",
    "The search has its own limit on δ, which is not τ. Below that limit the penalty is so steep that no "
    "weight between 0 and δ can pay for itself. Every edge then costs the same, and trying all graphs is "
    "enough.",
    "The middle chart is the penalty's derivative: how hard it pulls a weight towards 0. The right one is "
    "its thresholding rule: what the penalty does to one weight. If the data alone would give the weight z, "
    "the score picks the weight b with the least misfit, ½(b − z)², plus penalty, p(b).",
    "The buttons above the sliders add other penalties. ℓ0 charges the full price for any weight but 0. ℓ1, "
    f"the lasso, charges λ|t|. MCP turns flat at {MCP_GAMMA:g}λ and SCAD at {SCAD_A:g}λ, whatever δ is.",
)


def render(bar: Any) -> None:
    study = state.study()
    with bar:
        st.space("stretch")
        st.caption("Other penalties:", width="content")
        rivals = controls.pills(PENALTY_COMPARE, "Compare with", _RIVALS, label_visibility="collapsed")
        zoom = controls.toggle(PENALTY_ZOOM, "Zoom to δ")
        scaling = study.sem and controls.segments(
            PENALTY_SCALING, "Weights", _SCALINGS, label_visibility="collapsed"
        )
    pair, obstacle = (state.scenario().lam, state.scenario().delta), _obstacle()
    tau_search = None if obstacle else glance("penalty-tau", (), _find_taus)
    taus = (tau_search and tau_search.result) or {}
    with show.main_figure():
        mount_with_sliders(
            "penalty/penalty-curve",
            "penalty-curve",
            rivals=[key for key in _RIVALS if key in rivals],
            shapes={"gamma": MCP_GAMMA, "a": SCAD_A},
            zoom=zoom,
            scaling=scaling,
            weights=_weights(study.sem, scaling) if study.sem and scaling else [],
            taus={key: tau for key, tau in taus.items() if math.isfinite(tau)},
        )
        # The searches come after the sliders and curves, which work meanwhile.
        if obstacle:
            show.say(f"{obstacle} {_certificate(pair, scaling or 'raw').text}")
        else:
            if tau_search is None:
                with suppress(InputError):  # The verdict shows it.
                    ask("penalty-tau", (), _SEARCHING, _find_taus)
                st.rerun()
            _summarise(pair, scaling or "raw")
    if (panel := controls.section(PENALTY_DETAILS, "Details")).open:
        with panel:
            _details(pair, searchable=not obstacle)


def _summarise(pair: tuple[float, float], scaling: str) -> None:
    try:
        verdicts = _verdicts(pair, scaling)
    except InputError as error:
        return show.say(str(error))
    show.say(pair_summary(account(), *pair, scaling, verdicts), _tone(verdicts[1:]))


def _details(pair: tuple[float, float], searchable: bool) -> None:
    answered: list[tuple[str, Sequence[Verdict]]] = []
    if searchable:
        with suppress(InputError):  # The summary shows it.
            rows = [_verdicts(pair, scaling) for scaling in _SCALINGS]
            answered = [*zip(_QUESTIONS, zip(*rows, strict=True), strict=True)]
    proofs = [_certificate(pair, scaling) for scaling in _SCALINGS]
    show.picture("verdicts", _table([*answered, (_PROOF_QUESTION, proofs)]))
    for note in _READING:
        show.caption(note)


def _obstacle() -> str | None:
    try:
        if state.study().confounded:
            return "With a hidden common cause, no DAG has the true weights, so none are marked."
        if state.study().sem is None:
            return "No linear model of these data is known, so no true weights are marked."
        return account().population.obstacle
    except InputError as error:
        return str(error)


def _find_taus(asked: Account, _: Monitor) -> dict[str, float]:
    return asked.population.taus


def _verdicts(pair: tuple[float, float], scaling: str) -> list[Verdict]:
    return ask(
        f"penalty-{scaling}",
        pair,
        _SEARCHING,
        lambda asked, monitor: pair_verdicts(asked, *pair, scaling, monitor),
    )


def _tone(verdicts: Sequence[Verdict]) -> Literal["good", "note", "warn"]:
    if any(verdict.holds is False for verdict in verdicts):
        return "warn"
    return "good" if all(verdict.holds and verdict.proven for verdict in verdicts) else "note"


def _certificate(pair: tuple[float, float], scaling: str) -> Verdict:
    try:
        return certificate_verdict(account().sample.scaled(scaling), *pair)
    except InputError as error:
        return Verdict(None, str(error))


def _table(answered: Sequence[tuple[str, Sequence[Verdict]]]) -> str:
    """A row for each question. The file has a row for each scaling."""
    words = {True: "Yes. ", False: "No. ", None: ""}
    rows = [[question, *(words[each.holds] + each.text for each in both)] for question, both in answered]
    tones = [{"good": "good", "warn": "bad", "note": ""}[_tone(both)] for _, both in answered]
    file = zip(["Data", *_SCALINGS.values()], *rows, strict=True)
    return panels.text_table(["Question", *_SCALINGS.values()], rows, tones, file)


def _weights(sem: LinearSEM, scaling: str) -> list[tuple[str, float]]:
    try:
        weights = sem.weights if scaling == "raw" else standardized_weights(sem)
    except InputError:
        return []  # The verdicts say why.
    names = short_names(sem.names, _LABEL_LENGTH)
    return [(f"{names[i]}→{names[j]}", float(weights[i, j])) for i, j in np.argwhere(sem.weights)]
