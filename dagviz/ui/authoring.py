"""What a course's author has on the other pages: making a lesson, changing its set-up, and the preview."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from dagviz.lessons.course import turned_to
from dagviz.lessons.route import LESSON_PAGES, PAGES
from dagviz.models.settings import COURSE_SETTING_UP, LESSON_DRAFT
from dagviz.ui import courses, show, state

_NO_UPLOAD = (
    "A lesson cannot use your upload, because a course file holds no data. Pick an example, or go to Build "
    "and choose “Simulate from this model”."
)


def _page() -> str:
    return st.session_state.get("page") or "start"


def _setting_up() -> str | None:
    return state.scenario().saved(COURSE_SETTING_UP)


def recall_draft() -> None:
    """On the pages that need it."""
    if _page() in ("course", "classroom") or courses.previewing() or _setting_up():
        from dagviz.ui import draft_memory  # here, so that the first page does not wait for the reader

        draft_memory.exchange()


def lesson_button(page_file: Callable[[str], Path]) -> None:
    if _page() not in LESSON_PAGES or state.hidden("pages"):
        return
    if st.button("Make this a lesson", icon=":material/school:", disabled=bool(state.upload())):
        from dagviz.lessons.draft import new_lesson
        from dagviz.ui import draft_memory

        draft_memory.add_when_recalled(new_lesson(state.scenario(), _page()))
        st.switch_page(page_file("course"))
    if state.upload():
        show.caption(_NO_UPLOAD)


def leave() -> None:
    """End the preview, and the change of a set-up."""
    left = turned_to(state.scenario(), None) if courses.previewing() else state.scenario()
    state.set_scenario(left.without_settings((LESSON_DRAFT, COURSE_SETTING_UP)))


def notices(page_file: Callable[[str], Path]) -> None:
    if _page() in ("course", "classroom") or not (courses.previewing() or _setting_up()):
        return
    from dagviz.lessons.draft import replace_set_up
    from dagviz.ui import draft_memory

    entry = draft_memory.draft().named(_setting_up())
    if state.presenting() and not entry:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="authoring"):
        if not entry:
            show.caption(
                f"You are previewing your course “{draft_memory.draft().title}”, as a student will see it."
            )
        elif state.upload():
            show.caption(_NO_UPLOAD)
        else:
            own = entry.get("page", "start")
            show.caption(
                f"You are setting up “{entry.get('title') or 'your lesson'}”, which opens the {PAGES[own]} "
                "page. Choose the model and settings that students should see."
            )
            # A model is drawn on Build, so being on another page is no wish to move the lesson there.
            offered = {own: "Keep this set-up"}
            if _page() in LESSON_PAGES:
                offered.setdefault(_page(), f"Keep it, and move the lesson to {PAGES[_page()]}")
            for page, label in offered.items():
                if st.button(label, type="primary" if page == own else "secondary"):
                    with draft_memory.changing():
                        replace_set_up(entry, state.scenario(), page)
                    st.switch_page(page_file("course"))
        if st.button("Back to writing"):
            st.switch_page(page_file("course"))
        if not entry:
            st.button("End the preview", on_click=leave)
