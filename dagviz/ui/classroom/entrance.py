"""The Class page before the secret is given."""

import streamlit as st

from dagviz.classroom.room import Room
from dagviz.errors import InputError
from dagviz.ui import components, courses, state


def keep_pass() -> None:
    if "leader_pass" in st.session_state:
        data = {"name": courses.LEADER_COOKIE, "pass": st.session_state.leader_pass}
        components.mount("classroom/leader-pass", "leader-pass", data)


def stop_leading() -> None:
    st.session_state.leader_pass = ""


def render(room: Room) -> None:
    def admit() -> None:
        try:
            st.session_state.leader_pass = room.secret.pass_for(st.session_state.secret)
        except InputError as error:
            state.refuse(error)

    students, lecturer = st.columns(2, border=True)
    with students:
        st.subheader("Students", anchor=False)
        st.markdown("Join to see your lecturer's question and to vote on it. You need no account.")
        st.link_button("Join the class", courses.join_address(), type="primary")
    with lecturer.form("entrance", clear_on_submit=True, border=False):
        st.subheader("Lecturer", anchor=False)
        st.text_input(
            "The secret that dagviz printed when it started", key="secret", type="password", max_chars=200
        )
        st.form_submit_button("Lead the class", on_click=admit)
