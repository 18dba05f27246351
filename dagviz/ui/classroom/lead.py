"""The leader's controls. The class sees this screen, so it shows no tally or answer before its time."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from dagviz.classroom.room import Room
from dagviz.classroom.tally import tallies_csv
from dagviz.classroom.votes import Phase, Round
from dagviz.errors import InputError
from dagviz.lessons.course import Lesson
from dagviz.ui import courses, draft_memory, jobs, lesson_banner, shell, show, state
from dagviz.ui.classroom import board, entrance
from dagviz.words import count

_STEPS: dict[Phase, dict[str, Phase | None]] = {
    "open": {"Close the vote": "closed"},
    "closed": {"Show the tally": "tallied", "Ask again": None, "Reveal": "revealed", "Reopen": "open"},
    "tallied": {"Ask again": None, "Reveal": "revealed"},
    "revealed": {},
}
"""The buttons of each phase, and where they lead. None is a new vote on the same question."""


def _button(
    label: str, act: Callable[[Room], object], primary: bool = False, help: str | None = None
) -> None:
    def as_leader() -> None:
        try:
            if (room := courses.led_room()) is None:
                raise InputError("Only the holder of the secret can lead the class.")
            act(room)
        except InputError as error:
            state.refuse(error)

    st.button(label, on_click=as_leader, type="primary" if primary else "secondary", help=help)


def render(room: Room) -> None:
    st.html(Path(__file__).with_name("board.css"))
    asked = room.votes.current()
    with st.container(horizontal=True, vertical_alignment="center", key="controls-lead"):
        if asked:
            _steps(room, asked)
            st.space("stretch")
        _next_question(room, asked)
        with (more := st.popover("More", key="class-more", on_change="rerun")):
            if more.open:
                _more(room, asked)
    with show.main_figure():
        board.render(room, asked)


def _steps(room: Room, asked: Round) -> None:
    def step(phase: Phase | None) -> Callable[[Room], None]:
        if phase is None:
            return lambda room: room.votes.ask(asked.lesson, asked.entry)
        return lambda room: room.votes.set_phase(asked, phase)

    for place, (label, phase) in enumerate(_STEPS[asked.phase].items()):
        _button(label, step(phase), primary=not place)
    task = room.task(asked)
    if (
        asked.phase == "revealed"
        and isinstance(task.item, Lesson)
        and st.button("Show the result", type="primary")
    ):
        lesson_banner.begin(task.item, task.solution.answer)
        st.switch_page(shell.page_file(task.item.page))


def _next_question(room: Room, asked: Round | None) -> None:
    items = {item.id: item for item in room.course.items}
    following = asked and (room.course.after(room.task(asked).item) or room.course.items[-1])
    chosen = st.selectbox(
        "Next question",
        items,
        following.number - 1 if following else 0,
        format_func=lambda name: f"{items[name].number} · {items[name].title}",
        key=f"next-{asked.name if asked else ''}",
        label_visibility="collapsed",
        width=340,
    )
    item = items[chosen]
    _button(
        "Ask",
        lambda room: room.votes.ask(item.key, item.text),
        primary=not asked or asked.phase == "revealed",
    )


def _more(room: Room, asked: Round | None) -> None:
    def teach_draft(room: Room) -> None:
        room.own_course = draft_memory.draft().course()

    course, draft, held = room.course, draft_memory.draft(), len({item.key for item in room.held()})
    show.caption(f"The class has “{course.title}”. Students cannot yet see {count(held, 'answer')}.")
    if draft.entries:
        _button(show.literal(f"Teach “{draft.title}” from this browser"), teach_draft)
    if rounds := room.votes.rounds():
        key = tuple(rounds), asked and room.votes.answers(asked)
        text = jobs.compute("tallies", repr(key), "Counting", lambda _: tallies_csv(room.votes))
        st.download_button(
            "Export the tallies as CSV",
            text.encode("utf-8-sig"),
            "tallies.csv",
            "text/csv",
            on_click="ignore",
        )
    if asked:
        _button("Take the question down", lambda room: room.votes.end())
    if held:
        keys = tuple(item.key for item in course.items)
        _button("Reveal all, for self-study", lambda room: room.votes.end(reveal=keys))
    hint = "Holds the answers back again, and renews the experiments. Old tallies stay in the export."
    _button("Start with a new class", lambda room: room.votes.end(new_class=True), help=hint)
    st.button("Stop leading", on_click=entrance.stop_leading)
