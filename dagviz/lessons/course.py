"""A course: its lessons and exercises, and their place in a scenario."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from dagviz.lazy import cached_property
from dagviz.lessons.question_keys import question_key, question_keys
from dagviz.models.diagram import Diagram, preset_diagram
from dagviz.models.presets import EXAMPLES
from dagviz.models.scenario import Scenario
from dagviz.models.settings import (
    HIDE,
    LESSON_ANSWER,
    LESSON_DRAFT,
    LESSON_EXPERIMENTS,
    LESSON_ID,
    LESSON_SHOWN,
    LESSON_VARIANT,
    PRESENTER,
)

if TYPE_CHECKING:
    from dagviz.lessons.prose import Prose

WORK = LESSON_ANSWER, LESSON_EXPERIMENTS, LESSON_VARIANT, LESSON_SHOWN
"""A student's work on the open item."""
# How the app is shown is the teacher's choice, not the lesson's.
_KEPT = (PRESENTER, HIDE, LESSON_DRAFT)

FIND_GRAPH = "find-graph"
EXERCISES = {
    FIND_GRAPH: "Find the graph",
    "equivalent": "Are these two equivalent?",
    "compelled": "Which edges are compelled?",
    "open-path": "Is this path open?",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Item:
    """docs/courses.md describes the fields."""

    entry: Mapping[str, Any] = field(repr=False)
    """As its file has it."""
    number: int
    id: str
    title: str
    day: int
    background: "Prose"
    explanation: "Prose"

    @cached_property
    def text(self) -> str:
        return json.dumps(self.entry)

    @cached_property
    def key(self) -> str:
        """Stays while only the wording round the question changes. A seed could be guessed from it."""
        return question_key(self.entry)

    @cached_property
    def keys(self) -> frozenset[str]:
        """Stay also when the right answer is corrected."""
        return question_keys(self.entry)

    @property
    def texts(self) -> "tuple[Prose, ...]":
        return self.background, self.explanation


@dataclass(frozen=True, eq=False, kw_only=True)
class Exercise(Item):
    kind: str
    seed: int
    variables: int
    n: int
    experiments: int
    model: Diagram | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Lesson(Item):
    set_up: Scenario
    page: str
    question: "Prose"
    choices: "Mapping[str, Prose]"
    claim: str
    """The file's `answer`. If the lesson is `computed`, the calculation has the last word."""
    further: "Prose"
    about: "Prose"
    watched: tuple[str, ...]
    computed: str

    @property
    def texts(self) -> "tuple[Prose, ...]":
        return *super().texts, self.question, *self.choices.values(), self.further, self.about

    def begun(self, left: Scenario, answer: str) -> Scenario:
        """The scenario that follows `left` once the user has predicted `answer`."""
        return (
            shown_like(left, self.set_up).with_setting(LESSON_ID, self.id).with_setting(LESSON_ANSWER, answer)
        )

    def is_set_up_in(self, scenario: Scenario) -> bool:
        """Whether the lesson's facts are this scenario's. Moving a node or switching views keeps them."""
        return self._inputs(scenario) == self._inputs(self.set_up)

    def is_explored_in(self, scenario: Scenario) -> bool:
        """Whether the scenario still has the lesson's graph, whatever became of its weights and settings."""
        return _graph(self.set_up.diagram) == _graph(scenario.diagram)

    def _inputs(self, scenario: Scenario) -> tuple[object, ...]:
        watched = (*dict(self.set_up.settings), *self.watched)
        settings = [
            pair for pair in scenario.settings if pair[0].startswith(watched) and pair[0][-5:] != ".view"
        ]
        fields = scenario.family, scenario.n, scenario.seed, scenario.lam, scenario.delta
        return scenario.diagram.model_key, fields, settings


@dataclass(frozen=True, eq=False)
class Course:
    title: str
    self_study: bool
    """Whether students may check their answers before the lecturer reveals them."""
    items: tuple[Item, ...]

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        return tuple(item for item in self.items if isinstance(item, Lesson))

    def named(self, wanted: object) -> Item | None:
        """A link may hold anything, so the unknown reads as None."""
        return next((item for item in self.items if item.id == wanted), None)

    def giveaways(self) -> list[str]:
        """A warning for each place where students can see a hidden graph: a lesson, or a worked example."""
        found = []
        for item in self.items:
            if not (isinstance(item, Exercise) and item.model):
                continue
            hidden = _arrows(item.model)
            found += [
                f"“{lesson.title}” shows students the graph that “{item.title}” hides."
                for lesson in self.lessons
                if _arrows(lesson.set_up.diagram) == hidden
            ]
            if example := next((name for name in EXAMPLES if _arrows(preset_diagram(name)) == hidden), None):
                found.append(
                    f"“{item.title}” hides the graph of the worked example “{example}”, which any student "
                    "can open. Use a random model, or draw a graph of your own."
                )
        return found

    def formula_problems(self) -> list[str]:
        """A warning for each formula that cannot be typeset."""
        from dagviz.lessons.prose import formula_problems  # here, so that the first page needs no parser

        return [
            f"In “{item.title}”, {problem}"
            for item in self.items
            for problem in dict.fromkeys(formula_problems(sum(item.texts, ())))
        ]

    def after(self, item: Item) -> Item | None:
        same = self.named(item.id)
        return next(iter(self.items[same.number :]), None) if same else None


def _graph(diagram: Diagram) -> tuple[object, ...]:
    return diagram.names, [edge[:2] for edge in diagram.edges]


def _arrows(diagram: Diagram) -> tuple[set[str], set[tuple[str, str]]]:
    """What a student would recognise, in whatever order the variables are listed."""
    return set(diagram.names), {(diagram.names[i], diagram.names[j]) for i, j, _ in diagram.edges}


def shown_like(left: Scenario, new: Scenario) -> Scenario:
    """`new`, with the settings of `left` that say how the app is shown."""
    return new.with_settings_of(left, _KEPT)


def as_set_up(scenario: Scenario) -> Scenario:
    """Without the settings that say how the app is shown, or where the user is in a course."""
    return scenario.without_settings((*_KEPT, "lesson.", "course."))


def prediction(scenario: Scenario, item: Item | None) -> str | None:
    answer = scenario.saved(LESSON_ANSWER)
    return answer if isinstance(item, Lesson) and answer in item.choices else None


def turned_to(scenario: Scenario, item: Item | None) -> Scenario:
    """The scenario at an item's question, or with none open."""
    return scenario.without_settings(WORK).with_setting(LESSON_ID, item.id if item else None)
