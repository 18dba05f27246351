"""A lecturer and three students with phones."""

import csv
from base64 import b64decode
from contextlib import suppress

from playwright.sync_api import Error, expect

from dagviz.lessons.exercises import task_of
from dagviz.lessons.reading import parse_course
from dagviz.models.scenario import Scenario
from dagviz.models.settings import LESSON_ANSWER, LESSON_EXPERIMENTS, LESSON_ID, LESSON_SHOWN
from dagviz.ui.courses import LEADER_COOKIE
from tests.browser.classroom import COURSE, Lecturer, Student, beside_cuts, lecture
from tests.browser.driver import free_port

RIGHT, WRONG = "More rain, less sprinkler", "Not at all"


def bars(lecturer, choice):
    return lecturer.part("tally").locator(f"[data-choice={choice}] .bar")


def test_three_students_vote_twice_and_find_a_graph_through_a_sleep_and_a_restart(browser, tmp_path):
    with lecture(tmp_path, "--course", COURSE, port=(port := free_port())) as (address, secret, _):
        ann, bob, cat = students = [Student(browser, address).join() for _ in range(3)]
        expect(ann.page.get_by_text("You have joined")).to_be_visible()
        lecturer = Lecturer(browser, address).lead(secret).press("Ask").sees("Vote open. 3 connected")
        ann.vote(RIGHT).join().reads("Your answer is counted").vote(RIGHT)
        bob.vote(RIGHT).vote(WRONG)
        cat.reads("On 500 days").context.set_offline(True)
        cat.tap(WRONG).reads("Sending…")
        lecturer.counts("2 votes")
        cat.context.set_offline(False)
        lecturer.counts("3 votes").press("Close the vote")
        expect(bob.reads("The vote is closed").sheet.get_by_role("button", name=RIGHT)).to_be_disabled()
        expect(lecturer.part("tally")).to_have_count(0)
        expect(bars(lecturer.press("Show the tally"), "a")).to_have_text(["2 (67%)"])
        expect(lecturer.part("tally")).not_to_contain_text("✓")
        lecturer.press("Ask again")
        for student in students:
            student.reads("asking again")
        ann.vote(RIGHT)
        cat.vote(WRONG)
    bob.tap(RIGHT).reads("Sending…")  # the server has been killed

    with lecture(tmp_path, "--course", COURSE, port=port) as (_, secret, _):
        bob.reads("Your answer is counted")
        lecturer.lead(secret).counts("3 votes").press("Close the vote").press("Reveal")
        expect(bars(lecturer, "b")).to_have_text(["Vote 1: 1 (33%)", "Vote 2: 2 (67%)"])
        lecturer.sees("Vote 1: 1 of 3 right. Vote 2: 2 of 3 right. Alone their correlation is 0.")
        bob.reads("✓ Right").reads("Given the grass it is −0.8.")
        cat.reads("✗ Not so").reads(f"The answer: {RIGHT}")
        lecturer.press("Show the result").sees("Population: −0.8").press("Back to class").press("Ask")

        twin = "roots → soil, roots → crop, weather → crop"
        ann.reads("harvest").test("soil", "crop", "roots").reads(
            "soil and crop given roots: no dependence seen"
        )
        ann.draw(twin).join().reads("no dependence seen").vote("Send my answer")
        bob.reads("harvest").experiment("soil").reads("0 of 1 left").draw(twin).vote("Send my answer")
        cat.reads("harvest").draw("soil → crop, crop → roots, roots → soil").reads(
            "would close a cycle"
        ).reads("not sent yet")
        cat.vote("Send my answer")
        tally = lecturer.reload().counts("3 votes").press("Close the vote").press("Reveal").part("tally")
        lecturer.sees("1 of 3 right")
        expect(tally.locator("figcaption")).to_have_text(
            ["Edges chosen", "The hidden model", "Its Markov equivalence class", "✗ Another class"]
        )
        assert sorted(tally.locator(".card").first.locator("svg > text").all_text_contents()) == [
            "1",
            "2",
            "2",
            "2 ↺1",
        ]
        ann.reads("✓ Right").reads("one of the 2 DAGs that your evidence allows")
        bob.reads("✗ Not so").reads("Your experiment refutes roots → soil")
        bob.reads("What your experiments showed")
        expect(ann.sheet).not_to_contain_text("1 of 1 left")
        cat.reads("The edge soil → crop is not needed: soil and crop are independent given roots")

        rows = csv.DictReader(lecturer.download("More", "Export").read_text("utf-8-sig").splitlines())
        counts = {(row["lesson_id"], row["vote_number"], row["answer"]): row["votes"] for row in rows}
        assert [counts["wet-grass", vote, RIGHT] for vote in "12"] == ["1", "2"]
        assert counts["harvest", "1", "roots → crop"] == "2"
    for tab in (lecturer, *students):
        assert tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        tab.context.close()
        assert beside_cuts(tab.problems) == []


class Eavesdropper(Student):
    """Keeps all that its browser receives: headers, bodies, websocket frames and downloads."""

    def __init__(self, browser, address):
        super().__init__(browser, address)
        self.received = []
        self._devtools = self.context.new_cdp_session(self.page)
        self._devtools.on("Fetch.requestPaused", self._copy)
        self._devtools.send("Fetch.enable", {"patterns": [{"requestStage": "Response"}]})
        self.page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda frame: self.received.append(frame))
        )

    def _copy(self, reply):
        """Copied on its way in, because the browser forgets a body when the page changes."""
        request = {"requestId": reply["requestId"]}
        with suppress(Error):  # the page has changed or closed, so this reply never reaches it
            self.received.append(str(reply.get("responseHeaders")).encode())
            # What is static is Streamlit's own.
            if "responseStatusCode" in reply and "/static/" not in reply["request"]["url"]:
                self.received.append(b64decode(self._devtools.send("Fetch.getResponseBody", request)["body"]))
            self._devtools.send("Fetch.continueRequest", request)

    def heard(self, needles):
        # A component's data is JSON, which may write other letters as escapes.
        everything = b"\n".join(self.received)
        forms = {needle: (needle.encode(), needle.encode("unicode_escape")) for needle in needles}
        return {needle for needle in needles if any(form in everything for form in forms[needle])}


def test_a_student_receives_no_answer_and_no_secret_and_cannot_lead(browser, tmp_path):
    course = parse_course(COURSE.read_bytes())
    hidden = task_of(course.named("random"))
    answers = {"soil → roots", ">0.87<", "any farmer knows"}
    never = {"3141592653", "2718281828", "explains the other away", hidden.label(hidden.solution.answer)}
    with lecture(tmp_path, "--course", COURSE) as (address, secret, _):
        lecturer, student = Lecturer(browser, address).lead(secret), Eavesdropper(browser, address)
        never |= {secret, next(c["value"] for c in lecturer.context.cookies() if c["name"] == LEADER_COOKIE)}
        never |= {item.key[:12] for item in course.items}
        lecturer.ask("2 · What drives the harvest?")
        student.join().test("soil", "crop").experiment("soil").draw("crop → soil").vote("Send my answer")
        lecturer.press("Close the vote").press("Show the tally")
        student.reads("The vote is closed")
        student.received.append(student.context.request.get(f"{address}/join/data.csv").body())

        forged = (
            Scenario()
            .with_setting(LESSON_SHOWN, True)
            .with_setting(LESSON_EXPERIMENTS, (0, 1))
            .with_setting(LESSON_ANSWER, "")
        )
        student.visit(forged.with_setting(LESSON_ID, "harvest"), "lessons").reads("Your graph").sees(
            "marked when"
        )
        student.press("Day 2").reads("A random model").test("X1", "X2").reads("X1 and X2: ")
        with student.page.expect_download() as download:
            student.press("Download the data as CSV")
        student.received.append(download.value.path().read_bytes())
        lesson = course.named("wet-grass")
        student.visit(lesson.begun(Scenario(), "b"), "paths").sees("has not revealed its answer yet").press(
            "Open, save, share"
        )
        student.open("course").press("Open").sees("Your course is empty")
        expect(student.page.get_by_text("The class's course")).to_have_count(0)

        student.context.add_cookies([{"name": LEADER_COOKIE, "value": "0" * 64, "url": address}])
        student.open("classroom").page.get_by_label("The secret that").fill("aaaa-bbbb-cccc")
        student.press("Lead the class").sees("That is not the secret")
        expect(student.page.get_by_role("button", name="Reveal")).to_have_count(0)
        asked = student.context.request.get(f"{address}/join/view").json()["round"]
        attempt = student.context.request.post(
            f"{address}/join/act", data={"round": asked, "phase": "revealed"}
        )
        assert attempt.status == 422 and "and nothing else" in attempt.text()
        assert student.heard(answers | never | {"equally wet", "A random model"}) == {"A random model"}

        # The same search finds them once they are revealed.
        lecturer.press("Reveal")
        student.join().reads("any farmer knows")
        assert student.heard(answers | never) == answers
        shared = lecturer.press("Open, save, share").page.locator("code").inner_text()
        assert secret not in lecturer.page.content() + lecturer.page.url + shared
        assert lecturer.scenario() == Scenario()
        lecturer.page.keyboard.press("Escape")
        (other := lecturer.context.new_page()).goto(f"{address}/classroom")
        expect(other.locator(".st-key-count")).to_be_visible()
        lecturer.menu("More", "Stop leading").reload().sees("The secret that dagviz printed")
        expect(other.get_by_test_id("stMain")).to_contain_text("“Stop leading” was chosen")
        assert LEADER_COOKIE not in {cookie["name"] for cookie in lecturer.context.cookies()}
        lecturer.lead(secret).reload().sees("More")
        for tab in (lecturer, student):
            tab.context.close()
            assert tab.problems == []


def test_a_phone_that_blocks_cookies_is_told_what_to_do_and_a_restart_says_that_the_votes_are_safe(
    browser, tmp_path
):
    with lecture(tmp_path, "--course", COURSE) as (address, secret, _):
        lecturer, student = Lecturer(browser, address).lead(secret), Student(browser, address)
        shown = lecturer.press("Ask").page.get_by_test_id("stMain").inner_text()
        assert f"{address}/join" in shown and "dagviz with --share." in shown
        # A browser that blocks cookies also denies its storage.
        student.context.add_init_script(
            "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('Denied'); } });"
        )
        expect(student.join().sheet).to_be_visible()
        student.context.clear_cookies()
        expect(student.page.get_by_role("alert")).to_contain_text("Allow cookies in the browser's settings")
        student.context.close()
    with lecture(tmp_path, "--course", COURSE, port=int(address.rpartition(":")[2])):
        lecturer.open("classroom").sees("has printed a new secret").sees("1 question asked so far are safe")
        lecturer.context.close()


def test_the_board_fits_a_projector_in_each_phase(browser, tmp_path):
    with lecture(tmp_path, "--course", COURSE) as (address, secret, _):
        lecturer, student = (
            Lecturer(browser, address).lead(secret).press("Present"),
            Student(browser, address).join(),
        )
        for item in parse_course(COURSE.read_bytes()).items:
            lecturer.press("Ask")
            last = student.reads(item.title).sheet.locator(".answering > button").last
            last.tap()
            student.reads("is counted")
            for step in ("Close the vote", "Show the tally", "Reveal", None):
                box = lecturer.part("main-figure").bounding_box()
                assert box["y"] + box["height"] <= 720, (item.id, step)
                lecturer.press(step) if step else student.reads(
                    "✓ Right" if item.id == "many-dags" else item.title
                )
        for tab in (lecturer, student):
            tab.context.close()
            assert tab.problems == []
