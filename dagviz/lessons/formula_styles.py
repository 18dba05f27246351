"""The styles and fonts that typeset formulas need."""

import re
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from pathlib import Path

from dagviz.lessons.formulas import KATEX

FONTS = KATEX / "fonts"
OWN_RULES = Path(__file__).with_name("formulas.css")
_OPENING = '<span class="katex">'
_FACE = re.compile(r"(@font-face\{[^}]*src:)url\(fonts/KaTeX_([\w-]+)\.woff2\)[^}]*\}")
# A font is needed if each of its patterns matches a class in one formula.
_NEEDED_BY = {
    "Main-Regular": ["katex"],
    "Main-Bold": ["mathbf|textbf"],
    "Main-Italic": ["mathit|textit"],
    "Main-BoldItalic": ["textbf", "textit|mathit"],
    "Math-Italic": ["mathnormal"],
    "Math-BoldItalic": ["boldsymbol|textbf"],
    "AMS-Regular": ["amsrm|mathbb|textbb"],
    "Caligraphic-Regular": ["mathcal"],
    "Caligraphic-Bold": ["mathcal", "textbf|mathbf|boldsymbol"],
    "Fraktur-Regular": ["mathfrak|textfrak"],
    "Fraktur-Bold": ["(math|text)(bold)?frak", "(math|text)(boldfrak|bf)|boldsymbol"],
    "SansSerif-Regular": ["mathsf|textsf"],
    "SansSerif-Bold": ["(math|text)(bold)?sf", "(math|text)(boldsf|bf)|boldsymbol"],
    "SansSerif-Italic": ["(math|text)(it)?sf(it)?", "(math|text)(itsf|sfit|it)"],
    "Script-Regular": ["mathscr|textscr"],
    "Typewriter-Regular": ["mathtt|texttt"],
    "Size1-Regular": ["small-op|delimsizing size1|delim-size1"],
    "Size2-Regular": ["large-op|delimsizing size2"],
    "Size3-Regular": ["delimsizing size3"],
    "Size4-Regular": ["delimsizing size4|delim-size4"],
}


@cache
def rules() -> str:
    """With no fonts, for a component: it takes those that Streamlit has declared for its own KaTeX."""
    return _styles(lambda _: "")


def linked(folder: str) -> str:
    """A browser fetches a font from this folder only when a formula uses it."""
    return _styles(lambda font: f"{folder}/KaTeX_{font}.woff2")


def embedded(html: str) -> str:
    """With the fonts that the formulas in this HTML use. Empty if it has none."""
    formulas = {"\n".join(re.findall(r'<span class="([^"]*)"', part)) for part in html.split(_OPENING)[1:]}

    def uses(classes: str, font: str) -> bool:
        return all(re.search(rf"\b(?:{pattern})\b", classes) for pattern in _NEEDED_BY[font])

    def address(font: str) -> str:
        if not any(uses(classes, font) for classes in formulas):
            return ""
        return "data:font/woff2;base64," + b64encode((FONTS / f"KaTeX_{font}.woff2").read_bytes()).decode()

    return _styles(address) if has_formula(html) else ""


def has_formula(html: str) -> bool:
    return _OPENING in html


def _styles(address: Callable[[str], str]) -> str:
    def face(found: re.Match[str]) -> str:
        return f"{found[1]}url({url})}}" if (url := address(found[2])) else ""

    return _FACE.sub(face, (KATEX / "katex.min.css").read_text("utf-8")) + OWN_RULES.read_text("utf-8")
