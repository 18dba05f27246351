"""Tells the user that work saved by an earlier dagviz now means something else, and offers it as it was."""

import streamlit as st

from dagviz.io.old_scenarios import Upgrade
from dagviz.ui import show, state

_KEY = "upgrade"


def remember(upgrade: Upgrade | None) -> None:
    st.session_state[_KEY] = upgrade


def _restore(upgrade: Upgrade) -> None:
    state.open_scenario(upgrade.as_saved)
    remember(None)


def render() -> None:
    """Until the user answers it, or changes the model."""
    if not (upgrade := st.session_state.get(_KEY)):
        return
    if upgrade.scenario.diagram.model_key != state.scenario().diagram.model_key:
        return remember(None)
    with st.container(key="upgrade-notice", gap="xsmall"):
        show.say(upgrade.note, "warn")
        with st.container(horizontal=True):
            st.button("Got it", on_click=remember, args=(None,))
            if upgrade.scenario != upgrade.as_saved:
                st.button("Keep all variables observed", on_click=_restore, args=(upgrade,))
