"""A course that changes while it is taught, and votes files of each format."""

import re
import shutil
import sqlite3
from contextlib import closing
from html import unescape

import pytest

from dagviz.classroom.edits import draft_difference, hidden_answers, question_change
from dagviz.classroom.student import Student
from dagviz.classroom.tally import board_tallies, marks_text
from dagviz.classroom.votes import Votes
from dagviz.errors import InputError
from dagviz.lessons.draft import Draft, new_exercise
from dagviz.lessons.reading import built_in
from dagviz.ui.classroom.tally_figures import tally_figure
from tests.shared import ROOT
from tests.test_classroom import TWIN, WRONG, ask, exported, go, room_at
from tests.test_course_file import SAMPLE, read

REKEYED = SAMPLE.replace('answer = "b"', 'answer = "a"')


def board(room):
    return board_tallies(room.votes, asked := room.votes.current(), room.task(asked))


def test_an_experiment_counts_only_against_an_answer_that_was_sent_after_it(tmp_path):
    room = room_at(tmp_path)
    (ann, bob), asked = (Student(room, name) for name in "ab"), ask(room, "harvest")
    for action in ({"answer": TWIN}, {"experiment": 2}, {"answer": TWIN}):  # its acknowledgement was lost
        ann.act({"round": asked} | action)
    for action in ({"experiment": 2}, {"answer": TWIN}):
        bob.act({"round": asked} | action)
    assert "run an experiment since" in ann.view()["status"]
    room.reveal_all()
    assert "✓ Right" in ann.view()["result"] and "when you sent it" in ann.view()["result"]
    assert "✗ Not so" in bob.view()["result"] and marks_text(board(room)) == "1 of 2 right."
    assert exported(room)[0][-2:] == ("2", "1")
    solution = room.task(room.votes.current()).solution
    assert class_cards(room, solution) == [
        (
            "Its Markov equivalence class",
            "2 votes are in this class: ✓ 1 right, ✗ 1 wrong by the voter's own experiment.",
        )
    ]


def class_cards(room, solution):
    figure = unescape(tally_figure(board(room), solution))
    cards = re.findall(
        r'<figcaption>(.*?)</figcaption>.*?(?:<p class="note">([^<]*)</p>)?</figure>', figure, re.S
    )
    assert "CPDAG" not in figure
    return [card for card in cards if "class" in card[0]]


def test_the_board_draws_the_true_class_however_few_chose_it_and_crosses_the_wrong_ones(tmp_path):
    asked = ask(room := room_at(tmp_path), "harvest")
    for name, answer in zip("abc", (WRONG, WRONG, "0>1"), strict=True):
        Student(room, name).act({"round": asked, "answer": answer})
    solution, wrong = (
        room.task(room.votes.current()).solution,
        ("✗ Another class", "2 votes are in this class."),
    )
    assert class_cards(room, None) == [("2 votes are in this class", ""), ("1 vote is in this class", "")]
    assert class_cards(room, solution) == [
        ("Its Markov equivalence class", "No vote is in this class."),
        wrong,
    ]
    Student(room, "d").act({"round": asked, "answer": TWIN})
    assert class_cards(room, solution) == [
        ("✓ Its Markov equivalence class", "1 vote is in this class."),
        wrong,
    ]
    assert "has 1 more class." in tally_figure(board(room), solution)


def test_the_lecturer_is_told_how_many_right_answers_are_hidden(tmp_path):
    room = room_at(tmp_path)
    assert hidden_answers(room) == "The right answers to 7 questions are still hidden."
    room.reveal_all()
    assert hidden_answers(room) == "Students can see every right answer."
    ask(room, "wet-grass")
    assert hidden_answers(room) == "The right answer to 1 question is still hidden."


def test_a_question_from_another_course_is_called_so_and_leads_to_the_first_lesson(tmp_path):
    room = room_at(tmp_path)
    for name, following in ((room.course.items[-1].id, 7), ("harvest", 3)):
        room.votes.end()
        ask(room, name)
        assert room.next_item(room.votes.current()).number == following and question_change(room) == ""
    room = room_at(tmp_path, None)
    assert room.next_item(room.votes.current()).number == room.next_item(None).number == 1
    assert "from an earlier course" in question_change(room)


def test_the_classs_course_opens_as_saved_if_it_is_the_servers_file(tmp_path):
    taught = room_at(tmp_path).taught
    assert taught.draft().is_saved
    taught.take(read(REKEYED))
    assert not taught.draft().is_saved and taught.draft().entries[0]["answer"] == "a"


def test_one_shared_id_does_not_make_a_draft_a_version_of_the_course():
    draft = Draft(entries=[new_exercise("find-graph"), {"id": "new"}])
    assert draft_difference(draft, built_in()).endswith("and not your draft “My course”.")
    (renamed := Draft.of(read())).title = "Mine"
    assert draft_difference(renamed, read()).endswith("which has another title.")


def test_a_corrected_key_marks_the_votes_again_and_outlasts_its_lesson(tmp_path):
    room = room_at(tmp_path)
    before = Student(room, "a").act({"round": ask(room, "wet-grass"), "answer": "a"})
    room = room_at(tmp_path, REKEYED)
    assert Student(room, "a").view() == before and "was corrected" in question_change(room)
    go(room, "revealed")
    room = room_at(tmp_path, None)
    assert "✓ Right" in Student(room, "a").view()["result"]
    assert marks_text(board(room)).startswith("1 of 1 right. The right answer was corrected")


@pytest.mark.parametrize("change", [("equally wet", "just as wet"), ('"wet-grass"', '"lawn"')])
def test_a_lesson_for_self_study_stays_held_when_it_changes_during_its_vote(tmp_path, change):
    text = SAMPLE.replace("self_study = false", "self_study = true")
    ask(room_at(tmp_path, text), "wet-grass")
    room = room_at(tmp_path, text.replace(*change))
    assert [item.number for item in room.course.items if room.holds(item)] == [1]
    assert ("another version" in question_change(room)) == (room.course.items[0].id == "wet-grass")


def test_a_browsers_course_lasts_until_the_file_changes(tmp_path):
    def taught(text):
        room = room_at(tmp_path, text)
        return room.course.title, room.taught.at_launch()

    assert taught(SAMPLE) == ("Causes on a farm", "") and not any(tmp_path.iterdir())
    room_at(tmp_path).taught.take(read(SAMPLE.replace("Causes on a farm", "Mine")))
    for text in (SAMPLE, None, SAMPLE + "# a comment"):
        assert taught(text)[0] == "Mine" and "taught last" in taught(text)[1]
    title, said = taught(REKEYED)
    assert title == "Causes on a farm" and "has changed. To go back to “Mine”" in said
    assert taught(REKEYED) == taught(SAMPLE) == ("Causes on a farm", "")
    room_at(tmp_path).taught.switch(to_browsers=True)
    assert taught(SAMPLE)[0] == "Mine"


def test_the_lecturer_is_told_how_the_draft_differs():
    draft = Draft.of(course := read())
    draft.entries[1]["background"] = ""
    assert draft_difference(draft, course) == draft_difference(Draft(), course) == ""
    draft.entries[0]["answer"], draft.self_study = "a", True
    draft.remove(draft.named("twins"))
    draft.move(draft.entries[0], 1)
    assert draft_difference(draft, course) == (
        "The class does not have this version of your draft, which changes “Wet grass”, leaves out “Twins?”, "
        "has another order and switches Self-study on."
    )
    assert "and not your draft “My course”" in draft_difference(Draft(entries=[{"id": "new"}]), course)


def saved(folder, version, then=""):
    with closing(sqlite3.connect(path := folder / "votes.sqlite")) as connection:
        connection.executescript((ROOT / f"tests/samples/votes-v{version}.sql").read_text("utf-8") + then)
    return path


def content(path):
    """All that format 1 holds, but for the phases."""
    columns = {"votes": "round, voter, answer", "rounds": "id, name, class, lesson, entry, asked"}
    with closing(sqlite3.connect(path)) as connection:
        return [
            connection.execute(f"SELECT {columns.get(table, '*')} FROM {table}").fetchall()
            for table in ("votes", "rounds", "experiments", "revealed", "room")
        ]


def test_the_released_votes_keep_every_row_and_take_a_corrected_key(tmp_path):
    released = ROOT / "tests/release/0.2.0"
    before = content(path := shutil.copy(released / "votes.sqlite", tmp_path / "votes.sqlite"))
    votes = Votes(path)
    assert content(path) == before and len(before[0]) == 9
    assert sorted(ballot.experiments for ballot in votes.ballots(votes.current())) == [(), (2,)]
    text = (released / "course.toml").read_text("utf-8")
    room = room_at(tmp_path, text.replace('answer = "b"', 'answer = "a"', 1))
    assert [row[-1] for row in exported(room)[:6]] == ["2", "0", "0", "0", "0", "0"]
    assert not room.holds(room.course.named("wet-grass"))


def test_reveal_all_in_format_1_fills_the_marks(tmp_path):
    ended = "UPDATE room SET round = NULL; UPDATE rounds SET phase = 'closed';"
    saved(tmp_path, 1, ended + "INSERT OR IGNORE INTO revealed SELECT lesson FROM rounds;")
    assert [row[-1] for row in exported(room_at(tmp_path)) if row[2] == "answer"] == ["0", "1", "0", "1"]


def test_an_upgrade_that_fails_half_way_changes_nothing(tmp_path):
    trap = "CREATE TRIGGER trap BEFORE UPDATE ON votes BEGIN SELECT RAISE(ABORT, 'the disk is full'); END;"
    with closing(sqlite3.connect(path := saved(tmp_path, 1, trap))) as connection:
        before = list(connection.iterdump())
    with pytest.raises(InputError, match="the disk is full"):
        Votes(path)
    with closing(sqlite3.connect(path)) as connection:
        assert list(connection.iterdump()) == before
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)


def test_votes_of_format_2_open_whole(tmp_path):
    saved(tmp_path, 2)
    room = room_at(tmp_path, None)
    assert (room.course.title, room.course.named("wet-grass").claim) == ("Causes on a farm", "a")
    assert [row[-2:] for row in exported(room)[:2]] == [("1", "1"), ("1", "0")]
    assert room.votes.rounds()[0].corrected and room.holds(room.course.named("harvest"))
    go(room, "revealed")
    assert ["✓ Right" in Student(room, name).view()["result"] for name in "ab"] == [True, False]
