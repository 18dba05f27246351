"""A lesson's texts, beside what a student will read."""

from string import ascii_lowercase

import streamlit as st

from dagviz.errors import InputError
from dagviz.lessons import prose, reading
from dagviz.lessons.course import Lesson, shown_like
from dagviz.lessons.draft import Entry
from dagviz.lessons.quotable import CALCULATIONS, QUOTABLE
from dagviz.lessons.quotes import Quotes
from dagviz.lessons.route import PAGES
from dagviz.lessons.sheet import figures_html
from dagviz.lessons.tasks import model_figures
from dagviz.models.scenario import Scenario
from dagviz.models.settings import COURSE_SETTING_UP
from dagviz.ui import jobs, lesson_banner, shell, show, state
from dagviz.ui.course import fields
from dagviz.ui.course_text import markdown

_MARKUP = "Write \\*emphasis\\*, \\*\\*bold\\*\\* and \\$formulas\\$. HTML, links and images stay plain text."


def render(entry: Entry) -> None:
    set_up, (form, beside) = reading.set_up_of(entry), st.columns([5, 4], gap="medium")
    with form.container(gap="xsmall"):
        fields.heading(entry)
        fields.prose(entry, "background", "Background (optional)", help=_MARKUP)
        fields.prose(entry, "question", "Question")
        _choices(entry)
        fields.prose(entry, "explanation", "Explanation", help=_MARKUP)
        _quote(entry, set_up)
        fields.prose(entry, "further", "What to try next (optional)", long=False)
        fields.identity(entry)
    with beside.container(gap="xsmall"):
        show.picture("draft-model", figures_html(model_figures(set_up), 28))
        with st.container(horizontal=True, vertical_alignment="center"):
            show.caption(f"Answering opens the {PAGES[entry['page']]} page.")
            if st.button("Change the set-up"):
                state.open_scenario(
                    shown_like(state.scenario(), set_up).with_setting(COURSE_SETTING_UP, entry["id"])
                )
                st.switch_page(shell.page_file(entry["page"]))
        if upload := state.upload():
            show.caption(f"Changing the set-up replaces your upload, {upload.filename}.")
        _as_read(entry)


def _choices(entry: Entry) -> None:
    choices = entry.get("choices", {})
    names = (letter for letter in ascii_lowercase if letter not in choices)
    # Always a blank one to type in, while there is room.
    blank = [next(names) for _ in range(min(max(1, 3 - len(choices)), reading.MAX_CHOICES - len(choices)))]
    for place, key in enumerate([*choices, *blank], 1):
        fields.text(
            entry["id"],
            f"choice_{key}",
            f"Choice {place}",
            choices.get(key, ""),
            max_chars=reading.MAX_CHOICE,
            placeholder=f"Choice {place}",
            label_visibility="collapsed",
        )
    labels = {key: f"{place} · {text}" for place, (key, text) in enumerate(choices.items(), 1)}
    options = {"options": list(labels), "format_func": labels.get}
    fields.value(st.selectbox, entry, "answer", "The right answer", None, **options)


def _quote(entry: Entry, set_up: Scenario) -> None:
    panel = st.expander(
        "Quote a computed fact", icon=":material/function:", key="course-quote", on_change="rerun"
    )
    if not panel.open:
        return
    own = CALCULATIONS.get(entry.get("computed", ""), ())
    offered = {name: fact.label for name, fact in QUOTABLE.items() if name not in own or fact.roles}
    with panel, st.container(gap="xsmall"):
        fact = QUOTABLE[name := st.selectbox("Fact", offered, format_func=offered.__getitem__)]
        variables: list[str] = []
        observed = [set_up.diagram.names[node] for node in set_up.diagram.observed]
        for role in fact.roles:
            if not (left := [each for each in observed if each not in variables]):
                return show.say("This fact is about two variables, and the lesson's model has only one.")
            variables.append(st.selectbox(role, left))
        if fact.rest:
            variables += st.multiselect(fact.rest, [each for each in observed if each not in variables])
        written = prose.fact_markup(name, tuple(variables))

        def append(now: Entry) -> None:
            text = now.get("explanation", "")
            now["explanation"] = text + (" " if text[-1:] not in ("", " ", "\n", "(", "*") else "") + written

        try:
            found = jobs.compute(
                "quote",
                (set_up, written),
                "Computing",
                lambda _: Quotes(set_up).value(name, tuple(variables)),
            )
        except InputError as error:
            return show.say(str(error), "warn")
        show.caption(f"{written} now reads “{found}”. It is computed again whenever the set-up changes.")
        st.button("Add it to the explanation", type="primary", on_click=fields.edit_entry(entry, append))


def _as_read(entry: Entry) -> None:
    if not isinstance(lesson := fields.finished(entry), Lesson):
        return
    found = lesson_banner.outcome_of(lesson)
    with st.container(border=True, gap="xsmall", key="as-read"):
        st.markdown(markdown(lesson.background))
        st.container(key="asked").markdown(markdown(lesson.question))
        st.markdown(f":green[**✓**] {markdown(lesson.choices[found.answer])}")
        st.markdown(markdown(found.explanation))
    for problem in found.problems:
        show.say(problem, "warn")
    if not lesson.computed:
        show.caption(
            "If you change the set-up, quoted facts are computed again. Check your own words and the right "
            "answer yourself."
        )
