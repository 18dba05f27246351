"""The open lesson's verdict and explanation, on the page that shows its result."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st

from dagviz.lessons.course import Item, Lesson, prediction, turned_to
from dagviz.ui import courses, jobs, show, state
from dagviz.ui.components import WEB

if TYPE_CHECKING:
    from dagviz.lessons.quotes import Solution


def begin(lesson: Lesson, answer: str) -> None:
    state.open_scenario(lesson.begun(state.scenario(), answer))


def turn_to(item: Item | None) -> None:
    state.set_scenario(turned_to(state.scenario(), item))


def fit_to_phones() -> None:
    st.html(WEB / "lesson.css")


def outcome_of(lesson: Lesson) -> "Solution":
    # Imported here, so that pages with no lesson open do not wait for numba.
    from dagviz.lessons.quotes import outcome

    return jobs.compute("lesson", lesson.text, "Computing the lesson's facts", lambda _: outcome(lesson))


def render(heading: Any, page_file: Callable[[str], Path]) -> None:
    """On a projector the banner is a button in the `heading` row, where it takes no height."""
    lesson = courses.open_item(state.scenario())
    answer, page = prediction(state.scenario(), lesson), st.session_state.get("page") or "start"
    if not isinstance(lesson, Lesson) or answer is None or page in ("lessons", "course", "classroom"):
        return
    on_course = page == lesson.page and not state.upload() and lesson.is_explored_in(state.scenario())
    changed = not lesson.is_set_up_in(state.scenario())
    title = f"**Lesson {lesson.number}: {show.literal(_sentence(lesson.title))}**"
    fit_to_phones()
    if courses.is_held(lesson):
        verdict, text = "Not yet", f"{title} Your lecturer has not revealed its answer yet."
    elif on_course:
        with heading if state.presenting() else nullcontext():  # for its progress bar
            verdict, text = _verdict(lesson, title, answer, changed)
    else:
        why = "changed its model or settings" if changed or state.upload() else "moved to another page"
        verdict, text = "Paused", f"{title} The lesson is paused, because you have {why}."
        text += " Going back to it replaces your upload." if state.upload() else ""
    if state.presenting():
        box = heading.popover(f"Lesson {lesson.number}: {verdict}", type="primary", key="lesson-opener")
        words = buttons = box.container(key="lesson-banner")
    else:
        box = st.container(border=True, key="lesson-banner")
        words, buttons = box.columns([7, 1] if on_course else [2, 1], vertical_alignment="center")
    words.markdown(text)
    with buttons.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        if not state.hidden("pages"):
            # A lecturer must not have to look for the way back inside a menu.
            with heading if state.presenting() and _is_before_the_class(lesson) else nullcontext():
                _onward(lesson, page_file)
        if not on_course and st.button("Back to the lesson"):
            begin(lesson, answer)
            st.switch_page(page_file(lesson.page))
        if on_course and changed:
            st.button("Reset the lesson", on_click=begin, args=(lesson, answer))
        st.button("Close", on_click=turn_to, args=(lesson,))  # the Lessons page then opens on it


def _is_before_the_class(lesson: Lesson) -> bool:
    """Whether this session leads the class, and has this lesson up."""
    asked = (room := courses.led_room()) and room.votes.current()
    return bool(asked and asked.lesson in lesson.keys and not courses.previewing())


def _onward(lesson: Lesson, page_file: Callable[[str], Path]) -> None:
    following = courses.course().after(lesson)
    if _is_before_the_class(lesson):
        label, page = "Back to class", "classroom"
    else:
        label, page = "Next lesson" if following else "All lessons", "lessons"
    if st.button(label, type="primary"):
        turn_to(following)
        st.switch_page(page_file(page))


def _sentence(text: str) -> str:
    return text if text.endswith(tuple(".?!")) else f"{text}."


def _verdict(lesson: Lesson, title: str, answer: str, changed: bool) -> tuple[str, str]:
    from dagviz.ui.course_text import markdown

    found = outcome_of(lesson)
    said, right = (markdown(lesson.choices[key]) for key in (answer, found.answer))
    if found.answer == answer and _is_before_the_class(lesson):
        verdict, colour, choices = "The answer", "green", f"“{_sentence(said)}”"
    elif found.answer == answer:
        verdict, colour, choices = "✓ Right", "green", f"“{_sentence(said)}”"
    else:
        verdict, colour, choices = "✗ Not so", "orange", f"You said “{said}”. The answer is “{right}”."
    lines = [
        f"{title} :{colour}[**{verdict}.**] {choices}",
        markdown(found.explanation),
        f"**Try it:** {markdown(lesson.further)}" if lesson.further else "",
        f"**The page now shows your changes.** The answer above is for {markdown(lesson.about)}."
        if changed
        else "",
    ]
    return verdict, "  \n".join(filter(None, lines))
