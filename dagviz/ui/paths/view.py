"""A pair's paths beside their partial correlation, and the independences that the whole class shares."""

from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np
import streamlit as st

from dagviz.equivalence.regressions import VANISHING
from dagviz.errors import InputError
from dagviz.figures import panels, plane
from dagviz.figures.svg import graph_svg
from dagviz.graphs.adjustment import minimal_separators
from dagviz.graphs.dag import Edge
from dagviz.graphs.graph import Graph
from dagviz.graphs.hidden import mag, unfolded
from dagviz.graphs.separation import implied_independences, open_path, open_paths, path_edges, shortest_paths
from dagviz.inference.check_report import LEVEL
from dagviz.inference.dependence import (
    complete_values,
    independent_without_gaussians,
    partial_correlation,
    residuals,
    zero_p_value,
)
from dagviz.inference.independence import independence_test
from dagviz.models.settings import MINIMALITY_VIEW, PATHS_FIRST, PATHS_GIVEN, PATHS_MEMBER, PATHS_SECOND
from dagviz.ui import controls, hidden_causes, shell, show, state, subject
from dagviz.verdicts.path_sentences import PathVerdict, path_text, reason, verdict
from dagviz.words import count, number, p_value, statement

_MOST_PATHS, _MOST_INDEPENDENCES = 8, 30


class _Routes(NamedTuple):
    listed: list[tuple[str, bool, str]]
    """Each path in words, whether it is open, and why. The open ones come first."""
    lit: frozenset[Edge]
    all_lit: bool
    all_listed: bool


def render() -> None:
    study = state.study()
    if study.p < 2:
        show.stop("A path joins two variables, and there is only one. Add another on the Build page.")
    with (bar := controls.bar()):
        source = subject.choose(with_hidden=True)
    shown, diagram = subject.subject(source), hidden_causes.diagram(source)
    with bar:
        ends, labels = (PATHS_FIRST, PATHS_SECOND), ("Between", "And")
        pair = subject.choose_pair(ends, labels, _usual_pair(shown))
        chosen = controls.several(
            PATHS_GIVEN,
            "Given",
            dict(enumerate(study.names)),
            width=280,
            placeholder="nothing",
            help="The variables that you hold fixed, as a regression does with those that it includes.",
        )
        place = 0 if diagram else subject.choose_member(PATHS_MEMBER, shown)
    given = sorted(set(chosen) - set(pair))
    if diagram:
        # A PAG's paths are those of one of its MAGs.
        graph = replace(mag(diagram), title=f"one MAG of {diagram.title}") if diagram.is_class else diagram
        dag, names, title = unfolded(graph).dag, graph.names, graph.title[0].upper() + graph.title[1:]
    else:
        hidden_causes.notice()
        place, dag = shown.member(place)
        names, title = study.names, shown.title(place)

    def pick(value: str) -> None:
        kept = {node for node in state.scenario().value(PATHS_GIVEN) if node in range(study.p)}
        state.set_setting(PATHS_GIVEN, tuple(sorted(kept ^ {int(value)})) or None)

    key = shown.key, names, dag.tobytes(), pair, *given
    routes = state.memo("routes", key, lambda: _routes(dag, names, *pair, given))
    marks = {"ringed": frozenset(pair), "shaded": frozenset(given)}
    if diagram:
        lit = _drawn_edges(routes.lit, dag, graph)
        drawing = hidden_causes.drawing(replace(graph, weighted=False), glow=lit, **marks)
    else:
        drawing = state.drawing(dag, glow=routes.lit, **marks)
    others = () if state.hidden("controls") else set(range(study.p)) - set(pair)
    hint = "Open paths glow." if routes.all_lit else "Open paths are very many, so only the shortest glow."
    hint += " Click a variable to hold it fixed." if others else ""
    hint += " A dashed one is hidden, and cannot be held fixed." if drawing.hidden else ""
    card = panels.card(graph_svg(drawing, pick_nodes=others), title, hint)
    listing = panels.box(_listing(routes), kind="short", style="flex:1 1 20rem;min-width:0;display:grid")
    population = _in_population(*pair, given)
    said = _verdict(shown, pair, given, bool(routes.lit), population)
    with show.main_figure():
        with st.container(horizontal=True, vertical_alignment="center"):
            show.say(said.text, said.tone)
            if said.unfaithful:
                shell.button_to("minimality", "See Faithfulness", MINIMALITY_VIEW, "faithfulness")
        show.picture("paths", panels.row([card, listing, _evidence(*pair, given, population)], 40), pick)
    if diagram:
        _observed_independences(dag)
    else:
        _independences(shown.dag, dag, place, shown.size)
    show.details(
        "A path follows edges in either direction. One variable on the way is enough to block it: a "
        "chain (→ m →) or a fork (← m →) that is given, or a collider (→ m ←) that is not given and has "
        "no given descendant. Two variables with no open path are called d-separated.",
        ""
        if study.has_categories
        else "The plot shows the two variables, after each has been regressed on the given ones. The "
        "correlation of those residuals is the partial correlation. Its p-value comes from the usual t "
        "test of a regression slope, and a small one speaks against independence.",
        "Faithfulness is the assumption that an open path always brings dependence. In the population, a "
        f"partial correlation under {number(VANISHING)} counts as zero.",
    )


def _drawn_edges(lit: frozenset[Edge], dag: np.ndarray, graph: Graph) -> frozenset[Edge]:
    """The arrows out of an unnamed common cause are drawn as one two-headed edge."""
    drawn = {edge for edge in lit if edge[0] < len(graph.names)}
    for cause, _ in lit - drawn:
        a, b = np.flatnonzero(dag[cause]).tolist()
        drawn.add((b, a) if graph.arrows[a, b] else (a, b))
    return frozenset(drawn)


def _routes(dag: np.ndarray, names: tuple[str, ...], first: int, second: int, given: list[int]) -> _Routes:
    opened, complete = open_paths(dag, first, second, given)
    shortest = islice(shortest_paths(dag, first, second), _MOST_PATHS + 1)
    paths = list(dict.fromkeys([*opened[: _MOST_PATHS + 1], *shortest]))
    listed = [(path_text(dag, path, names), *reason(dag, path, given, names)) for path in paths[:_MOST_PATHS]]
    lit = frozenset(edge for path in opened for edge in path_edges(dag, path))
    return _Routes(listed, lit, complete, len(paths) <= _MOST_PATHS)


def _listing(routes: _Routes) -> str:
    if not routes.listed:
        return panels.card(panels.sentence("No path joins these two variables."))
    rows = [(path, f"{'Open' if is_open else 'Blocked'}. {why}") for path, is_open, why in routes.listed]
    tones = ["good" if is_open else "" for _, is_open, _ in routes.listed]
    note = f"Scroll to see {len(rows)} paths. Any open ones come first." if len(rows) > 3 else ""
    note += "" if routes.all_listed else " There are more."
    return panels.card(panels.text_table(("Path", "Open or blocked, and why"), rows, tones), note=note)


def _verdict(
    shown: subject.Subject, pair: tuple[int, int], given: list[int], is_open: bool, population: float | None
) -> PathVerdict:
    study = state.study()
    asked = " and ".join(study.names[node] for node in pair)
    asked += f", given {', '.join(study.names[node] for node in given)}" if given else ""
    independent: bool | None = True
    if study.is_linear and not study.is_gaussian and population is not None:
        first, second, *fixed = (study.observed[node] for node in (*pair, *given))
        independent = independent_without_gaussians(study.full, first, second, fixed)
    said = verdict(asked, is_open, population, not shown.learned, independent)
    if study.family is study.learning_family:
        return said
    return said._replace(
        text=f"{said.text} The correlation can disagree, because a {study.family.name} model is not linear."
    )


def _usual_pair(shown: subject.Subject) -> tuple[int, int]:
    """Two variables with a neighbour in common and no edge, since their paths can be switched."""
    joined = (shown.dag | shown.dag.T).astype(np.float32)
    apart = np.argwhere(np.triu((joined @ joined > 0) & (joined == 0), 1)).tolist()
    return (apart[0][0], apart[0][1]) if apart else subject.first_line(shown)


def _in_population(first: int, second: int, given: list[int]) -> float | None:
    try:
        return (
            partial_correlation(state.study().population, first, second, given)
            if state.study().is_linear
            else None
        )
    except InputError:
        return None


def _evidence(first: int, second: int, given: list[int], population: float | None) -> str:
    study = state.study()
    if study.has_categories:
        return _test_of_categories(first, second, given)
    try:
        sample = partial_correlation(study.covariance, first, second, given)
    except InputError as error:
        return panels.card(panels.sentence(str(error)), "The correlation cannot be computed")
    title = "Partial correlation" if given else "Correlation"
    rows = study.covariance.rows_to_test(first, [second], given)[0]
    chance = float(zero_p_value(sample, rows, len(given)))
    note = f"Sample: {number(round(sample, 3))} (p {p_value(chance)})"
    if population is not None:
        note = f"Population: {number(round(population, 9))}. {note}"
    values = complete_values(study.table, [first, second, *given])
    if len(values) <= len(given) + 2:
        return panels.card(panels.sentence("There are too few complete rows to plot."), title, note)
    rest = residuals(values[:, :2], values[:, 2:])
    titles = (("residual of " if given else "") + study.names[node] for node in (first, second))
    return panels.card(plane.scatter(rest[:, 0], rest[:, 1], *titles), title, note)


def _test_of_categories(first: int, second: int, given: list[int]) -> str:
    study = state.study()
    found = state.memo(
        "category-test",
        (study.key, first, second, *given),
        lambda: independence_test(study.table, study.family, first, second, given),
    )
    seen = "speak against independence" if found.p_value < LEVEL else "show no clear dependence"
    return panels.card(
        panels.sentence(f"The rows {seen}: p {p_value(found.p_value)}."),
        "A test of independence",
        f"Strength {number(round(found.strength, 2))}, on a scale from 0 to 1. Chance alone lifts it a "
        "little above 0.",
    )


def _observed_independences(dag: np.ndarray) -> None:
    names = state.study().names

    def rows() -> list[tuple[str]]:
        found = (
            (statement(names[a], names[b], [names[node] for node in given]),)
            for a, b in combinations(range(len(names)), 2)
            for given in islice(minimal_separators(dag, b, a, range(len(names))), 1)
        )
        return list(islice(found, _MOST_INDEPENDENCES))

    st.subheader("What the graph implies", anchor=False)
    if not (found := state.memo("observed-independences", (names, dag.tobytes()), rows)):
        return show.caption(
            "No set of observed variables blocks all the paths between any pair. So the graph implies no "
            "independence that the data could test."
        )
    show.caption(
        "These pairs are independent, given some observed variables. A ⊥ B | C says that A and B are "
        "independent, given C. A pair is not listed if its paths could be blocked only by a hidden variable."
        + (f" The list stops at {_MOST_INDEPENDENCES}." if len(found) == _MOST_INDEPENDENCES else "")
    )
    show.picture("independences", panels.text_table(("Independence",), found))


def _independences(first_member: np.ndarray, member: np.ndarray, place: int, size: int | None) -> None:
    names = state.study().names
    total = len(names) * (len(names) - 1) // 2 - int(member.sum())
    st.subheader("What the graph implies", anchor=False)
    if not total:
        return show.caption("Every pair is joined by an edge, so the graph implies no independence.")
    show.caption(
        "Each missing edge gives one independence, and all the graph's other independences follow from "
        "these. A ⊥ B | C says that A and B are independent, given C."
        + (
            f" The first {_MOST_INDEPENDENCES} of {count(total)} are listed."
            if total > _MOST_INDEPENDENCES
            else ""
        )
        + (
            " Choose another member of the class, and each line is still implied. That is why no test of "
            "these independences can tell the members apart."
            if size != 1
            else ""
        )
    )

    def rows() -> list[tuple[str, str]]:
        return [
            (
                statement(names[a], names[b], tuple(names[node] for node in given)),
                "✗ not implied" if open_path(member, a, b, given) else "✓ implied",
            )
            for a, b, given in islice(implied_independences(first_member), _MOST_INDEPENDENCES)
        ]

    found = state.memo("independences", (names, first_member.tobytes(), member.tobytes()), rows)
    show.picture("independences", panels.text_table(("Independence", f"In member {place + 1}"), found))
