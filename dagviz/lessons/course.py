"""The lessons of lessons.toml, and their place in a scenario."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from dagviz.models.diagram import preset_diagram
from dagviz.models.scenario import Scenario
from dagviz.words import count, number

ID, ANSWER = "lesson.id", "lesson.answer"
# How the app is shown is the teacher's choice, not the lesson's.
_KEPT = ("presenter", "hide")


@dataclass(frozen=True)
class Lesson:
    """The head of lessons.toml describes the fields."""

    number: int
    id: str
    title: str
    preset: str
    page: str
    settings: Mapping[str, Any]
    background: str
    question: str
    choices: Mapping[str, str]
    claim: str
    explanation: str
    further: str
    about: str
    scenario: Mapping[str, Any] = field(default_factory=dict)
    watched: tuple[str, ...] = ()
    meeting: int = 1

    @property
    def set_up(self) -> Scenario:
        made = Scenario(preset_diagram(self.preset), **self.scenario)
        for key, value in self.settings.items():
            made = made.with_setting(key, value)
        return made

    @property
    def asked(self) -> str:
        return self._filled(self.question)

    @property
    def subject(self) -> str:
        return self._filled(self.about)

    def _filled(self, text: str) -> str:
        made = self.set_up
        return text.format(n=count(made.n), seed=made.seed, lam=number(made.lam), delta=number(made.delta))

    @property
    def following(self) -> "Lesson | None":
        return next((lesson for lesson in lessons() if lesson.number == self.number + 1), None)

    def begun(self, left: Scenario, answer: str) -> Scenario:
        """The scenario that follows `left` once the user has predicted `answer`."""
        made = self.set_up.with_setting(ID, self.id).with_setting(ANSWER, answer)
        for key in _KEPT:
            made = made.with_setting(key, left.setting(key))
        return made

    def is_set_up_in(self, scenario: Scenario) -> bool:
        """Whether the lesson's facts are this scenario's. Moving a node or switching views keeps them."""
        return self._inputs(scenario) == self._inputs(self.set_up)

    def is_explored_in(self, scenario: Scenario) -> bool:
        """Whether the scenario still has the lesson's graph, whatever became of its weights and settings."""
        ours, theirs = self.set_up.diagram, scenario.diagram
        return ours.names == theirs.names and [e[:2] for e in ours.edges] == [e[:2] for e in theirs.edges]

    def _inputs(self, scenario: Scenario) -> tuple[object, ...]:
        watched = (*(key for key in self.settings if not key.endswith(".view")), *self.watched)
        settings = [(key, value) for key, value in scenario.settings if key.startswith(watched)]
        fields = scenario.family, scenario.n, scenario.seed, scenario.lam, scenario.delta
        return scenario.diagram.model_key, fields, settings


@cache
def _texts() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("lessons.toml").read_text("utf-8"))


@cache
def lessons() -> tuple[Lesson, ...]:
    return tuple(
        Lesson(place, **entry | {"watched": tuple(entry.get("watched", ()))})
        for place, entry in enumerate(_texts()["lesson"], 1)
    )


def progress(scenario: Scenario) -> tuple[Lesson | None, str | None]:
    """The open lesson, and the user's prediction. A link may hold anything: the unknown reads as None."""
    if (wanted := scenario.setting(ID)) is None:
        return None, None
    lesson, answer = next((each for each in lessons() if each.id == wanted), None), scenario.setting(ANSWER)
    return lesson, answer if lesson and answer in lesson.choices else None


def turned_to(scenario: Scenario, lesson: Lesson | None) -> Scenario:
    """The scenario at a lesson's question, or with no lesson open."""
    return scenario.with_setting(ID, lesson.id if lesson else None).with_setting(ANSWER, None)
