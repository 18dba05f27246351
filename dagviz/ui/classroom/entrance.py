"""The Class page before the secret is given."""

import streamlit as st

from dagviz.classroom.room import Room
from dagviz.errors import InputError
from dagviz.ui import components, courses, show, state
from dagviz.words import count


def keep_pass() -> None:
    if "leader_pass" in st.session_state:
        data = {
            "name": courses.LEADER_COOKIE,
            "pass": courses.offered_pass(),
            "valid": bool(courses.led_room()),
        }
        components.mount("classroom/leader-pass", "leader-pass", data)


def stop_leading() -> None:
    """On the server, since the other tabs remember the cookie that they began with."""
    if room := courses.led_room():
        st.session_state.leader_pass = courses.offered_pass()
        room.secret.end_passes()


def _why_asked_again(room: Room) -> str:
    if room.secret.gave(courses.offered_pass()):
        cause = (
            "“Stop leading” was chosen, so no tab or browser leads the class until it gives the secret again."
        )
    else:
        cause = (
            "dagviz has started again, and has printed a new secret in its terminal. Enter that one to lead."
        )
    asked = room.votes.questions_asked()
    return f"{cause} The votes on the {count(asked, 'question')} asked so far are safe." if asked else cause


def render(room: Room) -> None:
    def admit() -> None:
        try:
            st.session_state.leader_pass = room.secret.pass_for(st.session_state.secret)
        except InputError as error:
            state.refuse(error)

    if courses.offered_pass():
        show.say(_why_asked_again(room))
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
