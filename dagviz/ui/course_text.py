"""A course's text as Streamlit's Markdown, which would otherwise load images and follow directives."""

import re

from dagviz.lessons.glossary import term_link
from dagviz.lessons.prose import Prose
from dagviz.ui.show import SEAM, literal

_MARKS = {"em": "*", "strong": "**", "line": "  \n", "paragraph": "\n\n"}
# Streamlit guesses whether dollar signs enclose a formula. If it guesses no, a space here still breaks up
# every link, image and directive; LaTeX ignores it.
_LIVE = re.compile(r"\](?=\()|:(?=\S)|www(?=\.)|@(?=\S)")


def markdown(prose: Prose, linked: bool = False) -> str:
    """With `linked`, a term in bold links to the glossary."""
    parts: list[str] = []
    for place, (kind, text, _) in enumerate(prose):
        if kind in ("formula", "display"):
            # The seam keeps the closing dollar sign apart from what follows.
            parts.append(
                "$"
                + ("\\displaystyle " if kind == "display" else "")
                + _LIVE.sub(r"\g<0> ", text)
                + f"${SEAM}"
            )
        elif kind == "code" and "`" not in text:
            parts.append(f"`{text}`{SEAM}")
        elif linked and kind == "strong_close" and prose[place - 2].kind == "strong_open":
            parts[-2:] = [term_link(prose[place - 1].text, f"**{parts[-1]}**")]
        else:
            parts.append(_MARKS.get(kind.partition("_")[0]) or literal(text))
    return "".join(parts)
