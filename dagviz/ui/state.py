"""One user's state. Nothing here is shared between sessions; `tab_memory` makes the work outlive one."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
import streamlit as st

from dagviz.errors import InputError
from dagviz.figures.drawing import Drawing
from dagviz.figures.geometry.scene import Places
from dagviz.graphs.layout import layout
from dagviz.models.diagram import Diagram
from dagviz.models.history import UNDO_STEPS, Step
from dagviz.models.linear import LinearSEM
from dagviz.models.scenario import Scenario, Settings, outdated_settings
from dagviz.models.setting import Lifetime, Setting
from dagviz.models.settings import HIDE, PRESENTER, ending_with
from dagviz.models.study import Study, Upload

T = TypeVar("T")


def scenario() -> Scenario:
    if "scenario" not in st.session_state:
        st.session_state.scenario = Scenario()
    return st.session_state.scenario


def set_scenario(new: Scenario) -> None:
    """A change of the diagram can be undone on the Build page, and ends the old model's settings."""
    left = scenario()
    if new.diagram == left.diagram:
        st.session_state.scenario = new
        return
    whole = replace(left, diagram=new.diagram) != new
    outdated = () if upload() else outdated_settings(left.diagram, new.diagram)
    inherited = left.settings_among(outdated)
    _advance(replace(new, settings=tuple(s for s in new.settings if s not in inherited)), whole)


def open_scenario(new: Scenario) -> None:
    """Replace the scenario and any upload, as a file or a lesson does. Undo brings the scenario back."""
    if new != scenario():
        _advance(new, whole=True)
    st.session_state.upload = st.session_state.freed_upload = None


def drawn_scenario() -> Scenario:
    """The scenario without what was chosen for an upload, to be kept or passed on without that upload."""
    return scenario().without_settings(ending_with(Lifetime.DATA)) if upload() else scenario()


def _advance(new: Scenario, whole: bool) -> None:
    left, past, future = drawn_scenario(), history("past"), history("future")
    st.session_state.scenario = new  # the last use of the session, for the reason given in `travel`
    past[:] = [*past, Step(left, whole)][-UNDO_STEPS:]
    future.clear()


def update(**changes: Any) -> None:
    """Change fields of the scenario. A refused change leaves it alone, and the page says why."""
    try:
        set_scenario(replace(scenario(), **changes))
    except InputError as error:
        refuse(error)


def load_diagram(diagram: Diagram) -> None:
    """Start on another model, and on its simulated data."""
    try:
        new = replace(scenario(), diagram=diagram)
    except InputError as error:
        return refuse(error)
    if diagram != scenario().diagram:
        _advance(new.without_settings(ending_with(Lifetime.GRAPH)), whole=False)
    set_upload(None)


def set_setting(setting: Setting[T], value: T | None) -> None:
    """None brings back the default. A refused value leaves the scenario alone, and the page says why."""
    try:
        st.session_state.scenario = scenario().with_setting(setting, value)
    except InputError as error:
        refuse(error)


def history(direction: str) -> list[Step]:
    """The steps in the "past" or the "future", nearest last."""
    return st.session_state.setdefault(direction, [])


def travel(direction: str) -> None:
    """Undo with "past", redo with "future"."""
    # Fetched first: a newer run can stop this one at any use of the session, and must not find half a step.
    ahead, behind = history(direction), history("future" if direction == "past" else "past")
    if ahead:
        now, left = scenario(), drawn_scenario()
        try:
            new = ahead[-1].taken_from(now)
        except InputError as error:
            return refuse(error)
        if upload():
            new = new.with_settings_of(now, ending_with(Lifetime.DATA))
        st.session_state.scenario = new
        behind.append(Step(left, ahead.pop().whole))


def refuse(error: InputError) -> None:
    """For callbacks: show this message at the top of the page, once."""
    st.session_state.refusal = str(error)


def upload() -> Upload | None:
    return st.session_state.get("upload")


def set_upload(new: Upload | None) -> None:
    """Other data end the settings that belonged to the old ones."""
    outdated = _outdated_by(new)
    st.session_state.upload, st.session_state.freed_upload = new, None
    if outdated:
        st.session_state.scenario = scenario().without_settings(outdated)


def _outdated_by(new: Upload | None) -> Settings:
    old = upload()
    if freed := freed_upload():
        return () if new and new.filename == freed.filename else ending_with(Lifetime.DATA)
    if old is None or new is None:
        return () if old is new else ending_with(Lifetime.DATA)
    if (old.filename, old.table.names) != (new.filename, new.table.names):
        return ending_with(Lifetime.DATA)
    if not np.array_equal(np.asarray(old.reference), np.asarray(new.reference)):
        return ending_with(Lifetime.GRAPH)
    return () if old.table is new.table else ending_with(Lifetime.NUMBERS)


class UploadName(NamedTuple):
    filename: str
    with_reference: bool
    with_knowledge: bool


def freed_upload() -> UploadName | None:
    """The upload that ended with this tab's last session, until the user gives it again or declines."""
    return st.session_state.get("freed_upload")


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
        diagram = scenario().diagram
        return tuple(diagram.positions[node] for node in diagram.observed)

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
    return scenario().value(PRESENTER)


def hidden(part: Literal["model", "controls", "pages"]) -> bool:
    """Whether a teacher's link leaves out the model's controls, the pages' controls or the other pages."""
    return part in scenario().value(HIDE)
