"""The draft's list of lessons, and the form of the chosen one."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from dagviz.lessons import reading
from dagviz.lessons.course import turned_to
from dagviz.lessons.draft import Draft, Entry, problem
from dagviz.models.settings import LESSON_DRAFT
from dagviz.ui import authoring, controls, draft_memory, shell, show, state
from dagviz.ui.course import exercise_form, fields, lesson_form, menus, notices

_MOST_IN_SIGHT = 7


def render() -> None:
    authoring.leave()
    draft = draft_memory.draft()
    with st.container(horizontal=True, vertical_alignment="bottom", key="controls-course"):
        # Until the browser has handed over its draft, this is the title of an empty one.
        options = {"width": 280, "max_chars": reading.MAX_TITLE, "disabled": not draft_memory.is_recalled()}
        fields.text("", "title", "The course's title", draft.title, False, **options)
        menus.new()
        menus.add()
        menus.open_course()
        menus.save(draft)
        st.button(
            "Undo", icon=":material/undo:", on_click=draft_memory.undo, disabled=not draft_memory.can_undo()
        )
        _self_study(draft)
    notices.render(draft)
    with show.main_figure():
        if (entry := draft.current) is None:
            return _welcome() if draft_memory.is_recalled() else show.caption("Looking for your draft…")
        contents = st.columns([3, 9], gap="medium")
        with contents[0]:
            _contents(draft, entry)
    with contents[1]:
        (exercise_form if "exercise" in entry else lesson_form).render(entry)


def _self_study(draft: Draft) -> None:
    key = draft_memory.widget_key("self-study")

    def store(changed: Draft) -> None:
        if controls.moved(key):
            changed.self_study = st.session_state[key]

    hint = "Lets students check an answer before you reveal it, except for the question being voted on."
    controls.put(
        st.checkbox,
        key,
        draft.self_study,
        label="Self-study",
        on_change=fields.edit(store),
        help=hint,
    )


def _welcome() -> None:
    with st.container(border=True):
        st.subheader("Your course is empty", anchor=False)
        st.markdown(
            "1. Choose **New lesson**. Or set up any page as the class should see it, and choose "
            "**Make this a lesson** under **Open, save, share**.\n"
            "2. Under **Add**, pick built-in lessons, and exercises that are marked automatically.\n"
            "3. **Save** the course as one file, and teach it with `dagviz --share --course FILE`.\n\n"
            "To change a saved course, **Open** it.\n\n"
            "Is a draft missing? A draft stays in the browser where you wrote it, under the address and port "
            "that dagviz had then. Go back to that address, and **Save** the draft as a file."
        )
        shell.link("paths", "Start from Paths")


def _on(entry: Entry, change: Callable[[Draft, Entry], None]) -> Callable[[], None]:
    """The callback for the lesson that was shown, whichever is chosen by the time that the click arrives."""

    def apply(draft: Draft) -> None:
        if now := draft.named(entry["id"]):
            change(draft, now)

    return fields.edit(apply)


def _contents(draft: Draft, entry: Entry) -> None:
    def select(name: str, changed: Draft) -> None:
        changed.selected = name

    finished = draft_memory.finished()
    problems = ["" if finished.named(each["id"]) else problem(each) for each in draft.entries]
    with st.container(
        gap="xsmall", key="draft-list", height=330 if len(problems) > _MOST_IN_SIGHT else "content"
    ):
        for number, (each, unfinished) in enumerate(zip(draft.entries, problems, strict=True), 1):
            st.button(
                show.literal(f"{number} · {each.get('title') or 'Untitled'}"),
                key=f"entry-{each['id']}",
                icon=":material/edit_note:" if unfinished else None,
                type="primary" if each is entry else "secondary",
                on_click=fields.edit(partial(select, each["id"]), undoable=False),
                width="stretch",
            )
    place = draft.entries.index(entry)
    if len(problems) > _MOST_IN_SIGHT:
        show.into_view(".st-key-draft-list [kind=primary]", f"{entry['id']} {place}")
    with st.container(horizontal=True, gap="xsmall"):
        for label, step, idle in (("Up", -1, place == 0), ("Down", 1, place == len(problems) - 1)):
            st.button(label, on_click=_on(entry, partial(Draft.move, step=step)), disabled=idle)
        # draft-memory.js ignores the second click of a double click on a key that begins with "once-".
        for label, change in (("Copy", Draft.add), ("Delete", Draft.remove)):
            st.button(label, key=f"once-{label}-{entry['id']}", on_click=_on(entry, change))
    if st.button("Preview as a student", icon=":material/visibility:", width="stretch"):
        if unfinished := problems[place]:
            show.say(f"Finish this lesson before you preview it. {unfinished}", "warn")
        else:
            state.set_scenario(
                turned_to(state.scenario(), reading.item_of(entry)).with_setting(LESSON_DRAFT, True)
            )
            st.switch_page(shell.page_file("lessons"))
