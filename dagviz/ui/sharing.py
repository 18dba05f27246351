"""The heading's menu, which opens and saves files, and its part that makes links."""

import os
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from dagviz.io.scenarios import link_text
from dagviz.models.scenario import Scenario
from dagviz.models.settings import DATA_VIEW, HIDE, LESSON_ANSWER, LESSON_EXPERIMENTS, LESSON_SHOWN
from dagviz.ui import authoring, courses, show, state
from dagviz.ui.site import JOIN_ADDRESS
from dagviz.ui.tab_memory import PARAMETER

HIDEABLE = {"model": "The model's controls", "controls": "The pages' controls", "pages": "The other pages"}
_KEY = "share"
_OWN_ANSWER = LESSON_ANSWER, LESSON_EXPERIMENTS, LESSON_SHOWN


def menu(page: str, page_file: Callable[[str], Path]) -> None:
    panel = st.popover("Open, save, share", key=_KEY, on_change="rerun")
    if not panel.open:
        return
    from dagviz.ui import opening, saving  # here, so that the first page does not wait for the readers

    scenario = courses.shareable(state.drawn_scenario())
    files, links = panel.container(width=660).columns(2, gap="medium")
    with files.container(gap="xsmall"):
        if not state.hidden("model"):
            opening.render(_KEY)
            _to_the_upload()
        if scenario is not None:
            saving.render(scenario, page)
    with links.container(gap="xsmall"):
        if scenario is None:
            show.say(
                "This model cannot be saved or shared yet, because it is the answer to an exercise that your "
                "class is still solving. Reveal that exercise on the Class page, or pick another example.",
                "warn",
            )
        else:
            _link(scenario, page)
        if join := os.environ.get(JOIN_ADDRESS):
            st.markdown(f"Others reach this dashboard at **{show.literal(join)}**")
        authoring.lesson_button(page_file)


def _to_the_upload() -> None:
    def go() -> None:
        state.set_setting(DATA_VIEW, "upload")
        st.session_state.update({"opened_page": "data", _KEY: False})

    if not state.hidden("pages"):
        st.button("Open a table of data", type="tertiary", icon=":material/arrow_forward:", on_click=go)


def _link(scenario: Scenario, page: str) -> None:
    st.markdown("**Share** a link to this page, with the model and every setting")
    place = st.container(gap="xsmall")  # the link stands above the choices that make it
    unanswered = scenario.without_settings(_OWN_ANSWER)
    if unanswered != scenario and not st.checkbox(
        "Include my answer to the lesson", key="share-answer", persist_state="session"
    ):
        scenario = unanswered
    hide = st.pills(
        "Hide from whoever opens the link",
        HIDEABLE,
        selection_mode="multi",
        format_func=HIDEABLE.__getitem__,
        key="share-hide",
        persist_state="session",
    )
    with place:
        if link := link_text(scenario.with_setting(HIDE, tuple(hide)) if hide else scenario):
            join = os.environ.get(JOIN_ADDRESS)
            st.code(f"{f'{join}/{page}' if join else st.context.url}?{PARAMETER}={link}", language=None)
        else:
            show.say("This model is too large for a link. Save the scenario, and send that file.", "warn")
        if state.upload():
            show.say(
                "Uploaded data stay out of links and scenario files. Whoever opens one sees data simulated "
                "from the model on Build.",
                "warn",
            )
