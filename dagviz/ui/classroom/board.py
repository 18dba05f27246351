"""What the class sees on the lecturer's screen: the way in, the question, the count and the tally."""

import os

import segno
import streamlit as st

from dagviz.classroom.room import Room
from dagviz.classroom.tally import board_tallies, marks_text
from dagviz.classroom.votes import Round
from dagviz.lessons.find_graph import FindGraph
from dagviz.lessons.prose import as_text
from dagviz.lessons.sheet import figures_html
from dagviz.lessons.tasks import Solution, Task
from dagviz.ui import courses, jobs, projector, show
from dagviz.ui.classroom import board_fit
from dagviz.ui.classroom.tally_figures import tally_figure
from dagviz.ui.course_text import markdown
from dagviz.ui.site import JOIN_ADDRESS
from dagviz.words import count, listed

_COUNT_SECONDS = 1
_FIGURE_HEIGHT = 350
_SHORT_EXPLANATION = 200


def render(room: Room, asked: Round | None) -> None:
    if asked is None:
        with st.container(horizontal_alignment="center", gap="xsmall", key="welcome"):
            _way_in(330)
            _count(room, asked)
        return
    task, voting = room.task(asked), asked.phase in ("open", "closed")
    question, beside = st.columns([7, 2], gap="medium")
    with question.container(gap="xsmall"):
        st.subheader(show.literal(task.item.title), anchor=False)
        if voting:
            _question(task)
        else:
            st.container(key="asked").markdown(markdown(task.question))
    with beside.container(horizontal_alignment="center", gap="xsmall"):
        _count(room, asked)
        if voting:
            _way_in(220)
    if not voting:
        _tally(room, asked, task)


def _way_in(width: int) -> None:
    address = courses.join_address()
    st.image(segno.make_qr(address).png_data_uri(scale=8, border=3), width=width, alt=f"QR code of {address}")
    st.container(key="join-address").markdown(f"**{show.literal(address)}**", text_alignment="center")
    if not os.environ.get(JOIN_ADDRESS):
        st.caption(
            "Phones cannot reach this address. To let them join, start dagviz with `--share`.",
            text_alignment="center",
        )


@st.fragment(run_every=_COUNT_SECONDS)
def _count(room: Room, asked: Round | None) -> None:
    if room.votes.current() != asked or not courses.led_room():  # another tab has moved on, or stopped
        st.rerun()
    with st.container(key="count", gap="xsmall"):
        if asked:
            st.subheader(count(len(room.votes.answers(asked)), "vote"), anchor=False, text_alignment="center")
        present = room.attendance.present()
        # Beside a question there is room for one line.
        st.caption(
            f"Vote {'open' if asked.phase == 'open' else 'closed'}. {count(present)} connected."
            if asked
            else f"{count(present, 'browser is', 'browsers are')} connected.",
            text_alignment="center",
        )


def _question(task: Task) -> None:
    figures = (("", task.blank),) if isinstance(task, FindGraph) else task.figures
    fit, stacked = board_fit.fit(task), len(figures) > 1
    share = 1 if stacked else 1 - board_fit.WORDS_SHARE
    words, beside = (
        st.columns((1 - share, share)) if fit.figures and not stacked else (st.container(), st.container())
    )
    with words.container(key=f"class-words-{fit.type}", gap="xsmall"):
        if fit.background and task.item.background:
            st.container(key="class-background").markdown(markdown(task.item.background))
        st.container(key="asked").markdown(markdown(task.question))
        if task.form == "one":
            st.markdown("\n".join("- " + markdown(text).replace("\n", " ") for text in task.choices.values()))
        if isinstance(task, FindGraph):
            st.markdown(f"You may run as many tests as you like, and {count(task.budget, 'experiment')}.")
    if fit.figures:
        across = projector.cards_across(share * board_fit.WIDTH / len(figures))
        height = board_fit.STACKED_FIGURES if stacked else _FIGURE_HEIGHT
        fitted = tuple((title, projector.fitted(each, across, height)) for title, each in figures)
        with beside:
            show.picture("class-figures", figures_html(fitted, round(height / 7.2)))
    parts = {"the background": task.item.background and not fit.background, "the graph": not fit.figures}
    if left_out := [name for name, is_left_out in parts.items() if is_left_out]:
        words.caption(f"Your phone also shows {listed(left_out)}.")


def _tally(room: Room, asked: Round, task: Task) -> None:
    solution: Solution | None = None
    if asked.phase == "revealed":
        solution = jobs.compute("solution", asked.entry, "Computing the answer", lambda _: task.solution)
    tallies = board_tallies(room.votes, asked, task)
    if solution:
        length = "long" if len(as_text(task.explanation)) > _SHORT_EXPLANATION else "short"
        st.container(key=f"class-{length}-explanation").markdown(
            f"**{marks_text(tallies)}** {markdown(task.explanation)}"
        )
    show.picture("tally", tally_figure(tallies, solution))
