import csv
import io
import json
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
import pytest

import dagviz
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.exports import EXPORTS
from dagviz.figures.plan import MAX_DRAWN_EDGES, file_plan
from dagviz.figures.svg import graph_svg
from dagviz.figures.tikz import tex_text
from dagviz.graphs.cpdag import cpdag
from dagviz.io.csv_export import unguard

NAMES = ("R&D spend", "a-b", "größe", "=1+1", "<b>x</b>", "![x](y)", "</script><a href=x>", ' data-ticket="')
WEIGHTS = dagviz.random_sem(len(NAMES), 1).weights


def placed(graph, names=NAMES, **details):
    places = np.random.default_rng(0).random((len(names), 2)).tolist()
    return Drawing(graph, names, tuple(map(tuple, places)), **details)


def saved(markup):
    source = markup.sources[ET.fromstring(f"<p>{markup}</p>").find(".//*[@data-save]").get("data-ticket")]
    return source() if callable(source) else source


def cells(markup):
    return [list(map(unguard, row)) for row in csv.reader(io.StringIO(saved(markup)))]


DRAWINGS = [
    placed(WEIGHTS, noise_variances=np.arange(1, 9) / 3),
    placed(cpdag(WEIGHTS), against=cpdag(WEIGHTS.T), glow=frozenset({(np.int64(0), 1)})),
    placed(np.triu(np.ones((8, 8)), 1), labels={(0, 1): "a & b"}),
    placed(np.zeros((1, 1)), ("alone",)),
]


@pytest.mark.parametrize("drawing", DRAWINGS)
def test_a_shown_graph_is_saved_as_the_drawing_itself_would_be(drawing):
    restored = saved(graph_svg(drawing))
    assert np.array_equal(restored.graph, drawing.graph)
    for write in EXPORTS.values():
        assert write(restored) == write(drawing)


def test_a_matrix_is_saved_whole_and_unrounded():
    names = (*NAMES, *(f"X{i}" for i in range(30)))
    values = np.triu(np.random.default_rng(0).normal(size=(38, 38))) * np.logspace(-20, 20, 38)
    header, *rows = cells(panels.matrix(values, names, decimals=1))
    assert tuple(header[1:]) == tuple(row[0] for row in rows) == names
    assert np.array_equal([[float(cell) for cell in row[1:]] for row in rows], values)


def test_a_text_table_keeps_its_digits_and_runs_no_formula():
    table = panels.text_table(["name", "=A1"], [["=1+1", -1 / 3]])
    assert "−0.333<" in table
    assert saved(table) == f"name,'=A1\n'=1+1,{-1 / 3}\n"
    assert cells(panels.text_table(["a"], [["1 (#2)"]], saved=[["a"], [np.float64(1.25)]])) == [
        ["a"],
        ["1.25"],
    ]


def test_the_svg_file_holds_every_name_and_every_edge():
    names = (*NAMES, "bell\a", *(f"X{i}" for i in range(63)))
    tree = ET.fromstring(EXPORTS["svg"](placed(np.triu(np.ones((72, 72), bool), 1), names)))
    assert [title.text for title in tree.findall(".//{*}title")][:9] == [*NAMES, "bell "]
    assert len(tree.findall("{*}g[@stroke]")) == 72 * 71 // 2 > MAX_DRAWN_EDGES


def test_tikz_has_the_edges_and_no_active_character_from_a_name():
    text = EXPORTS["tex"](placed(WEIGHTS))
    arrows = re.findall(r"\\draw\[.*head=.*\] .* % n(\d) to n(\d)", text)
    assert sorted([int(i), int(j)] for i, j in arrows) == np.argwhere(WEIGHTS).tolist()
    assert r"{R\&D spend}" in text and "{größe}" in text and "<b>" not in text
    assert tex_text("\\input{x_1} 5% #$^~\n\nβ") == (
        r"\textbackslash{}input\{x\_1\} 5\% \#\$\textasciicircum{}\textasciitilde{}  $\beta$"
    )
    assert r"\DeclareUnicodeCharacter{8EAB}" in EXPORTS["tex"](placed(np.zeros((1, 1)), ("身",)))


def has_latex():
    needed = ["standalone.cls", "tikz.sty", "lmodern.sty"]
    return shutil.which("pdflatex") and subprocess.run(["kpsewhich", *needed]).returncode == 0


@pytest.mark.skipif(not has_latex(), reason="needs pdflatex with TikZ, standalone and lmodern")
@pytest.mark.parametrize(
    "drawing", [*DRAWINGS, placed(np.zeros((4, 4)), ("身 β", "\\x_1^~%#{}$", "«ð» ± µ ² ¥ ¬ ½", "Łódź €"))]
)
def test_latex_compiles_the_tikz_file(drawing, tmp_path):
    (tmp_path / "graph.tex").write_text(EXPORTS["tex"](drawing), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "graph.tex"]
    finished = subprocess.run(command, cwd=tmp_path)
    assert finished.returncode == 0, (tmp_path / "graph.log").read_text(encoding="latin-1")[-1000:]


def test_the_page_links_nothing_and_holds_names_as_data():
    drawing = placed(cpdag(WEIGHTS))
    page = EXPORTS["html"](drawing)
    assert page.count("</script>") == 2
    assert not re.search(r'(src|href)="(?!data:)', re.sub(r"<script>.*?</script>", "", page, flags=re.S))
    nodes, edges = map(json.loads, re.findall(r"= new vis\.DataSet\((\[.*\])\);", page))
    shown = [(node["label"].replace("\n", ""), node["x"], node["y"]) for node in nodes]
    assert shown == [(node.name.strip(), node.x, node.y) for node in file_plan(drawing).nodes]
    rebuilt = np.zeros((8, 8), bool)
    for edge in edges:
        rebuilt[edge["from"], edge["to"]] = True
        rebuilt[edge["to"], edge["from"]] = not edge["arrows"]["to"]["enabled"]
    assert np.array_equal(rebuilt, drawing.graph)


def test_pyvis_is_imported_only_for_a_page():
    check = "import sys, dagviz.figures.exports; assert 'pyvis' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)
