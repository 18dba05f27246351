"""Reads a course file, the built-in one too. docs/courses.md gives the format."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from dagviz.errors import InputError, check_choice, check_integer, check_number, check_size, quoted
from dagviz.graphs.names import node_saved
from dagviz.io.scenarios import checked_settings, shaped
from dagviz.io.text import decode
from dagviz.lessons import prose
from dagviz.lessons.course import EXERCISES, FIND_GRAPH, Course, Exercise, Item, Lesson, as_set_up
from dagviz.lessons.quotable import CALCULATIONS, QUOTABLE, check_fact, is_own
from dagviz.lessons.route import LESSON_PAGES
from dagviz.lessons.syntax import hidden_character, syntax_problem
from dagviz.lessons.versions import VERSION, from_file
from dagviz.models.diagram import MAX_NODES, Diagram, preset_diagram
from dagviz.models.scenario import MAX_SEED, SCENARIO_FIELDS, Scenario
from dagviz.models.settings import (
    EFFECTS_CAUSE,
    EFFECTS_OUTCOME,
    EQUIVALENCE_ORDER,
    INTERVENTIONS_TARGETS,
    PATHS_FIRST,
    PATHS_GIVEN,
    PATHS_SECOND,
    PENALTY_FIRST,
    PENALTY_SECOND,
)
from dagviz.models.study import Study

FORMAT = "dagviz course"
MAX_BYTES, MAX_ITEMS, MAX_CHOICES = 1_000_000, 100, 8
MAX_NAME, MAX_TITLE, MAX_CHOICE, MAX_TEXT, MAX_DAY = 40, 100, 300, 5000, 100
VARIABLES, ROWS, MAX_EXPERIMENTS = (3, 8), (100, 5000), 8
"""Of an exercise."""
EXERCISE_DEFAULTS = {"variables": 5, "n": 2000, "experiments": 2}

MODEL_FIELDS = ("example", "nodes", "edges")
_NODE_FIELDS = ("name", "noise_variance", "position", "roles", "hidden")
_OPENING = ("id", "title", "day")
LESSON_FIELDS = (
    *(*_OPENING, "background", "question", "choices", "answer", "explanation", "further", "about"),
    *("computed", "page", *MODEL_FIELDS, *SCENARIO_FIELDS, "settings", "watched"),
)
_SHORT_FIELDS = (*_OPENING, "exercise", "background", "explanation", "seed", "variables")
EXERCISE_FIELDS = (*_SHORT_FIELDS, "n", "experiments", *MODEL_FIELDS)
VARIABLE_SETTINGS = (
    *(PATHS_FIRST, PATHS_SECOND, PATHS_GIVEN, EFFECTS_CAUSE, EFFECTS_OUTCOME),
    *(INTERVENTIONS_TARGETS, EQUIVALENCE_ORDER, PENALTY_FIRST, PENALTY_SECOND),
)
_NAME = re.compile(rf"[a-z0-9][a-z0-9-]{{0,{MAX_NAME - 1}}}")
_MISSING = {
    "answer": "The right answer is not chosen.",
    "id": 'The id is missing. Add a line such as id = "wet-grass".',
    "page": 'The page that an answer opens is missing. Add a line such as page = "paths".',
    "seed": "The seed is missing. Add a line such as seed = 2718281828, with a number of your own.",
    "version": "The version is missing. Add the line version = 1 at the top.",
    "nodes": 'The edges need their variables. Add a line such as nodes = ["rain", "wet grass"].',
}
_QUOTED_NUMBER = re.compile(r"number, not '-?[\d.]+'\.$")
_HEADER = re.compile(r"^[ \t]*\[\[[ \t]*lesson[ \t]*\]\]", re.MULTILINE)


class _Damage(InputError):
    """With the field that it is in, and the number of its lesson once that is known."""

    def __init__(self, message: str, field: str, number: int = 0):
        super().__init__(message)
        self.field, self.number = field, number


@contextmanager
def _field(name: str) -> Iterator[None]:
    try:
        yield
    except _Damage:
        raise
    except InputError as error:
        quotes = " Write a number without quotes." if _QUOTED_NUMBER.search(str(error)) else ""
        raise _Damage(f"{error}{quotes}", name) from None


@cache
def built_in() -> Course:
    return parse_course(Path(__file__).with_name("lessons.toml").read_bytes(), "The built-in course")


def parse_course(content: bytes, source: str = "The file") -> Course:
    if len(content) > MAX_BYTES:
        raise InputError(f"{source} is larger than {MAX_BYTES // 10**6} MB, the limit for a course.")
    try:
        text, _ = decode(content)
        document = tomllib.loads(text)
    except InputError as error:
        raise InputError(f"{source} cannot be read. {error}") from None
    except (ValueError, RecursionError) as error:
        opening = "is damaged" if FORMAT in " ".join(text.split()) else "is not a dagviz course"
        raise InputError(f"{source} {opening}{syntax_problem(error, text)}") from None
    if document.get("format") != FORMAT:
        line = _line(text, _Damage("", "format"), None)
        raise InputError(
            f'{source} is not a dagviz course: it must begin with format = "{FORMAT}".'
            f"{hidden_character(text, line)}"
        )
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(
            f"{source} is a course file of version {version}, and this dagviz reads only up to version "
            f"{VERSION}. Update dagviz."
        )
    try:
        return course_of(document)
    except _Damage as damage:
        line = _line(text, damage, document.get("lesson"))
        place = f" at line {line}" if line else ""
        raise InputError(f"{source} is damaged{place}. {damage}{hidden_character(text, line)}") from None


def _line(text: str, damage: _Damage, entries: Any) -> int:
    """That of the field, or else of its lesson, or else 0. The TOML reader keeps no places."""
    starts = [0, *(header.start() for header in _HEADER.finditer(text)), len(text)]
    if damage.number and len(starts) - 2 != len(entries):
        return 0
    start, end = starts[damage.number : damage.number + 2]
    named = re.compile(rf"^[ \t]*(\[lesson\.)?{re.escape(damage.field)}[ \t]*[=.\]]", re.MULTILINE)
    found = named.search(text, start, end)
    return text.count("\n", 0, found.start() if found else start) + 1 if found or damage.number else 0


def course_of(document: Mapping[str, Any]) -> Course:
    _check_fields(document, ("format", "version", "title", "self_study", "lesson"), "A course")
    version = _value(document, "version", lambda value: check_integer(value, "The version", 1, VERSION))
    title = _title(document, "The course's title")
    if not isinstance(self_study := document.get("self_study", False), bool):
        raise _Damage("self_study must be true or false.", "self_study")
    entries: Any = document.get("lesson")
    listed = isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)
    if not (listed and 1 <= len(entries) <= MAX_ITEMS):
        raise _Damage(
            f"A course needs 1 to {MAX_ITEMS} lessons. Each begins with a line [[lesson]].", "lesson"
        )
    items: dict[str, Item] = {}
    for number, entry in enumerate(entries, 1):
        try:
            with _field("id"):
                item = item_of(from_file(entry, version), number)
                if items.setdefault(item.id, item) is not item:
                    raise InputError(
                        f"Its id '{item.id}' is also that of lesson {items[item.id].number}. Give each "
                        "lesson its own."
                    )
        except _Damage as damage:
            raise _Damage(f"Lesson {number}: {damage}", damage.field, number) from None
    return Course(title, self_study, tuple(items.values()))


def item_of(entry: Mapping[str, Any], number: int = 1) -> Item:
    return (_exercise if "exercise" in entry else _lesson)(entry, number)


def _value(entry: Mapping[str, Any], field: str, check: Callable[[Any], Any], default: Any = None) -> Any:
    with _field(field):
        if (value := entry.get(field, default)) is None:
            raise InputError(_MISSING.get(field, f"The {field} is missing."))
        return check(value)


def _check_fields(entry: Mapping[str, Any], known: tuple[str, ...], what: str) -> None:
    if unknown := [name for name in entry if name not in known]:
        raise _Damage(f"{what} has no field {quoted(unknown[:1])}. {_known(unknown[0], known)}", unknown[0])


def _known(unknown: str, known: tuple[str, ...]) -> str:
    if close := get_close_matches(unknown.lower(), known, 1, 0.7):
        return f"Did you mean {quoted(close)}?"
    return f"Its fields are {', '.join(known)}."


def _text(value: Any, what: str, most: int, required: bool) -> str:
    if len(shaped(value, str, what)) > most:
        raise InputError(f"{what} is longer than the limit of {most:,} characters.")
    if required and not value.strip():
        raise InputError(f"{what} is missing.")
    return value


def _title(entry: Mapping[str, Any], what: str) -> str:
    return _value(entry, "title", lambda value: " ".join(_text(value, what, MAX_TITLE, True).split()), "")


def check_name(value: Any, what: str) -> str:
    if not _NAME.fullmatch(shaped(value, str, what)):
        raise InputError(
            f"{what} cannot be {quoted([value])}. Use 1 to {MAX_NAME} small letters from a to z, digits and "
            "hyphens, and begin with a letter or a digit."
        )
    return value


def _opening(entry: Mapping[str, Any], number: int) -> dict[str, Any]:
    return {
        "entry": entry,
        "number": number,
        "id": _value(entry, "id", lambda value: check_name(value, "The id")),
        "title": _title(entry, "The title"),
        "day": _value(entry, "day", lambda value: check_integer(value, "The day", 1, MAX_DAY), 1),
    }


def _lesson(entry: Mapping[str, Any], number: int) -> Lesson:
    _check_fields(entry, LESSON_FIELDS, "A lesson")
    opening, set_up = _opening(entry, number), set_up_of(entry)
    page = _value(entry, "page", lambda value: check_choice(value, "The page", LESSON_PAGES))
    computed = _value(entry, "computed", lambda v: v and check_choice(v, "computed", CALCULATIONS), "") or ""

    def stated(value: Any, what: str, most: int = MAX_TEXT, required: bool = False) -> prose.Prose:
        pieces = prose.parse(_text(value, what, most, required))
        for fact in prose.facts_in(pieces):
            _check_fact(fact, set_up.diagram, stated_only=True)
        return prose.filled(pieces, lambda fact: (QUOTABLE[fact.text].read or str)(set_up))

    def choices(given: Any) -> dict[str, prose.Prose]:
        if not isinstance(given, dict):
            raise InputError('Each choice needs a name and a line of its own, such as choices.a = "Yes".')
        if not 2 <= len(given) <= MAX_CHOICES:
            raise InputError(f"A lesson needs 2 to {MAX_CHOICES} choices, and this one has {len(given)}.")
        return {
            check_name(key, "A choice's name"): stated(text, f"Choice {place}", MAX_CHOICE, True)
            for place, (key, text) in enumerate(given.items(), 1)
        }

    def explanation(value: Any) -> prose.Prose:
        pieces = prose.parse(_text(value, "The explanation", MAX_TEXT, False))
        for fact in prose.facts_in(pieces):
            if not is_own(fact, computed):
                _check_fact(fact, set_up.diagram, stated_only=False)
        return pieces

    def watched(value: Any) -> tuple[str, ...]:
        return tuple(shaped(key, str, "Each entry of watched") for key in shaped(value, list, "watched"))

    return Lesson(
        **opening,
        set_up=set_up,
        page=page,
        computed=computed,
        background=_value(entry, "background", lambda value: stated(value, "The background"), ""),
        question=_value(entry, "question", lambda value: stated(value, "The question", required=True)),
        choices=(offered := _value(entry, "choices", choices, {})),
        claim=_value(entry, "answer", lambda value: check_choice(value, "The right answer", offered)),
        explanation=_value(entry, "explanation", explanation, ""),
        further=_value(entry, "further", lambda value: stated(value, "What to try next"), ""),
        about=_value(
            entry, "about", lambda value: stated(value, "The field 'about'"), "the lesson's own set-up"
        ),
        watched=_value(entry, "watched", watched, [] if computed else [f"{page}."]),
    )


def set_up_of(entry: Mapping[str, Any]) -> Scenario:
    if (diagram := _model(entry)) is None:
        raise _Damage(
            'The model is missing. Add a line such as example = "chain", or give its nodes and edges.',
            "example",
        )
    with _field("settings"):
        settings = settings_of(entry)
        for key in {setting.key for setting in VARIABLE_SETTINGS} & settings.keys():
            with _field(f'settings."{key}"'):
                settings[key] = _variables(settings[key], diagram, f"The setting {key}")
        made = as_set_up(Scenario(diagram, settings=checked_settings(settings)))
    for name in (name for name in SCENARIO_FIELDS if name in entry):
        with _field(name):
            value = getattr(replace(made, **{name: entry[name]}), name)
            made = replace(made, **{name: type(getattr(made, name))(value)})
    return made


def settings_of(entry: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(given := entry.get("settings", {}), dict):
        raise InputError('Each setting needs its name, as in settings."paths.first" = "rain".')
    settings: dict[str, Any] = {}
    for key, value in given.items():
        # TOML reads an unquoted paths.first as a table.
        settings |= {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
    return settings


def _variables(given: Any, diagram: Diagram, what: str) -> Any:
    """By name, or by place among the observed variables, as the pages save them."""
    names = [diagram.names[node] for node in diagram.observed]
    _refuse_hidden(given if isinstance(given, list) else [given], diagram, what)
    if isinstance(given, list):
        return [node_saved(each, names, what) for each in given]
    return node_saved(given, names, what)


def _check_fact(fact: prose.Piece, diagram: Diagram, stated_only: bool) -> None:
    check_fact(fact, diagram.names, stated_only)
    _refuse_hidden(fact.variables, diagram, prose.fact_markup(fact.text, fact.variables))


def _refuse_hidden(named: Sequence[Any], diagram: Diagram, what: str) -> None:
    if hidden := [name for node in diagram.hidden if (name := diagram.names[node]) in named]:
        raise InputError(
            f"{what} names {quoted(hidden)}, which the model hides. Name an observed variable instead."
        )


def _model(entry: Mapping[str, Any]) -> Diagram | None:
    if "example" in entry:
        if "nodes" in entry or "edges" in entry:
            raise _Damage(
                "There are two models: a worked example, and nodes or edges of your own. Remove one.",
                "example",
            )
        return _value(entry, "example", lambda name: preset_diagram(shaped(name, str, "The example")))
    if "nodes" not in entry and "edges" not in entry:
        return None
    empty, placed = _value(entry, "nodes", _nodes)

    def joined(given: Any) -> Diagram:
        edges = []
        for number, edge in enumerate(shaped(given, list, "edges"), 1):
            if (
                not isinstance(edge, list)
                or [type(part) for part in edge[:2]] != [str, str]
                or len(edge) != 3
            ):
                raise InputError(f'Edge {number} must read ["source", "target", weight].')
            source, target = (node_saved(end, empty.names, f"An end of edge {number}") for end in edge[:2])
            edges.append((source, target, check_number(edge[2], f"The weight of edge {number}")))
        diagram = replace(empty, edges=tuple(edges))
        return diagram if placed else replace(Diagram.of(diagram.sem), roles=diagram.roles)

    return _value(entry, "edges", joined, [])


def _nodes(given: Any) -> tuple[Diagram, bool]:
    """The model without its edges, and whether each node has its position."""
    check_size(len(shaped(given, list, "nodes")), MAX_NODES, "A drawn model")
    names, variances, positions, roles = [], [], [], []
    for place, node in enumerate({"name": each} if isinstance(each, str) else each for each in given):
        what = f"node {place + 1}"
        if not isinstance(node, dict):
            raise InputError(f'Node {place + 1} must be a name in quotes, such as "rain".')
        if unknown := [name for name in node if name not in _NODE_FIELDS]:
            raise InputError(
                f"Node {place + 1} has no field {quoted(unknown[:1])}. {_known(unknown[0], _NODE_FIELDS)}"
            )
        names.append(shaped(node.get("name"), str, f"The name of {what}"))
        variances.append(check_number(node.get("noise_variance", 1), f"The noise variance of {what}"))
        position = shaped(node.get("position", [0, 0]), list, f"The position of {what}", 2)
        x, y = (check_number(coordinate, f"The position of {what}") for coordinate in position)
        positions.append((x, y))
        listed = shaped(node.get("roles", []), list, f"The roles of {what}")
        if not isinstance(hidden := node.get("hidden", False), bool):
            raise InputError(f"The field 'hidden' of {what} must be true or false.")
        # The role alone hides nothing here: see `versions.py`.
        roles += [(place, role) for role in listed if role != "latent"] + (
            [(place, "latent")] if hidden else []
        )
    placed = all(isinstance(node, dict) and "position" in node for node in given)
    return Diagram(tuple(names), (), tuple(variances), tuple(positions), tuple(roles)), placed


def _exercise(entry: Mapping[str, Any], number: int) -> Exercise:
    kind = _value(entry, "exercise", lambda value: check_choice(value, "The exercise", EXERCISES))
    _check_fields(entry, EXERCISE_FIELDS if kind == FIND_GRAPH else _SHORT_FIELDS, f"The exercise '{kind}'")

    def whole(field: str, what: str, low: int, high: int) -> int:
        return _value(entry, field, lambda v: check_integer(v, what, low, high), EXERCISE_DEFAULTS.get(field))

    def words(value: Any) -> prose.Prose:
        pieces = prose.parse(_text(value, "The text", MAX_TEXT, False))
        return prose.filled(pieces, lambda fact: prose.fact_markup(fact.text, fact.variables))

    if model := _model(entry):
        with _field("example" if "example" in entry else "nodes"):
            check_integer(len(model.names), "A hidden model's number of variables", 2, VARIABLES[1])
            if model.hidden:
                raise InputError(
                    f"An exercise's model cannot hide a variable, and this one hides "
                    f"{quoted([model.names[node] for node in model.hidden])}. Students get data on all "
                    "of its variables. Make each variable observed, or use this model in a lesson."
                )
            _ = Study(Scenario(model)).population  # refuses a singular one
    return Exercise(
        **_opening(entry, number),
        kind=kind,
        background=_value(entry, "background", words, ""),
        explanation=_value(entry, "explanation", words, ""),
        seed=whole("seed", "The seed", 0, MAX_SEED),
        variables=whole("variables", "The number of variables", *VARIABLES),
        n=whole("n", "The sample size n", *ROWS),
        experiments=whole("experiments", "The number of experiments", 0, MAX_EXPERIMENTS),
        model=model,
    )
