"""What differs between the versions of a course file.

In version 1 the role "latent" changed no result. Version 2 can hide a variable, and there the role does so.
Entries are also saved with no version beside them, with a class's votes, and a question's key is made from
its entry. So in memory an entry keeps the meaning of version 1, and only `hidden = true` hides a node.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from dagviz.errors import quoted
from dagviz.models.diagram import preset_diagram
from dagviz.models.presets import EXAMPLES

VERSION = 2
Entry = Mapping[str, Any]


def version_for(entries: Iterable[Entry]) -> int:
    """The oldest that can hold them, so that an earlier dagviz opens every course that hides nothing."""
    return VERSION if any(map(_hides, entries)) else 1


def _hides(entry: Entry) -> bool:
    if isinstance(example := entry.get("example"), str) and example in EXAMPLES:
        return bool(preset_diagram(example).hidden)
    return any(node.get("hidden") for node in _nodes(entry))


def from_file(entry: Entry, version: int) -> dict[str, Any]:
    def read(node: Entry) -> Entry:
        if node.get("hidden") is False:
            return {name: value for name, value in node.items() if name != "hidden"}
        return {**node, "hidden": node.get("hidden", True)}

    return _with_latent_nodes(entry, read) if version > 1 else dict(entry)


def for_file(entry: Entry, version: int) -> dict[str, Any]:
    def written(node: Entry) -> Entry:
        return {**node, "hidden": node.get("hidden", False)}

    return _with_latent_nodes(entry, written) if version > 1 else dict(entry)


def latent_notes(entries: Iterable[Entry]) -> list[str]:
    """For the author: a sentence for each entry with a variable that is marked latent, and yet observed."""
    notes = []
    for entry in entries:
        if names := [
            node.get("name") for node in _nodes(entry) if _is_latent(node) and not node.get("hidden")
        ]:
            advice = (
                "An exercise cannot hide a variable."
                if "exercise" in entry
                else "To hide it, change the lesson's set-up, and tick Hidden on the Build page."
            )
            notes.append(
                f"In “{entry.get('title') or entry.get('id')}”, an earlier dagviz marked {quoted(names)} as "
                "latent, which then changed nothing. Elsewhere that mark now hides a variable from the data. "
                f"Here the variable stays observed, so the question and its answer are as before. {advice}"
            )
    return notes


def _nodes(entry: Entry) -> list[Entry]:
    """The entry is not checked yet, and may hold anything."""
    nodes = entry.get("nodes")
    return [node for node in nodes if isinstance(node, dict)] if isinstance(nodes, list) else []


def _is_latent(node: object) -> bool:
    return isinstance(node, dict) and isinstance(roles := node.get("roles"), list) and "latent" in roles


def _with_latent_nodes(entry: Entry, change: Callable[[Entry], Entry]) -> dict[str, Any]:
    if not _nodes(entry):
        return dict(entry)
    return {**entry, "nodes": [change(node) if _is_latent(node) else node for node in entry["nodes"]]}
