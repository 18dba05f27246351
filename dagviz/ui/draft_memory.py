"""The course that a user is writing. Their browser keeps it, through a reload and a restart of the server.

Each change has a stamp. A browser that holds one from another session or tab hands it over before it takes
anything, so nothing is written over unseen.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

import streamlit as st

from dagviz.errors import InputError
from dagviz.lessons.course import Course
from dagviz.lessons.draft import Draft, Entry, write
from dagviz.ui import components, show, state

_UNDO_STEPS = 30


class _Memory:
    def __init__(self) -> None:
        self.draft, self.session = Draft(), uuid4().hex
        self.ready, self.stamp, self.taken, self.typed_at = False, "", "", 0
        self.blocked = False
        self.edition = uuid4().hex[:8]
        self.past: list[str] = []
        self.arrivals: list[Entry] = []


def _memory() -> _Memory:
    if "draft" not in st.session_state:
        st.session_state.draft = _Memory()
    return st.session_state.draft


def draft() -> Draft:
    return _memory().draft


def finished() -> Course:
    """The draft's lessons that can be shown as they are."""
    return state.memo("draft-course", repr(draft().document()), draft().complete_part)


def is_recalled() -> bool:
    return _memory().ready


@contextmanager
def changing(undoable: bool = True) -> Iterator[Draft]:
    """For callbacks. A refused change leaves the draft alone, and the page says why."""
    memory = _memory()
    before = memory.draft.text()
    try:
        yield memory.draft
    except InputError as error:
        memory.draft = Draft.parse(before)
        return state.refuse(error)
    if memory.draft.text() != before:
        memory.past = [*memory.past, *([before] if undoable else [])][-_UNDO_STEPS:]
        memory.stamp = f"{memory.session} {uuid4().hex}"


def replace(new: Draft, undoable: bool = True) -> None:
    with changing(undoable):
        _memory().draft, _memory().edition = new, uuid4().hex[:8]


def can_undo() -> bool:
    return bool(_memory().past)


def undo() -> None:
    if past := _memory().past:
        replace(Draft.parse(past.pop()), undoable=False)


def add_when_recalled(entry: Entry) -> None:
    """From another page, where this session may not have the browser's draft yet."""
    _memory().arrivals.append(entry)


def widget_key(*parts: str) -> str:
    """A replaced draft gets new widgets. The old ones' values may still arrive, and would pass for edits."""
    return "__".join([*parts, _memory().edition])


def field_key(entry_id: str, name: str) -> str:
    """The browser keeps what is being typed in a widget with such a key. The course's title has no id."""
    return widget_key("field", entry_id, name)


def write_field(key: str, text: str) -> None:
    entry_id, name = key.split("__")[1:3]
    with changing() as changed:
        if entry := changed.named(entry_id):
            write(entry, name, text)
        elif not entry_id:
            changed.title = text


def exchange() -> None:
    memory = _memory()
    while memory.ready and memory.arrivals:
        with changing() as changed:
            changed.add(memory.arrivals.pop(0))
    data = {name: getattr(memory, name) for name in ("session", "ready", "stamp", "taken", "typed_at")}
    data |= {"text": memory.draft.text(), "page": st.session_state.page}
    components.mount("web/draft-memory", "draft-memory", data, recall=_recall)
    if memory.blocked and st.session_state.page == "course":
        show.say(
            "This browser blocks storage, so a reload loses the course that you are writing. Save the course "
            "file before you leave.",
            "warn",
        )


def _recall(sent: dict[str, Any]) -> None:
    memory, kept, typed = _memory(), sent["kept"], sent["typed"]
    if kept and kept["stamp"] != memory.taken and not kept["stamp"].startswith(memory.session):
        try:
            replace(Draft.parse(kept["text"]), undoable=bool(memory.draft.entries))
        except InputError as error:
            state.refuse(
                InputError(
                    f"The draft that this browser kept cannot be opened. {error} If you change anything on "
                    "the Course page, the new draft replaces the kept one."
                )
            )
        memory.stamp = memory.taken = kept["stamp"]
    if typed and typed["at"] != memory.typed_at:
        write_field(typed["key"], typed["text"])
        memory.typed_at = typed["at"]
    memory.blocked, memory.ready = bool(sent.get("blocked")), True
