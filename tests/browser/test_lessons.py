from playwright.sync_api import expect

from dagviz.lessons.course import lessons
from dagviz.lessons.facts import FACTS
from dagviz.ui.shell import PAGES

# What each lesson's page itself shows, from the values of the lesson's facts.
ON_THE_PAGE = {
    "many-dags": "{members} distinct members",
    "order": "{edges} edges",
    "minimal": "{both} graphs with {fewest} edges",
    "faithfulness": "{independence}connected",
    "l1": "ℓ1: {l1_best}",
    "delta": "τ = {tau}",
    "units": "Factors: ",
    "optimum": "SHD {descent_shd}: ",
}


def test_all_lessons_in_turn(tab):
    banner = tab.part("lesson-banner")
    tab.open("lessons").sees("Glossary")
    for lesson in lessons():
        facts = FACTS[lesson.id](lesson.set_up)
        right = lesson.number % 2
        answer = next(choice for choice in lesson.choices if (choice == facts.answer) == right)
        tab.sees(lesson.asked).press(lesson.choices[answer])
        expect(tab.page.locator("h1")).to_have_text(PAGES[lesson.page])
        expect(banner).to_contain_text("✓ Right" if right else "✗ Not so")
        expect(banner).to_contain_text(lesson.explanation.format(**facts.values).replace("**", ""))
        tab.sees(ON_THE_PAGE[lesson.id].format(**facts.values))
        tab.press("Next lesson" if lesson.following else "All lessons")
    tab.sees(lessons()[0].asked)


def test_a_changed_model_pauses_the_lesson_and_a_projector_loses_no_height(tab):
    lesson, banner = lessons()[0], tab.part("lesson-banner")
    tab.open("lessons").press(lesson.choices[lesson.claim]).sees("✓ Right")
    tab.choose("Worked example", "chain").sees("You have left its set-up")
    expect(banner).not_to_contain_text("DAGs, with")
    tab.press("Back to the lesson").sees("✓ Right").press("Present")
    top = tab.part("main-figure").bounding_box()["y"]
    tab.press("Lesson 1: ✓ Right")
    banner.get_by_role("button", name="Close").click()
    expect(banner).to_have_count(0)
    assert abs(tab.settle().part("main-figure").bounding_box()["y"] - top) < 2
