"""The log sliders for λ and δ, which every page shares through the scenario."""

from typing import Any

import streamlit as st

from dagviz.errors import InputError
from dagviz.io.csv_export import write_csv
from dagviz.models.scenario import DELTA_RANGE, LAM_RANGE, PAPER_PAIR
from dagviz.scores.edge_count import small_enough_pair
from dagviz.ui import export, state


def penalty_sliders() -> None:
    """One row: both sliders, the price, and buttons for the paper's pair and a small enough one."""
    mount_with_sliders("penalty-sliders")


def mount_with_sliders(name: str, **data: Any) -> None:
    """Mount a component that holds a PenaltyRow (assets/penalty-row.js), under its name as the key."""
    scenario = state.scenario()
    sliders = {
        "lam": scenario.lam,
        "delta": scenario.delta,
        "ranges": {"lam": LAM_RANGE, "delta": DELTA_RANGE},
        "stamp": st.session_state.get("pair_stamp"),
    }
    export.mount(name, name, sliders | data, _offer_table, pair=_set_pair)


def _offer_table(rows: list[list[str]]) -> export.Offer:
    return export.Offer(tables={"verdicts.csv": write_csv(rows[0], rows[1:])})


def _set_pair(request: dict[str, Any]) -> None:
    # Sent back, so that the browser knows which of its requests has been answered.
    st.session_state.pair_stamp = request.get("stamp")
    try:
        lam, delta = _requested_pair(request)
    except InputError as error:
        return state.refuse(error)
    state.update(lam=lam, delta=delta)


def _requested_pair(request: dict[str, Any]) -> tuple[float, float]:
    if request.get("preset") == "paper":
        return PAPER_PAIR
    if request.get("preset") == "small":
        return small_enough_pair(state.study().covariance)
    return float(request["lam"]), float(request["delta"])
