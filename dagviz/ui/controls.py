"""Widgets whose values live in the scenario, so that they survive page switches, links and files.

A key is a field of the scenario, such as "n", or else a setting, such as "solver.method". Keys are part
of the saved format. A saved value that a widget cannot take gives way to the widget's default.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import streamlit as st

from dagviz.models.scenario import SCENARIO_FIELDS
from dagviz.ui import state, streamlit_internals

T = TypeVar("T")
Number = TypeVar("Number", int, float)
_MODEL_CONTROLS = ("family", "data.noise", "build.view")
_folded = ContextVar("folded", default=False)


def put(widget: Callable[..., Any], name: str, value: Any, **options: Any) -> None:
    """Draw a widget with this key that shows `value`, without fighting a user who is still moving it."""
    # On a new page the widget is a new one, though the old one's value is still in the session.
    if st.session_state.get("arriving") or name not in st.session_state or st.session_state[name] != value:
        st.session_state[name] = value
    st.session_state.setdefault("shown", {})[name] = value
    # Also as its default, or a widget that mounts after this run starts blank and sends that back.
    # One does whenever its popover opens, or its code is slow to reach the browser.
    if widget == st.selectbox:
        options["index"] = options["options"].index(value) if value in options["options"] else None
    else:
        options["default" if widget in (st.segmented_control, st.multiselect, st.pills) else "value"] = value
    widget(key=name, **options)


def moved(name: str) -> bool:
    """For the callback of a widget that was `put`: whether the user has changed it.

    A run that follows hard on a change of page also calls back for the old page's untouched widgets.
    """
    shown = st.session_state.shown
    before = shown[name]
    shown[name] = st.session_state.get(name, before)
    return shown[name] != before


def _left_out(key: str) -> bool:
    if key in _MODEL_CONTROLS and state.hidden("model"):
        return True
    return key != "presenter" and state.hidden("controls")


def _bound(
    widget: Callable[..., Any], key: str, default: Any, valid: Callable[[Any], bool], **options: Any
) -> Any:
    saved = (
        getattr(state.scenario(), key) if key in SCENARIO_FIELDS else state.scenario().setting(key, default)
    )
    value = saved if valid(saved) else default
    if _folded.get() or _left_out(key):
        return value
    name = key.replace(".", "-")

    def store() -> None:
        if not moved(name):
            return
        if key in SCENARIO_FIELDS:
            state.update(**{key: st.session_state[name]})
        else:
            state.set_setting(key, st.session_state[name])

    put(widget, name, list(value) if isinstance(value, tuple) else value, on_change=store, **options)
    return value


def toggle(key: str, label: str, default: bool = False, **options: Any) -> bool:
    return _bound(st.toggle, key, default, lambda value: isinstance(value, bool), label=label, **options)


def _ranged(
    widget: Callable[..., Any], key: str, default: Number, low: Number, high: Number, **options: Any
) -> Number:
    def valid(value: Any) -> bool:
        return type(value) is type(default) and low <= value <= high

    return _bound(widget, key, default, valid, min_value=low, max_value=high, **options)


def number(key: str, label: str, default: Number, low: Number, high: Number, **options: Any) -> Number:
    return _ranged(st.number_input, key, default, low, high, label=label, **{"width": 150, **options})


def slider(key: str, label: str, default: Number, low: Number, high: Number, **options: Any) -> Number:
    return _ranged(st.slider, key, default, low, high, label=label, **options)


def _one_of(
    widget: Callable[..., Any], key: str, choices: Mapping[T, str], default: T | None, **options: Any
) -> T:
    choices = dict(choices)  # Streamlit keeps the labels' look-up past this run
    first = next(iter(choices)) if default is None else default
    return _bound(
        widget, key, first, choices.__contains__, options=list(choices), format_func=choices.get, **options
    )


def select(key: str, label: str, choices: Mapping[T, str], default: T | None = None, **options: Any) -> T:
    """A drop-down list. Its labels are plain text, so they may be users' names."""
    width, longest = options.pop("width", 220), max(map(len, choices.values()), default=0)
    if isinstance(width, int) and longest > 22:  # or names that differ only at the end are cut alike
        width = max(width, min(9 * longest + 30, 640))
    return _one_of(st.selectbox, key, choices, default, label=label, width=width, **options)


def segments(key: str, label: str, choices: Mapping[T, str], default: T | None = None, **options: Any) -> T:
    """A row of buttons. Its labels are Markdown."""
    return _one_of(st.segmented_control, key, choices, default, label=label, required=True, **options)


def steps(key: str, label: str, choices: Mapping[T, str], default: T | None = None, **options: Any) -> T:
    """A slider over listed values."""
    return _one_of(st.select_slider, key, choices, default, label=label, **options)


def several(
    key: str, label: str, choices: Mapping[T, str], default: Sequence[T], **options: Any
) -> tuple[T, ...]:
    def valid(value: Any) -> bool:
        return isinstance(value, tuple) and all(item in choices for item in value)

    options = {"options": list(choices), "format_func": choices.get, **options}
    return _bound(st.multiselect, key, tuple(default), valid, label=label, **options)


def pills(key: str, label: str, choices: Mapping[T, str], **options: Any) -> tuple[T, ...]:
    """Buttons that each switch on and off, all off at first. Their labels are Markdown."""

    def valid(value: Any) -> bool:
        return isinstance(value, tuple) and all(item in choices for item in value)

    options = {"options": list(choices), "format_func": choices.get, "selection_mode": "multi", **options}
    return _bound(st.pills, key, (), valid, label=label, **options)


def view(page: str, choices: Mapping[str, str]) -> str:
    """The page's switch between views. Only the chosen view is computed."""
    return segments(f"{page}.view", "View", choices, label_visibility="collapsed", wrap=True)


@contextmanager
def drawer(label: str, key: str) -> Iterator[None]:
    """A popover of controls. While it is closed they give their values, and cost no widgets."""
    panel = st.popover(label, key=key, on_change="rerun")
    token = _folded.set(not panel.open)
    try:
        with panel:
            yield
    finally:
        _folded.reset(token)


def bar(name: str = "main", essential: bool = False) -> Any:
    """A row of controls. Where a link hides them, nothing in it is sent to the browser.

    An `essential` row stays, for its text and its plain buttons, and loses only this module's widgets.
    """
    if state.hidden("controls") and not essential:
        return streamlit_internals.nowhere()
    return st.container(horizontal=True, vertical_alignment="bottom", key=f"controls-{name}")
