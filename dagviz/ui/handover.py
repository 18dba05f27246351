"""What a reloaded tab takes over from its last session: the upload, and the experiments' finished runs.

These are too large or too private for the browser's storage. They stay in the old session, which the server
keeps for a minute, and nothing else holds them. Only the tab knows that session's random name.
"""

import re
from typing import Any

import streamlit as st

from dagviz.ui import jobs, streamlit_internals

# The upload, its files, and the Data page's controls for them, such as table-kinds-<the file's identity>.
_OF_THE_UPLOAD = re.compile(
    r"upload|background|kept-\w+-file|table-.+-.+|reference-flip|knowledge_from|knowledge-text"
)
# Without these the Data page would read the files again, and take them for new ones.
_READINGS = ("sheet", "adopted", "reference", "flipped")


def left_by(session_name: str) -> dict[str, Any]:
    """That session's state, or nothing if the server no longer has it."""
    return streamlit_internals.state_of_session_with("session_name", session_name)


def take_upload(left: dict[str, Any]) -> None:
    readings = {slot: memo for slot, memo in left.get("memos", {}).items() if slot in _READINGS}
    st.session_state.setdefault("memos", {}).update(readings)
    st.session_state.update({key: value for key, value in left.items() if _OF_THE_UPLOAD.fullmatch(key)})


def take_runs(left: dict[str, Any]) -> None:
    if records := left.get("experiment_records"):
        jobs.forget("experiment")  # the page may already have begun these runs again
        st.session_state.setdefault("experiment_records", {}).update(records)
    for key in ("experiment_version", "opened_results"):
        if key in left:
            st.session_state[key] = left[key]
