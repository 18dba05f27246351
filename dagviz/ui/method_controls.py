"""A choice among methods: a few stand in front, and the rest wait in groups behind "More methods"."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import streamlit as st

from dagviz.models.setting import Setting
from dagviz.ui import controls, show, state

_MORE = "More methods"
_SHORT_LIST = 5
# A method that is in no group stands in front, as a user's own learner does.
_GROUPS = {
    "Gradient descent": ("logll-notears", "logll-population", "notears", "golem", "rotation"),
    "Sort the variables, then regress": ("varsort", "r2sort", "lingam"),
    "Add and remove edges": ("ges",),
    "Search the orders of the variables": ("exact", "order-search", "exact-population", "exact-sample"),
}


def choose(setting: Setting[str], labels: Mapping[str, str], **options: Any) -> str:
    """One of `labels`, which maps methods' names to plain text. Call it inside a bar of controls."""
    chosen = state.scenario().choice(setting, labels)
    key = f"more-{setting.key}".replace(".", "-")

    def pick(name: str) -> None:
        state.set_setting(setting, name)
        st.session_state[key] = False

    front = _in_front(labels, (chosen, setting.default, next(iter(labels))))
    controls.select(setting, "Method", front, **options)
    if len(front) < len(labels) and not state.hidden("controls"):
        _behind(st.popover(_MORE, key=key, on_change="rerun"), key, labels, [chosen], pick)
    return chosen


def several(setting: Setting[tuple[str, ...]], labels: Mapping[str, str], **options: Any) -> tuple[str, ...]:
    """Any number of `labels`. The setting must have a default."""
    saved = state.scenario().value(setting)
    chosen = saved if set(saved) <= set(labels) else setting.usual
    key = f"more-{setting.key}".replace(".", "-")

    def switch(name: str) -> None:
        others = tuple(each for each in chosen if each != name)
        state.set_setting(setting, others if name in chosen else (*others, name))

    front = _in_front(labels, (*chosen, *setting.usual))
    controls.several(setting, "Methods", front, **options)
    if len(front) < len(labels) and not state.hidden("controls"):
        _behind(st.expander(_MORE, key=key, on_change="rerun"), key, labels, chosen, switch)
    return chosen


def _in_front(labels: Mapping[str, str], kept: Collection[str | None]) -> dict[str, str]:
    grouped = {name for names in _GROUPS.values() for name in names} if len(labels) > _SHORT_LIST else set()
    return {name: label for name, label in labels.items() if name in kept or name not in grouped}


def _behind(
    panel: Any, key: str, labels: Mapping[str, str], chosen: Collection[str], pick: Callable[[str], None]
) -> None:
    if not panel.open:
        return
    for heading, names in _GROUPS.items():
        if offered := [name for name in names if name in labels]:
            panel.caption(heading)
            row = panel.container(horizontal=True)
            for name in offered:
                row.button(
                    show.literal(labels[name]),
                    key=f"{key}-{name}",
                    icon=":material/check:" if name in chosen else None,
                    on_click=pick,
                    args=(name,),
                )
