"""An experiment's chart and LaTeX table, `--out`, and the example notebook."""

import json
import re
import shutil
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dagviz
from dagviz.cli import main
from tests.shared import ROOT, lacking, shared_file

pytestmark = pytest.mark.slow

AWKWARD = ("*R&D_1 $x^$ 5%", '_<b>"ð" \\input{x} é', "[身] β² ą ↺ #~|")
GRID = "--p 4 --k 1 --graph ER --n 50 100 --repeats 2 --methods auto empty"
COMMAND = ["experiment", *GRID.split(), "--out"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def found():
    methods = dict(zip(AWKWARD, ["auto", "varsort", "r2sort"], strict=True)) | {"broken": lambda _: 1 / 0}
    graphs = {AWKWARD[0]: dagviz.preset("diamond")}
    return dagviz.experiment(methods, graphs, scaling=["raw", "standardized"], repeats=4, jobs=1, quiet=True)


def compiles(table):
    if not shutil.which("pdflatex"):
        lacking("needs pdflatex")
    Path("table.tex").write_text(table, "utf-8")
    Path("paper.tex").write_text(r"\documentclass{article}\begin{document}\input{table}\end{document}")
    subprocess.run(["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper.tex"])
    log = Path("paper.log").read_text("latin-1")
    assert "Output written" in log, log[-1000:]


def test_the_table_has_each_mean_and_standard_error(found):
    rows = [line.removesuffix(r" \\").split(" & ") for line in found.to_latex().splitlines() if "pm" in line]
    shd = found.to_frame().groupby(["method", "scaling"]).shd
    for row, method in zip(rows, ["auto", "varsort", "r2sort"], strict=True):
        for cell, scaling in zip(row[1:], ["raw", "standardized"], strict=True):
            values = shd.get_group((method, scaling))
            assert re.findall(r"\d+\.\d", cell) == [f"{values.mean():.1f}", f"{stats.sem(values):.1f}"]
            assert ("mathbf" in cell) == (values.mean() == shd.mean()[:, scaling].min())
    assert "$^{(1)}$ 4 of 4 failed" in found.to_latex() and r"\input" not in found.to_latex()


def test_latex_compiles_the_table_whatever_the_names(found):
    compiles(found.to_latex() + found.to_latex(measure="gap", against=AWKWARD[1]))


def test_many_settings_still_fit_a_page():
    graphs = {
        "ER1": "ER1",
        "my own graph": dagviz.preset("diamond"),
        "wet": ROOT / "tests/samples/questions/wet.bif",
    }
    grid = {"n": [100, 1000], "noise": "uniform", "scaling": ["raw", "standardized"], "repeats": 2, "p": 4}
    table = dagviz.experiment(["auto", "dagma", "empty"], graphs, quiet=True, **grid).to_latex()
    assert table.count("uniform noise") == 2 and "All data" not in table
    compiles(table)
    assert "Overfull" not in Path("paper.log").read_text("latin-1")


@pytest.mark.filterwarnings("ignore:Glyph")
def test_the_chart_has_each_mean_and_keeps_names_as_text(found):
    chart = found.figure("chart.pdf")
    (axes,) = chart.axes
    means = found.to_frame().groupby(["scaling", "method"], sort=False).shd.mean()
    np.testing.assert_array_equal([bar.lines[0].get_xdata()[0] for bar in axes.containers], means)
    assert [label.get_text() for label in axes.get_yticklabels()] == [*AWKWARD, "broken"]
    assert ET.fromstring(chart._repr_html_()).tag.endswith("svg") and "<b>" not in found._repr_html_()[50:]
    assert b"/Type3" not in Path("chart.pdf").read_bytes()
    with pytest.raises(dagviz.InputError, match="extension"):
        found.figure("chart.doc")


def test_three_sizes_give_a_line_for_each_method():
    found = dagviz.experiment({"_$a^$": "auto", "none": "empty"}, ["ER1"], p=[6, 4, 5], repeats=2, quiet=True)
    chart = found.figure("chart.png")
    assert chart.axes[0].containers[1].lines[0].get_xydata().tolist() == [[4, 4], [5, 5], [6, 6]]
    assert [text.get_text() for text in chart.legends[0].get_texts()] == ["_$a^$", "none"]


@pytest.mark.parametrize(
    ("suffix", "start"),
    [(".tex", b"% SHD"), (".md", b"SHD, "), (".pdf", b"%PDF"), (".SVG", b"<?xml"), (".png", b"\x89PNG")],
)
def test_out_goes_by_the_extension_and_keeps_the_runs_beside_it(suffix, start):
    assert main([*COMMAND, f"t{suffix}"]) == 0
    assert Path(f"t{suffix}").read_bytes().startswith(start) and len(pd.read_csv("t.csv")) == 8


def test_runs_that_an_earlier_release_saved_under_any_name_are_not_overwritten():
    shutil.copy(ROOT / "tests/samples/results-v1.csv", "t.tex")
    before = len(pd.read_csv("t.tex"))
    assert main([*COMMAND, "t.tex"]) == 0 and len(pd.read_csv("t.tex")) == before + 8
    assert main([*COMMAND, "t.json"]) == 2 and [path.name for path in Path().iterdir()] == ["t.tex"]


def test_the_notebook_goes_from_a_function_to_a_figure_and_a_table():
    shutil.copy(shared_file("data/networks/ecoli70.json"), ".")
    cells = json.loads((ROOT / "examples/benchmark_a_learner.ipynb").read_text("utf-8"))["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    assert len(code.splitlines()) < 20
    exec(compile(code, "notebook", "exec"), names := {"__name__": "__main__"})
    shd = names["found"].to_frame().query("method == 'by_variance' and graph == 'ER'").groupby("scaling").shd
    assert shd.mean()["standardized"] > shd.mean()["raw"] and not names["found"].notes
    assert Path("shd.pdf").read_bytes().startswith(b"%PDF") and "E. coli" in Path("shd.tex").read_text(
        "utf-8"
    )
    compiles(Path("shd.tex").read_text("utf-8"))
