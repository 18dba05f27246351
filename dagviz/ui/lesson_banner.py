"""The open lesson's verdict and explanation, on the page that shows its result."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import streamlit as st

from dagviz.lessons.course import Lesson, progress, turned_to
from dagviz.ui import jobs, state
from dagviz.ui.components import WEB


def begin(lesson: Lesson, answer: str) -> None:
    state.open_scenario(lesson.begun(state.scenario(), answer))


def turn_to(lesson: Lesson | None) -> None:
    state.set_scenario(turned_to(state.scenario(), lesson))


def fit_to_phones() -> None:
    st.html(WEB / "lesson.css")


def render(heading: Any, page_file: Callable[[str], Path]) -> None:
    """On a projector the banner is a button in the `heading` row, where it takes no height."""
    lesson, answer = progress(state.scenario())
    page = st.session_state.get("page")
    if lesson is None or answer is None or page == "lessons":
        return
    on_course = page == lesson.page and not state.upload() and lesson.is_explored_in(state.scenario())
    changed = not lesson.is_set_up_in(state.scenario())
    fit_to_phones()
    if on_course:
        with heading if state.presenting() else nullcontext():  # for its progress bar
            verdict, text = _outcome(lesson, answer)
        if changed:
            text += f"  \n**The page now shows your changes.** The verdict above is for {lesson.subject}."
    else:
        left = "set-up" if changed or state.upload() else "page"
        verdict, text = "Paused", f"**Lesson {lesson.number}: {lesson.title}.** You have left its {left}."
        text += " Going back replaces your upload." * bool(state.upload())
    if state.presenting():
        box = heading.popover(f"Lesson {lesson.number}: {verdict}", type="primary", key="lesson-opener")
        words = buttons = box.container(key="lesson-banner")
    else:
        box = st.container(border=True, key="lesson-banner")
        words, buttons = box.columns([7, 1] if on_course else [2, 1], vertical_alignment="center")
    words.markdown(text)
    with buttons.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        if not state.hidden("pages") and st.button(
            "Next lesson" if lesson.following else "All lessons", type="primary"
        ):
            turn_to(lesson.following)
            st.switch_page(page_file("lessons"))
        if not on_course and st.button("Back to the lesson"):
            begin(lesson, answer)
            st.switch_page(page_file(lesson.page))
        if on_course and changed:
            st.button("Reset the lesson", on_click=begin, args=(lesson, answer))
        st.button("Close", on_click=turn_to, args=(None,))


def _outcome(lesson: Lesson, answer: str) -> tuple[str, str]:
    # Imported here, so that pages with no lesson open do not wait for numba.
    from dagviz.lessons.facts import FACTS

    facts = jobs.compute(
        "lesson", lesson.id, "Checking your prediction", lambda _: FACTS[lesson.id](lesson.set_up)
    )
    if facts.answer == answer:
        verdict, colour, choices = "✓ Right", "green", f"“{lesson.choices[answer]}.”"
    else:
        verdict, colour = "✗ Not so", "orange"
        choices = f"You said “{lesson.choices[answer]}”. The answer is “{lesson.choices[facts.answer]}”."
    lines = [
        f"**Lesson {lesson.number}: {lesson.title}.** :{colour}[**{verdict}.**] {choices}",
        f"{lesson.explanation.format(**facts.values)} *{lesson.further}*",
    ]
    return verdict, "  \n".join(lines)
