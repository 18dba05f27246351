"""Writing a course, and taking its exercises alone."""

from playwright.sync_api import expect

from dagviz.lessons.course import turned_to
from dagviz.lessons.exercises import task_of
from dagviz.lessons.reading import built_in, parse_course
from dagviz.models.diagram import preset_diagram
from dagviz.models.scenario import Scenario
from tests.browser.classroom import COURSE, Author, Student, beside_cuts, lecture
from tests.browser.driver import free_port
from tests.geometry import HARD_MODELS

QUESTION = r"Is $\beta_{1}$ *large*? <b>x</b> ![](http://127.0.0.1/a.png)"


def test_a_lesson_is_written_saved_reopened_after_a_restart_and_answered_on_a_phone(browser, tmp_path):
    farm, saved = (
        Scenario(HARD_MODELS["farm"], n=700).with_setting("effects.cause", 2),
        tmp_path / "mine.toml",
    )
    with lecture(tmp_path, port=(port := free_port())) as (address, _, _):
        author = (
            Author(browser, address).visit(farm, "effects").menu("Open, save, share", "Make this a lesson")
        )
        author.sees("The title is missing").type("Title", "Rain").type("Question", QUESTION)
        author.type("Choice 1", "Below 1").type("Choice 2", "Above 1").choose(
            "The right answer", "2 · Above 1"
        )
        author.type("Explanation", "It is").press("Quote a computed fact").choose(
            "Fact", "The true total effect"
        )
        author.choose("Cause", "Rainfall").choose("Outcome", "Yield").press("Add it to the explanation")
        # (0.45 + (1.1 − 0.6 · 0.75) · 0.95) · 1.3
        expect(author.part("as-read")).to_contain_text("It is 1.39")
        author.page.get_by_role("textbox", name="Background (optional)").fill("Typed, and not yet left.")
        expect(author.reload().part("as-read")).to_contain_text("Typed, and not yet left.")
        author.menu("Add", "Add a copy of it").press("Up").press("2 · Rain").press("Preview as a student")
        author.press("Below 1").sees("✗ Not so").reload().sees("It is 1.39").press("Back to writing")
        saved.write_bytes(author.download("Save", "The course file").read_bytes())
    assert parse_course(saved.read_bytes()).items[1].set_up == farm

    with lecture(tmp_path, "--course", saved, port=port) as (_, secret, _):
        author.open("course").sees("2 · Rain").press("Delete").open_course(saved).sees("2 · Rain")
        author.lead(secret).ask("2 · Rain")
        student = Student(browser, address).join().reads("large? <b>x</b> ![](http").vote("Above 1")
        expect(student.sheet.locator(".katex-html .msupsub")).to_be_visible()
        author.press("Close the vote").press("Reveal")
        student.reads("✓ Right").reads("It is 1.39")
        student.open("lessons").sees("has not revealed").press("2 · Rain").press("Above 1").sees("✓ Right")
        assert student.scenario().diagram == farm.diagram
    for tab in (author, student):
        tab.context.close()
        assert beside_cuts(tab.problems) == []


def test_a_bad_file_leaves_the_draft_and_a_new_set_up_changes_the_numbers(author, tmp_path):
    (damaged := tmp_path / "bad.toml").write_text(
        COURSE.read_text("utf-8").replace("n = 500", "n = 0"), "utf-8"
    )
    author.open("course").open_course(COURSE).sees("Given the grass it is −0.8")
    author.open_course(damaged).sees("damaged at line 31").sees("Your draft is kept").sees(
        "3 · A random model"
    )
    author.press("7 · A built-in lesson on another model").sees("5 DAGs").press("Change the set-up")
    author.choose("Worked example", "diamond").reload().press("Keep this set-up").sees("21 DAGs")
    author.press("Undo").sees("5 DAGs")
    author.press("2 · What drives the harvest?").press("Use the model drawn on Build").sees(
        "X1 → X2, X1 → X3"
    )
    author.sees("which any student can open")

    page = author.download("Save", "The handout for students").read_text("utf-8")
    author.context.set_offline(True)
    (paper := author.context.new_page()).set_content(page)
    expect(paper.get_by_role("heading", name="7. A built-in lesson")).to_be_visible()
    assert "The answer" not in paper.inner_text("body")
    author.problems.clear()  # the dashboard's tab is offline too


def test_two_tabs_write_one_draft(author, browser, address):
    author.open("course").menu("Add", "Find the graph")
    first, author.page = author.page, author.context.new_page()
    author.visit(Scenario(preset_diagram("chain")), "paths").menu("Open, save, share", "Make this a lesson")
    author.sees("1 · Find the graph").type("Title", "From the second")
    author.page = first
    author.sees("2 · From the second").type("Question", "From the first").reload().sees("2 · From the second")
    expect(author.page.get_by_role("textbox", name="Question")).to_have_value("From the first")


def test_a_tab_that_has_left_the_course_rests_while_another_writes(author):
    sent = []
    author.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    author.open("course").menu("Add", "Find the graph").go("Paths")
    first, author.page, before = author.page, author.context.new_page(), len(sent)
    first.evaluate("addEventListener('storage', (event) => (window.heard = event.newValue))")
    author.open("course").type("Title", "From the second")
    author.page = first
    first.wait_for_function("window.heard?.includes('From the second')")
    author.settle()
    assert len(sent) == before
    author.go("Course").sees("1 · From the second")


def test_text_that_is_still_being_typed_outlasts_back(author):
    author.open("paths").menu("Open, save, share", "Make this a lesson").sees("The title is missing")
    author.page.get_by_role("textbox", name="Title", exact=True).fill("Half a thought")
    author.back().sees("Paths").page.go_forward()
    author.sees("1 · Half a thought")


def test_exercises_mark_themselves_and_outlast_a_reload(browser, address):
    student, course = Student(browser, address), built_in()
    titles = {item.id: f"{item.number} · {item.title}" for item in course.items}
    hidden = task_of(exercise := course.named("find-graph"))
    student.visit(turned_to(Scenario(), exercise), "lessons").test("X1", "X2").reads("X1 and X2: ")
    student.experiment("X1").tap("Mark my answer").reads("✗ Not so").reads("but they are not")
    expect(student.sheet).not_to_contain_text("The hidden graph")
    student.draw(hidden.label(hidden.solution.answer)).reload().reads("0 of 1 left").reads("X1 and X2: ")
    student.press(titles["compelled"]).press(titles["find-graph"]).reads("0 of 1 left")
    expect(student.sheet.get_by_role("heading", name="Find the graph")).to_be_in_viewport()
    student.tap("Mark my answer").reads("✓ Right").press("Another like it").reads("1 of 1 left")
    expect(student.sheet.locator(".edge")).to_have_count(0)
    twins = task_of(course.named("equivalent"))
    student.press(titles["equivalent"]).tap(twins.label(twins.solution.answer)).reads("✓ Right")
    student.context.close()
    assert student.problems == []


def test_a_draft_is_taught_without_a_file_and_a_quick_click_asks_the_chosen_question(browser, tmp_path):
    with lecture(tmp_path) as (address, secret, _):
        author = Author(browser, address).open("course").open_course(COURSE)
        chosen = author.lead(secret).menu("More", "from this browser").page.get_by_label("Next question")
        expect(chosen).to_have_value("1 · Wet grass")
        author.page.keyboard.press("Escape")
        chosen.click()
        author.page.get_by_role("option", name="4 · Twins?").click()
        author.page.get_by_role("button", name="Ask", exact=True).dispatch_event("click")
        student = Student(browser, address).join().reads("Twins?")
        student.open("lessons").sees("has not revealed").sees("Wet grass")
        for tab in (author, student):
            tab.context.close()
            assert tab.problems == []
