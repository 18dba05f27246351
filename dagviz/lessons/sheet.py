"""All that a student's browser is told of a task, for ui/web/sheet.js. Nothing else may send a task out."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from itertools import product
from typing import Any

from dagviz.errors import InputError
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.geometry.scene import GAP, LABELLED_GAP, scene
from dagviz.figures.live import player_plan
from dagviz.figures.plan import on_a_page
from dagviz.figures.svg import graph_svg
from dagviz.lessons.all_tests import LEVEL
from dagviz.lessons.find_graph import FindGraph
from dagviz.lessons.prose import as_html
from dagviz.lessons.tasks import Figures, Task

PHONE_WIDTH, PAPER_WIDTH = 450, 760
"""In a scene's units: the widest graph whose type is still 12 pixels high there."""
_WIDER, _TALLER = 60, (1.2, 1.6, 2.4)
_MODEL_NOTE = "Arrows show their weights. ω is the variance of a variable's noise."


def figures_html(figures: Figures, height: int = 40, width: int = PHONE_WIDTH) -> str:
    """A graph that has no room of its own is narrowed to `width`, if that costs it no name and no number."""
    drawings = [(title, each if each.room else _narrowed(each, width)) for title, each in figures]
    cards = [
        panels.card(graph_svg(each), title, _MODEL_NOTE if _shows_noise(each) else "")
        for title, each in drawings
    ]
    return panels.row(cards, height)


def _shows_noise(drawing: Drawing) -> bool:
    return drawing.noise_variances is not None and on_a_page(drawing).numbered


def _narrowed(drawing: Drawing, width: int) -> Drawing:
    """The nodes move together, and the picture grows taller."""
    free = on_a_page(drawing).scene
    heights = [round(free.height * factor) for factor in _TALLER]
    for room in product(range(width, int(free.width), _WIDER), heights):
        page = on_a_page(narrow := replace(drawing, room=room))
        if page.scene.walled and not page.shortened and (page.numbered or drawing.graph.dtype == bool):
            return narrow
    return drawing


def question_sheet(task: Task, answer: str | None, experiments: Sequence[int]) -> dict[str, Any]:
    """With the student's own answer and experiments, and nothing that gives the right answer away."""
    sheet: dict[str, Any] = {
        "title": task.item.title,
        "background": as_html(task.item.background),
        "question": as_html(task.question),
        "figures": task.once("figures", lambda: str(figures_html(task.figures))) if task.figures else "",
        "form": task.form,
        "choices": [[key, as_html(text)] for key, text in task.choices.items()],
        "answer": answer,
    }
    seen = [task.item.id, sheet["question"], sheet["figures"]]
    if isinstance(task, FindGraph):
        seen.append(task.table().values[0].tolist())
        sheet["plan"] = task.once("plan", lambda: _sketch_plan(task))
        sheet["lab"] = {
            "level": LEVEL,
            "budget": task.budget,
            "experiments": [[target, task.experiment(target)] for target in experiments],
        }
    # The browser files its notes under this name. It is made only of what a student can see anyway.
    return sheet | {"work": f"{zlib.crc32(repr(seen).encode()):08x}"}


def _sketch_plan(task: FindGraph) -> dict[str, Any]:
    if scene(task.names, task.places, LABELLED_GAP).width <= PHONE_WIDTH:
        return player_plan(task.names, task.places, LABELLED_GAP)
    return player_plan(task.names, task.places, GAP, _narrowed(task.blank, PHONE_WIDTH).room)


def mark_html(task: Task, answer: str | None, experiments: Sequence[int]) -> str:
    if answer is None:
        return '<p class="verdict">You gave no answer.</p>'
    tone, verdict = ("good", "✓ Right") if task.is_right(answer, experiments) else ("bad", "✗ Not so")
    feedback = "".join(f"<p>{escape(line)}</p>" for line in task.feedback(answer, experiments))
    return f'<p class="verdict {tone}">{verdict}</p>{feedback}'


def solution_html(task: Task, width: int = PHONE_WIDTH) -> str:
    answer, _, figures = task.solution
    said = as_html(task.choices[answer]) if task.form == "one" else escape(task.label(answer))
    opening = "The hidden graph" if task.form == "graph" else "The answer"
    words = f"<p><strong>{opening}:</strong> {said}</p><p>{as_html(task.explanation)}</p>"
    return (
        words + task.once(f"solution figures {width}", lambda: str(figures_html(figures, width=width)))
        if figures
        else words
    )


def laboratory(task: Task) -> FindGraph:
    if not isinstance(task, FindGraph):
        raise InputError("This question has no data.")
    return task
