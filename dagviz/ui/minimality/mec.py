"""The true graph's Markov equivalence class: its CPDAG, a walk by covered edges, and its DAGs by the page."""

from itertools import islice

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.cpdag import covered_edges, cpdag, v_structures
from dagviz.graphs.dag import edges, find_cycle
from dagviz.graphs.markov import markov_class, markov_class_size
from dagviz.models.settings import MINIMALITY_PAGE, MINIMALITY_REVERSED
from dagviz.ui import controls, projector, reference, show, state
from dagviz.words import count

_PAGE_SIZE = 4
_MOST_PAGES = 1000
_MOST_NAMED = 8
_READING = (
    "A DAG is a graph of arrows with no cycle. The CPDAG draws a whole class at once: it has an arrow where "
    "all the DAGs agree, and a plain line where they differ.",
    "A v-structure is A → C ← B, with no edge between A and B. All DAGs of a class have the same "
    "v-structures, so these arrows can never be reversed.",
    "An arrow A → B is covered if B's other parents are exactly A's parents. Reversing a covered arrow gives "
    "another DAG of the class, and such reversals can reach every one.",
)
_draw = projector.drawer(2, 340)


def render(bar: DeltaGenerator) -> None:
    study = state.study()
    if study.truth is None:
        show.stop(f"This view needs a known graph, and these data have none. {reference.remedy()}")
    truth = study.truth != 0
    pattern, size = state.memo("mec", truth.tobytes(), lambda: (cpdag(truth), markov_class_size(truth)))
    dag = _walked(truth, pattern)
    pages, page = min(-(-size // _PAGE_SIZE), _MOST_PAGES), 1
    with bar:
        at_truth = np.array_equal(dag, truth)
        label = "Back to the first DAG" if study.truth_is_class else "Back to the true graph"
        st.button(label, on_click=_go_to, args=(truth, truth), disabled=at_truth)
        if pages > 1:
            page = controls.number(MINIMALITY_PAGE, "Page of DAGs", 1, pages)
    first = (page - 1) * _PAGE_SIZE
    listed = state.memo(
        "mec-page",
        (truth.tobytes(), page),
        lambda: list(islice(markov_class(truth), first, first + _PAGE_SIZE)),
    )

    def pick(value: str) -> None:
        # A second click can arrive before the picture that answers the first.
        now = _walked(truth, pattern)
        reachable = {f"dag-{first + place}": member for place, member in enumerate(listed)}
        reachable |= {f"{i},{j}": _turned(now, [(i, j)]) for i, j in covered_edges(now)}
        _go_to(reachable.get(value, now), truth)

    colliders = v_structures(truth)
    members = [
        panels.card(
            graph_svg(state.drawing(member)),
            tone="accent" if np.array_equal(member, dag) else "",
            pick=f"dag-{place}",
        )
        for place, member in enumerate(listed, first)
    ]
    listing = f"{first + 1:,} to {first + len(listed):,} of {count(size)}"
    pair = panels.gallery([_pattern_card(pattern, colliders), _walk_card(dag, truth)], share=2)
    dags, crowded = panels.gallery(members, "DAGs", listing, width=9), projector.crowded_in_a_gallery()
    with show.main_figure():
        show.say(
            f"The class holds {count(size, 'DAG')}. All imply the same independences, and join the same "
            f"{count(truth.sum(), 'pair')} of variables."
            if size > 1
            else "The class holds 1 DAG: no other graph implies the same independences."
        )
        show.picture("mec", panels.row([pair] if crowded else [pair, dags], 42), pick)
    if crowded:
        show.picture("mec-dags", dags, pick)
    most = _MOST_PAGES * _PAGE_SIZE
    show.details(
        *_READING, f"The pages list only the first {most:,} DAGs of the class." if size > most else ""
    )


def _pattern_card(pattern: np.ndarray, colliders: list[tuple[int, int, int]]) -> str:
    names = state.study().names
    most = 2 if projector.crowded() else _MOST_NAMED
    glow = frozenset((parent, c) for a, c, b in colliders for parent in (a, b))
    named = [f"{names[a]} → {names[c]} ← {names[b]}" for a, c, b in colliders[:most]]
    more = f" and {len(colliders) - len(named):,} more" if len(named) < len(colliders) else ""
    note = f"Glowing arrows meet in a v-structure: {', '.join(named)}{more}" if named else "No v-structures"
    return panels.card(graph_svg(_draw(pattern, glow=glow)), "What all share: the CPDAG", note)


def _walk_card(dag: np.ndarray, truth: np.ndarray) -> str:
    covered, turned = covered_edges(dag), (truth & ~dag).sum()
    start = f"The {'reference' if state.upload() else 'true'} graph"
    if state.study().truth_is_class:
        start = "One DAG of the reference's class"
    return panels.card(
        graph_svg(_draw(dag, glow=frozenset(covered)), pick_glowing=True),
        f"{count(turned, 'edge')} reversed" if turned else start,
        "Click a glowing arrow to reverse it" if covered else "No arrow can be reversed within the class",
        "accent",
    )


def _turned(dag: np.ndarray, reversed_edges: list[tuple[int, int]]) -> np.ndarray:
    turned = dag.copy()
    for i, j in reversed_edges:
        turned[i, j], turned[j, i] = False, True
    return turned


def _walked(truth: np.ndarray, pattern: np.ndarray) -> np.ndarray:
    """The DAG that the user has reached, or the true one if the saved reversals leave its class."""
    saved = set(state.scenario().value(MINIMALITY_REVERSED).split())
    dag = _turned(truth, [(i, j) for i, j in edges(truth) if f"{i},{j}" in saved])
    return truth if find_cycle(dag) or not np.array_equal(cpdag(dag), pattern) else dag


def _go_to(dag: np.ndarray, truth: np.ndarray) -> None:
    state.set_setting(MINIMALITY_REVERSED, " ".join(f"{i},{j}" for i, j in edges(truth & ~dag)) or None)
