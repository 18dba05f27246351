"""A researcher's files: data, a reference graph and knowledge in; frequencies and a graph out."""

import re

from playwright.sync_api import expect

import dagviz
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


def test_knowledge_binds_the_result_that_is_saved_and_resampled(tab, tmp_path):
    data, tiers = (
        shared_file(f"data/tetrad/airfoil-self-noise.{kind}.txt") for kind in ("continuous", "knowledge")
    )
    tab.open("data").press("Upload").upload(data).press("Reference and knowledge").upload(
        tiers, "knowledge-file"
    )
    tab.sees("requires 0 edges and forbids 17").go("Solver").sees("Take it away")
    with tab.page.expect_download() as download:
        tab.press("Save the DAG")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    table = dagviz.read_table(data)
    expected = dagviz.fit(table, knowledge=dagviz.read_knowledge(tiers)).weights
    assert ((dagviz.read_graph(path).aligned(table.names) != 0) == (expected != 0)).all()
    tab.press("Python that reproduces these results").sees("knowledge=knowledge")
    tab.press("20 resamples").sees("on 20 resamples")
    expect(tab.part("bootstrap")).to_contain_text("100%")
