from playwright.sync_api import expect

from dagviz.lessons.course import turned_to
from dagviz.lessons.facts import FACTS
from dagviz.lessons.prose import as_text
from dagviz.lessons.quotes import outcome
from dagviz.lessons.reading import built_in
from dagviz.lessons.route import PAGES
from dagviz.models.scenario import Scenario

LESSONS = built_in().lessons
CHANGED = "The page now shows your changes"
# What each lesson's page itself shows, from the values of the lesson's facts.
ON_THE_PAGE = {
    "many-dags": "{members} distinct members",
    "order": "{edges} edges",
    "minimal": "{both} graphs with {fewest} edges",
    "faithfulness": "{independence}no0",
    "l1": "ℓ1: {l1_best}",
    "delta": "τ = {tau}",
    "units": "The factors are: ",
    "optimum": "and {descent_shd} wrong on standardized data",
    "turning": "equally good fits",
    "collider": "Population: {given}",
    "effects": "it is {values}",
    "experiment": "leaves at worst {middle} DAGs",
    "noise": "Dependent: p {wrong}",
    "sure": "The likeliest class of graphs has a probability of {few}",
    "hidden": "The data prove a hidden cause behind {edge}",
    "instrument": "the effect of tutoring on grade is {effect}",
    "categories": "Log-likelihood {fit}, with {parameters} parameters",
}


def slide(tab, name, key):
    tab.page.get_by_role("slider", name=name).press(key)


def control(tab, label):
    """The lesson's own text names the control too, and comes first on the page."""
    tab.page.locator("button, label").get_by_text(label, exact=True).filter(visible=True).first.click()
    return tab.settle()


def node(tab, name):
    tab.part("main-figure").get_by_role("button", name=name, exact=True).click()
    return tab


# What each lesson's `further` asks for, and what the page then shows.
TASKS = {
    "many-dags": (lambda tab: tab.page.locator(".card[data-pick]").last.click(), "Drag to reorder"),
    "order": (lambda tab: tab.page.locator(".chip").first.press("End"), CHANGED),
    "minimal": (
        lambda tab: control(tab, "MEC").page.locator("g[data-pick]").first.press("Enter"),
        "1 edge reversed",
    ),
    "faithfulness": (lambda tab: slide(tab, "Preview another weight", "ArrowRight"), CHANGED),
    "l1": (lambda tab: slide(tab, "δ", "End"), CHANGED),
    "delta": (lambda tab: tab.page.locator('[data-pick="1,0.001"]').click(), CHANGED),
    "units": (lambda tab: control(control(tab, "Why"), "Sweep"), "✓ Right"),
    "optimum": (
        lambda tab: control(tab, "Continue with order search"),
        "Order search then got every pair of variables right",
    ),
    "turning": (lambda tab: control(control(tab, "DAGMA"), "Heavy h"), "Solver: "),
    "collider": (lambda tab: node(tab, "score").settle() and node(tab, "grant"), CHANGED),
    "effects": (lambda tab: slide(tab, "do()", "Home"), "below its mean"),
    "experiment": (lambda tab: node(tab, "heat"), "1 experiment leaves 1"),
    "noise": (lambda tab: tab.choose("Noise", "Gaussian"), CHANGED),
    "sure": (lambda tab: slide(tab, "Rows n", "End"), CHANGED),
    "hidden": (
        lambda tab: tab.part("main-figure").locator('[data-pick="1,0"]').click(),
        "dust does not cause",
    ),
    "instrument": (lambda tab: control(tab, "Sample"), CHANGED),
    "categories": (lambda tab: None, "Not equivalent"),
}


def test_all_lessons_and_their_tasks_in_turn(tab):
    banner = tab.part("lesson-banner")
    tab.open("lessons").sees("Glossary")
    for lesson in LESSONS:
        facts = FACTS[lesson.id](lesson.set_up)
        right = lesson.number % 2
        answer = next(choice for choice in lesson.choices if (choice == facts.answer) == right)
        tab.sees(as_text(lesson.question)).press(as_text(lesson.choices[answer]))
        heading = "Many graphs, one distribution" if lesson.page == "start" else PAGES[lesson.page]
        expect(tab.page.locator("h1")).to_have_text(heading)
        verdict = "✓ Right" if right else "✗ Not so"
        tab.sees(verdict).sees(ON_THE_PAGE[lesson.id].format(**facts.values))
        expect(banner).not_to_contain_text(CHANGED)

        task, shown = TASKS[lesson.id]
        task(tab)
        tab.sees(shown).settle()
        expect(banner).to_contain_text(verdict)
        expect(banner).to_contain_text(as_text(outcome(lesson).explanation))
        if shown == CHANGED:
            expect(banner).to_contain_text(f"The answer above is for {as_text(lesson.about)}.")
        if lesson.id == "faithfulness":
            tab.press("Keep this weight").sees(verdict).press("Reset the lesson").sees("X1 ⊥ X3no0")
            expect(banner).not_to_contain_text(CHANGED)
        tab.press("Next lesson")
    tab.sees("Is the path")


def test_a_changed_model_pauses_the_lesson_and_a_projector_loses_no_height(tab):
    lesson, banner = LESSONS[0], tab.part("lesson-banner")
    tab.open("lessons").press(as_text(lesson.choices[lesson.claim])).sees("✓ Right")
    tab.choose("Worked example", "chain").sees("you have changed its model or settings")
    expect(banner).not_to_contain_text("DAGs, with")
    tab.press("Back to the lesson").sees("✓ Right").press("Present")
    top = tab.part("main-figure").bounding_box()["y"]
    tab.press("Lesson 1: ✓ Right")
    banner.get_by_role("button", name="Close").click()
    expect(banner).to_have_count(0)
    assert abs(tab.settle().part("main-figure").bounding_box()["y"] - top) < 2


def test_on_a_phone_a_lesson_opens_on_its_question_and_then_on_its_verdict(tab):
    tab.page.set_viewport_size({"width": 390, "height": 844})
    tab.visit(turned_to(Scenario(), LESSONS[3]), "lessons")
    for lesson in LESSONS[3:5]:  # the second has the longest verdict
        expect(tab.page.get_by_role("heading", name=lesson.title)).to_be_in_viewport()
        tab.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 400)")
        tab.press(next(as_text(label) for choice, label in lesson.choices.items() if choice != lesson.claim))
        tab.sees("✗ Not so").settle()
        expect(tab.part("lesson-banner").locator("p").first).to_be_in_viewport(ratio=1, timeout=2000)
        tab.press("Next lesson")
