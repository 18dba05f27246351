"""What an author must know about the whole draft: whether it is saved, its slips and what it gives away."""

from functools import partial

import streamlit as st

from dagviz.lessons.draft import Draft, correct_setting
from dagviz.lessons.slips import Slip, slips
from dagviz.lessons.versions import latent_notes
from dagviz.ui import courses, draft_memory, show
from dagviz.ui.course import fields
from dagviz.words import count

_MOST_SLIPS = 3


def render(draft: Draft) -> None:
    # The container is always there, or the form would be remounted under the cursor.
    with st.container(key="course-notices", gap="xsmall"):
        if draft.entries:
            _saving(draft)
        courses.say_if_draft_differs("To teach the draft, open More on the Class page.")
        course = draft_memory.finished()
        for warning in (*course.giveaways(), *course.formula_problems()[:_MOST_SLIPS]):
            show.say(warning, "warn")
        for note in latent_notes(draft.entries):
            show.say(note)
        for place, slip in enumerate((found := slips(course))[:_MOST_SLIPS]):
            _slip(slip, place)
        if later := found[_MOST_SLIPS:]:
            show.caption(f"Deal with these to see {count(len(later), 'more mistyped setting')}.")


def _saving(draft: Draft) -> None:
    """Two notes of like length, so that the first edit moves no button from under the pointer."""
    if draft.is_saved:
        show.say(
            "This draft is saved: it is the same as the course file that you last opened or downloaded. "
            "After a change, save it again.",
            "good",
        )
    else:
        show.say(
            "This draft is not saved. Only this browser has it, at this address and port, and may delete "
            "it. Choose “Save”, then “The course file”.",
            "warn",
        )


def _slip(slip: Slip, place: int) -> None:
    def correct(meant: str, changed: Draft) -> None:
        if entry := changed.named(slip.lesson):
            correct_setting(entry, slip.key, meant)

    key = f"once-slip-{place}-{slip.lesson}"
    sentence, buttons = st.columns([7, 3], vertical_alignment="center")
    with sentence:
        show.say(slip.sentence, "warn")
    with buttons.container(horizontal=True, gap="xsmall"):
        if slip.meant:
            st.button(
                "Use the real one", key=f"{key}-use", on_click=fields.edit(partial(correct, slip.meant))
            )
        st.button("Remove the setting", key=f"{key}-remove", on_click=fields.edit(partial(correct, "")))
