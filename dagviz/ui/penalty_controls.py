"""The log sliders for λ and δ, which every page shares through the scenario."""

from collections.abc import Hashable
from typing import Any

import streamlit as st

from dagviz.errors import InputError
from dagviz.models.scenario import DELTA_RANGE, LAM_RANGE, PAPER_PAIR
from dagviz.ui import components, show, state
from dagviz.ui.account import ask
from dagviz.verdicts.penalty_sentences import small_enough_sentence
from dagviz.verdicts.small_enough import small_enough


def penalty_sliders() -> None:
    """One row: both sliders, the price, and buttons for the paper's pair and a small enough one."""
    if not state.hidden("controls"):
        mount_with_sliders("web/penalty-sliders", "penalty-sliders")


def mount_with_sliders(name: str, key: str, **data: Any) -> None:
    """Mount a component that holds a PenaltyRow (ui/web/penalty-row.js)."""
    scenario = state.scenario()
    sliders = {
        "lam": scenario.lam,
        "delta": scenario.delta,
        "ranges": {"lam": LAM_RANGE, "delta": DELTA_RANGE},
        "stamp": st.session_state.get("pair_stamp"),
        "hidden": state.hidden("controls"),
    }
    components.mount(name, key, sliders | data, pair=_set_pair)
    # The place is held either way, or what follows would be remounted when the note comes and goes.
    with st.empty():
        _answer_small_enough()


def _set_pair(request: dict[str, Any]) -> None:
    if request.get("preset") == "small":
        # It takes a search, which a callback must not wait for.
        st.session_state.pair_wanted = _place(), request.get("stamp")
        return
    _acknowledge(request.get("stamp"))
    paper = request.get("preset") == "paper"
    lam, delta = PAPER_PAIR if paper else (float(request["lam"]), float(request["delta"]))
    state.update(lam=lam, delta=delta)


def _acknowledge(stamp: object) -> None:
    # Sent back, so that the browser knows which of its requests has been answered.
    st.session_state.pair_stamp, st.session_state.pair_wanted = stamp, None


def _place() -> Hashable:
    return state.study().key, state.scenario().lam, state.scenario().delta


def _answer_small_enough() -> None:
    if wanted := st.session_state.get("pair_wanted"):
        place, stamp = wanted
        if place == _place() and not st.session_state.get("arriving"):
            _choose_small_enough()
        _acknowledge(stamp)
        st.rerun()
    place, note = st.session_state.get("pair_note", (None, ""))
    if place == _place():
        show.caption(note)


def _choose_small_enough() -> None:
    try:
        found = ask("small-enough", (), "Looking for a λ and a δ that are small enough", small_enough)
    except InputError as error:
        return state.refuse(error)
    state.update(lam=found.lam, delta=found.delta)
    st.session_state.pair_note = _place(), small_enough_sentence(found, state.study().n)
