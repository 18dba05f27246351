"""The last line of every page: where to go next, and why."""

import streamlit as st

from dagviz.lessons.route import NEXT_STEPS, PAGES
from dagviz.models.study import Study
from dagviz.ui import state
from dagviz.ui.site import page_file


def render() -> None:
    # A view that is run by itself, with no page around it, has no next step.
    if "page" not in st.session_state or state.hidden("pages"):
        return
    page, why = NEXT_STEPS[st.session_state.page or "start"]
    if page == "penalty" and Study.family_of(state.scenario(), state.upload()).variables != "numbers":
        page, why = "solver", "learn a graph from these data"
    with st.container(key="next-step"):
        st.page_link(
            page_file(page), label=f"**Next: {PAGES[page]}**, to {why}", icon=":material/arrow_forward:"
        )
