"""Graphs that are squeezed into the room that a projector leaves them."""

from dataclasses import replace

import pytest

import dagviz
from dagviz.figures.drawing import Drawing
from dagviz.figures.exports import EXPORTS
from dagviz.figures.geometry.names import abbreviations
from dagviz.figures.plan import page_plan, squeeze_note
from dagviz.figures.svg import graph_svg
from dagviz.models.diagram import Diagram
from tests.geometry import HARD_MODELS, faults, random_diagram, read_svg

HALF, QUARTER = (690, 433), (319, 343)
DETOUR = 9
"""By so much an edge may swing out of its room, before its card leaves the row."""


def drawing_of(diagram, room):
    return Drawing(
        diagram.sem.weights, diagram.names, diagram.positions, diagram.sem.noise_variances, room=room
    )


@pytest.mark.parametrize("room", [HALF, QUARTER, (690, 283)])
@pytest.mark.parametrize("model", [*HARD_MODELS, *range(10)])
def test_a_squeezed_graph_is_sound_and_within_its_room(model, room):
    drawing = drawing_of(HARD_MODELS.get(model) or random_diagram(model, 10), room)
    picture = read_svg(graph_svg(drawing))
    assert faults(picture, drawing.graph) == []
    assert picture.box[2] <= room[0] + DETOUR
    assert picture.box[3] <= room[1] + DETOUR


def test_the_note_says_just_what_was_given_up():
    whole, tight = (drawing_of(HARD_MODELS["farm"], room) for room in (HALF, QUARTER))
    assert read_svg(graph_svg(whole)).texts == list(whole.names)
    assert len(page_plan(whole).labels) == 19 + 13
    assert squeeze_note([whole]) == ""
    assert page_plan(tight).labels == []
    note = squeeze_note([tight])
    assert "numbers do not fit" in note
    for label, name in zip(read_svg(graph_svg(tight)).texts, tight.names, strict=True):
        assert (f"{label} is {name}" in note) == (label != name)
    assert "SoilMoi is SoilMoisture" in note


def test_a_saved_graph_is_never_squeezed():
    tight = drawing_of(HARD_MODELS["farm"], QUARTER)
    assert EXPORTS["svg"](tight) == EXPORTS["svg"](replace(tight, room=None))


def test_a_graph_that_cannot_fit_keeps_its_size():
    large = drawing_of(Diagram.of(dagviz.random_sem(50, 1)), QUARTER)
    assert page_plan(large).box == page_plan(replace(large, room=None)).box


def test_abbreviations_keep_a_names_last_word_and_stay_apart():
    names = ["X10", "PestPressure", "PesticideUse", "hours of sun", "Temperature", "Temperament"]
    assert abbreviations(names, 7) == ("X10", "PestPre", "PestUse", "hourSun", "Tempera#5", "Tempera#6")
