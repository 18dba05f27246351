"""The editor's Python half, which owns the graph.

Streamlit merges messages that arrive together. So the browser numbers its edits and sends all that
are unacknowledged each time, and each number is applied here once.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from dagviz.errors import InputError
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.live import canvas_plans
from dagviz.figures.svg import graph_svg
from dagviz.io.csv_export import write_csv
from dagviz.models import edits
from dagviz.models.diagram import Diagram
from dagviz.ui import export, show, state

_EDITS: dict[str, Callable[..., Diagram]] = {
    "add_node": edits.add_node,
    "rename_node": edits.rename_node,
    "move_node": edits.move_node,
    "set_noise": edits.set_noise,
    "delete_node": edits.delete_node,
    "add_edge": edits.add_edge,
    "set_weight": edits.set_weight,
    "move_edge": edits.move_edge,
    "delete_edge": edits.delete_edge,
    "tidy": edits.tidy,
    "clear": edits.clear,
}
_TRAVELS = {"undo": "past", "redo": "future"}


@dataclass
class _Receipt:
    sender: str = ""
    """Each mounting of the editor counts from 1, under its own name."""
    done: int = 0
    refusal: str = ""
    refused_on: Diagram | None = None


def _receipt() -> _Receipt:
    return st.session_state.setdefault("editor_receipt", _Receipt())


def _apply(kind: str, arguments: list[Any]) -> None:
    if kind in _TRAVELS:
        state.travel(_TRAVELS[kind])
    else:
        scenario = state.scenario()
        state.set_scenario(replace(scenario, diagram=_EDITS[kind](scenario.diagram, *arguments)))


def _receive(message: dict[str, Any]) -> None:
    receipt = _receipt()
    if receipt.sender != message["sender"]:
        receipt.sender, receipt.done = message["sender"], 0
    if message["edits"][0]["number"] > receipt.done:
        receipt.refusal = ""  # the browser has had it
    for edit in message["edits"]:
        if edit["number"] > receipt.done:
            try:
                _apply(edit["kind"], edit["values"])
            except InputError as error:
                receipt.refusal = str(error)
            receipt.done = edit["number"]
    receipt.refused_on = state.scenario().diagram


def render(mode: str) -> None:
    """`mode` is "draw" or "table". They share one component, so a switch drops no waiting edit."""
    diagram, receipt = state.scenario().diagram, _receipt()
    if state.hidden("model"):
        return _show_locked(mode, diagram)
    drawn = mode == "draw"
    nodes = zip(diagram.names, diagram.noise_variances, diagram.positions, strict=True)
    data = {
        "mode": mode,
        "nodes": [{"name": name, "noise": noise, "place": place} for name, noise, place in nodes],
        "edges": [{"from": i, "to": j, "weight": weight} for i, j, weight in diagram.edges],
        "plans": state.memo("editor.plans", diagram, lambda: canvas_plans(_drawing(diagram)))
        if drawn
        else [],
        "emptiest": edits.emptiest_place(diagram),
        "can": {kind: bool(state.history(direction)) for kind, direction in _TRAVELS.items()},
        "sender": receipt.sender,
        "done": receipt.done,
        "refusal": receipt.refusal if receipt.refused_on is diagram else "",
    }
    export.mount("build/editor", "editor", data, _offer, edits=_receive)


def _show_locked(mode: str, diagram: Diagram) -> None:
    """For a teacher's link: the model, with nothing that edits it."""
    if mode == "draw":
        cards = [panels.card(graph_svg(_drawing(diagram)))]
    else:
        cards = [panels.card(panels.text_table(*table)) for table in _tables(diagram).values()]
    show.picture("locked-model", panels.row(cards, 58))


def _tables(diagram: Diagram) -> dict[str, tuple[list[str], list[tuple[str | float, ...]]]]:
    names = diagram.names
    return {
        "edges.csv": (
            ["from", "to", "weight"],
            [(names[i], names[j], weight) for i, j, weight in diagram.edges],
        ),
        "nodes.csv": (["node", "noise variance"], list(zip(names, diagram.noise_variances, strict=True))),
    }


def _offer(_: object) -> export.Offer:
    diagram = state.scenario().diagram
    tables = {filename: write_csv(*table) for filename, table in _tables(diagram).items()}
    return export.Offer(_drawing(diagram), tables)


def _drawing(diagram: Diagram) -> Drawing:
    return Drawing(diagram.sem.weights, diagram.names, diagram.positions, diagram.sem.noise_variances)
