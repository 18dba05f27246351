import re

import numpy as np
from playwright.sync_api import expect

from dagviz import preset, random_sem
from dagviz.demonstrations.units import COMPARED
from dagviz.models.scenario import Scenario
from tests.geometry import HARD_MODELS


def upload(tab, path, rows, names):
    np.savetxt(path, rows, delimiter=",", header=",".join(names), comments="")
    tab.open("data").press("Upload").upload(path)


def fits_the_window(tab):
    box = tab.part("main-figure").bounding_box()
    return box["y"] + box["height"] <= 720


def test_every_view_makes_its_point_on_one_screen(tab):
    tab.open("scale").sees("Your own learner").press("Present").press("Global optimum (ours)")
    tab.sees("so units cannot change its graph")
    assert tab.scenario().setting("scale.shown") == "auto"
    verdicts = tab.part("main-figure").locator(".choices strong")
    expect(verdicts.first).to_have_text("changed")
    tab.press("Reverse the variance order")
    expect(verdicts).to_have_text(["changed", "changed", "changed", "same", "same"])
    tab.sees("Changes on 0 of")
    tab.press("Own factors").sees("X1 × 10.")
    assert fits_the_window(tab)
    tab.page.get_by_role("slider", name="Factor on X1").press("ArrowRight")
    tab.sees("X1 × 30.")
    for view, finding in [
        ("Why", f"likelihood shifts by +{np.log(30):.4g}"),
        ("Sweep", "least squares flips its arrow"),
        ("The limit", "The best graph changed"),
    ]:
        tab.press(view).sees(finding)
        assert fits_the_window(tab), view
    proofs = tab.part("scale-limit-graphs").locator(".note")
    expect(proofs.first).to_have_text("best found, not proved best")
    tab.press("Small enough")
    expect(proofs.first).to_have_text("proved best")


def test_three_wide_nodes_in_a_row_fit_a_projector(tab):
    tab.visit(Scenario(HARD_MODELS["three-in-a-row"]).with_setting("presenter", True), "scale")
    assert fits_the_window(tab)
    assert fits_the_window(tab.press("Own factors"))


def test_uploaded_data_need_no_truth(tab, tmp_path):
    upload(tab, tmp_path / "own.csv", preset("fork").sample(400), ["<b>rain</b>", "*mud*", "delay"])
    tab.go("Scale invariance").sees("*mud* ×")
    expect(tab.part("main-figure")).not_to_contain_text(re.compile("Wrong at|Right at"))
    tab.press("Sweep").sees("Factor on <b>rain</b>")
    tab.press("Why").sees("Every graph's likelihood shifts")
    tab.press("The limit").sees("The best graph")


def test_a_long_sweep_can_be_stopped(tab, tmp_path):
    upload(tab, tmp_path / "wide.csv", random_sem(20, 2).sample(300), [f"v{j}" for j in range(20)])
    tab.turn_to("Scale invariance")
    tab.page.get_by_text("Sweep", exact=True).click()
    tab.sees(f"Fitting {len(COMPARED)} methods at 7 factors")
    tab.page.get_by_role("button", name="Stop", exact=True).click()
    tab.settle().sees("Stopped before the result was ready")
    tab.page.get_by_role("button", name="Run again").click()
    tab.sees(f"Fitting {len(COMPARED)} methods at 7 factors")
