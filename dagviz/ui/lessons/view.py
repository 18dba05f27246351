"""The list of a course's lessons, and the open one's question."""

import streamlit as st

from dagviz.lessons.course import Course, Exercise, Item, Lesson
from dagviz.lessons.sheet import figures_html
from dagviz.lessons.tasks import model_figures
from dagviz.models.settings import LESSON_ID
from dagviz.ui import courses, draft_memory, lesson_banner, shell, show, state
from dagviz.ui.course_text import markdown
from dagviz.ui.lessons import practice

_MOST_IN_SIGHT = 10


def render() -> None:
    lesson_banner.fit_to_phones()
    course, opened = courses.course(), courses.open_item(state.scenario())
    if not course.items:
        if draft_memory.is_recalled():
            show.say(
                "There is no finished lesson to preview in this browser. A draft stays in the browser where "
                "it was written. To move one, save it and open it on the Course page."
            )
        return
    if opened is None and state.scenario().saved(LESSON_ID) is not None:
        show.say(
            f"The link names a lesson that is not in “{course.title}”. Here is the first lesson instead.",
            "warn",
        )
    item = opened or course.items[0]
    with show.main_figure():
        contents, body = st.columns([3, 8], gap="medium")
        with contents:
            _contents(course, item)
        with body:
            show.into_view(".st-key-into-view", item.id)  # on a phone the list stands below
            if isinstance(item, Lesson):
                _question(item)
            elif isinstance(item, Exercise):
                practice.render(item)
    if isinstance(item, Lesson):
        st.caption(
            "Answering replaces your model and settings with those of the lesson. To get yours back, press "
            "Undo on the Build page."
        )
    shell.link("glossary", "Glossary")


def _contents(course: Course, item: Item) -> None:
    days = sorted({each.day for each in course.items})
    day = item.day if item.day in days else days[0]
    shown = [each for each in course.items if each.day == day]
    with st.container(
        gap="xsmall", key="lesson-list", height=480 if len(shown) > _MOST_IN_SIGHT else "content"
    ):
        for each in shown:
            st.button(
                show.literal(f"{each.number} · {each.title}"),
                key=f"item-{each.id}",
                type="primary" if each is item else "secondary",
                on_click=practice.turn_to,
                args=(each,),
                width="stretch",
            )
        with st.container(horizontal=True, gap="xsmall"):
            for other in (other for other in days if other != day):
                first = next(each for each in course.items if each.day == other)
                icon = ":material/arrow_forward:" if other > day else ":material/arrow_back:"
                st.button(f"Day {other}", icon=icon, on_click=practice.turn_to, args=(first,))


def _question(lesson: Lesson) -> None:
    held, figures = courses.is_held(lesson), model_figures(lesson.set_up)
    question, model = show.beside_graph((5, 3), figures[0][1], within=0.8, gap="medium")
    with question.container(gap="xsmall", key="lesson-question"):
        st.subheader(show.literal(lesson.title), anchor=False)
        st.markdown(markdown(lesson.background, linked=not state.hidden("pages")))
        st.container(key="asked").markdown(markdown(lesson.question))
        for answer, label in lesson.choices.items():
            key, arguments = f"answer-{lesson.id}-{answer}", (lesson, answer)
            if st.button(
                markdown(label),
                key,
                on_click=lesson_banner.begin,
                args=arguments,
                width="stretch",
                disabled=held,
            ):
                st.switch_page(shell.page_file(lesson.page))
        if held:
            practice.held_notice("Your lecturer has not revealed this answer yet.")
    with model:
        show.picture("lesson-model", figures_html(figures))
        if upload := state.upload():
            show.say(f"Answering replaces your upload, {upload.filename}. You can upload it again.", "warn")
