"""An exercise's settings, beside its solution."""

import streamlit as st

from dagviz.lessons import reading
from dagviz.lessons.course import EXERCISES, FIND_GRAPH, Exercise
from dagviz.lessons.draft import Entry, hide_model, new_seed
from dagviz.lessons.exercises import task_of
from dagviz.lessons.find_graph import FindGraph
from dagviz.lessons.sheet import figures_html
from dagviz.ui import show, state
from dagviz.ui.course import fields
from dagviz.ui.course_text import markdown


def render(entry: Entry) -> None:
    def whole(name: str, label: str, low: int, high: int) -> None:
        fields.whole(entry, name, label, reading.EXERCISE_DEFAULTS[name], low, high)

    finding, own = entry["exercise"] == FIND_GRAPH, "nodes" in entry or "example" in entry
    form, beside = st.columns([5, 4], gap="medium")
    with form.container(gap="xsmall"):
        fields.heading(entry)
        fields.prose(entry, "background", "Background (optional)")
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
        fields.prose(entry, "explanation", "Shown with the answer (optional)")
        fields.identity(entry)
    with beside.container(gap="xsmall"):
        _solution(entry)


def _hide_drawn(entry: Entry) -> None:
    hide_model(entry, state.scenario().diagram)
    reading.item_of(
        entry | {"title": "any", "background": "", "explanation": ""}
    )  # refuses a model too large


def _solution(entry: Entry) -> None:
    if not isinstance(exercise := fields.finished(entry), Exercise):
        return
    task = state.memo("draft-task", exercise.key, lambda: task_of(exercise))
    if isinstance(task, FindGraph) and (caution := task.caution()):
        show.say(caution, "warn")
    # Of a worked example, the top of the page warns for as long as it is hidden.
    drawn = state.scenario().diagram
    if exercise.model and exercise.model.model_key == drawn.model_key and not drawn.preset_name:
        show.say(
            "Students could see the hidden model, because it is still the model on your other pages and in "
            "your links. Pick another example before you share a link or show your screen.",
            "warn",
        )
    show.caption(f"{EXERCISES[entry['exercise']]}: this is the solution, as only you see it for now.")
    st.markdown(markdown(task.question))
    show.picture("draft-solution", figures_html(task.solution.figures or task.figures, 32))
    st.markdown(
        f":green[**✓**] {show.literal(task.label(task.solution.answer))}. {markdown(task.solution.text)}"
    )
