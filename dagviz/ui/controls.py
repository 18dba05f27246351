"""Widgets whose values live in the scenario, so that they survive page switches, links and files.

Each is bound to a `Setting` of `models/settings.py`. A saved value that a widget cannot take gives way to the
setting's default.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import streamlit as st

from dagviz.models.setting import Setting
from dagviz.models.settings import BUILD_VIEW, DATA_NOISE, MODEL_FAMILY, PRESENTER
from dagviz.ui import state, streamlit_internals

T = TypeVar("T")
Number = TypeVar("Number", int, float)
_MODEL_CONTROLS = (MODEL_FAMILY, DATA_NOISE, BUILD_VIEW)
_folded = ContextVar("folded", default=False)


def put(widget: Callable[..., Any], name: str, value: Any, **options: Any) -> Any:
    """Draw a widget with this key that shows `value`, without fighting a user who is still moving it."""
    # On a new page the widget is a new one, though the old one's value is still in the session.
    renewed = _relabelled(name, options) | bool(st.session_state.get("arriving"))
    if renewed or name not in st.session_state or st.session_state[name] != value:
        st.session_state[name] = value
    st.session_state.setdefault("shown", {})[name] = value
    # Also as its default, or a widget that mounts after this run starts blank and sends that back.
    # One does whenever its popover opens, or its code is slow to reach the browser.
    if widget == st.selectbox:
        options["index"] = options["options"].index(value) if value in options["options"] else None
    else:
        options["default" if widget in (st.segmented_control, st.multiselect, st.pills) else "value"] = value
    return widget(key=name, **options)


def _relabelled(name: str, options: dict[str, Any]) -> bool:
    """The browser knows a choice by its label, and keeps the old one until it is sent the value again."""
    labels = list(map(options.get("format_func", str), options.get("options", ())))
    known = st.session_state.setdefault("labels", {})
    before, known[name] = known.get(name, labels), labels
    return before != labels


def moved(name: str) -> bool:
    """For the callback of a widget that was `put`: whether the user has changed it.

    A run that follows hard on a change of page also calls back for the old page's untouched widgets.
    """
    shown = st.session_state.shown
    before = shown[name]
    shown[name] = st.session_state.get(name, before)
    return shown[name] != before


def _left_out(setting: Setting[Any]) -> bool:
    if setting in _MODEL_CONTROLS and state.hidden("model"):
        return True
    return setting != PRESENTER and state.hidden("controls")


def _widget_name(setting: Setting[Any]) -> str:
    return setting.key.replace(".", "-")


def entered(setting: Setting[T]) -> T:
    """For a button's callback: what the setting's widget holds now, which may not be saved yet."""
    return st.session_state[_widget_name(setting)]


def _bound(widget: Callable[..., Any], setting: Setting[T], value: T, **options: Any) -> T:
    """Show `value`, and save what the user makes of it."""
    if _folded.get() or _left_out(setting):
        return value
    _put_saved(widget, setting, list(value) if isinstance(value, tuple) else value, **options)
    return value


def _put_saved(widget: Callable[..., Any], setting: Setting[Any], value: Any, **options: Any) -> Any:
    name = _widget_name(setting)

    def store() -> None:
        if moved(name):
            state.set_setting(setting, entered(setting))

    return put(widget, name, value, on_change=store, **options)


def toggle(setting: Setting[bool], label: str, **options: Any) -> bool:
    return _bound(st.toggle, setting, state.scenario().value(setting), label=label, **options)


def _ranged(
    widget: Callable[..., Any], setting: Setting[Number], low: Number, high: Number, **options: Any
) -> Number:
    saved = state.scenario().value(setting)
    value = saved if low <= saved <= high else setting.usual
    return _bound(widget, setting, value, min_value=low, max_value=high, **options)


def number(setting: Setting[Number], label: str, low: Number, high: Number, **options: Any) -> Number:
    return _ranged(st.number_input, setting, low, high, label=label, **{"width": 150, **options})


def slider(setting: Setting[Number], label: str, low: Number, high: Number, **options: Any) -> Number:
    return _ranged(st.slider, setting, low, high, label=label, **options)


def _one_of(widget: Callable[..., Any], setting: Setting[T], choices: Mapping[T, str], **options: Any) -> T:
    choices = dict(choices)  # Streamlit keeps the labels' look-up past this run
    value = state.scenario().choice(setting, choices)
    return _bound(widget, setting, value, options=list(choices), format_func=choices.get, **options)


def select(setting: Setting[T], label: str, choices: Mapping[T, str], **options: Any) -> T:
    """A drop-down list. Its labels are plain text, so they may be users' names."""
    width, longest = options.pop("width", 220), max(map(len, choices.values()), default=0)
    if isinstance(width, int) and longest > 22:  # or names that differ only at the end are cut alike
        width = max(width, min(9 * longest + 30, 640))
    return _one_of(st.selectbox, setting, choices, label=label, width=width, **options)


def segments(setting: Setting[T], label: str, choices: Mapping[T, str], **options: Any) -> T:
    """A row of buttons. Its labels are Markdown."""
    return _one_of(st.segmented_control, setting, choices, label=label, required=True, **options)


def steps(setting: Setting[T], label: str, choices: Mapping[T, str], **options: Any) -> T:
    """A slider over listed values."""
    return _one_of(st.select_slider, setting, choices, label=label, **options)


def _some_of(
    widget: Callable[..., Any], setting: Setting[tuple[T, ...]], choices: Mapping[T, str], **options: Any
) -> tuple[T, ...]:
    saved = state.scenario().setting(setting)
    value = saved if isinstance(saved, tuple) and all(item in choices for item in saved) else setting.usual
    return _bound(widget, setting, value, options=list(choices), format_func=choices.get, **options)


def several(
    setting: Setting[tuple[T, ...]], label: str, choices: Mapping[T, str], **options: Any
) -> tuple[T, ...]:
    return _some_of(st.multiselect, setting, choices, label=label, **options)


def pills(
    setting: Setting[tuple[T, ...]], label: str, choices: Mapping[T, str], **options: Any
) -> tuple[T, ...]:
    """Buttons that each switch on and off. Their labels are Markdown."""
    return _some_of(st.pills, setting, choices, label=label, selection_mode="multi", **options)


def view(setting: Setting[str], choices: Mapping[str, str]) -> str:
    """The page's switch between views. Only the chosen view is computed."""
    return segments(setting, "View", choices, label_visibility="collapsed", wrap=True)


@contextmanager
def drawer(label: str, key: str, disabled: bool = False) -> Iterator[None]:
    """A popover of controls. While it is closed they give their values, and cost no widgets."""
    panel = st.popover(label, key=key, on_change="rerun", disabled=disabled)
    token = _folded.set(not panel.open)
    try:
        with panel:
            yield
    finally:
        _folded.reset(token)


def section(setting: Setting[bool], label: str) -> Any:
    """An expander that links and reloads keep open. Fill it only if it is `.open`."""

    def expander(value: bool, **options: Any) -> Any:
        # Its state comes from the session. With `value` as its default, each click would make a new widget.
        return st.expander(label, **options)

    return _put_saved(expander, setting, state.scenario().value(setting))


def bar(name: str = "main", essential: bool = False) -> Any:
    """A row of controls. Where a link hides them, nothing in it is sent to the browser.

    An `essential` row stays, for its text and its plain buttons, and loses only this module's widgets.
    """
    if state.hidden("controls") and not essential:
        return streamlit_internals.nowhere()
    return st.container(horizontal=True, vertical_alignment="bottom", key=f"controls-{name}")
