"""Mistyped settings in a lesson. They are pointed out and not refused, since saved courses may have them."""

import re
from difflib import get_close_matches
from typing import Any, NamedTuple, get_args, get_origin

from dagviz.errors import quoted
from dagviz.lessons.course import Course, Lesson
from dagviz.lessons.reading import VARIABLE_SETTINGS
from dagviz.lessons.versions import latent_notes
from dagviz.models.scenario import SCENARIO_FIELDS
from dagviz.models.setting import Setting
from dagviz.models.settings import DECLARED

_SETTINGS = {each.key: each for each in DECLARED.values() if each.key not in SCENARIO_FIELDS}
_KINDS: dict[type, str] = {
    bool: "true or false, without quotes",
    int: "one whole number",
    float: "one number with a decimal point, such as 2.0",
    str: "one text in quotes",
}
_LISTED = {int: "whole numbers", float: "numbers with a decimal point", str: "texts in quotes"}


class Slip(NamedTuple):
    lesson: str
    """Its id."""
    key: str
    sentence: str
    meant: str = ""
    """The real key that is most like a mistyped one."""


def slips(course: Course) -> list[Slip]:
    found = []
    for lesson in course.lessons:
        problems = [(key, *_problem(key, value, lesson)) for key, value in lesson.set_up.settings]
        found += [
            Slip(lesson.id, key, f"Lesson {lesson.number}, “{lesson.title}”: {problem}", meant)
            for key, problem, meant in problems
            if problem
        ]
    return found


def warnings(course: Course) -> list[str]:
    """All that an author should hear before a class does."""
    return [
        *(slip.sentence for slip in slips(course)),
        *course.giveaways(),
        *course.formula_problems(),
        *latent_notes(item.entry for item in course.items),
    ]


def _problem(key: str, value: Any, lesson: Lesson) -> tuple[str, str]:
    """What is wrong with a setting, if anything, and the key that may be meant."""
    if key in SCENARIO_FIELDS:
        return f"{key} is ignored among the settings. Give it a line of its own in the lesson.", ""
    setting = next((each for name, each in _SETTINGS.items() if _is_key(key, name)), None)
    if setting is None:
        meant = _nearest(key, lesson.page)
        advice = (
            f"The nearest real one is {quoted([meant.replace('{}', '…')])}."
            if meant
            else "To learn the real names, set the page up in the app and read the saved course file."
        )
        problem = f"no page has a setting {quoted([key])}, so it is ignored. {advice}"
        return problem, "" if "{}" in meant else meant
    if setting.accepts(value):
        return "", ""
    return f"the setting {quoted([key])} may be ignored, because it takes {_wanted(setting)}.", ""


def _is_key(key: str, declared: str) -> bool:
    return bool(re.fullmatch(".+".join(map(re.escape, declared.split("{}"))), key))


def _nearest(key: str, page: str) -> str:
    """A key without its page is looked for on the lesson's own page first."""
    key = key.strip().lower()
    if "." not in key:
        own = {name.partition(".")[2]: name for name in _SETTINGS if name.startswith(f"{page}.")}
        if close := get_close_matches(key, own, 1):
            return own[close[0]]
    return next(iter(get_close_matches(key, _SETTINGS, 1)), "")


def _wanted(setting: Setting[Any]) -> str:
    listed = get_origin(setting.kind) is tuple
    if setting in VARIABLE_SETTINGS:
        return "a list of variables, in square brackets" if listed else "one variable"
    if not listed:
        return _KINDS[setting.kind]
    first, *others = get_args(setting.kind)
    if others == [...]:
        return f"a list of {_LISTED[first]}, in square brackets"
    return f"a list of {1 + len(others)} values, as the app saves it"
