"""The leader's controls. The class sees this screen, so it shows no tally or answer before its time."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from dagviz.classroom.edits import draft_difference, hidden_answers, question_change
from dagviz.classroom.room import Room
from dagviz.classroom.tally import tallies_csv
from dagviz.classroom.votes import Phase, Round
from dagviz.errors import InputError
from dagviz.lessons.course import Lesson
from dagviz.ui import courses, draft_memory, jobs, lesson_banner, shell, show, state
from dagviz.ui.classroom import board, entrance

_STEPS: dict[str, tuple[tuple[Phase, ...], Phase | None]] = {
    "Close the vote": (("open",), "closed"),
    "Show the tally": (("closed",), "tallied"),
    "Ask again": (("closed", "tallied"), None),
    "Reveal": (("closed", "tallied"), "revealed"),
}
"""The phases in which each button works, and where it leads. None is a new vote on the same question."""


def _button(label: str, act: Callable[[Room], object], primary: bool = False, **options: Any) -> None:
    def as_leader() -> None:
        try:
            if (room := courses.led_room()) is None:
                raise InputError("This browser is not leading the class. Enter the lecturer's secret first.")
            act(room)
        except InputError as error:
            state.refuse(error)

    st.button(label, on_click=as_leader, type="primary" if primary else "secondary", **options)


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
                with st.container(width=360):
                    _more(room, asked)
    if change := question_change(room):
        show.caption(change)
    if not state.presenting():  # More says it too, for when the class is watching
        courses.say_if_draft_differs("To teach the draft, open More.")
    with show.main_figure():
        board.render(room, asked)


def _steps(room: Room, asked: Round) -> None:
    def step(phase: Phase | None) -> Callable[[Room], None]:
        if phase is None:
            return lambda room: room.votes.ask_again(asked)
        return lambda room: room.votes.set_phase(asked, phase)

    # Each keeps its place, so that a second click does not land on the next step.
    usable = [label for label, (phases, _) in _STEPS.items() if asked.phase in phases]
    for label, (_, phase) in _STEPS.items() if usable else ():
        _button(label, step(phase), primary=label == usable[0], disabled=label not in usable)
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
    # A new widget for each round and each course, or it would keep the old choice and its label.
    key = f"next-{asked.name if asked else ''}-{id(room.course)}"
    st.selectbox(
        "Next question",
        items,
        room.next_item(asked).number - 1,
        format_func=lambda name: f"{items[name].number} · {items[name].title}",
        key=key,
        label_visibility="collapsed",
        width=300,
    )

    def ask(room: Room) -> None:
        item = items[st.session_state[key]]  # read now: a quick click arrives together with the choice
        room.votes.ask(item.key, item.text)

    _button(
        "Ask",
        ask,
        primary=not asked or asked.phase == "revealed",
        disabled=bool(asked and asked.phase == "open"),
    )


def _more(room: Room, asked: Round | None) -> None:
    course, draft, held = room.course, draft_memory.draft(), room.held()
    show.caption(f"You are teaching {room.taught.name()}. {hidden_answers(room)}")
    if difference := draft_difference(draft, course):
        show.caption(difference)
        label = show.literal(f"Teach “{draft.title}” from this browser")
        _button(label, lambda room: room.taught.take(draft_memory.draft().course()))
    if other := room.taught.other_name():
        wanted = not room.taught.from_browser
        _button(show.literal(f"Go back to {other}"), lambda room: room.taught.switch(to_browsers=wanted))
    if rounds := room.votes.rounds():
        key = tuple(rounds), asked and (asked.id, room.votes.ballots(asked))
        text = jobs.compute("tallies", repr(key), "Counting", lambda _: tallies_csv(room.votes))
        st.download_button(
            "Export the tallies as CSV",
            # Made at the click. The browser probes a ready file, which may be gone with the next run.
            lambda: text.encode("utf-8-sig"),
            "tallies.csv",
            "text/csv",
            on_click="ignore",
        )
    if asked and asked.phase == "closed":
        _button("Reopen the vote", lambda room: room.votes.set_phase(asked, "open"))
    if asked:
        _button("Take the question down", lambda room: room.votes.end())
    st.button("Stop leading", on_click=entrance.stop_leading)
    with st.expander("For the whole course"):
        _button("Reveal all, for self-study", Room.reveal_all, disabled=not (held or room.votes.unmarked()))
        st.caption(
            "Closes the vote, marks every answer that this class has given, and lets students check every "
            "answer on the Lessons page."
        )
        _button("Start with a new class", lambda room: room.votes.end(new_class=True))
        st.caption(
            "Ends the current question, hides the answers that you have revealed, and gives each student a "
            "fresh budget of experiments. Earlier votes stay in the export."
        )
