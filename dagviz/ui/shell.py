"""What surrounds every page: navigation, the heading, and the net under bad input."""

import logging
from copy import copy
from functools import cache
from typing import Any

import streamlit as st

from dagviz.errors import InputError
from dagviz.lessons.formula_styles import OWN_RULES
from dagviz.lessons.glossary import glossary, with_links
from dagviz.lessons.route import LESSON_PAGES, PAGES, SECTIONS
from dagviz.models.diagram import preset_diagram
from dagviz.models.noise import GAUSSIAN, NOISES
from dagviz.models.presets import EXAMPLES
from dagviz.models.setting import Setting
from dagviz.models.settings import PRESENTER
from dagviz.models.stories import STORIES
from dagviz.models.study import Study
from dagviz.ui import (
    authoring,
    components,
    controls,
    jobs,
    lesson_banner,
    next_step,
    sharing,
    show,
    state,
    streamlit_internals,
    study_notices,
    tab_memory,
    warm_up,
)
from dagviz.ui.components import WEB
from dagviz.ui.site import page_file

_ON_COVARIANCES = (
    "This page uses only covariances, and the shape of the noise does not change them. Its graphs and scores "
    "still hold."
)
_ALIKE = (
    f"{_ON_COVARIANCES} But these models now share only their covariance, and the Assumptions page can tell "
    "them apart."
)
_OWN_SAMPLES = "This page ignores that choice, and draws Gaussian samples of its own."
_WITH_OTHER_NOISE = {
    **dict.fromkeys(("", "equivalence", "minimality"), _ALIKE),
    **dict.fromkeys(("penalty", "solver", "scale", "hidden"), _ON_COVARIANCES),
    **dict.fromkeys(("consistency", "experiments"), _OWN_SAMPLES),
    "paths": "Blocked paths still mean independence. But two variables can now be dependent although their "
    "partial correlation is zero.",
    "sure": "These probabilities use only covariances, as if the noise were Gaussian. They ignore its shape, "
    "by which the Assumptions page can tell a class's DAGs apart.",
    "effects": "The effects do not depend on the shape of the noise.",
}


@cache
def _page(name: str) -> st.Page:
    """Streamlit looks each file up on disk, which for all pages would cost a seventh of every run."""
    return st.Page(page_file(name), title=PAGES[name], default=name == "start")


def _navigation() -> st.Page:
    tab_memory.open_link()
    # Copies, since Streamlit marks the page that a run has chosen.
    pages = {heading: [copy(_page(name)) for name in part] for heading, part in SECTIONS.items()}
    return st.navigation(pages, position="hidden" if state.hidden("pages") else "top")


def navigate() -> None:
    page = _navigation()
    st.set_page_config(f"{page.title} · dagviz", WEB / "icon.svg", layout="wide")
    st.html(WEB / "page.css")
    st.html(OWN_RULES)
    if (opened := st.session_state.pop("opened_page", None)) in PAGES and opened != page.url_path:
        st.switch_page(page_file(opened))
    st.session_state.arriving = st.session_state.get("page") != page.url_path
    if st.session_state.arriving:
        st.session_state.page = page.url_path
        jobs.forget_unfinished(spare="experiment")
    st.session_state.navigating = True
    try:
        with jobs.drawing_page():
            page.run()
    except InputError as error:
        show.say(str(error), "error")
    except Exception as error:
        logging.getLogger(__name__).exception("A page failed")
        with st.container(key="failure"):
            show.say(
                f"This view failed with {type(error).__name__}. Your model is safe; the server's log has "
                "the details.",
                "error",
            )
    finally:
        warm_up.begin()
    next_step.render()


def begin_page(title: str, idea: str, formula: str = "", where: str = "") -> None:
    """Every page's first call. `idea` is two sentences of Markdown, in which a bold term is explained.

    `formula` is LaTeX, and `where` says in a line of Markdown what its symbols mean.
    """
    streamlit_internals.keep_downloads_for_a_while()
    tab_memory.open_link()
    tab_memory.exchange()
    if not st.session_state.pop("navigating", False):
        # A deep link to a fresh server runs the page without app.py, until navigation has been declared.
        _navigation()
        st.rerun()
    with (heading := st.container(horizontal=True, vertical_alignment="center", key="heading")):
        st.title(title, anchor=False, width="stretch")
        if not state.hidden("model"):
            _example_picker()
        _terms()
        controls.toggle(PRESENTER, "Present", help="For a projector: larger type, and no introduction")
        if not state.hidden("controls"):
            sharing.menu(st.session_state.page, page_file)
    with st.container(key="idea"):
        words, symbols = st.columns([3, 2], vertical_alignment="center") if formula else (st, st)
        words.markdown(with_links(idea))
        if formula:
            symbols.latex(formula)
        if where:
            symbols.caption(where, text_alignment="center")
        shows_model = (st.session_state.page or "start") in LESSON_PAGES and not state.upload()
        if story := shows_model and STORIES.get(state.scenario().diagram.preset_name or ""):
            st.caption(f"{story.text} The numbers are invented.")
    with st.container(key="notices"):
        if state.presenting():
            st.html(WEB / "presenter.css")
        authoring.recall_draft()
        if refusal := st.session_state.pop("refusal", None):
            show.say(refusal, "error")
        tab_memory.notices(page_file("data"))
        authoring.notices(page_file)
        lesson_banner.render(heading, page_file)
        noise = Study.noise_of(state.scenario(), state.upload())
        if noise != GAUSSIAN and (holds := _WITH_OTHER_NOISE.get(st.session_state.page)):
            show.caption(f"The noise is {NOISES[noise].label}. {holds}")
        study_notices.render(st.session_state.page, heading)


def _terms() -> None:
    page = st.session_state.page or "start"
    section = next(heading for heading, pages in SECTIONS.items() if page in pages)
    terms = [(term.anchor, term.name, term.meaning, term.spellings) for term in glossary()]
    components.mount("web/terms", "terms", {"terms": terms, "section": section})


def _example_picker() -> None:
    def load() -> None:
        latest = version == st.session_state.get("example_version", 0)
        if latest and controls.moved(key) and st.session_state[key]:
            state.load_diagram(preset_diagram(st.session_state[key]))

    upload = state.upload()
    current = None if upload else state.scenario().diagram.preset_name
    # A new widget when the model changes elsewhere. Otherwise an edit that is already on its way
    # brings the old choice with it, which reads as a pick and reloads the example.
    version = st.session_state.get("example_version", 0)
    if st.session_state.get(f"example-{version}", current) != current:
        st.session_state.example_version = version = version + 1
    key = f"example-{version}"
    controls.put(
        st.selectbox,
        key,
        current,
        label="Worked example",
        options=EXAMPLES,
        on_change=load,
        placeholder=upload.filename if upload else "your model",
        label_visibility="collapsed",
        width=230,
    )


def link(name: str, label: str) -> None:
    if not state.hidden("pages"):
        st.page_link(page_file(name), label=label, icon=":material/arrow_forward:")


def button_to(name: str, label: str, setting: Setting[str], value: str, **options: Any) -> None:
    """A link that also sets one of that page's controls."""
    if not state.hidden("pages") and st.button(label, icon=":material/arrow_forward:", **options):
        state.set_setting(setting, value)
        st.switch_page(page_file(name))


def note_if_not_linear(subject: str) -> None:
    """For a page whose `subject` is a fact about linear Gaussian models."""
    if not (family := state.study().family).gaussian:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.say(
                f"{subject} only for linear Gaussian models. Yours is {family.name}, so this page shows the "
                "linear Gaussian model on the same graph."
            )
            link("minimality", "See what still holds")
