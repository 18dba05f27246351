"""The work's copy in the browser tab, which alone outlives a reload, a cut and a restart of the server.

Each run hands the tab the scenario, its history and the upload's name. A tab that holds those of another
session sends them back first, and neither its copy nor its address changes until they have been taken.
The upload itself and the experiments' runs never leave the server: `handover` passes them on.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st

from dagviz.errors import InputError
from dagviz.io.scenarios import link_text, opened_link, opened_step, parse_link, parse_steps, steps_text
from dagviz.lessons.course import turned_to
from dagviz.models.history import UNDO_STEPS, Step
from dagviz.models.scenario import Scenario
from dagviz.models.settings import DATA_VIEW, LESSON_ID
from dagviz.ui import components, courses, edit_inbox, handover, show, state, upgrade_notice

PARAMETER = "s"
_KEY = "address"


def open_link() -> None:
    """A session starts on the scenario in its address. From then on, the address follows the scenario."""
    if "scenario" in st.session_state or PARAMETER not in st.query_params:
        return
    try:
        st.session_state.scenario, _, upgrade = opened_link(st.query_params[PARAMETER])
        upgrade_notice.remember(upgrade)
    except InputError as error:
        state.refuse(error)
        st.session_state.bad_link = str(error)


def link() -> str | None:
    return state.memo("link", state.scenario(), lambda: link_text(state.scenario()))


def exchange() -> None:
    """The first element of every page, so that no widget is drawn from a scenario that the tab replaces."""
    data = {
        "parameter": PARAMETER,
        "kept": _to_keep(),
        "recalled": st.session_state.get("recalled"),
        "revisited": st.session_state.get("revisited"),
        "page": st.session_state.get("page"),
        "inLesson": _replaced_by_lesson() is not None,
        "receipt": {"sender": edit_inbox.receipt().sender, "done": edit_inbox.receipt().done},
    }
    components.mount(
        "web/address",
        _KEY,
        data,
        recall=_recall,
        held=_recall,
        revisit=_revisit,
        edits=edit_inbox.receive_late,
    )
    # A session's first run calls no handlers, and after a cut it is the one that brings the tab's copy.
    if (kept := st.session_state[_KEY].get("held")) and _is_news(kept):
        _recall(kept)
        st.rerun()


def _to_keep() -> dict[str, Any]:
    def packed(name: str, key: Any, steps: list[Step]) -> str:
        return state.memo(f"kept-{name}", key, lambda: steps_text(steps))

    scenario, upload = state.scenario(), state.upload()
    past, future = state.history("past"), state.history("future")
    named = upload and (
        upload.filename,
        upload.reference is not None or bool(upload.given),
        upload.knowledge is not None,
    )
    return {
        "session": st.session_state.setdefault("session_name", uuid4().hex),
        "link": link(),
        "unlinked": None if link() else packed("now", scenario, [Step(scenario)]),
        "past": packed("past", tuple(past), past),
        "future": packed("future", tuple(future), future),
        "upload": named or state.freed_upload(),
    }


def _is_news(kept: dict[str, Any]) -> bool:
    return kept["session"] not in (st.session_state.get("session_name"), st.session_state.get("recalled"))


def _recall(kept: dict[str, Any]) -> None:
    """Take over the work of the tab's last session, once."""
    if not _is_news(kept):
        return
    bad_link = st.session_state.get("bad_link")
    restored: dict[str, Any] = {}
    last_session = handover.left_by(kept["session"])
    handover.take_runs(last_session)
    try:
        earlier, _, upgrade = opened_link(kept["link"]) if kept["link"] else opened_step(kept["unlinked"])
        past, future = parse_steps(kept["past"]), parse_steps(kept["future"])
    except InputError as error:
        state.refuse(InputError(f"This tab's earlier work could not be brought back. {error}"))
    else:
        if kept["resumes"] or bad_link:
            if not state.upload():
                handover.take_upload(last_session)
            freed = state.UploadName(*kept["upload"]) if kept["upload"] and not state.upload() else None
            restored = {"scenario": earlier, "past": past, "future": future, "freed_upload": freed}
            upgrade_notice.remember(upgrade)
        else:
            left = [Step(earlier, whole=True)] if earlier not in (state.scenario(), Scenario()) else []
            restored = {"past": [*past, *left, *state.history("past")][-UNDO_STEPS:]}
        if bad_link:
            # After a cut the browser sends the bad link again, which the user has long dealt with.
            restored["refusal"] = not kept["resumes"] and f"{bad_link} Your earlier work in this tab is kept."
    # "recalled" comes last: if a newer run stops this one halfway, the tab asks again.
    st.session_state.update(restored | {"recalled": kept["session"]})


def _replaced_by_lesson() -> Step | None:
    """The step to the user's own model, if only lessons have replaced it since."""
    now = state.scenario()
    for step in reversed(state.history("past")):
        if not (step.whole and now.saved(LESSON_ID) is not None and _is_a_lessons_model(now)):
            break
        if not _is_a_lessons_model(now := step.scenario):
            return step
    return None


def _is_a_lessons_model(scenario: Scenario) -> bool:
    if scenario.diagram.preset_name:
        return True
    lessons = courses.course().lessons if scenario.saved(LESSON_ID) else ()
    return any(lesson.set_up.diagram.model_key == scenario.diagram.model_key for lesson in lessons)


def _revisit(entry: dict[str, Any]) -> None:
    """Back turns the page and keeps the work. But Back out of a lesson returns the user's own model."""
    with suppress(InputError):
        if (step := _replaced_by_lesson()) and not parse_link(entry["link"]).saved(LESSON_ID):
            state.open_scenario(turned_to(step.taken_from(state.scenario()), None))
    st.session_state.revisited = entry["stamp"]


def notices(data_page: Path) -> None:
    """Say what the tab could not keep, or could not open as it was saved."""
    upgrade_notice.render()
    if link() is None:
        show.say(
            "This model is too large for a link, so closing this tab would lose it. To keep the model, "
            "choose “Open, save, share”, then “Save the scenario”.",
            "warn",
        )
    if not (freed := state.freed_upload()):
        return
    parts = (["reference graph"] if freed.with_reference else []) + (
        ["knowledge"] if freed.with_knowledge else []
    )
    beside = f", with its {' and '.join(parts)}," if parts else ""
    with st.container(horizontal=True, vertical_alignment="center", key="freed-upload"):
        show.say(
            f"Your upload {freed.filename}{beside} is no longer on the server. The server was restarted, or "
            "this tab was away from it for over a minute. The pages show simulated data until you upload "
            "the file again.",
            "warn",
        )
        at_uploader = st.session_state.page == "data" and state.scenario().value(DATA_VIEW) == "upload"
        if not at_uploader and st.button("Upload it again", type="primary"):
            state.set_setting(DATA_VIEW, "upload")
            st.switch_page(data_page)
        st.button("Go on without it", on_click=state.set_upload, args=(None,))
