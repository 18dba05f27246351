"""The Course page's menus: what to add, what to open, and what to save."""

import re
from functools import partial

import streamlit as st

from dagviz.errors import InputError
from dagviz.lessons.course import EXERCISES, Course
from dagviz.lessons.draft import Draft, new_exercise, new_lesson
from dagviz.lessons.handout import handout
from dagviz.lessons.reading import MAX_BYTES, built_in, parse_course
from dagviz.lessons.writing import course_text
from dagviz.ui import courses, draft_memory, jobs, shell, show, state
from dagviz.ui.course import fields
from dagviz.ui.job_queue import Job


def _closing(menu: str) -> None:
    st.session_state[menu] = False


def new() -> None:
    """A lesson on the model of the other pages."""
    st.button(
        "New lesson",
        key="once-new",
        icon=":material/edit:",
        on_click=fields.edit(lambda draft: draft.add(new_lesson(state.drawn_scenario(), "paths", "lesson"))),
    )


def add() -> None:
    def added(entry: dict, changed: Draft) -> None:
        changed.add(entry)
        _closing("course-add")

    panel = st.popover("Add", icon=":material/add:", key="course-add", on_change="rerun")
    if not panel.open:
        return
    with panel, st.container(width=400, gap="xsmall"):
        st.caption("An exercise that is marked automatically")
        for kind, title in EXERCISES.items():
            st.button(title, on_click=fields.edit(partial(added, new_exercise(kind))), width="stretch")
        offered = {lesson.id: lesson for lesson in built_in().lessons if not courses.is_held(lesson)}
        chosen = st.selectbox("A built-in lesson", offered, format_func=lambda name: offered[name].title)
        if chosen:
            st.button("Add a copy of it", on_click=fields.edit(partial(added, dict(offered[chosen].entry))))


def open_course() -> None:
    def take(draft: Draft) -> None:
        draft_memory.replace(draft)
        _closing("course-open")

    def read() -> None:
        if file := st.session_state["course-file"]:
            try:
                draft = Draft.of(course := parse_course(file.getvalue(), f"'{file.name}'"))
                draft.note_saved(course)
                take(draft)
            except InputError as error:
                state.refuse(InputError(f"{error} Your draft is kept."))
                _closing("course-open")

    def take_servers() -> None:
        if room := courses.led_room():
            take(room.taught.draft())

    panel = st.popover("Open", icon=":material/folder_open:", key="course-open", on_change="rerun")
    if not panel.open:
        return
    with panel, st.container(width=400):
        st.file_uploader(
            "A course file", key="course-file", on_change=read, max_upload_size=MAX_BYTES // 10**6
        )
        if room := courses.led_room():
            st.button(show.literal(f"The class's course, “{room.course.title}”"), on_click=take_servers)
        st.button("An empty course", on_click=lambda: take(Draft()))
        st.caption(
            "Opening a course replaces your draft. **Undo** brings the draft back, until you reload the page."
        )


def save(draft: Draft) -> None:
    """Behind a click of its own, so that the files hold the field that was last typed in."""
    panel = st.popover(
        "Save", icon=":material/download:", key="course-save", on_change="rerun", disabled=not draft.entries
    )
    if not panel.open:
        return
    with panel, st.container(width=400):
        try:
            draft.course()
        except InputError as error:
            show.say(f"{error} The files leave out unfinished lessons, but your draft keeps them.", "warn")
        if (course := draft_memory.finished()).items and course.title.strip():
            _downloads(course)


def _downloads(course: Course) -> None:
    try:
        parse_course((text := course_text(course)).encode(), "The course")
    except InputError as error:  # the limit of its size
        return show.say(str(error), "warn")
    name = "-".join(re.findall(r"\w+", course.title.lower())) or "course"
    saved = fields.edit(lambda draft: draft.note_saved(course), undoable=False)
    st.download_button(
        "The course file", text, f"{name}.toml", "application/toml", on_click=saved, type="primary"
    )
    show.caption("Keep this file from students: it holds the answers and the hidden models.")
    for answers, label in ((False, "The handout for students"), (True, "The handout with answers")):
        page = jobs.compute(label, text, "Writing the handout", partial(_handout, course, answers))
        st.download_button(
            label, page, f"{name}{'-answers' if answers else ''}.html", "text/html", on_click="ignore"
        )
    show.caption("Each handout is one web page, which works offline and can be printed.")
    shell.link("classroom", "To teach it now, open More on the Class page")


def _handout(course: Course, answers: bool, job: Job) -> str:
    return handout(course, answers, job.monitor())
