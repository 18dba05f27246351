import re
import xml.etree.ElementTree as ET
from itertools import combinations

import numpy as np
import pytest

import dagviz
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.exports import EXPORTS
from dagviz.figures.geometry.names import short_names, wrap
from dagviz.figures.svg import graph_svg
from dagviz.figures.tikz import tex_text
from dagviz.graphs.layout import layout
from dagviz.ui.data.scatter_matrix import scatter_matrix
from dagviz.words import number
from tests.geometry import HARD_MODELS, faults, random_diagram, read_svg, read_tikz

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("model", [*HARD_MODELS, *range(60)])
def test_every_output_is_a_sound_picture(model):
    diagram = HARD_MODELS.get(model) or random_diagram(model)
    sem = diagram.sem
    for graph, noise in ((sem.weights, sem.noise_variances), (dagviz.cpdag(sem.weights), None)):
        drawing = Drawing(graph, diagram.names, diagram.positions, noise)
        page, file = read_svg(graph_svg(drawing)), read_svg(EXPORTS["svg"](drawing))
        tikz = read_tikz(EXPORTS["tex"](drawing))
        assert faults(page, graph) == faults(file, graph) == faults(tikz, graph) == []
        assert file.texts == list(diagram.names)
        assert tikz.texts == list(map(tex_text, diagram.names))
        np.testing.assert_allclose(tikz.ellipses, file.ellipses, atol=0.2)


@pytest.mark.parametrize("model", HARD_MODELS)
def test_the_complete_graph_on_a_hard_model_is_sound_too(model):
    diagram = HARD_MODELS[model]
    complete = np.triu(np.ones_like(diagram.sem.weights, bool), 1)
    assert faults(read_svg(graph_svg(Drawing(complete, diagram.names, diagram.positions))), complete) == []


@pytest.mark.parametrize("model", HARD_MODELS)
def test_heads_stand_apart_and_under_no_label(model):
    diagram = HARD_MODELS[model]
    markup = graph_svg(
        Drawing(diagram.sem.weights, diagram.names, diagram.positions, diagram.sem.noise_variances)
    )
    middles = [(tip + 2 * base) / 3 for tip, base in read_svg(markup).heads.values()]
    assert min(abs(a - b) for a, b in combinations(middles, 2)) > 11
    patches = ET.fromstring(markup).findall("{*}rect")
    assert len(patches) == len(diagram.edges) + len(diagram.names)
    for patch in patches:
        x, y, width, height = (float(patch.get(name)) for name in ("x", "y", "width", "height"))
        assert not any(x - 4 < at.real < x + width + 4 and y - 4 < at.imag < y + height + 4 for at in middles)


def test_files_keep_the_weights_and_the_names_that_a_page_has_no_room_for():
    sem = dagviz.random_sem(20, 2)
    names = tuple(f"{'How satisfied are you, all things considered, ' * 3}with item {i}?" for i in range(20))
    drawing = Drawing(sem.weights, names, tuple(map(tuple, layout(sem.weights))))
    weights = sorted(number(weight, 2) for weight in sem.weights[sem.weights != 0])
    file = EXPORTS["svg"](drawing)
    assert read_svg(file).texts == list(names)
    assert sorted(text.text for text in ET.fromstring(file).findall("{*}text")) == weights
    remarks = re.findall(r"\\node\[remark.* \{(.*)\};", EXPORTS["tex"](drawing))
    assert sorted(remarks) == sorted(map(tex_text, weights))
    assert faults(read_svg(graph_svg(drawing)), sem.weights) == []


@pytest.mark.parametrize("seed", range(30))
def test_short_names_are_distinct_and_short(seed):
    names = random_diagram(seed, 30).names
    for length in (6, 9, 12):
        labels = short_names(names, length)
        assert len(set(labels)) == 30
        assert max(map(len, labels)) <= length + 1 + len("#30")
    assert all("".join(wrap(name)) == name for name in names)


def test_short_names_keep_the_part_that_differs():
    names = HARD_MODELS["long-names"].names
    assert set(short_names(names, 12)) == {"Soci…parents", "Soci…child", "Bloo…2010", "Bloo…2020", "Größe"}
    assert short_names(["a b", "a  b", "e\u0301", "é", "c"]) == ("a b#1", "a b#2", "é#3", "é#4", "c")


def test_tables_and_scatter_plots_tell_long_names_apart():
    sem = HARD_MODELS["long-names"].sem
    headings = ET.fromstring(panels.matrix(sem.weights, sem.names)).findall(".//th[@scope='col']/span")
    assert len({heading.text for heading in headings}) == 5
    texts = set(ET.fromstring(scatter_matrix(sem.sample(50), sem.names, {})).itertext())
    assert len({text for text in texts if re.match("[BGS]", text)}) == 5


@pytest.mark.parametrize("p", [3, 5, 10, 20, 30, 41, 100])
@pytest.mark.parametrize("k", [0.5, 1, 2, 4])
def test_the_layout_puts_every_cause_above_its_effects(p, k):
    weights = dagviz.random_sem(p, min(k, (p - 1) / 2), seed=p).weights
    places = layout(weights)
    causes, effects = np.nonzero(weights)
    assert (places[causes, 1] < places[effects, 1]).all()
    assert len(np.unique(places.round(3), axis=0)) == p
