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


@pytest.mark.parametrize("name", FILES)
def test_a_table_becomes_the_librarys_check_and_a_saved_figure(tab, name):
    path, reading = shared_file(f"data/{FILES[name]}"), {}
    tab.open("data").press("Upload").upload(path).sees("Every page now uses")
    if name == "crx":
        tab.page.get_by_role("button", name="as 0 and 1").click()
        tab.sees("of 11 variables")
        reading = {"categories": ["A1", "A9", "A10", "A12", "A16"]}
    table = dagviz.read_table(path, **reading)
    result = dagviz.fit(table, "exact")
    verdict = dagviz.check_fit(result, table).verdict.replace(
        "the learned graph", "the result “Edge-count optimum, raw”"
    )
    tab.go("Solver").sees("A figure for a paper").sees(verdict)

    with tab.page.expect_download() as download:
        tab.press("SVG")
    words = " ".join(ElementTree.parse(download.value.path()).getroot().itertext()).split()
    assert set(table.names) <= set(words)
