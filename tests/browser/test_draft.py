"""An author's draft is safe: through restarts, double clicks and upgrades, and beside another course."""

import json

from playwright.sync_api import expect

from dagviz.lessons.reading import parse_course
from tests.browser.classroom import COURSE, Author, beside_cuts, lecture
from tests.browser.driver import free_port
from tests.shared import ROOT

UNSAVED, SAVED = "This draft is not saved", "This draft is saved"


def lessons(author):
    return author.part("draft-list").get_by_role("button")


def title(author):
    return author.page.get_by_role("textbox", name="The course's title")


def test_a_restart_under_the_open_page_keeps_the_title_and_another_path_has_its_own_draft(browser, tmp_path):
    with lecture(tmp_path, port=(port := free_port())) as (address, _, _):
        author = Author(browser, address).open("course").open_course(COURSE)
        author.type("The course's title", "Mine").press("Self-study")
        session = author.page.evaluate("dagvizDraft.data.session")
        title(author).fill("Mine, half typed")
    with lecture(tmp_path, port=port):
        author.page.wait_for_function(
            "s => dagvizDraft.data.session !== s && dagvizDraft.data.ready", arg=session
        )
        expect(title(author.settle())).to_have_value("Mine, half typed")
        expect(author.page.get_by_role("checkbox", name="Self-study")).to_be_checked()
        expect(title(author.reload())).to_have_value("Mine, half typed")
        expect(lessons(author)).to_have_count(7)
    author.page.goto("about:blank")
    with lecture(tmp_path, "--url", f"{address}/other", port=port):
        author.open("other/course").sees("Your course is empty")
    author.context.close()
    assert beside_cuts(author.problems) == []


def test_a_double_click_deletes_one_lesson(author):
    author.open("course").open_course(COURSE)
    delete = author.page.get_by_role("button", name="Delete")
    delete.dblclick(delay=20)
    expect(lessons(author.settle())).to_have_count(6)
    # A quick server has drawn the next lesson's button before the second click.
    delete.click()
    author.settle().page.mouse.down(click_count=2)
    author.page.mouse.up(click_count=2)
    expect(lessons(author.settle())).to_have_count(5)
    author.press("Undo")
    expect(lessons(author)).to_have_count(6)


def test_a_released_draft_is_found_and_is_called_unsaved_until_a_file_holds_all_of_it(author):
    text = (ROOT / "tests/release/0.2.0/draft.json").read_text("utf-8")
    kept = json.dumps({"stamp": "an old one", "text": text})
    author.open("paths").page.evaluate("kept => localStorage.setItem('dagviz-draft', kept)", kept)
    author.open("course").sees("1 · Wet grass").sees("18 · 8 variables").sees(UNSAVED)
    author.download("Save", "The course file")
    author.settle().sees(UNSAVED).press("Delete")  # the file left out this unfinished lesson
    saved = parse_course(author.sees(SAVED).download("Save", "The course file").read_bytes())
    finished = [entry for entry in json.loads(text)["lesson"] if entry["id"] != "unfinished"]
    assert [item.entry for item in saved.items] == finished
    author.reload().sees(SAVED).type("Title", "Reworded").sees(UNSAVED).reload().sees("4 · Reworded")


def test_a_set_up_changed_on_build_moves_the_lesson_there_only_if_asked(author):
    author.open("course").open_course(COURSE).press("7 · A built-in lesson on another model").sees("5 DAGs")
    author.press("Change the set-up").go("Build").choose("Worked example", "diamond")
    author.press("Keep this set-up").sees("21 DAGs").sees("Answering opens the Equivalence class page")
    author.press("Change the set-up").go("Build").press("Keep it, and move the lesson to Build")
    author.sees("Answering opens the Build page")
