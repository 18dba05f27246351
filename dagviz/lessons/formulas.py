"""A course's LaTeX formulas as MathML, which a browser draws with no script and no font to load."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from dagviz.errors import InputError, quoted

MAX_LENGTH = 500
# A definition can expand without bound, and a dollar sign would end the formula in Streamlit's Markdown.
_BARRED = re.compile(r"\$|\\(?:[a-z]?def|let|[a-z]*command|[a-z]*environment|Declare[A-Za-z]*)(?![A-Za-z])")
# \href, \style and \class make attributes of their own.
_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness", "lspace"),
    *("mathvariant", "maxsize", "minsize", "movablelimits", "rspace", "separator", "stretchy", "width"),
}


@lru_cache(maxsize=256)
def mathml(latex: str, display: bool = False) -> str:
    """Raises InputError for a formula that cannot be shown."""
    formula = f"The formula {quoted([latex])}"
    if len(latex) > MAX_LENGTH:
        raise InputError(f"{formula} is longer than the limit of {MAX_LENGTH} characters.")
    if barred := _BARRED.search(latex):
        raise InputError(f"{formula} cannot hold {barred[0]}.")
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):
        raise InputError(f"{formula} has a brace that is not matched.")
    try:
        root = convert_to_element(latex, display="block" if display else "inline")
    except Exception:  # the package's errors have no common base
        raise InputError(f"{formula} is not valid LaTeX.") from None
    for element in root.iter("mi"):
        if re.fullmatch(r"\\[A-Za-z]+", element.text or ""):
            raise InputError(f"{formula} has the unknown command {element.text}.")
    return _markup(root)


def _markup(element: Element) -> str:
    kept = "".join(f' {name}="{escape(value)}"' for name, value in element.items() if name in _ATTRIBUTES)
    # The package writes symbols as character references, and \text as it was typed.
    inside = escape(unescape(element.text or "")) + "".join(map(_markup, element))
    return f"<{element.tag}{kept}>{inside}</{element.tag}>"
