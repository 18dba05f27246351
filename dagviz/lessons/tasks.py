"""What a student is asked, and how the answer is marked. Lessons and exercises share this shape.

A task's `question`, `figures` and `choices` may be shown at any time. Its `solution`, `is_right` and
`feedback` give the answer away. An answer is text: a choice's name, or edges such as "0>2 1>2".
"""

import re
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from dagviz.errors import InputError
from dagviz.figures.drawing import Drawing
from dagviz.figures.drawn_model import model_drawing
from dagviz.graphs.dag import Edge
from dagviz.lessons import prose
from dagviz.lessons.course import Item, Lesson
from dagviz.models.families import CATEGORICAL
from dagviz.models.scenario import Scenario

T = TypeVar("T")
Figures = tuple[tuple[str, Drawing], ...]
"""With their titles."""


class Solution(NamedTuple):
    answer: str
    text: prose.Prose
    figures: Figures = ()


class Task:
    form: Literal["one", "several", "graph"] = "one"
    question: prose.Prose
    figures: Figures = ()
    choices: Mapping[str, prose.Prose]

    def __init__(self, item: Item):
        self.item, self._lock = item, threading.RLock()
        self._made: dict[str, Any] = {}

    def solve(self) -> Solution:
        raise NotImplementedError

    def once(self, name: str, make: Callable[[], T]) -> T:
        """What is the same for every student, though a whole class asks for it in one moment."""
        with self._lock:
            if name not in self._made:
                self._made[name] = make()
            return self._made[name]

    @property
    def solution(self) -> Solution:
        return self.once("solution", self.solve)

    @property
    def explanation(self) -> prose.Prose:
        """The solution's own words, and then the author's."""
        own, authors = self.solution.text, self.item.explanation
        return (*own, prose.Piece("line"), *authors) if authors else own

    def checked(self, answer: object) -> str:
        """The answer in its one written form. Raises InputError for what is no answer to this task."""
        if not isinstance(answer, str) or answer not in self.choices:
            raise InputError("That is not one of the choices.")
        return answer

    def label(self, answer: str) -> str:
        return prose.as_text(self.choices[answer])

    def is_right(self, answer: str, experiments: Sequence[int]) -> bool:
        return answer == self.solution.answer

    def feedback(self, answer: str, experiments: Sequence[int]) -> list[str]:
        return []


class LessonTask(Task):
    def __init__(self, lesson: Lesson):
        super().__init__(lesson)
        self.lesson, self.question, self.choices = lesson, lesson.question, lesson.choices
        self.figures = model_figures(lesson.set_up)

    def solve(self) -> Solution:
        from dagviz.lessons.quotes import outcome  # here, so that asking a question waits for no solver

        found = outcome(self.lesson)
        return Solution(found.answer, found.explanation)

    @property
    def explanation(self) -> prose.Prose:
        return self.solution.text


def model_figures(set_up: Scenario) -> Figures:
    drawing = model_drawing(diagram := set_up.diagram)
    if set_up.family == CATEGORICAL.name:  # its tables use neither the weights nor the noise
        drawing = Drawing(diagram.sem.weights != 0, drawing.names, diagram.positions, hidden=drawing.hidden)
    return (("The true model", drawing),)


def edges_text(edges: Iterable[Edge]) -> str:
    return " ".join(f"{i}>{j}" for i, j in sorted(edges))


def graph_of(answer: object, p: int) -> np.ndarray:
    graph = np.zeros((p, p), dtype=bool)
    if not isinstance(answer, str):
        raise InputError("The answer must be a list of edges.")
    for word in answer.split():
        if not re.fullmatch("[0-9]>[0-9]", word) or max(int(word[0]), int(word[2])) >= p:
            raise InputError("The answer has an edge that does not join two of the variables.")
        graph[int(word[0]), int(word[2])] = True
    return graph
