"""A widget whose code reaches the browser late still shows the user's work, and sends back nothing else."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from dagviz.lessons.reading import parse_course
from dagviz.lessons.writing import course_text
from dagviz.models.diagram import preset_diagram
from dagviz.models.scenario import Scenario
from tests.browser.classroom import COURSE
from tests.shared import ROOT

SAMPLES = ROOT / "tests/samples/tables"


@contextmanager
def late(tab, *widgets):
    """Hold back Streamlit's code for these widgets until a second run has drawn the page."""
    held = []
    tab.page.route(re.compile(rf"/({'|'.join(widgets)})\.[^/]+\.js"), lambda route: held.append(route))
    yield
    expect(tab.page.get_by_test_id("stSkeleton").first).to_be_attached()
    tab.page.get_by_test_id("stPopoverButton").filter(has_text="Open, save, share").click()
    expect(tab.page.get_by_test_id("stPopoverBody").get_by_role("button").first).to_be_visible()
    expect(tab.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    assert held
    for route in held:
        route.continue_()
    tab.settle().page.keyboard.press("Escape")
    tab.settle()


def click(tab, label):
    tab.page.get_by_test_id("stMain").get_by_text(label, exact=True).click()


@pytest.mark.parametrize("entry", ["2 · What drives the harvest?", "3 · A random model"])
def test_a_course_is_saved_whole(author, entry):
    author.open("course").open_course(COURSE).press(entry).press("Preview as a student").reload()
    with late(author, "TextInput", "TextArea", "NumberInput"):
        click(author, "Back to writing")
        author.sees("Self-study")
    expect(author.page.get_by_role("textbox", name="The course's title")).to_have_value("Causes on a farm")
    saved = author.download("Save", "The course file")
    assert saved.read_text("utf-8") == course_text(parse_course(COURSE.read_bytes()))


def test_the_text_of_the_graph_stays(tab):
    chain = Scenario(preset_diagram("chain"))
    tab.visit(chain, "build")
    with late(tab, "TextArea"):
        click(tab, "Text")
        tab.sees("Edit this DAGitty text")
    expect(tab.page.get_by_role("textbox", name="DAGitty text")).to_have_value(re.compile("X1 -> X2"))
    assert tab.scenario().diagram == chain.diagram


def test_an_upload_keeps_its_columns_and_its_knowledge(tab):
    names = (SAMPLES / "chain.csv").read_text().split()[0].split(",")
    tab.open("data").press("Upload")
    with late(tab, "Multiselect"):
        tab.page.locator("[class*=st-key-table-file] input[type=file]").set_input_files(SAMPLES / "chain.csv")
        tab.sees("Rows with blanks")
    expect(tab.page.locator(".kinds strong")).to_have_text(names)
    tab.sees(f"of {len(names)} variables")
    with late(tab, "TextArea"):
        click(tab, "Reference and knowledge")
        tab.page.locator("[class*=st-key-knowledge-file] input[type=file]").set_input_files(
            SAMPLES / "tiers.txt"
        )
        tab.sees("tiers rule out")
    expect(tab.page.get_by_role("textbox", name="as Tetrad text")).to_have_value(re.compile("addtemporal"))
    tab.sees("tiers rule out")
