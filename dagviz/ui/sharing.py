"""The scenario in the address bar and in files, and the teacher's link."""

import os
from contextlib import suppress

import streamlit as st

from dagviz.errors import InputError
from dagviz.io.scenarios import link_text, parse_link, parse_scenario, scenario_json
from dagviz.launcher import JOIN_ADDRESS
from dagviz.ui import components, show, state

_PARAMETER = "s"
HIDEABLE = {"model": "The model's controls", "controls": "The pages' controls", "pages": "The other pages"}


def open_link() -> None:
    """A session starts on the scenario in its address. From then on, the address follows the scenario."""
    if "scenario" in st.session_state or _PARAMETER not in st.query_params:
        return
    try:
        st.session_state.scenario = parse_link(st.query_params[_PARAMETER])
    except InputError as error:
        state.refuse(error)
        st.session_state.bad_link = str(error)


def _recover(earlier: str) -> None:
    """A bad link has replaced the tab's address, and the browser has sent the one from before."""
    message = st.session_state.pop("bad_link", None)
    if message is None:
        return
    with suppress(InputError):
        st.session_state.scenario = parse_link(str(earlier))
        message += " Your earlier work in this tab is kept."
    state.refuse(InputError(message))


def follow(page: str) -> None:
    """Write the scenario into the address. Streamlit's own way would add a history entry at every change."""
    link = state.memo("link", state.scenario(), lambda: link_text(state.scenario()))
    data = {"parameter": _PARAMETER, "link": link, "page": page, "recover": "bad_link" in st.session_state}
    components.mount("address", "address", data, earlier=_recover)
    if link is None:
        show.say(
            "This model is too large for a link, so a reload would lose it. Save it under Share.", "warn"
        )


def hide_controls() -> None:
    for part in ("model", "controls"):
        if state.hidden(part):
            st.html(components.ASSETS / f"hide-{part}.css")


def _open_file() -> None:
    if file := st.session_state["scenario-file"]:
        try:
            scenario, page = parse_scenario(file.getvalue(), f"'{file.name}'")
        except InputError as error:
            return state.refuse(error)
        state.open_scenario(scenario)
        st.session_state.opened_page = page


def menu(page: str) -> None:
    panel = st.popover("Share", icon=":material/share:", key="share", on_change="rerun")
    if not panel.open:
        return
    scenario = state.scenario()
    with panel, st.container(width=460):
        if join := os.environ.get(JOIN_ADDRESS):
            st.markdown(f"The class joins at **{join}**")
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
        if link := link_text(scenario.with_setting("hide", hide) if hide else scenario):
            address = f"{join}/{page}" if join else st.context.url
            st.code(f"{address}?{_PARAMETER}={link}", language=None)
            show.caption("The link holds this page, the model, the seed and every setting.")
        st.download_button(
            "Save the scenario", scenario_json(scenario, page), "scenario.json", on_click="ignore"
        )
        if not state.hidden("model"):
            st.file_uploader(
                "Open a scenario", type="json", key="scenario-file", on_change=_open_file, max_upload_size=4
            )
