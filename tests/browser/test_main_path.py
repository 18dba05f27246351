"""The path through the whole product, as a lecturer takes it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import draw_fork
from tests.shared import shared_file
from tests.solver_page import ENDED, OPTIMA


def test_from_a_drawn_fork_to_the_solver(tab):
    tab.open().sees("21 models fit equally well").go("Build")
    draw_fork(tab)
    tab.go("Data").enter("Sample size n", 2000).enter("Seed", 3).sees("first 1,000 of the 2,000 rows")

    tab.go("Penalty")
    for _ in range(5):
        tab.page.get_by_role("slider", name="δ").press("ArrowLeft")
    tab.settle().go("Equivalence class").sees("5 distinct members from 6 orders")
    expect(tab.part("gallery").locator(".card")).to_have_count(5)

    tab.go("Minimality").sees("exactly the true graph's Markov equivalence class: 3 graphs with 2 edges")
    expect(tab.part("comparison").locator(".card.good")).to_have_count(3)

    tab.go("Solver").press(ENDED).press(OPTIMA)
    expect(tab.part("result-descent").locator(".card")).to_have_text([re.compile("Converged")] * 2)
    expect(tab.part("result-edge-count").locator("strong")).to_have_text(["SHD 0: the true CPDAG"] * 2)
    delta = re.search(r"δ = (0\.\d+)", tab.page.get_by_text("The paper's own score at").inner_text())
    assert float(delta[1]) < 0.2
    tab.page.get_by_role("button", name="Go to the end").click()
    expect(tab.part("player").locator(".phase")).to_have_text([re.compile("round|result")] * 2)


@pytest.mark.parametrize(
    ("file", "score", "edges"),
    [
        ("marks/marks.csv", "−0.857200", "mec — vec, mec — alg, vec — alg, alg — ana, alg — sta"),
        (
            "sachs/sachs.observational.853.txt",
            "−3.141513",
            "raf — mek, plc — pip3, pip2 — pip3, erk — akt, erk — pka, akt — pka, p38 → pkc, jnk → pkc",
        ),
    ],
    ids=["marks", "sachs"],
)
def test_uploaded_data_reach_their_known_optimum(tab, file, score, edges):
    tab.open("data").press("Upload").upload(shared_file(f"data/{file}")).sees("Every page now uses").go(
        "Solver"
    )
    tab.press(ENDED)
    expect(tab.part("result-edge-count").locator(".card")).to_have_text([re.compile(f"{edges}.*{score}")] * 2)
    expect(tab.part("result-descent").locator("strong")).to_have_text([re.compile(r"\d+ edges?")] * 2)
    expect(tab.page.get_by_test_id("stMain")).not_to_contain_text("SHD")


def test_a_refused_file_leaves_the_data_alone(tab, tmp_path):
    (path := tmp_path / "flat.csv").write_text("a,b\n1,2\n1,3\n1,5\n1,4\n")
    tab.open("data").press("Upload").upload(path).sees("Column 'a' is constant").sees(
        "still use the simulated data"
    )
    tab.go("Start").sees("21 models")


def test_controls_keep_their_values_across_pages(tab):
    tab.open("data").choose("Worked example", "collider").enter("Seed", 7).go("Minimality").go("Data")
    expect(tab.page.get_by_role("spinbutton", name="Seed")).to_have_value("7")
    expect(tab.page.get_by_role("combobox", name="Worked example")).to_have_value("collider")
