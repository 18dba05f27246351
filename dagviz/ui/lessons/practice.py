"""An exercise done alone. The student's answer and experiments are settings, so a reload keeps them."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from dagviz.errors import InputError
from dagviz.lessons import formula_styles, sheet
from dagviz.lessons.course import WORK, Exercise, Item, turned_to
from dagviz.lessons.exercises import task_of
from dagviz.lessons.find_graph import FindGraph
from dagviz.lessons.tasks import Task
from dagviz.models.linear import generator
from dagviz.models.scenario import MAX_SEED
from dagviz.models.setting import Setting
from dagviz.models.settings import LESSON_ANSWER, LESSON_EXPERIMENTS, LESSON_ID, LESSON_SHOWN, LESSON_VARIANT
from dagviz.ui import components, courses, shell, show, state

T = TypeVar("T")
_MOST_VARIANTS = 10**6


def held_notice(text: str) -> None:
    show.say(f"{text} If you are the lecturer, enter your secret on the Class page.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.link_button("Join the class to vote", courses.join_address(), type="primary")
        shell.link("classroom", "Class")


def turn_to(item: Item) -> None:
    """An exercise that the student comes back to is as they left it."""
    left, kept = state.scenario(), st.session_state.setdefault("practised", {})
    if isinstance(opened := courses.open_item(left), Exercise):
        kept[opened.key] = left
    turned = turned_to(left, item)
    state.set_scenario(turned.with_settings_of(kept.get(item.key, turned), WORK))


def render(exercise: Exercise) -> None:
    held, variant = courses.is_held(exercise), state.scenario().value(LESSON_VARIANT)
    if held or exercise.model or not 0 < variant < _MOST_VARIANTS:
        variant = 0
    seed = int(generator(exercise.seed, variant).integers(MAX_SEED)) if variant else exercise.seed
    task = state.memo("task", (exercise.text, seed), lambda: task_of(replace(exercise, seed=seed)))
    # A link may claim any answer and experiments, so a held exercise takes none.
    answer, experiments = (None, []) if held else (_answer(task), _experiments(task))
    view = sheet.question_sheet(task, answer, experiments)
    view |= {"round": view["work"], "open": not held, "status": "", "submit": "Mark my answer"}
    if held and "lab" in view:
        view["status"] = "You will draw your answer in class."
        view["lab"]["budget"] = 0  # the experiments are spent in class
    solved = not held and state.scenario().value(LESSON_SHOWN)
    if answer is not None:
        solved = solved or task.form == "one" or task.is_right(answer, experiments)
        view["result"] = sheet.mark_html(task, answer, experiments)
    if solved:
        view["result"] = view.get("result", "") + sheet.solution_html(task)
    view |= st.session_state.pop("reply", {})
    view["style"] = (
        formula_styles.rules() if formula_styles.has_formula("".join(map(str, view.values()))) else ""
    )
    components.mount("lessons/practice", "practice", view, act=partial(_act, exercise, task))
    if held:
        held_notice("You answer this exercise in class. It is marked when your lecturer reveals the answer.")
    with st.container(horizontal=True):
        if not (held or solved):
            st.button("Show the answer", on_click=_set, args=(exercise, LESSON_SHOWN, True))
        if not (held or exercise.model):
            st.button("Another like it", on_click=_vary, args=(exercise, variant + 1))
        if isinstance(task, FindGraph):
            csv = partial(task.csv, experiments)
            st.download_button(
                "Download the data as CSV", csv, f"{exercise.id}.csv", "text/csv", on_click="ignore"
            )


def _answer(task: Task) -> str | None:
    with suppress(InputError):
        return task.checked(state.scenario().saved(LESSON_ANSWER))
    return None


def _experiments(task: Task) -> list[int]:
    saved = state.scenario().value(LESSON_EXPERIMENTS)
    if isinstance(task, FindGraph):
        with suppress(InputError):
            return list(dict.fromkeys(map(task.node, saved)))[: task.budget]
    return []


def _set(exercise: Exercise, setting: Setting[T], value: T) -> None:
    state.set_setting(LESSON_ID, exercise.id)
    state.set_setting(setting, value)


def _vary(exercise: Exercise, variant: int) -> None:
    state.set_scenario(turned_to(state.scenario(), exercise).with_setting(LESSON_VARIANT, variant))


def _act(exercise: Exercise, task: Task, action: dict[str, Any]) -> None:
    try:
        if "test" in action:
            st.session_state.reply = {"tested": sheet.laboratory(task).test(action["test"])}
        elif "experiment" in action:
            _set(
                exercise,
                LESSON_EXPERIMENTS,
                (*_experiments(task), sheet.laboratory(task).node(action["experiment"])),
            )
        else:
            _set(exercise, LESSON_ANSWER, task.checked(action.get("answer")))
    except InputError as error:
        state.refuse(error)
