"""A question on the board, on a phone and on paper."""

from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from dagviz.lessons.handout import handout
from dagviz.lessons.reading import parse_course
from tests.browser import layout
from tests.browser.classroom import Lecturer, Student, lecture
from tests.browser.driver import Tab
from tests.shared import ROOT

FORMULAS, HARD_CASES = (ROOT / f"tests/samples/{name}.toml" for name in ("formulas", "hard-cases"))
# Between the margins of A4.
PAPER = {"width": 658, "height": 986}
LONGEST = (
    '\n[[lesson]]\nid = "longest"\ntitle = "Longest"\nquestion = "Which holds?"\nanswer = "c0"\n'
    f'page = "paths"\nexample = "diamond"\nbackground = "{"Some words before it. " * 40}"\n'
) + "".join(f'choices.c{k} = "{"One cause explains the other away. " * 7}"\n' for k in range(8))


def printed(browser, course, answers):
    paper = Tab(browser, "", viewport=PAPER)
    paper.page.emulate_media(media="print")
    paper.page.set_content(handout(course, answers))
    return paper


def glyphs(part, how_many):
    expect(formulas := part.locator(".katex-html")).to_have_count(how_many)
    part.page.evaluate("async () => { document.body.offsetHeight; await document.fonts.ready; }")
    return formulas.evaluate_all(Path(__file__).with_name("glyphs.js").read_text("utf-8").rstrip(";\n"))


def fonts(tab):
    return set(
        tab.page.evaluate(
            """[...document.fonts].filter((font) => font.status === "loaded" && font.family.includes("KaTeX"))
            .map((font) => `${font.family} ${font.weight} ${font.style}`)"""
        )
    )


def assert_alike(ours, theirs):
    for one, other in zip(ours, theirs, strict=True):
        (signs, boxes), (other_signs, other_boxes) = zip(*one, strict=True), zip(*other, strict=True)
        assert signs == other_signs
        np.testing.assert_allclose(boxes, other_boxes, atol=0.02, err_msg=str(signs))


def test_twenty_formulas_look_the_same_on_the_board_on_a_phone_and_in_print(browser, tmp_path):
    paper = printed(browser, parse_course(FORMULAS.read_bytes()), answers=False)
    with lecture(tmp_path, "--course", FORMULAS) as (address, secret, _):
        lecturer, phone = (
            Lecturer(browser, address).lead(secret).press("Ask"),
            Student(browser, address).join(),
        )
        board = glyphs(lecturer.part("main-figure"), 20)
        assert_alike(board, glyphs(phone.sheet, 20))
        assert_alike(board, glyphs(paper.page.locator("body"), 20))
        assert fonts(lecturer) == fonts(phone) == fonts(paper)
        assert paper.page.evaluate("document.fonts.size") == len(fonts(paper))
        for tab in (lecturer, phone, paper):
            displays = tab.page.locator(".katex").evaluate_all(
                "all => all.map((f) => getComputedStyle(f).display)"
            )
            assert displays.count("block") == 3 and layout.faults(tab.page) == []
        lecturer.press("Close the vote").press("Show the tally")
        assert_alike(board[-8:], glyphs(lecturer.part("tally"), 8))
        for tab in (lecturer, phone, paper):
            tab.context.close()
            assert tab.problems == []


def test_hard_cases_fit_the_board_a_phone_and_paper(browser, tmp_path):
    (file := tmp_path / "course.toml").write_text(HARD_CASES.read_text("utf-8") + LONGEST, "utf-8")
    course, found = parse_course(file.read_bytes()), {}

    def under(pixels, tab):
        return [line for line in layout.small_type(tab.page) if float(line.split()[-2]) < pixels]

    paper = printed(browser, course, answers=True)
    found["paper"] = layout.faults(paper.page) + under(10, paper)
    with lecture(tmp_path, "--course", file) as (address, secret, _):
        lecturer = Lecturer(browser, address).lead(secret).press("Present")
        phone, board = Student(browser, address).join(), lecturer.page

        def look(moment):
            found[f"{moment}, board"] = (
                layout.faults(board) + layout.figure_off_screen(board) + under(14, lecturer)
            )
            found[f"{moment}, phone"] = layout.faults(phone.page) + under(11.5, phone)

        for item in course.items:
            lecturer.press("Ask").sees(item.title)
            phone.reads(item.title)
            look(item.id)
            assert lecturer.part("asked").bounding_box()["width"] > 480
            if item.id == "eight":
                phone.draw("exercise → test score, neighbourhood → test score").vote("Send my answer")
            lecturer.press("Close the vote")
            if item.id in ("eight", "long", "longest"):
                lecturer.press("Reveal")
                phone.sheet.locator(".result").wait_for()
                look(f"{item.id}, revealed")
        for tab in (lecturer, phone, paper):
            tab.context.close()
            assert tab.problems == []
    assert {where: faults for where, faults in found.items() if faults} == {}
