"""Scenarios of version 1, in which the role "latent" hid nothing, and settings numbered all nodes."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from dagviz.errors import quoted
from dagviz.models import settings
from dagviz.models.scenario import Scenario

_ONE_NODE = (
    *(settings.PATHS_FIRST, settings.PATHS_SECOND, settings.EFFECTS_CAUSE, settings.EFFECTS_OUTCOME),
    *(settings.PENALTY_FIRST, settings.PENALTY_SECOND, settings.SCALE_VARIABLE, settings.SCALE_PARTNER),
)
_NODES = (settings.PATHS_GIVEN, settings.INTERVENTIONS_TARGETS, settings.EQUIVALENCE_ORDER)
_EDGES_IN_TEXT = (settings.MINIMALITY_EDGE, settings.MINIMALITY_REVERSED)
_EDGES = (settings.EQUIVALENCE_HAVING, settings.EQUIVALENCE_LACKING)
_EDGE = re.compile(r"([0-9]{1,9})([,>])([0-9]{1,9})")


class Upgrade(NamedTuple):
    scenario: Scenario
    as_saved: Scenario
    """With every variable observed, so that it gives the results that it gave when it was saved."""
    note: str


def upgraded(as_saved: Scenario, latent: list[int]) -> Upgrade:
    diagram = as_saved.diagram
    names = quoted([diagram.names[node] for node in latent])
    opening = (
        f"This work was saved by an earlier dagviz, in which the mark “latent” on {names} changed nothing."
    )
    if len(latent) == len(diagram.names):
        note = (
            f"{opening} That mark now hides a variable from the data. Here it would leave no data at all, so "
            "it was removed, and all results are as before."
        )
        return Upgrade(as_saved, as_saved, note)
    hiding = replace(diagram, roles=(*diagram.roles, *((node, "latent") for node in latent)))
    renumbered = _renumbered(as_saved, {node: column for column, node in enumerate(hiding.observed)})
    note = (
        f"{opening} That mark now hides a variable: it is drawn dashed and has no column in the data, so "
        "results may differ. Settings that named a hidden variable were dropped. To get the saved results "
        "back, choose “Keep all variables observed”."
    )
    return Upgrade(replace(renumbered, diagram=hiding), as_saved, note)


def _renumbered(scenario: Scenario, columns: dict[int, int]) -> Scenario:
    def edges(texts: Any) -> tuple[str, ...]:
        pairs = [
            (int(found[1]), found[2], int(found[3])) for text in texts if (found := _EDGE.fullmatch(text))
        ]
        return tuple(
            f"{columns[i]}{sign}{columns[j]}" for i, sign, j in pairs if i in columns and j in columns
        )

    new = scenario.without_settings([settings.SCALE_FACTOR])
    for node, column in columns.items():
        new = new.with_setting(
            settings.SCALE_FACTOR.of(column), scenario.setting(settings.SCALE_FACTOR.of(node))
        )
    for one in _ONE_NODE:
        if (place := scenario.saved(one)) is not None:
            new = new.with_setting(one, columns.get(place))
    for several in _NODES:
        if places := scenario.saved(several):
            new = new.with_setting(several, tuple(columns[node] for node in places if node in columns))
    for joined in _EDGES_IN_TEXT:
        if text := scenario.saved(joined):
            new = new.with_setting(joined, " ".join(edges(text.split())) or None)
    for listed in _EDGES:
        if texts := scenario.saved(listed):
            new = new.with_setting(listed, edges(texts))
    return new
