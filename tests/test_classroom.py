"""A live class: its votes, what a student is told and when, and the limits of what one can send."""

import csv
import io
import shutil
import socket
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest
import uvicorn
from starlette.applications import Starlette

from dagviz.classroom import limits, votes
from dagviz.classroom.room import Room
from dagviz.classroom.secret import new_secret
from dagviz.classroom.student import Student
from dagviz.classroom.tally import Tally, tallies_csv
from dagviz.classroom.votes import Votes
from dagviz.errors import InputError
from dagviz.lessons.course import Lesson
from dagviz.lessons.reading import built_in, item_of
from dagviz.models.scenario import Scenario
from dagviz.models.settings import LESSON_ANSWER
from dagviz.ui import courses
from dagviz.ui.join.routes import BROWSER_RATE, Join
from tests.phone import Phone
from tests.shared import ROOT
from tests.test_course_file import SAMPLE, read

SECRET = "open-sesame-1234"
# The harvest's variables are crop, roots, soil and weather.
TRUTH, TWIN, WRONG = "1>0 2>1 3>0", "1>0 1>2 3>0", "0>1 2>0"


def room_at(path, text=SAMPLE):
    return Room(Votes(path / "votes.sqlite"), SECRET, text and read(text))


@pytest.fixture
def room(tmp_path):
    return room_at(tmp_path)


def ask(room, name):
    item = room.course.named(name)
    room.votes.ask(item.key, item.text)
    return room.votes.current().name


def go(room, phase):
    room.votes.set_phase(room.votes.current(), phase)


def tally(room):
    return Tally.of(room.votes, asked := room.votes.current(), room.task(asked))


def exported(room):
    return [
        tuple(row[name] for name in ("class_number", "vote_number", "row_type", "answer", "votes", "right"))
        for row in csv.DictReader(io.StringIO(tallies_csv(room.votes)))
    ]


def test_one_vote_a_browser_which_can_change_until_the_close(room):
    (ann, bob), first = (Student(room, name) for name in "ab"), ask(room, "wet-grass")
    for student, answer in ((ann, "a"), (bob, "a"), (ann, "b"), (ann, "b")):
        assert student.act({"round": first, "answer": answer})["answer"] == answer
    assert ask(room, "wet-grass") == first and tally(room).choices == {"a": 1, "b": 1, "c": 0}
    go(room, "closed")
    with pytest.raises(InputError, match="closed before"):
        ann.act({"round": first, "answer": "c"})
    assert "is counted" in ann.act({"round": first, "answer": "b"})["status"]  # its acknowledgement was lost

    second = ask(room, "wet-grass")
    assert bob.view()["answer"] is None and "asking again" in bob.view()["status"]
    with pytest.raises(InputError, match="moved on"):
        bob.act({"round": first, "answer": "c"})
    bob.act({"round": second, "answer": "b"})
    go(room, "revealed")
    assert all("✓ Right" in student.view()["result"] for student in (ann, bob))
    assert "no answer" in Student(room, "late").view()["result"]
    assert [row[1:2] + row[4:] for row in exported(room)] == [
        *(("1", "1", "0"), ("1", "1", "1"), ("1", "0", "0")),
        *(("2", "0", "0"), ("2", "1", "1"), ("2", "0", "0")),
    ]


def test_a_drawn_answer_is_marked_by_the_students_own_experiments(room):
    (ann, bob, cat, dan), asked = (Student(room, name) for name in "abcd"), ask(room, "harvest")
    for _ in range(2):
        assert len(bob.act({"round": asked, "experiment": 2})["lab"]["experiments"]) == 1
    for student, answer in ((ann, TWIN), (bob, TWIN), (cat, "3>0 2>1 1>0"), (dan, WRONG)):
        student.act({"round": asked, "answer": answer})
    assert "set soil" in bob.data()[1] and "condition" not in ann.data()[1]
    assert tally(room).edges(4) == {(1, 0): 3, (3, 0): 3, (1, 2): 2, (2, 1): 1, (0, 1): 1, (2, 0): 1}
    assert {row[5] for row in exported(room)} == {""}
    go(room, "revealed")
    assert ["✓ Right" in student.view()["result"] for student in (ann, bob, cat, dan)] == [
        True,
        False,
        True,
        False,
    ]
    assert "Your experiment refutes roots → soil: setting soil moves roots" in bob.view()["result"]
    assert ("1", "1", "answer", "roots → crop, roots → soil, weather → crop", "2", "1") in exported(room)
    assert ("1", "1", "CPDAG", "roots → crop, roots — soil, weather → crop", "3", "") in exported(room)

    with pytest.raises(InputError, match="no experiment left"):
        bob.act({"round": ask(room, "harvest"), "experiment": 0})
    room.votes.end(new_class=True)
    assert bob.act({"round": ask(room, "harvest"), "experiment": 0})["lab"]["experiments"][0][0] == 0


@pytest.mark.parametrize("name", ["wet-grass", "harvest", "random"])
def test_before_the_reveal_a_students_view_does_not_depend_on_the_answer(tmp_path, name):
    other = (
        SAMPLE.replace('answer = "b"', 'answer = "c"').replace("Alone", "Apart").replace("Soil comes", "No")
    )
    other = other.replace('["soil", "roots", 0.8713]', '["weather", "soil", 2]').replace("2718281828", "5")
    other = other.replace('["soil", "roots", "crop", "weather"]', '["weather", "soil", "crop", "roots"]')

    def views(text, folder):
        room = room_at(tmp_path / folder, text)
        student = Student(room, "a")
        student.act({"round": ask(room, name), "answer": "b" if name == "wet-grass" else TRUTH})
        for phase in ("open", "closed", "tallied", "revealed"):
            go(room, phase)
            yield {
                key: value for key, value in student.view().items() if key not in ("stamp", "round", "work")
            }

    assert [a == b for a, b in zip(views(SAMPLE, "a"), views(other, "b"), strict=True)] == [
        True,
        True,
        True,
        False,
    ]


def test_answers_are_held_until_they_are_revealed(room, tmp_path):
    lesson, copy, original = (
        room.course.named("wet-grass"),
        room.course.named("many-dags"),
        built_in().items[0],
    )
    assert room.holds(lesson) and room.holds(original) and not room.holds(built_in().items[1])
    ask(room, "wet-grass")
    go(room, "revealed")
    assert not room.holds(lesson) and room.holds(copy)
    room.votes.reveal_all([copy.key])
    assert not room.holds(original)
    room.votes.end(new_class=True)
    assert room.holds(lesson)

    plain = room_at(tmp_path / "plain", None)
    assert not plain.held() and not (tmp_path / "plain").exists()
    ask(plain, "many-dags")
    assert [item.id for item in plain.held()] == ["many-dags"]


def test_a_stale_tab_of_the_leader_changes_nothing(room):
    ask(room, "wet-grass")
    stale = room.votes.current()
    ask(room, "twins")
    room.votes.set_phase(stale, "revealed")
    assert [asked.phase for asked in room.votes.rounds()] == ["closed", "open"] and not room.votes.revealed()


def test_a_vote_goes_on_after_a_restart_with_another_course(room, tmp_path):
    Student(room, "a").act({"round": (asked := ask(room, "wet-grass")), "answer": "c"})
    again = room_at(tmp_path, None)
    Student(again, "b").act({"round": asked, "answer": "c"})
    assert Student(again, "a").view()["answer"] == "c" and tally(again).choices["c"] == 2


def test_the_file_cannot_follow_a_student_from_one_question_to_the_next(room):
    for name, answer in (("wet-grass", "a"), ("twins", "no")):
        Student(room, "f" * 32).act({"round": ask(room, name), "answer": answer})
    assert len({voter for asked in room.votes.rounds() for voter in room.votes.answers(asked)}) == 2
    assert not any(word.encode() in room.votes.path.read_bytes() for word in ("f" * 32, SECRET))


def test_votes_of_format_1_open_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "votes.sqlite")) as connection:
        connection.executescript((ROOT / "tests/samples/votes-v1.sql").read_text("utf-8"))
    room = room_at(tmp_path)
    assert exported(room)[:2] == [
        ("1", "1", "answer", "Not at all", "1", "0"),
        ("1", "1", "answer", "More rain, less sprinkler", "1", "1"),
    ]
    view = Student(room, "a").view()
    assert (view["answer"], view["lab"]["experiments"][0][0], view["open"]) == (TRUTH, 2, True)
    assert not room.holds(room.course.items[0]) and room.holds(room.course.items[1])


def test_a_file_that_is_not_ours_is_refused_and_left_alone(room, tmp_path):
    ask(room, "twins")
    causes = {
        "PRAGMA user_version = 3": "has format 3",
        "PRAGMA application_id = 1": "not one of dagviz votes",
    }
    for change, cause in causes.items():
        shutil.copy(room.votes.path, path := tmp_path / "other.sqlite")
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(change)
        with pytest.raises(InputError, match=cause):
            Votes(path)
    path.write_text(SAMPLE, "utf-8")
    with pytest.raises(InputError, match=r"other\.sqlite.*not a database"):
        Votes(path)
    with pytest.raises(InputError, match="Name another file with --votes"):
        Votes(path / "votes.sqlite").end()
    assert path.read_text("utf-8") == SAMPLE


def test_only_the_secret_gives_a_pass(room):
    assert (
        room.secret.admits(room.secret.pass_for(f" {SECRET}\n"))
        and len({new_secret() for _ in range(50)}) == 50
    )
    assert not any(map(room.secret.admits, ["", None, SECRET, "é", room.secret.pass_for(SECRET)[:-1], True]))
    with pytest.raises(InputError, match="not the secret"):
        room.secret.pass_for(SECRET.upper())
    with pytest.raises(InputError, match="at least 12"):
        Room(room.votes, "short")


def test_a_rate_allows_a_burst_and_then_a_trickle(monkeypatch):
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: now))
    rate, now = limits.Rate(3, 2), 0
    assert [rate.allows("a") for _ in range(4)] == [True, True, True, False] and rate.allows("b")
    now = 0.5
    assert [rate.allows("a") for _ in range(2)] == [True, False]


@pytest.fixture
def address(room):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(Starlette(routes=Join(room, "").routes()), log_config=None))
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


def test_votes_that_arrive_together_count_once_each(room, address):
    asked, phones = ask(room, "wet-grass"), [Phone(address) for _ in range(12)]
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda k: phones[k % 12].act(asked, answer="abc"[k % 3]), range(36)))
    assert {status for status, _ in replies} == {200} and tally(room).choices == {"a": 4, "b": 4, "c": 4}
    assert phones[0].request(f"/view?known={phones[0].view()['stamp']}") == (204, b"")


def test_what_a_student_can_send_is_limited(room, address, monkeypatch):
    asked, phone = ask(room, "wet-grass"), Phone(address)
    assert phone.act(asked, answer="a" * 1000)[0] == 413
    assert phone.request("/act", "answer=a", "text/plain")[0] == 415
    assert {phone.request("/act", body)[0] for body in ("", "[]", "[" * 999, b"\xff")} == {400}
    attempts = [
        {"answer": "z"},
        {"answer": ["a"]},
        {"phase": "revealed"},
        {"experiment": 0},
        {"test": [0, 1]},
    ]
    assert {phone.act(asked, **action)[0] for action in attempts} == {422} == {phone.request("/data.csv")[0]}
    assert room.votes.current().phase == "open" and not tally(room).ballots

    frozen = limits.time.monotonic()
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: frozen))
    phone = Phone(address)
    statuses = [phone.act(asked, answer="a")[0] for _ in range(BROWSER_RATE[0] + 1)]
    monkeypatch.undo()
    assert statuses == [200] * BROWSER_RATE[0] + [429]

    monkeypatch.setattr(votes, "MAX_VOTERS", 1)
    other = Phone(address)
    assert "at most 1 browsers" in other.act(asked, answer="a")[1]["refusal"]
    other.cookie = ""
    assert other.act(asked, answer="a")[0] == 403


def test_a_revealed_lesson_is_not_held_by_a_variation_on_it(tmp_path):
    variation = SAMPLE[SAMPLE.rindex("[[lesson]]") :].replace('id = "many-dags"', 'id = "more"')
    room = room_at(tmp_path, SAMPLE + variation.replace("chain", "fork"))
    room.votes.reveal_all([room.course.named("many-dags").key])
    assert [room.holds(item) for item in room.course.items[-2:]] == [False, True]


def test_the_leaders_link_carries_no_held_answer_and_no_hidden_model(room, monkeypatch):
    monkeypatch.setattr(courses, "led_room", lambda: room)
    lesson, exercise = room.course.items[:2]
    tried, hidden = lesson.begun(Scenario(), lesson.claim), Scenario(exercise.model)
    assert (
        courses.shareable(tried) == tried.with_setting(LESSON_ANSWER, None)
        and courses.shareable(hidden) is None
    )
    room.votes.reveal_all([lesson.key, exercise.key])
    assert (courses.shareable(tried), courses.shareable(hidden)) == (tried, hidden)


def released_course():
    """The built-in course as it was worded when its votes were first saved."""
    return read((ROOT / "tests/samples/built-in-course-v1.toml").read_text("utf-8"))


def test_votes_under_the_released_wording_of_a_built_in_lesson_are_still_found(tmp_path):
    old = Room(Votes(tmp_path / "votes.sqlite"), SECRET, released_course())
    Student(old, "ann").act({"round": ask(old, "order"), "answer": "same"})
    go(old, "closed")
    room = room_at(tmp_path, None)
    assert room.course.named("order").question != old.course.named("order").question
    assert room.holds(room.course.named("order"))
    second = ask(room, "order")
    go(room, "revealed")
    assert Student(room, "ann").view()["answer"] == "same"
    go(room, "open")
    Student(room, "bob").act({"round": second, "answer": "more"})
    go(room, "revealed")
    assert [(vote, right) for _, vote, _, _, votes, right in exported(room) if votes == "1"] == [
        ("1", "0"),
        ("2", "1"),
    ]


def test_the_built_in_course_asks_what_it_did_under_the_same_keys():
    def asked(item):
        lesson = isinstance(item, Lesson) and (item.page, item.set_up, list(item.choices), item.claim)
        return item.id, item.key, lesson

    released = list(map(asked, released_course().items))
    assert [each for each in map(asked, built_in().items) if each in released] == released
    copy = built_in().named("order").entry
    assert item_of(copy | {"question": "Another?"}).key != item_of(copy | {"title": "Mine"}).key
    assert item_of(copy | {"title": "Mine"}).key == built_in().named("order").key
