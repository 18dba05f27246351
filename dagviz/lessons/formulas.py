"""A course's LaTeX formulas as HTML that needs no script, written by KaTeX in an embedded engine."""

import re
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from dagviz.errors import InputError, quoted

KATEX = Path(__file__).with_name("katex")
MAX_LENGTH = 500
_MOST_EMS = 50
# A definition can expand without bound, and a dollar sign would end the formula in Streamlit's Markdown.
_BARRED = re.compile(r"\$|\\(?:[a-z]?def|let|[a-z]*command|[a-z]*environment|Declare[A-Za-z]*)(?![A-Za-z])")
# KaTeX makes as many columns as this asks for.
_MANY_COLUMNS = re.compile(r"\\begin\s*\{[^}]*at\*?\}(?!\s*\{\d\})")
_PLAIN_ENVIRONMENT = re.compile(r"\\begin\s*(?!\s|\{[A-Za-z]+\*?\})")
# Streamlit guesses whether dollar signs enclose a formula. If it guesses no, a \relax here still breaks
# up every link, image and directive. LaTeX ignores it.
_LIVE = re.compile(r"(?:\](?=\()|:(?=[\w/\[])|www(?=\.)|@(?=\w))")
# Every formula is set in the line, as a button's label must be. These have a twin that may stand there.
_IN_THE_LINE = {"align": "aligned", "alignat": "alignedat", "split": "aligned"}
_IN_THE_LINE |= {"gather": "gathered", "equation": "gathered"}
_ENVIRONMENT = re.compile(rf"(\\(?:begin|end))\{{({'|'.join(_IN_THE_LINE)})\*?\}}")
_turn = threading.Lock()


class Typeset(NamedTuple):
    html: str = ""
    problem: str = ""
    """Why there is no HTML."""


def check(latex: str) -> None:
    """Raises InputError for what a course may not hold at all."""
    formula = f"The formula {quoted([latex])}"
    if len(latex) > MAX_LENGTH:
        raise InputError(f"{formula} is longer than the limit of {MAX_LENGTH} characters.")
    if barred := _BARRED.search(latex):
        raise InputError(f"{formula} cannot hold {barred[0]}.")
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):
        raise InputError(f"{formula} has a brace that is not matched.")


def for_katex(latex: str, display: bool) -> str:
    """What KaTeX is given, here and in Streamlit's Markdown."""
    latex = _ENVIRONMENT.sub(lambda found: f"{found[1]}{{{_IN_THE_LINE[found[2]]}}}", latex)
    # No author writes both styles, so formulas.css knows a display formula by them.
    return (r"\textstyle\displaystyle " if display else "") + _LIVE.sub(r"\g<0>\\relax ", latex)


@lru_cache(maxsize=4096)
def typeset(latex: str, display: bool) -> Typeset:
    if _MANY_COLUMNS.search(latex) or _PLAIN_ENVIRONMENT.search(latex):
        return Typeset(problem="Name its environment in plain letters, with at most 9 pairs of columns.")
    with _turn:
        made = Typeset(**_engine().evaljs("typeset(dukpy.latex)", latex=for_katex(latex, display)))
    if any(float(size) > _MOST_EMS for size in re.findall(r":-?(\d+(?:\.\d+)?(?:e\+\d+)?)em;", made.html)):
        return Typeset(problem="It is too large for a page.")
    return made


@cache
def _engine() -> Any:
    import dukpy  # here, so that a course with no formula does not wait for it

    engine = dukpy.JSInterpreter()
    for script in (KATEX / "katex.min.js", Path(__file__).with_name("typeset.js")):
        engine.evaljs([script.read_text("utf-8"), "null"])
    return engine
