"""Widgets whose values live in the draft."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from dagviz.errors import InputError
from dagviz.lessons import reading
from dagviz.lessons.course import Item
from dagviz.lessons.draft import Draft, Entry, problem
from dagviz.ui import controls, draft_memory, show


def _commit_texts() -> None:
    """A click arrives with the field that it took the focus from, and their callbacks run in either order."""
    for key in [key for key in st.session_state.get("shown", {}) if key.startswith("field__")]:
        if controls.moved(key):
            draft_memory.write_field(key, st.session_state[key])


def edit(change: Callable[[Draft], object], undoable: bool = True) -> Callable[[], None]:
    """The callback that makes this change."""

    def callback() -> None:
        _commit_texts()
        with draft_memory.changing(undoable) as draft:
            change(draft)

    return callback


def edit_entry(entry: Entry, change: Callable[[Entry], object]) -> Callable[[], None]:
    """By its id, since the draft may have been replaced before the click."""
    return edit(lambda draft: (now := draft.named(entry["id"])) and change(now))


def text(entry_id: str, name: str, label: str, value: str, long: bool = False, **options: Any) -> None:
    widget = partial(st.text_area, height="content") if long else st.text_input
    key = draft_memory.field_key(entry_id, name)
    controls.put(widget, key, value, label=label, on_change=_commit_texts, **options)


def value(
    widget: Callable[..., Any], entry: Entry, name: str, label: str, default: Any, **options: Any
) -> None:
    key = draft_memory.widget_key("value", entry["id"], name)

    def store(now: Entry) -> None:
        if controls.moved(key) and st.session_state[key] is not None:
            now[name] = st.session_state[key]

    shown = entry.get(name, default)
    controls.put(widget, key, shown, label=label, on_change=edit_entry(entry, store), **options)


def prose(entry: Entry, name: str, label: str, long: bool = True, **options: Any) -> None:
    text(entry["id"], name, label, entry.get(name, ""), long, max_chars=reading.MAX_TEXT, **options)


def whole(entry: Entry, name: str, label: str, default: int, low: int, high: int) -> None:
    value(st.number_input, entry, name, label, default, min_value=low, max_value=high, width=130)


def heading(entry: Entry) -> None:
    with st.container(horizontal=True):
        text(entry["id"], "title", "Title", entry.get("title", ""), max_chars=reading.MAX_TITLE)
        whole(entry, "day", "Day", 1, 1, reading.MAX_DAY)


def identity(entry: Entry) -> None:
    """With a button of its own, since the other widgets of the form know the lesson by its id."""
    key = draft_memory.widget_key("id", entry["id"])

    def rename(changed: Draft) -> None:
        if now := changed.named(entry["id"]):
            try:
                changed.rename(now, st.session_state.get(key, entry["id"]).strip())
            except InputError as error:  # said beside the field, since the top of the page is out of sight
                st.session_state.id_refusal = str(error)

    with st.expander(show.literal(f"Id: {entry['id']}"), key="course-id"):
        show.caption(
            "Links and saved votes know this lesson by its id. If you change the id, links that you have "
            "handed out no longer open the lesson, and votes that were cast under the old id no longer count "
            "for it. To get both back, restore the old id."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = "Id, in small letters, digits and hyphens"
            st.text_input(label, entry["id"], key=key, max_chars=reading.MAX_NAME)
            st.button("Change the id", on_click=edit(rename))
        if refusal := st.session_state.pop("id_refusal", None):
            show.say(refusal, "error")


def finished(entry: Entry) -> Item | None:
    """The entry as it is read. If it cannot be yet, the page says why."""
    if (item := draft_memory.finished().named(entry["id"])) is None:
        show.say(f"Not finished yet. {problem(entry)}")
    return item
