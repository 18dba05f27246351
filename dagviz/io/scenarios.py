"""Scenarios as versioned JSON files, and as the text that a link carries: that JSON, compressed."""

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from dagviz.errors import InputError, check_integer, check_number, quoted
from dagviz.io.old_scenarios import Upgrade, upgraded
from dagviz.models.diagram import Diagram
from dagviz.models.history import UNDO_STEPS, Step
from dagviz.models.scenario import Scenario

FORMAT, VERSION = "dagviz scenario", 2
"""Version 2 is written only where a variable is hidden, so that an earlier dagviz opens all others."""
MAX_BYTES = 4_000_000
# The server refuses a request past 64 kB, and each of a page's requests repeats its address.
MAX_LINK_LENGTH = 16_000
_MOST_SETTINGS, _LONGEST_SETTING = 1000, 100_000
# Packed at every edit, and sent with every run.
_MOST_HISTORY_BYTES = 400_000


class OpenedScenario(NamedTuple):
    scenario: Scenario
    page: str
    """That it was saved on."""
    upgrade: Upgrade | None = None
    """If it means something else than when it was saved."""


def _document(scenario: Scenario) -> dict[str, Any]:
    diagram = scenario.diagram
    nodes = zip(diagram.names, diagram.noise_variances, diagram.positions, strict=True)
    return {
        "format": FORMAT,
        "version": VERSION if diagram.hidden else 1,
        "nodes": [{"name": name, "noise_variance": noise, "position": place} for name, noise, place in nodes],
        "edges": diagram.edges,
        **({"roles": diagram.roles} if diagram.roles else {}),
        "model": scenario.family,
        "n": scenario.n,
        "seed": scenario.seed,
        "lam": scenario.lam,
        "delta": scenario.delta,
        "settings": dict(scenario.settings),
    }


def scenario_json(scenario: Scenario, page: str = "") -> str:
    lines = (
        f" {json.dumps(key)}: {json.dumps(value)}"
        for key, value in (_document(scenario) | {"page": page}).items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def parse_scenario(content: bytes, source: str = "The file") -> tuple[Scenario, str]:
    """The scenario, and the page that it was saved on."""
    return opened_scenario(content, source)[:2]


def opened_scenario(content: bytes, source: str) -> OpenedScenario:
    if len(content) > MAX_BYTES:
        raise InputError(f"{source} is larger than {MAX_BYTES // 10**6} MB, the limit for a scenario.")
    try:
        document = json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source} is damaged at line {error.lineno}, column {error.colno}. It may have been cut short "
            "or edited. Try another copy of it."
        ) from None
    except (ValueError, RecursionError):
        raise InputError(f"{source} is damaged: it is not JSON text. Try another copy of it.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{source} is not a dagviz scenario. Choose a file that “Save the scenario” made.")
    try:
        version = check_integer(document["version"], "The version", 1)
        if version <= VERSION:
            return _opened(document, version)
    except KeyError as error:
        raise InputError(f"{source} is damaged: {quoted(error.args)} is missing.") from None
    except InputError as error:
        raise InputError(f"{source} is damaged. {error}") from None
    raise InputError(
        f"{source} comes from a newer dagviz: it has format {version}, and this one reads formats up to "
        f"{VERSION}. Update dagviz to open it."
    )


def shaped(value: Any, kind: type, what: str, length: int | None = None) -> Any:
    if not isinstance(value, kind) or (length is not None and len(value) != length):  # type: ignore[arg-type]
        shape = {"list": "a list", "dict": "an object", "str": "text"}[kind.__name__]
        raise InputError(f"{what} must be {shape}{f' of {length} numbers' if length else ''}.")
    return value


def _opened(document: dict[str, Any], version: int) -> OpenedScenario:
    roles, page = _roles(document), str(document.get("page", ""))
    if version > 1 or not (latent := sorted({node for node, role in roles if role == "latent"})):
        return OpenedScenario(_scenario(document, roles), page)
    as_saved = _scenario(document, [(node, role) for node, role in roles if role != "latent"])
    for node in latent:
        check_integer(node, "A role's node number", 0, len(as_saved.diagram.names) - 1)
    upgrade = upgraded(as_saved, latent)
    return OpenedScenario(upgrade.scenario, page, upgrade)


def _roles(document: dict[str, Any]) -> list[tuple[int, str]]:
    roles = []
    for number, mark in enumerate(shaped(document.get("roles", []), list, "roles"), 1):
        if not isinstance(mark, list) or len(mark) != 2:
            raise InputError(f"Role {number} must be a node's number and a role.")
        node = check_integer(mark[0], f"The node of role {number}")
        roles.append((node, shaped(mark[1], str, f"Role {number}")))
    return roles


def _scenario(document: dict[str, Any], roles: list[tuple[int, str]]) -> Scenario:
    names, variances, positions, edges = [], [], [], []
    for number, node in enumerate(shaped(document["nodes"], list, "nodes"), 1):
        names.append(shaped(shaped(node, dict, f"Node {number}")["name"], str, f"The name of node {number}"))
        variances.append(check_number(node["noise_variance"], f"The noise variance of node {number}"))
        what = f"The position of node {number}"
        x, y = (check_number(coordinate, what) for coordinate in shaped(node["position"], list, what, 2))
        positions.append((x, y))
    for number, edge in enumerate(shaped(document["edges"], list, "edges"), 1):
        source, target = (
            check_integer(end, f"An end of edge {number}")
            for end in shaped(edge, list, f"Edge {number}", 3)[:2]
        )
        edges.append((source, target, check_number(edge[2], f"The weight of edge {number}")))
    return Scenario(
        Diagram(tuple(names), tuple(edges), tuple(variances), tuple(positions), tuple(roles)),
        document["model"],
        check_integer(document["n"], "The sample size n"),
        check_integer(document["seed"], "The seed"),
        check_number(document["lam"], "λ"),
        check_number(document["delta"], "δ"),
        checked_settings(shaped(document["settings"], dict, "settings")),
    )


def checked_settings(settings: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
    if len(settings) > _MOST_SETTINGS:
        raise InputError(f"There are more than {_MOST_SETTINGS} settings.")
    return tuple((key, _setting(key, settings[key])) for key in sorted(settings))


def _setting(key: str, value: Any, depth: int = 0) -> Any:
    if isinstance(value, list | str) and len(value) > _LONGEST_SETTING:
        raise InputError(f"The setting {quoted([key])} is too long.")
    if isinstance(value, list) and depth < 2:
        return tuple(_setting(key, item, depth + 1) for item in value)
    if not isinstance(value, bool | str):
        check_number(value, f"The setting {quoted([key])}")
    return value


def _compact(document: dict[str, Any]) -> str:
    return json.dumps(document, separators=(",", ":"))


def _pack(text: str) -> str:
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def _unpack(text: str, damaged: str) -> bytes:
    """Cut off just past the limit for a scenario."""
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), MAX_BYTES + 1)
    except (ValueError, zlib.error):
        content = b""
    if not unpacker.eof and len(content) <= MAX_BYTES:
        raise InputError(damaged)
    return content


def link_text(scenario: Scenario) -> str | None:
    """None if the scenario is too large for a link."""
    text = _pack(_compact(_document(scenario)))
    return text if len(text) <= MAX_LINK_LENGTH else None


def parse_link(text: str) -> Scenario:
    return opened_link(text).scenario


def opened_link(text: str) -> OpenedScenario:
    if len(text) > MAX_LINK_LENGTH:
        raise InputError(
            f"The link is longer than the limit of {MAX_LINK_LENGTH:,} characters. Ask its sender for the "
            "scenario as a file."
        )
    content = _unpack(
        text, "The link is damaged or cut short. Copy the whole link again, up to its last character."
    )
    return opened_scenario(content, "The link")


def steps_text(steps: Sequence[Step]) -> str:
    """A scenario a line, after 1 for a whole step or else 0. Of large models, only the last steps."""
    lines: list[str] = []
    room = _MOST_HISTORY_BYTES
    for step in reversed(steps):
        lines.append(f"{step.whole:d}{_compact(_document(step.scenario))}")
        if (room := room - len(lines[-1])) < 0:
            break
    return _pack("\n".join(reversed(lines)))


def opened_step(text: str) -> OpenedScenario:
    """From the `steps_text` of a single step."""
    return opened_scenario(_unpack(text, "The history is damaged.")[1:], "The history")


def parse_steps(text: str) -> list[Step]:
    lines = _unpack(text, "The history is damaged.").splitlines()[-UNDO_STEPS:]
    return [Step(parse_scenario(line[1:], "The history")[0], line.startswith(b"1")) for line in lines]
