"""Applies the edits that Build's editor sends. The last of them may arrive after the user has left that page.

Streamlit merges messages that arrive together. So the browser numbers its edits and sends all that
are unacknowledged each time, and each number is applied here once.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from dagviz.errors import InputError
from dagviz.models import edits
from dagviz.models.diagram import Diagram
from dagviz.ui import state

_EDITS: dict[str, Callable[..., Diagram]] = {
    "add_node": edits.add_node,
    "rename_node": edits.rename_node,
    "move_node": edits.move_node,
    "set_noise": edits.set_noise,
    "set_hidden": edits.set_hidden,
    "delete_node": edits.delete_node,
    "add_edge": edits.add_edge,
    "set_weight": edits.set_weight,
    "move_edge": edits.move_edge,
    "delete_edge": edits.delete_edge,
    "tidy": edits.tidy,
    "clear": edits.clear,
}
TRAVELS = {"undo": "past", "redo": "future"}


@dataclass
class Receipt:
    sender: str = ""
    """Each loading of the dashboard counts from 1, under its own name."""
    done: int = 0
    refusal: str = ""
    refused_on: Diagram | None = None


def receipt() -> Receipt:
    return st.session_state.setdefault("editor_receipt", Receipt())


def _apply(kind: str, arguments: list[Any]) -> None:
    if kind in TRAVELS:
        state.travel(TRAVELS[kind])
    else:
        scenario = state.scenario()
        state.set_scenario(replace(scenario, diagram=_EDITS[kind](scenario.diagram, *arguments)))


def receive(message: dict[str, Any]) -> None:
    got = receipt()
    if got.sender != message["sender"]:
        got.sender, got.done = message["sender"], 0
    if message["edits"][0]["number"] > got.done:
        got.refusal = ""  # the browser has had it
    for edit in message["edits"]:
        if edit["number"] > got.done:
            try:
                _apply(edit["kind"], edit["values"])
            except InputError as error:
                got.refusal = str(error)
            got.done = edit["number"]
    got.refused_on = state.scenario().diagram


def receive_late(message: dict[str, Any]) -> None:
    """With the editor gone, the top of the page says what was refused."""
    receive(message)
    if refusal := receipt().refusal:
        state.refuse(InputError(f"Your last edit on the Build page was not made. {refusal}"))
        receipt().refusal = ""
