"""The Penalty page, read as a viewer reads it: off the drawn lines and the axes' labels."""

from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from dagviz.scores.penalties import l1, quasi_mcp
from tests.shared import shared_file

READ_CHART = """plot => ({
    ticks: ['x', 'y'].map(axis => [...plot.querySelectorAll('.plot-' + axis)]
        .map(tick => [Number(tick.dataset.at), Number(tick.textContent.replace('−', '-'))])),
    lines: Object.fromEntries([...plot.querySelectorAll('.plot-line[data-name]')].map(line => [
        line.dataset.name,
        line.getAttribute('d').slice(1).split('L').map(at => at.split(' ').map(Number)),
    ])),
    dots: [...plot.querySelectorAll('.plot-marker')].map(dot => [dot.cx.baseVal.value, dot.cy.baseVal.value]),
})"""


def read_chart(tab, index):
    """Each line's x and y in the axes' units, with the weights under "dots"; and the size of a pixel."""
    chart = tab.page.locator(".plot").nth(index).evaluate(READ_CHART)
    scale, offset = np.transpose([np.polyfit(*np.transpose(ticks), 1) for ticks in chart["ticks"]])
    drawn = {**chart["lines"], "dots": chart["dots"]}
    return {name: (np.reshape(at, (-1, 2)) * scale + offset).T for name, at in drawn.items()}, np.abs(scale)


def shown_pair(tab):
    return [float(tab.page.get_by_role("slider", name=name).get_attribute("aria-valuetext")) for name in "λδ"]


def scad(t, lam, a=3.7):
    """Fan and Li's (2001) three pieces."""
    t = np.abs(t)
    middle = (2 * a * lam * t - t**2 - lam**2) / (2 * (a - 1))
    return np.select([t <= lam, t <= a * lam], [lam * t, middle], lam**2 * (a + 1) / 2)


def check_curves(tab):
    lam, delta = shown_pair(tab)
    penalties = {
        "quasi-MCP": lambda t: quasi_mcp(t, lam, delta),
        "ℓ0": lambda t: lam * delta / 2 * (t != 0),
        "ℓ1": lambda t: l1(t, lam),
        "SCAD": lambda t: scad(t, lam),
        "MCP": lambda t: quasi_mcp(t, lam, 3 * lam),
    }
    (values, pixel), (slopes, slope_pixel), (rules, rule_pixel) = (
        read_chart(tab, index) for index in range(3)
    )
    for name, penalty in penalties.items():
        t, drawn = values[name][:, np.abs(values[name][0]) > pixel[0] / 10]
        assert drawn == pytest.approx(penalty(t), abs=pixel[1]), name
        t, drawn = slopes[name][:, 1:]
        assert drawn == pytest.approx((penalty(t + 1e-7) - penalty(t)) / 1e-7, abs=slope_pixel[1]), name
        z, kept = rules[name]
        grid = np.linspace(0, z.max(), 4001)
        costs = (grid - z[:, None]) ** 2 / 2 + penalty(grid)
        # Where the rule jumps, either side is a minimiser.
        best = costs <= costs.min(axis=1, keepdims=True) + 1e-7
        near_jump = np.abs(z - np.sqrt(lam * delta)) < rule_pixel[0] / 10
        misses = np.where(best, np.abs(grid - kept[:, None]), np.inf).min(axis=1)
        assert misses[~near_jump].max() < rule_pixel[1], name


def hold(tab, name, share):
    """Drag a slider to a share of its length, and keep the button down."""
    box = tab.page.get_by_role("slider", name=name).bounding_box()
    tab.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + box["width"] * share, box["y"] + box["height"] / 2, steps=4)


def test_the_curves_are_right_and_follow_the_drag(tab):
    tab.open("penalty").press("Details").choose("Worked example", "fork").sees("δ is below τ = 0.333").sees(
        "τ = 0.333, the smallest weight"
    )
    for rival in ("ℓ0", "ℓ1", "SCAD", "MCP"):
        tab.press(rival)
    check_curves(tab)
    assert read_chart(tab, 0)[0]["dots"] == pytest.approx(np.array([[1, 1], [0.04, 0.04]]), abs=1e-3)

    hold(tab, "δ", 0.95)
    assert shown_pair(tab)[1] > 1
    check_curves(tab)
    tab.settle().sees("δ is below τ = 0.333")
    tab.page.mouse.up()
    tab.sees("δ is past τ = 0.333").sees("Do the simplest graphs win on the population?")

    hold(tab, "λ", 0.8)
    assert shown_pair(tab)[0] > 1
    check_curves(tab)
    tab.page.mouse.up()
    tab.sees("The penalty removes X1 → X2 and X1 → X3")

    pair = shown_pair(tab)
    tab.go("Data").go("Penalty").press("Standardized")
    assert shown_pair(tab) == pair
    check_curves(tab)
    assert read_chart(tab, 0)[0]["dots"][0] == pytest.approx([0.5**0.5] * 2, abs=1e-3)


def test_buttons_keys_and_the_saved_image(tab):
    tab.open("penalty").press("Present").sees("at this λ, under 0.021")
    tab.press("Standardized").sees("τ = 0.161, the smallest weight")
    figure = tab.part("main-figure").bounding_box()
    assert figure["y"] + figure["height"] <= 720
    tab.press("Details").press("Small enough")
    expect(tab.part("verdicts").locator("td", has_text="Yes.")).to_have_count(8)
    assert np.prod(shown_pair(tab)) / 2 == pytest.approx(np.log(1000) / 1000, rel=0.01)

    tab.press("Paper's pair")
    for _ in range(9):
        tab.page.get_by_role("slider", name="δ").press("ArrowLeft")
    tab.sees("at this λ, under")
    tab.settle()
    assert shown_pair(tab) == [0.4, 0.1]

    with tab.page.expect_download() as saved:
        tab.page.get_by_role("button", name="Save the penalty image").click()
    image = saved.value.path().read_text(encoding="utf-8")
    assert "quasi-MCP" in ElementTree.fromstring(image).itertext()
    assert "var(" not in image


def test_uploaded_data_keep_only_the_certificate(tab):
    tab.open("data").press("Upload").upload(shared_file("data/sachs/sachs.observational.853.txt"))
    tab.sees("Every page now uses").go("Penalty").press("Small enough").sees("beyond the slider's end")
    expect(tab.press("Details").part("verdicts").locator("td + td")).to_contain_text(
        ["Yes. The search cannot have missed"] * 2
    )
    expect(tab.page.locator(".plot-marker, .marks i")).to_have_count(0)
