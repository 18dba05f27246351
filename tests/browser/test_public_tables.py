"""Other people's tables, as they are, from the upload to a checked figure."""

from xml.etree import ElementTree

import pytest

import dagviz
from tests.shared import shared_file

FILES = {
    "marks": "marks/marks.csv",
    "sachs-853": "sachs/sachs.observational.853.txt",
    "sachs": "sachs/sachs.2005.continuous.txt",
    "sachs-conditions": "sachs/sachs.conditions.csv",
    "airfoil": "tetrad/airfoil-self-noise.continuous.txt",
    "auto-mpg": "tetrad/auto-mpg.data.mixed.max.3.categories.txt",
    "cites": "tetrad/cites.cov.txt",
    "crx": "tetrad/crx.data.mixed.maximum.14.txt",
    "linear-20": "causal-learn/data_linear_10.txt",
}
WITH_CATEGORIES = {"auto-mpg": 8, "crx": 16}
"""With the number of all their columns."""


@pytest.mark.parametrize("name", FILES)
def test_a_table_becomes_the_librarys_check_and_a_saved_figure(tab, name):
    path = shared_file(f"data/{FILES[name]}")
    tab.open("data").press("Upload").upload(path).sees("Every page now uses")
    table = dagviz.read_table(path, categories=["origin"] if name == "auto-mpg" else ())
    result = dagviz.fit(table, "exact", "mixed" if name in WITH_CATEGORIES else "linear")
    title = "The best of all graphs" if name in WITH_CATEGORIES else "Edge-count optimum, raw"
    verdict = dagviz.check_fit(result, table).verdict.replace("the learned graph", f"the result “{title}”")
    tab.go("Solver").sees("A figure for a paper").sees(verdict)
    assert len(result.names) == WITH_CATEGORIES.get(name, len(table.names))

    with tab.page.expect_download() as download:
        tab.press("SVG")
    words = " ".join(ElementTree.parse(download.value.path()).getroot().itertext()).split()
    assert set(result.names) <= set(words)
