"""A course's text as Streamlit's Markdown, which would otherwise load images and follow directives."""

from dagviz.lessons.formulas import for_katex
from dagviz.lessons.glossary import term_link
from dagviz.lessons.prose import Prose
from dagviz.ui.show import SEAM, literal

_MARKS = {"em": "*", "strong": "**", "line": "  \n", "paragraph": "\n\n"}


def markdown(prose: Prose, linked: bool = False) -> str:
    """With `linked`, a term in bold links to the glossary."""
    parts: list[str] = []
    for place, (kind, text, _) in enumerate(prose):
        if kind in ("formula", "display"):
            # The seam keeps the closing dollar sign apart from what follows.
            parts.append(f"${for_katex(text, kind == 'display')}${SEAM}")
        elif kind in ("code", "source") and "`" not in text:
            parts.append(f"`{text}`{SEAM}")
        elif linked and kind == "strong_close" and prose[place - 2].kind == "strong_open":
            parts[-2:] = [term_link(prose[place - 1].text, f"**{parts[-1]}**")]
        else:
            parts.append(_MARKS.get(kind.partition("_")[0]) or literal(text))
    return "".join(parts)
