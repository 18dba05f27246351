"""An exercise's settings, beside its solution."""

import streamlit as st

from dagviz.errors import InputError
from dagviz.lessons import reading
from dagviz.lessons.course import EXERCISES, FIND_GRAPH
from dagviz.lessons.draft import Entry, hide_model, new_seed
from dagviz.lessons.exercises import task_of
from dagviz.lessons.find_graph import FindGraph
from dagviz.lessons.sheet import figures_html
from dagviz.ui import show, state
from dagviz.ui.course import fields
from dagviz.ui.course_text import markdown


def render(entry: Entry) -> None:
    def text(name: str, label: str, long: bool = False, most: int = reading.MAX_TEXT) -> None:
        fields.text(entry["id"], name, label, entry.get(name, ""), long, max_chars=most)

    def whole(name: str, label: str, low: int, high: int) -> None:
        default = reading.EXERCISE_DEFAULTS.get(name, 1)
        fields.value(st.number_input, entry, name, label, default, min_value=low, max_value=high, width=130)

    finding, own = entry["exercise"] == FIND_GRAPH, "nodes" in entry or "example" in entry
    form, beside = st.columns([5, 4], gap="medium")
    with form.container(gap="xsmall"):
        with st.container(horizontal=True):
            text("title", "Title", most=reading.MAX_TITLE)
            whole("day", "Day", 1, reading.MAX_DAY)
        text("background", "Background (optional)", long=True)
        with st.container(horizontal=True):
            if not own:
                whole("variables", "Variables", *reading.VARIABLES)
            if finding:
                whole("n", "Rows", *reading.ROWS)
                whole("experiments", "Experiments", 0, reading.MAX_EXPERIMENTS)
        with st.container(horizontal=True, gap="xsmall"):
            reseed = fields.edit_entry(entry, lambda now: now.update(seed=new_seed()))
            st.button("Draw other data" if own else "Draw another", icon=":material/casino:", on_click=reseed)
            if finding:
                st.button("Use the model drawn on Build", on_click=fields.edit_entry(entry, _hide_drawn))
            if own:
                st.button(
                    "Use a random model",
                    on_click=fields.edit_entry(entry, lambda now: hide_model(now, None)),
                )
        text("explanation", "Said with the answer (optional)", long=True)
    with beside.container(gap="xsmall"):
        _solution(entry)


def _hide_drawn(entry: Entry) -> None:
    hide_model(entry, state.scenario().diagram)
    reading.item_of(
        entry | {"title": "any", "background": "", "explanation": ""}
    )  # refuses a model too large


def _solution(entry: Entry) -> None:
    try:
        exercise = reading.item_of(entry)
    except InputError as error:
        return show.say(f"Not finished yet. {error}")
    task = state.memo("draft-task", exercise.key, lambda: task_of(exercise))
    if isinstance(task, FindGraph) and (caution := task.caution()):
        show.say(caution, "warn")
    if (model := getattr(exercise, "model", None)) and model.model_key == state.scenario().diagram.model_key:
        show.say(
            "The hidden model is still the one on Build, which your links carry and your pages show. Pick "
            "another example before you share or project.",
            "warn",
        )
    show.caption(f"{EXERCISES[entry['exercise']]}: only you see this side.")
    st.markdown(markdown(task.question))
    show.picture("draft-solution", figures_html(task.solution.figures or task.figures, 32))
    st.markdown(
        f":green[**✓**] {show.literal(task.label(task.solution.answer))}. {markdown(task.solution.text)}"
    )
