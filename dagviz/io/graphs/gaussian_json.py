"""bnlearn's Gaussian networks as JSON: "nodes", "arcs", and each node's regression under "cpds"."""

import json
import re
from typing import Any

from dagviz.errors import InputError, quoted
from dagviz.io.graphs.builder import GraphBuilder, check_nodes, number
from dagviz.models.linear import LinearSEM

LABEL = "bnlearn's Gaussian JSON"
_INTERCEPT = "(Intercept)"
_INTERCEPTS_UNUSED = (
    "The file's weights and noise variances were read. Its intercepts were left out: they shift only the "
    "variables' means, and change no correlation or effect."
)
_REGRESSIONS = re.compile(r'"cpds"\s*+:\s*+\{')


def matches(text: str) -> bool:
    return bool(re.match(r"\s*+\{", text) and _REGRESSIONS.search(text))


def model(text: str) -> LinearSEM:
    graph = read(text).finish()
    assert graph.noise_variances is not None
    return LinearSEM(graph.weights, graph.noise_variances, graph.names)


def read(text: str) -> GraphBuilder:
    document, builder = _document(text), GraphBuilder()
    regressions = document["cpds"]
    check_nodes(len(regressions))
    listing = _where(text, "nodes")
    for name in _names(document.get("nodes", list(regressions)), f'{listing}: "nodes"'):
        builder.new_node(name, listing)
        if name not in regressions:
            raise InputError(f'{listing}: the node {quoted([name])} has no regression under "cpds".')
    start = found.end() if (found := _REGRESSIONS.search(text)) else 0
    arrows, shifted = set(), False
    for name, regression in regressions.items():
        where = _where(text, name, start, r"\{")
        if name not in builder.nodes:
            raise InputError(f'{where}: {quoted([name])} is not among the "nodes". Check the spelling.')
        weights = _weights(name, regression, where)
        shifted |= number(weights.pop(_INTERCEPT, 0), f"the intercept of {quoted([name])}", where) != 0
        builder.noise(name, _single(regression["variance"]), where)
        for parent, weight in weights.items():
            if parent not in builder.nodes:
                raise InputError(
                    f"{where}: {quoted([name])} has the parent {quoted([parent])}, which is not among the "
                    '"nodes". Check the spelling.'
                )
            builder.edge(parent, name, where, weight)
            arrows.add((parent, name))
    if "arcs" in document:
        _check_arcs(document["arcs"], arrows, _where(text, "arcs"))
    if shifted:
        builder.notes.append(_INTERCEPTS_UNUSED)
    return builder


def _document(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats, parse_int=float)
    except json.JSONDecodeError as error:
        raise InputError(
            f"Line {error.lineno}: the JSON is damaged at column {error.colno}. The file may have been cut "
            "short or edited."
        ) from None
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be a network.") from None
    if not isinstance(document, dict) or not isinstance(document.get("cpds"), dict):
        raise InputError('The JSON is no Gaussian network: it needs each node\'s regression under "cpds".')
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"The JSON gives {quoted([key])} twice in one pair of braces. Keep one.")
        found[key] = value
    return found


def _where(text: str, key: str, start: int = 0, value: str = "") -> str:
    """The line of a key, which the JSON parser does not keep."""
    spellings = "|".join(re.escape(json.dumps(key, ensure_ascii=escaped)) for escaped in (False, True))
    found = re.compile(rf"(?:{spellings})\s*+:\s*+{value}").search(text, start)
    breaks = text.count("\n", 0, found.start() if found else start)
    return f"Line {breaks + 1}"


def _single(value: Any) -> str:
    """R writes a number as a list of one."""
    return str(value[0] if isinstance(value, list) and len(value) == 1 else value)


def _names(value: Any, what: str) -> list[str]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(f"{what} must be a list of names in quotes.")
    return names


def _weights(name: str, regression: Any, where: str) -> dict[str, str]:
    fields = regression if isinstance(regression, dict) else {}
    if not isinstance(fields.get("coefficients"), dict) or "variance" not in fields:
        raise InputError(
            f'{where}: {quoted([name])} needs "coefficients" by name and a "variance". JSON is read only for '
            "networks in which every variable is Gaussian."
        )
    weights = {parent: _single(weight) for parent, weight in fields["coefficients"].items()}
    parents = _names(fields.get("parents", list(weights)), f'{where}: "parents" of {quoted([name])}')
    if odd := sorted((set(parents) ^ set(weights)) - {_INTERCEPT}):
        raise InputError(
            f'{where}: the "parents" and the "coefficients" of {quoted([name])} must name the same '
            f"variables, but only one of the two has {quoted(odd)}."
        )
    return weights


def _check_arcs(arcs: Any, arrows: set[tuple[str, str]], where: str) -> None:
    if not isinstance(arcs, list):
        raise InputError(f'{where}: "arcs" must be a list of pairs of names.')
    listed = {tuple(_names(arc, f'{where}: each of the "arcs"')) for arc in arcs}
    if odd := sorted(" → ".join(arc) for arc in listed ^ arrows):
        raise InputError(
            f'{where}: the "arcs" and the regressions under "cpds" must have the same arrows, but only one '
            f"of the two has {quoted(odd)}."
        )
