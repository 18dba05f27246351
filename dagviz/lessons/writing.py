"""Writes a course file: a line for each node, edge and setting, so that a change makes a small diff."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import InvalidStringError

from dagviz.lessons.course import Course, as_set_up
from dagviz.lessons.reading import EXERCISE_FIELDS, FORMAT, LESSON_FIELDS
from dagviz.lessons.versions import for_file, version_for
from dagviz.models.diagram import Diagram, preset_diagram
from dagviz.models.scenario import SCENARIO_FIELDS, Scenario

_WARNING = "# Whoever holds this file can read its answers, hidden models and seeds.\n"


def model_fields(diagram: Diagram) -> dict[str, Any]:
    if (name := diagram.preset_name) and preset_diagram(name) == diagram:
        return {"example": name}
    nodes = []
    for place, label in enumerate(diagram.names):
        roles = [role for node, role in diagram.roles if node == place and role != "latent"]
        noise, position = diagram.noise_variances[place], list(diagram.positions[place])
        nodes.append({"name": label, "noise_variance": noise, "position": position})
        nodes[-1] |= {"roles": roles} if roles else {}
        nodes[-1] |= {"hidden": True} if place in diagram.hidden else {}
    return {"nodes": nodes, "edges": [[diagram.names[i], diagram.names[j], w] for i, j, w in diagram.edges]}


def set_up_fields(scenario: Scenario, page: str) -> dict[str, Any]:
    fields, usual = {"page": page, **model_fields(scenario.diagram)}, Scenario()
    for name in SCENARIO_FIELDS:
        if getattr(scenario, name) != getattr(usual, name):
            fields[name] = getattr(scenario, name)
    return fields | {"settings": {key: _listed(value) for key, value in as_set_up(scenario).settings}}


def _listed(value: Any) -> Any:
    return [_listed(each) for each in value] if isinstance(value, tuple) else value


def course_text(course: Course) -> str:
    version = version_for(item.entry for item in course.items)
    head = {"format": FORMAT, "version": version, "title": course.title, "self_study": course.self_study}
    blocks = [_WARNING + _lines(head)]
    for item in course.items:
        order = EXERCISE_FIELDS if "exercise" in item.entry else LESSON_FIELDS
        entry = for_file(item.entry, version)
        fields = {name: entry[name] for name in order if entry.get(name, "") != ""}
        blocks.append("[[lesson]]\n" + _lines(fields))
    return "\n".join(blocks)


def _lines(fields: Mapping[str, Any], table: str = "") -> str:
    return "".join(
        _lines(value, f"{table}{tomlkit.key(name).as_string()}.")
        if isinstance(value, dict)
        else f"{table}{tomlkit.key(name).as_string()} = {_written(value, name in ('nodes', 'edges'))}\n"
        for name, value in fields.items()
    )


def _written(value: Any, line_each: bool = False) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {_written(each)}" for name, each in value.items()) + " }"
    if isinstance(value, list):
        parts = [_written(each) for each in value]
        return (
            "[\n" + "".join(f"  {part},\n" for part in parts) + "]" if line_each else f"[{', '.join(parts)}]"
        )
    if isinstance(value, str) and set(value) & set('\\\n"') and value[0] != "\n":
        # Literal, so that a formula reads as it was typed. TOML drops a line break after the opening quotes.
        with suppress(InvalidStringError):
            quoted = tomlkit.string(value, literal=True, multiline=bool(set(value) & set("\n'"))).as_string()
            return f"{quoted[:3]}\n{quoted[3:]}" if "\n" in value else quoted
    return tomlkit.item(value).as_string()
