"""One user's state. Nothing here is shared between sessions, and all of it ends with the session."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from dagviz.errors import InputError
from dagviz.figures.drawing import Drawing, Places
from dagviz.graphs.layout import layout
from dagviz.models.diagram import Diagram
from dagviz.models.linear import LinearSEM
from dagviz.models.scenario import Scenario
from dagviz.models.study import Study, Upload

T = TypeVar("T")
_UNDO_STEPS = 100


def scenario() -> Scenario:
    if "scenario" not in st.session_state:
        st.session_state.scenario = Scenario()
    return st.session_state.scenario


def set_scenario(new: Scenario) -> None:
    """Any change of the diagram can be undone on the Build page."""
    left, past, future = scenario(), history("past"), history("future")
    st.session_state.scenario = new  # the last use of the session, for the reason given in `travel`
    if new.diagram != left.diagram:
        past[:] = [*past, left.diagram][-_UNDO_STEPS:]
        future.clear()


def update(**changes: Any) -> None:
    """Change fields of the scenario. A refused change leaves it alone, and the page says why."""
    try:
        set_scenario(replace(scenario(), **changes))
    except InputError as error:
        refuse(error)


def load_diagram(diagram: Diagram) -> None:
    """Start on another model, and on its simulated data."""
    update(diagram=diagram)
    set_upload(None)


def set_setting(key: str, value: Any) -> None:
    st.session_state.scenario = scenario().with_setting(key, value)


def history(direction: str) -> list[Diagram]:
    """The diagrams in the "past" or the "future", nearest last."""
    return st.session_state.setdefault(direction, [])


def travel(direction: str) -> None:
    """Undo with "past", redo with "future"."""
    # Fetched first: a newer run can stop this one at any use of the session, and must not find half a step.
    ahead, behind = history(direction), history("future" if direction == "past" else "past")
    if ahead:
        left = scenario()
        try:
            st.session_state.scenario = replace(left, diagram=ahead[-1])
        except InputError as error:
            return refuse(error)
        ahead.pop()
        behind.append(left.diagram)


def refuse(error: InputError) -> None:
    """For callbacks: show this message at the top of the page, once."""
    st.session_state.refusal = str(error)


def upload() -> Upload | None:
    return st.session_state.get("upload")


def set_upload(new: Upload | None) -> None:
    st.session_state.upload = new


def memo(slot: str, key: Hashable, compute: Callable[[], T]) -> T:
    """The latest result in each named slot, recomputed when its key changes. So caches are bounded."""
    slots = st.session_state.setdefault("memos", {})
    if slot not in slots or slots[slot][0] != key:
        slots[slot] = key, compute()
    return slots[slot][1]


def study() -> Study:
    return memo("study", Study.key_of(scenario(), upload()), lambda: Study(scenario(), upload()))


def positions() -> Places:
    """Where each of the study's variables stands, in every drawing."""
    if (uploaded := upload()) is None:
        return scenario().diagram.positions

    def place() -> Places:
        graph = np.zeros((study().p,) * 2) if uploaded.reference is None else uploaded.reference
        return tuple((float(x), float(y)) for x, y in uploaded.positions or layout(graph))

    return memo("positions", uploaded, place)


def drawing(graph: np.ndarray | LinearSEM, **details: Any) -> Drawing:
    """A graph or a model on the study's variables."""
    if isinstance(graph, LinearSEM):
        return Drawing(graph.weights, study().names, positions(), graph.noise_variances, **details)
    return Drawing(graph, study().names, positions(), **details)


def presenting() -> bool:
    return scenario().setting("presenter") is True
