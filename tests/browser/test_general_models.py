"""Logistic and neural models, from the Data page to the Solver page."""

import re

from playwright.sync_api import expect

from tests.solver_page import ENDED


def test_logistic_data_compare_the_two_penalties(tab):
    tab.open("data").choose("Model", "Logistic").enter("Sample size n", 10000).sees("Only finitely many")
    tab.go("Minimality").sees("linear Gaussian").go("Solver").press(ENDED)
    results = tab.part("result-descent").locator(".card")
    expect(results).to_have_text([re.compile(r"quasi-MCPSHD \d"), re.compile(r"ℓ1SHD \d")])
    expect(tab.part("player").locator(".track").first).to_contain_text("round 1")


def test_neural_fits_are_drawn_against_the_true_functions(tab):
    tab.open("data").choose("Worked example", "collider").choose("Model", "Neural").go("Solver")
    tab.press(ENDED).press("The fitted functions")
    expect(tab.part("result-rival").locator("strong")).to_have_text([re.compile(r"SHD \d")] * 2)
    expect(tab.part("functions").locator(".legendtext")).to_have_text(
        ["true", "fitted to raw", "fitted to standardized"]
    )
