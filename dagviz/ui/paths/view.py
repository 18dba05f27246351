"""A pair's paths beside their partial correlation, and the independences that the whole class shares."""

from itertools import islice

import numpy as np
import streamlit as st

from dagviz.errors import InputError
from dagviz.figures import panels, plane
from dagviz.figures.svg import graph_svg
from dagviz.graphs.separation import implied_independences, open_path, path_edges, shortest_paths
from dagviz.inference.dependence import complete_values, partial_correlation, residuals, zero_p_value
from dagviz.models.settings import MINIMALITY_VIEW, PATHS_FIRST, PATHS_GIVEN, PATHS_MEMBER, PATHS_SECOND
from dagviz.ui import controls, shell, show, state, subject
from dagviz.verdicts.path_sentences import path_text, reason, verdict
from dagviz.words import count, number, p_value, statement

_MOST_PATHS, _MOST_INDEPENDENCES = 8, 30


def render() -> None:
    study = state.study()
    if study.p < 2:
        show.stop("A path needs two variables.")
    with (bar := controls.bar()):
        source = subject.choose()
    shown = subject.subject(source)
    with bar:
        ends, labels = (PATHS_FIRST, PATHS_SECOND), ("Between", "And")
        pair = subject.choose_pair(ends, labels, _usual_pair(shown))
        chosen = controls.several(PATHS_GIVEN, "Given", dict(enumerate(study.names)), width=280)
        place = subject.choose_member(PATHS_MEMBER, shown)
    given = sorted(set(chosen) - set(pair))
    place, dag = shown.member(place)

    def pick(value: str) -> None:
        kept = {node for node in state.scenario().value(PATHS_GIVEN) if node in range(study.p)}
        state.set_setting(PATHS_GIVEN, tuple(sorted(kept ^ {int(value)})) or None)

    witness = open_path(dag, *pair, given)
    paths = list(islice(shortest_paths(dag, *pair), _MOST_PATHS + 1))
    listed = list(dict.fromkeys([*paths[:_MOST_PATHS], *([witness] if witness else [])]))
    reasons = [reason(dag, path, given, study.names) for path in listed]
    lit = [
        edge for path, why in zip(listed, reasons, strict=True) if why[0] for edge in path_edges(dag, path)
    ]
    drawing = state.drawing(dag, glow=frozenset(lit), ringed=frozenset(pair), shaded=frozenset(given))
    others = () if state.hidden("controls") else set(range(study.p)) - set(pair)
    hint = "Open paths glow." + (" Click a variable to condition on it." if others else "")
    graph = panels.card(graph_svg(drawing, pick_nodes=others), shown.title(place), hint)
    rows = [
        (path_text(dag, path, study.names), f"{'Open' if is_open else 'Blocked'}. {why}")
        for path, (is_open, why) in zip(listed, reasons, strict=True)
    ]
    table = panels.text_table(("Path", "Why"), rows, ["good" if is_open else "" for is_open, _ in reasons])
    cut = f"{count(len(listed), 'path')}, in a list that scrolls." if len(listed) > 3 else ""
    cut += " There are more, and longer ones." if len(paths) > _MOST_PATHS else ""
    listing = panels.card(table if rows else panels.sentence("No path joins them."), note=cut)

    population = _in_population(*pair, given)
    subject_text = " and ".join(study.names[node] for node in pair)
    subject_text += f", given {', '.join(study.names[node] for node in given)}" if given else ""
    said = verdict(subject_text, witness is not None, population, not shown.learned)
    cards = [graph, panels.box(listing, kind="short", style="flex:1 1 20rem;min-width:0;display:grid")]
    with show.main_figure():
        with st.container(horizontal=True, vertical_alignment="center"):
            show.say(said.text, said.tone)
            if said.unfaithful:
                shell.button_to("minimality", "See Faithfulness", MINIMALITY_VIEW, "faithfulness")
        show.picture("paths", panels.row([*cards, _evidence(*pair, given, population)], 40), pick)
    if not study.family.gaussian:
        show.caption("A partial correlation sees only linear dependence. The paths hold for any model.")
    _independences(shown.dag, dag, place, shown.size)


def _usual_pair(shown: subject.Subject) -> tuple[int, int]:
    """Two variables with a neighbour in common and no edge, since their paths can be switched."""
    joined = (shown.dag | shown.dag.T).astype(np.float32)
    apart = np.argwhere(np.triu((joined @ joined > 0) & (joined == 0), 1)).tolist()
    return (apart[0][0], apart[0][1]) if apart else subject.first_line(shown)


def _in_population(first: int, second: int, given: list[int]) -> float | None:
    try:
        return (
            partial_correlation(state.study().population, first, second, given) if state.study().sem else None
        )
    except InputError:
        return None


def _evidence(first: int, second: int, given: list[int], population: float | None) -> str:
    study = state.study()
    try:
        sample = partial_correlation(study.covariance, first, second, given)
    except InputError as error:
        return panels.card(panels.sentence(str(error)), "No sample correlation")
    title = "Partial correlation" if given else "Correlation"
    rows = study.covariance.rows_to_test(first, [second], given)[0]
    chance = float(zero_p_value(sample, rows, len(given)))
    note = f"Sample: {number(round(sample, 3))} (p {p_value(chance)})"
    if population is not None:
        note = f"Population: {number(round(population, 9))}. {note}"
    values = complete_values(study.table, [first, second, *given])
    if len(values) <= len(given) + 2:
        return panels.card(panels.sentence("There are no rows to plot."), title, note)
    rest = residuals(values[:, :2], values[:, 2:])
    titles = (("residual of " if given else "") + study.names[node] for node in (first, second))
    return panels.card(plane.scatter(rest[:, 0], rest[:, 1], *titles), title, note)


def _independences(first_member: np.ndarray, member: np.ndarray, place: int, size: int | None) -> None:
    names = state.study().names
    total = len(names) * (len(names) - 1) // 2 - int(member.sum())
    st.subheader("What the graph implies", anchor=False)
    if not total:
        return show.caption("Every pair is joined by an edge, so the graph implies no independence.")

    def rows() -> list[tuple[str, str]]:
        return [
            (
                statement(names[a], names[b], tuple(names[node] for node in given)),
                "✗ fails" if open_path(member, a, b, given) else "✓ holds",
            )
            for a, b, given in islice(implied_independences(first_member), _MOST_INDEPENDENCES)
        ]

    found = state.memo("independences", (names, first_member.tobytes(), member.tobytes()), rows)
    show.picture("independences", panels.text_table(("Independence", f"In member {place + 1}"), found))
    show.caption(
        "Each missing edge gives one independence, and these imply all others."
        + (f" The first {len(found)} of {count(total)} are listed." if total > len(found) else "")
        + (
            " Choose another member of the class, and each still holds: so data cannot tell them apart."
            if size != 1
            else ""
        )
    )
