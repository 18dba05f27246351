"""Checks of how a page looks, on the three screens that we design for. layout.js does the measuring."""

from contextlib import contextmanager
from pathlib import Path

from tests.shared import ROOT, lacking

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}
_DETECTORS = Path(__file__).with_name("layout.js")
_AXE = ROOT / "node_modules/axe-core/axe.min.js"

# Findings of axe-core inside Streamlit's own markup, which we cannot mend: the rule, the element and why.
_PHONE_MENU = "Streamlit's menu on a phone puts a <div> between its list and the items."
EXEMPT = [
    ("list", "[data-testid=stSidebarNavItems]", _PHONE_MENU),
    ("listitem", "[data-testid=stSidebarNavItems] li", _PHONE_MENU),
    (
        "color-contrast",
        "[data-testid=stWidgetLabel][disabled] p",
        "WCAG lets a disabled control be faint, but Streamlit does not tie this label to its control.",
    ),
]


def _ask(page, question, argument=None):
    if not page.evaluate("'layout' in window"):
        page.evaluate(_DETECTORS.read_text(encoding="utf-8") + "; null")
    return page.evaluate(f"argument => layout.{question}(argument)", argument)


def faults(page):
    """Text over text, clipped text, and a page that scrolls sideways."""
    return _ask(page, "faults")


def figure_off_screen(page):
    return _ask(page, "figureOffScreen")


def small_type(page):
    """The sizes on screen that are under 14 px, each with one of its texts."""
    return _ask(page, "smallType")


def barriers(page):
    """The serious and critical findings of axe-core, which looks inside shadow roots."""
    if not _AXE.exists():
        lacking("the accessibility checks need `npm ci`")
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text(encoding="utf-8") + "; null")
    return _ask(page, "barriers", [(rule, selector) for rule, selector, _ in EXEMPT])


@contextmanager
def on_a_phone(tab):
    """Narrows the open page, which costs far less than loading it again."""
    tab.page.set_viewport_size(PHONE)
    yield tab.settle()
    tab.page.set_viewport_size(DESKTOP)
    tab.settle()
