"""How a question's words and figures share a projector's screen. Lengths are pixels in Present."""

import math
import re
from typing import NamedTuple

from dagviz.lessons.formulas import typeset
from dagviz.lessons.prose import Prose
from dagviz.lessons.tasks import Task

WIDTH, HEIGHT = 940, 470
"""What the heading, the controls and the way in leave."""
WORDS_SHARE = 0.55
STACKED_FIGURES = 250
"""The height of two graphs, which stand below the words and not beside them."""
_LETTER, _LINE, _INDENT = 0.46, 1.35, 2.2
"""In units of the type's size."""
_TYPE = {
    "large": (19, 25.6, 21.9),
    "medium": (16.2, 21.9, 19),
    "small": (14.3, 18, 16.2),
    "least": (14.3, 16.2, 14.3),
}
"""Of the background, the question and the choices, as in board.css."""


class Fit(NamedTuple):
    type: str
    background: bool
    figures: bool


def fit(task: Task) -> Fit:
    """The type shrinks first. Then the board leaves the background to the phones, and then the figures."""
    beside = WIDTH * WORDS_SHARE - 20
    tries = [Fit(size, True, True) for size in ("large", "medium", "small")]
    tries += [Fit(size, False, figures) for figures in (True, False) for size in _TYPE]
    room = HEIGHT if len(task.figures) < 2 else HEIGHT - STACKED_FIGURES - 50
    for tried in tries:
        width = beside if tried.figures and len(task.figures) < 2 else WIDTH
        if _words_height(task, tried, width) <= (room if tried.figures else HEIGHT):
            return tried
    return tries[-1]


def _words_height(task: Task, tried: Fit, width: float) -> float:
    background, question, choice = _TYPE[tried.type]
    choices = task.choices.values() if task.form == "one" else ()
    return (
        (_height(task.item.background, background, width) if tried.background else 0)
        + _height(task.question, question, width / 1.06)
        + sum(_height(text, choice, width - _INDENT * choice) for text in choices)
    )


def _height(prose: Prose, size: float, width: float) -> float:
    lines, taller = [0], 0.0
    for kind, text, _ in prose:
        if kind in ("formula", "display"):
            html = typeset(text, kind == "display").html
            struts = re.findall(r'"strut" style="height:([\d.]+)em', html)
            taller += max(1.21 * max(map(float, struts), default=0) - 1, 0) + 0.5 * (kind == "display")
            letters = 2 * sum(map(str.isprintable, re.sub("<[^>]*>", "", html.partition("</math>")[2])))
            lines += [letters, 0] if kind == "display" else [lines.pop() + letters]
        elif kind in ("line", "paragraph"):
            lines += [0] if kind == "line" else [1, 0]
        else:
            lines[-1] += len(text)
    rows = sum(math.ceil(letters * _LETTER * size / width) for letters in lines)
    return size * (rows * _LINE + taller + 0.25) if prose else 0
