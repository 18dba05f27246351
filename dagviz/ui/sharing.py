"""The Share menu: links, the teacher's link, and scenario files."""

import os
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from dagviz.errors import InputError
from dagviz.io.scenarios import link_text, parse_scenario, scenario_json
from dagviz.models.settings import HIDE
from dagviz.ui import authoring, courses, show, state
from dagviz.ui.site import JOIN_ADDRESS
from dagviz.ui.tab_memory import PARAMETER

HIDEABLE = {"model": "The model's controls", "controls": "The pages' controls", "pages": "The other pages"}


def _open_file() -> None:
    if file := st.session_state["scenario-file"]:
        try:
            scenario, page = parse_scenario(file.getvalue(), f"'{file.name}'")
        except InputError as error:
            return state.refuse(error)
        state.open_scenario(scenario)
        st.session_state.opened_page = page


def menu(page: str, page_file: Callable[[str], Path]) -> None:
    panel = st.popover("Share", icon=":material/share:", key="share", on_change="rerun")
    if not panel.open:
        return
    scenario = courses.shareable(state.drawn_scenario())
    with panel, st.container(width=460):
        if join := os.environ.get(JOIN_ADDRESS):
            st.markdown(f"Others reach this dashboard at **{show.literal(join)}**")
        authoring.lesson_button(page_file)
        if scenario is None:
            return show.say(
                "This model is the hidden one of an exercise, and a link would give it away. Reveal that "
                "exercise, or pick another example.",
                "warn",
            )
        if state.upload():
            show.say(
                "Uploaded data stay out of links and scenario files, which carry the drawn model.", "warn"
            )
        hide = st.pills(
            "Hide from whoever opens the link",
            HIDEABLE,
            selection_mode="multi",
            format_func=HIDEABLE.__getitem__,
        )
        if link := link_text(scenario.with_setting(HIDE, tuple(hide)) if hide else scenario):
            address = f"{join}/{page}" if join else st.context.url
            st.code(f"{address}?{PARAMETER}={link}", language=None)
            show.caption("The link holds this page, the model, the seed and every setting.")
        st.download_button(
            "Save the scenario", scenario_json(scenario, page), "scenario.json", on_click="ignore"
        )
        if not state.hidden("model"):
            st.file_uploader(
                "Open a scenario", type="json", key="scenario-file", on_change=_open_file, max_upload_size=4
            )
