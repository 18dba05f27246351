import numpy as np
from playwright.sync_api import expect

from dagviz import read_graph
from tests.browser.gestures import acknowledged, connect, item


def pane(tab):
    return tab.page.get_by_role("textbox", name="DAGitty text")


def write(tab, text):
    pane(tab).fill(text)
    pane(tab).press("Control+Enter")


def test_text_and_drawing_stay_in_step(tab):
    tab.open("build").press("Text")
    write(tab, 'dag {\n"<b>x</b>" -> B [beta=-0.3]\nC\n}')
    expect(item(tab, "Edge <b>x</b> → B")).to_have_count(1)

    bad = "dag {\nA -> B\nB -> A\n}"
    write(tab, bad)
    tab.sees("Line 3: a DAG cannot have the cycle")
    expect(pane(tab)).to_have_value(bad)
    expect(item(tab, "Edge <b>x</b> → B")).to_have_count(1)
    expect(tab.part("main-figure")).to_be_in_viewport(ratio=1)

    connect(tab.press("Restore the text"), "B", "C")
    acknowledged(tab)
    assert '"<b>x</b>" -> B [beta=-0.3]\nB -> C [beta=1]' in pane(tab).input_value()


def test_a_matrix_is_opened_flipped_and_saved(tab, tmp_path):
    (tmp_path / "m.csv").write_text(",rain,mud\nrain,0,0.5\nmud,0,0\n")
    tab.open("build").press("Open, save, share").upload(tmp_path / "m.csv", "scenario-file")
    panel = tab.page.get_by_test_id("stPopoverBody")
    expect(panel).to_contain_text("row i, column j was read as the edge i → j")
    panel.get_by_text("Flip: column → row").click()
    expect(item(tab, "Edge mud → rain")).to_have_count(1)

    for label, start in {"SVG": "<svg", "TikZ": "tikzpicture", "DOT": '"mud" -> "rain"'}.items():
        with tab.settle().page.expect_download() as download:
            panel.get_by_role("button", name=label).click()
        assert start in download.value.path().read_text("utf-8")
    tab.choose("Format for another program", "GraphML")
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Download", exact=True).click()
    assert download.value.suggested_filename == "graph.graphml"
    assert np.array_equal(read_graph(download.value.path()).aligned(["rain", "mud"]), [[0, 0], [0.5, 0]])
