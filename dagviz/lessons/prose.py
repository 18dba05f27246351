"""A course's text: emphasis, code, formulas and quoted facts. All else, such as HTML or a link, stays text.

It is parsed once into pieces. Each kind of output is written from those, so none sees the author's markup.
"""

import json
import re
from collections.abc import Callable
from html import escape
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

from dagviz.errors import InputError, quoted
from dagviz.lessons.formulas import check, typeset

_VARIABLE = r'"(?:[^"\\\n]|\\["\\])*"|[^\s"{}\\]+'
_FACT = re.compile(rf"\{{([a-z][a-z0-9_]*)((?:\s+(?:{_VARIABLE}))*)\s*\}}")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f]")
_KINDS = {
    "code_inline": "code",
    "math_inline": "formula",
    "math_inline_double": "display",
    "softbreak": "line",
    "hardbreak": "line",
}
_TAGS = {
    "em_open": "<em>",
    "em_close": "</em>",
    "strong_open": "<strong>",
    "strong_close": "</strong>",
    "line": "<br>",
    "paragraph": "<br><br>",
}


class Piece(NamedTuple):
    kind: str
    """"text", "code", "formula", "display", "fact", a key of `_TAGS`, or the "source" of a formula that
    cannot be typeset."""
    text: str = ""
    variables: tuple[str, ...] = ()
    """Those that a fact is about."""


Prose = tuple[Piece, ...]


def _read_fact(state: StateInline, silent: bool) -> bool:
    if not (found := _FACT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("fact", "", 0)
        words = re.findall(_VARIABLE, found[2])
        token.content = found[1]
        token.meta = {"variables": tuple(json.loads(word) if word[0] == '"' else word for word in words)}
    state.pos = found.end()
    return True


_READER = MarkdownIt("zero").enable(["emphasis", "backticks", "escape", "newline"])
# So "$5 or $6" is no formula.
_READER.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
_READER.inline.ruler.before("emphasis", "fact", _read_fact)


def parse(text: str) -> Prose:
    if control := _CONTROL.search(text):
        raise InputError(
            f"The text holds the control character {control[0]!r}. In a course file, text with a backslash "
            "belongs in 'single quotes'."
        )
    pieces: list[Piece] = []
    for paragraph in re.split(r"\n\s*\n", text.strip()):
        pieces.append(Piece("paragraph"))
        for token in _READER.parseInline(paragraph.strip())[0].children or ():
            kind, content = _KINDS.get(token.type, token.type), token.content
            if kind in ("formula", "display"):
                check(content := " ".join(content.split()))
                kind = "source" if typeset(content, kind == "display").problem else kind
            if kind == "line" and pieces[-1].kind == "display":  # which ends its line anyway
                kind, content = "text", " "
            if content or kind != "text":
                pieces.append(Piece(kind, content, token.meta.get("variables", ())))
    return tuple(pieces[1:])


def literal(text: str) -> Prose:
    return (Piece("text", text),)


def fact_markup(name: str, variables: tuple[str, ...] = ()) -> str:
    """What an author writes to quote this fact."""
    words = (json.dumps(v, ensure_ascii=False) if re.search(r'[\s"{}\\]', v) else v for v in variables)
    return "{" + " ".join([name, *words]) + "}"


def facts_in(prose: Prose) -> list[Piece]:
    return [piece for piece in prose if piece.kind == "fact"]


def formula_problems(prose: Prose) -> list[str]:
    return [
        f"the formula {quoted([text])} is shown as typed. "
        + (typeset(text, False).problem or typeset(text, True).problem)
        for kind, text, _ in prose
        if kind == "source"
    ]


def filled(prose: Prose, value: Callable[[Piece], str]) -> Prose:
    return tuple(Piece("text", value(piece)) if piece.kind == "fact" else piece for piece in prose)


def as_html(prose: Prose) -> str:
    def written(piece: Piece) -> str:
        if piece.kind in ("formula", "display"):
            return typeset(piece.text, piece.kind == "display").html
        if piece.kind in ("code", "source"):
            return f"<code>{escape(piece.text)}</code>"
        return _TAGS.get(piece.kind) or escape(piece.text)

    return "".join(map(written, prose))


def as_text(prose: Prose) -> str:
    return "".join(" " if piece.kind in ("line", "paragraph") else piece.text for piece in prose)
