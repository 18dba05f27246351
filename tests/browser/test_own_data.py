"""A researcher's files: data, a reference graph and knowledge in; frequencies and a graph out."""

import re

import numpy as np
from playwright.sync_api import expect

import dagviz
from dagviz.io.tables.examples import EXAMPLES
from tests.shared import shared_file


def test_a_reference_graph_is_matched_by_name(tab):
    tab.open("data").press("Upload").upload(shared_file("data/sachs/sachs.2005.continuous.txt")).sees(
        "skewed"
    )
    tab.press("Reference and knowledge")
    tab.upload(shared_file("data/causal-learn/graph.10.txt"), "reference-file").sees("Nothing was changed")
    tab.upload(shared_file("data/sachs/sachs.2005.ground.truth.dagitty.txt"), "reference-file").sees(
        "20 edges"
    )
    tab.go("Solver")
    expect(tab.part("result-edge-count").locator("strong")).to_have_text([re.compile("SHD 36:")] * 2)


def test_the_uploader_lets_go_of_a_file_that_real_data_replace(tab, tmp_path):
    (path := tmp_path / "mine.csv").write_text("a,b\n1,2\n2,1\n3,5\n5,3\n4,9\n")
    tab.open("data").press("Upload").upload(path).sees("now uses mine.csv")
    tab.press(f"Try real data: {EXAMPLES[-1].name}").sees(f"now uses {EXAMPLES[-1].filename}")
    expect(tab.page.get_by_test_id("stFileUploader")).not_to_contain_text("mine")
    tab.upload(path).sees("now uses mine.csv")


def test_knowledge_binds_the_result_that_is_saved_and_resampled(tab, tmp_path):
    data, tiers = (
        shared_file(f"data/tetrad/airfoil-self-noise.{kind}.txt") for kind in ("continuous", "knowledge")
    )
    tab.open("data").press("Upload").upload(data).press("Reference and knowledge").upload(
        tiers, "knowledge-file"
    )
    tab.sees("out 17 arrows").go("Solver").sees("Take it away")
    with tab.page.expect_download() as download:
        tab.press("Save the DAG")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    table = dagviz.read_table(data)
    expected = dagviz.fit(table, knowledge=dagviz.read_knowledge(tiers)).weights
    assert ((dagviz.read_graph(path).aligned(table.names) != 0) == (expected != 0)).all()
    tab.press("Python that reproduces these results").sees("knowledge=knowledge")
    tab.press("20 resamples").sees("of 20 resamples")
    tab.press("Which edges to trust: see “How sure?”").sees("on 20 resamples")
    expect(tab.part("bootstrap")).to_contain_text("100%")


def test_on_a_phone_the_reference_and_the_tiers_outlast_logs_columns_and_a_return_to_the_file(tab, tmp_path):
    values = np.exp(dagviz.preset("diamond").sample(300) / 4)
    np.savetxt(data := tmp_path / "mine.csv", values, delimiter=",", header="a,b,c,d", comments="")
    (graph := tmp_path / "graph.dagitty").write_text("dag { d <- {b c} <- a }")
    (tiers := tmp_path / "tiers.txt").write_text("/knowledge\naddtemporal\n1 a\n2 b c\n3 d\n")
    both = "your reference graph and your knowledge"
    tab.page.set_viewport_size({"width": 390, "height": 844})
    tab.open("data")
    for view in ("Upload", "Reference and knowledge"):
        expect(tab.page.get_by_text(view, exact=True)).to_be_in_viewport(ratio=1, timeout=2000)
    tab.press("Upload").upload(data).press("Reference and knowledge")
    tab.upload(graph, "reference-file").upload(tiers, "knowledge-file").sees(
        "Your 3 tiers rule out 5 arrows"
    ).press("Upload")

    assert tab.part("kinds").bounding_box()["width"] > 300
    tab.choose("Take logarithms of", "b").page.keyboard.press("Escape")
    tab.sees("logarithms were taken of 'b'").sees(both)
    tab.take_as("d", "left out")
    tab.sees("of 3 variables").sees(both).sees("The data have no column for the graph's 'd'")
    tab.press("Simulate in place of mine.csv").press("Use this file again").sees(both)
    assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390

    tab.page.set_viewport_size({"width": 1280, "height": 720})
    tab.go("Solver").sees("obeys your background knowledge")
    expect(tab.part("result-edge-count").locator("strong").first).to_contain_text("SHD 0")
    tab.go("Data").take_as("d", "number")
    tab.sees("of 4 variables").press("Reference and knowledge").sees("4 edges").sees(
        "Your 3 tiers rule out 5 arrows"
    )
