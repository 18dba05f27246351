"""Which course a session sees, and whether it leads the class. The reader is loaded only when needed."""

import os
from typing import TYPE_CHECKING

import streamlit as st

from dagviz.lessons.course import Course, Exercise, Item, turned_to
from dagviz.models.scenario import Scenario
from dagviz.models.settings import LESSON_DRAFT, LESSON_ID
from dagviz.ui import site, state

if TYPE_CHECKING:
    from dagviz.classroom.room import Room

LEADER_COOKIE = "dagviz_leader"


def offered_pass() -> str | None:
    return st.session_state.get("leader_pass", st.context.cookies.get(LEADER_COOKIE))


def led_room() -> "Room | None":
    """The class, if this browser has given its secret. Ask at each use, and in each callback."""
    return site.room if site.room and site.room.secret.admits(offered_pass()) else None


def join_address() -> str:
    page = st.session_state.get("page", "")
    dashboard = os.environ.get(site.JOIN_ADDRESS) or (st.context.url or "").removesuffix(page)
    return f"{dashboard.rstrip('/')}/{site.JOIN_PAGE}"


def previewing() -> bool:
    return state.scenario().value(LESSON_DRAFT)


def course() -> Course:
    """The user's draft while they try it, or else the server's."""
    from dagviz.lessons.reading import built_in
    from dagviz.ui import draft_memory

    if previewing():
        return draft_memory.finished()
    return site.room.course if site.room else built_in()


def say_if_draft_differs(advice: str) -> None:
    """From the course that the class has, if this browser leads it."""
    if room := led_room():
        from dagviz.classroom.edits import draft_difference
        from dagviz.ui import draft_memory, show

        if difference := draft_difference(draft_memory.draft(), room.course):
            show.caption(f"{difference} {advice}")


def open_item(scenario: Scenario) -> Item | None:
    """A link to a built-in lesson opens it on any server."""
    if (wanted := scenario.saved(LESSON_ID)) is None:
        return None
    from dagviz.lessons.reading import built_in

    return course().named(wanted) or (None if previewing() else built_in().named(wanted))


def shareable(scenario: Scenario) -> Scenario | None:
    """Without the leader's own work on a held question. None if its model is a hidden one."""
    held = room.held() if (room := led_room()) else []
    hidden = [item.model.model_key for item in held if isinstance(item, Exercise) and item.model]
    if scenario.diagram.model_key in hidden:
        return None
    item = next((item for item in held if item.id == scenario.saved(LESSON_ID)), None)
    return turned_to(scenario, item) if item else scenario


def is_held(item: Item) -> bool:
    """Whether the answer must stay from this session. Its own draft holds nothing that it lacks."""
    return bool(site.room and not previewing() and not led_room() and site.room.holds(item))
