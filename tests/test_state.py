"""Which settings end with a model or an upload, and what Undo brings back."""

from dataclasses import replace

import pytest
import streamlit as st

import dagviz
from dagviz.errors import InputError
from dagviz.io.scenarios import parse_steps, steps_text
from dagviz.models import edits
from dagviz.models.diagram import Diagram, preset_diagram
from dagviz.models.history import Step
from dagviz.models.scenario import Scenario
from dagviz.models.study import Upload
from dagviz.ui import state

OF_THE_NUMBERS = {"minimality.weight": "1:0.5", "equivalence.having": ("0>1",), "solver.population": True}
OF_THE_GRAPH = {"minimality.reversed": "0,1", "equivalence.order": (3, 2, 1, 0), "scale.factor2": 10.0}
OF_THE_USER = {"solver.method": "notears", "minimality.view": "mec", "lesson.id": "order"}
ALL = OF_THE_NUMBERS | OF_THE_GRAPH | OF_THE_USER
TUNED = Scenario(n=50, settings=tuple(sorted(ALL.items())))
DIAMOND, CHAIN = TUNED.diagram, preset_diagram("chain")


@pytest.fixture(autouse=True)
def session():
    """Without a server, Streamlit keeps one state for the process."""
    st.session_state.scenario = TUNED
    yield
    st.session_state.clear()


def settings():
    return dict(state.scenario().settings)


def upload(filename="mine.csv", **fields):
    return Upload(filename, dagviz.Table(DIAMOND.sem.sample(20), tuple("abcd")), **fields)


def with_upload():
    state.set_upload(upload())
    state.set_scenario(TUNED)
    return state.upload()


@pytest.mark.parametrize(
    ("diagram", "left"),
    [
        (edits.move_node(DIAMOND, "X1", [0.3, 0.3]), ALL),
        (edits.rename_node(DIAMOND, "X1", "age"), ALL),
        (edits.set_weight(DIAMOND, "X1", "X2", 2.0), OF_THE_GRAPH | OF_THE_USER),
        (edits.set_noise(DIAMOND, "X1", 2.0), OF_THE_GRAPH | OF_THE_USER),
        (edits.delete_edge(DIAMOND, "X1", "X2"), OF_THE_USER),
        (replace(DIAMOND, names=tuple("abcd")), OF_THE_USER),
        (CHAIN, OF_THE_USER),
    ],
    ids=["move", "rename", "weight", "noise", "edge", "other variables", "other model"],
)
def test_an_edit_ends_what_it_outdates_and_undo_brings_that_back(diagram, left):
    state.update(diagram=diagram)
    assert settings() == left
    state.update(lam=0.1)
    state.travel("past")
    assert state.scenario() == replace(TUNED, lam=0.1)
    state.travel("future")
    assert (state.scenario().diagram, settings()) == (diagram, left)


def test_an_example_is_a_new_model_even_on_the_same_graph():
    state.load_diagram(edits.set_weight(DIAMOND, "X1", "X2", 2.0))
    assert settings() == OF_THE_USER


@pytest.mark.parametrize("uploaded", [False, True])
def test_a_file_opens_whole_even_where_it_shares_settings_with_the_last_model(uploaded):
    if uploaded:
        with_upload()
    state.open_scenario(opened := replace(TUNED, diagram=preset_diagram("fork"), n=99))
    assert (state.scenario(), state.upload()) == (opened, None)
    state.travel("past")
    assert (state.scenario().diagram, state.scenario().n) == (DIAMOND, 50)
    assert settings() == (OF_THE_USER if uploaded else ALL)


def test_undo_leaves_the_projector_and_a_teachers_link_as_they_are():
    state.open_scenario(Scenario(CHAIN).with_setting("presenter", True).with_setting("hide", ["pages"]))
    state.travel("past")
    assert settings() == ALL | {"presenter": True, "hide": ("pages",)}


def test_an_upload_ends_the_drawn_models_settings():
    state.set_upload(None)
    assert settings() == ALL
    state.set_upload(upload())
    assert settings() == OF_THE_USER


@pytest.mark.parametrize(
    ("change", "left"),
    [
        (lambda old: replace(old, knowledge=dagviz.Knowledge(required=[("a", "b")])), ALL),
        (lambda old: upload(), OF_THE_GRAPH | OF_THE_USER),
        (lambda old: replace(old, reference=DIAMOND.sem.weights), OF_THE_USER),
        (lambda old: upload("other.csv"), OF_THE_USER),
        (lambda old: None, OF_THE_USER),
    ],
    ids=["knowledge", "other values", "reference", "other file", "simulation"],
)
def test_a_change_of_the_upload_ends_what_it_outdates(change, left):
    state.set_upload(change(with_upload()))
    assert settings() == left


def test_an_uploads_settings_neither_end_with_the_drawn_model_nor_pass_to_it():
    with_upload()
    state.update(diagram=CHAIN)
    state.travel("past")
    assert settings() == ALL
    assert dict(state.drawn_scenario().settings) == OF_THE_USER
    state.set_upload(None)
    state.travel("future")
    assert settings() == OF_THE_USER


@pytest.mark.parametrize(
    ("given", "left"), [(upload(), ALL), (upload("b.csv"), OF_THE_USER), (None, OF_THE_USER)]
)
def test_a_freed_uploads_settings_wait_for_that_file(given, left):
    st.session_state.freed_upload = state.UploadName("mine.csv", False, False)
    state.set_upload(given)
    assert (settings(), state.freed_upload()) == (left, None)


def test_a_history_reads_back_and_a_large_one_keeps_its_nearest_steps():
    steps = [Step(TUNED), Step(Scenario(CHAIN), whole=True)]
    assert [(s.scenario, s.whole) for s in parse_steps(steps_text(steps))] == [
        (TUNED, False),
        (Scenario(CHAIN), True),
    ]
    assert parse_steps(steps_text([])) == []
    large = Diagram.of(dagviz.random_sem(100, 4))
    seeds = [
        s.scenario.seed for s in parse_steps(steps_text([Step(Scenario(large, seed=k)) for k in range(100)]))
    ]
    assert 10 < len(seeds) < 100 and seeds == list(range(100))[-len(seeds) :]
    with pytest.raises(InputError, match="damaged"):
        parse_steps(steps_text(steps)[:-9])
