"""A seeded random walk through a class, beside a model of what its phones, board and export must say."""

import csv
import io
import random
import re
from collections import Counter
from dataclasses import dataclass, field

import pytest

from dagviz.classroom.room import Room
from dagviz.classroom.student import Student
from dagviz.classroom.tally import board_tallies, marks_text, tallies_csv
from dagviz.classroom.votes import Votes
from dagviz.errors import InputError
from dagviz.lessons.draft import Draft
from tests.test_classroom import SECRET, TRUTH, TWIN, WRONG
from tests.test_course_file import read

STUDENTS, IDS = "abc", ("one", "two", "harvest")
HARVEST = dict(read().named("harvest").entry) | {"experiments": 2}
# The twin turns round soil → roots, which setting either of the two shows.
REFUTING = {1, 2}


@dataclass(frozen=True)
class Version:
    """Of a lesson. The first two fields make its question."""

    id: str
    question: int = 0
    key: str = "a"
    wording: int = 0

    @property
    def asks(self):
        return self.id, self.question

    def entry(self):
        words = {"explanation": f"Because {self.wording}."}
        if self.id == "harvest":
            return HARVEST | words | {"n": 2000 + self.question}
        asked = {"question": f"{self.asks}?", "choices": {"a": "a", "b": "b"}, "answer": self.key}
        return {"id": self.id, "title": self.id, "page": "paths", "example": "chain"} | asked | words


@dataclass(eq=False)
class Vote:
    group: int
    lesson: Version
    ballots: dict = field(default_factory=dict)
    open: bool = True
    marked: bool = False
    corrected: bool = False

    def is_right(self, student):
        answer, known = self.ballots[student]
        if self.lesson.id != "harvest":
            return answer == self.lesson.key
        return answer == TRUTH or (answer == TWIN and not known & REFUTING)

    @property
    def right(self):
        return sum(map(self.is_right, self.ballots))


class Walk:
    def __init__(self, seed, path):
        self.random, self.path, self.self_study = random.Random(seed), path, bool(seed % 2)
        self.lessons = self.file = [Version(name) for name in IDS]
        self.votes, self.up, self.group, self.revealed, self.known = [], None, 1, set(), {}
        self.phones, self.seen = {student: {"stamp": ""} for student in STUDENTS}, Counter()
        self.restart()

    def course(self, lessons):
        return Draft("Walk", self.self_study, [each.entry() for each in lessons]).course()

    def same(self):
        return [v for v in self.votes if (v.group, v.lesson.asks) == (self.group, self.up.lesson.asks)]

    def restart(self):
        self.room = Room(Votes(self.path), SECRET, self.course(self.file))

    def edit(self):
        lessons, pick = list(self.lessons), self.random.choice
        old = pick([each for each in lessons if self.up and each.id == self.up.lesson.id] * 2 + lessons)
        place, kind = lessons.index(old), pick(["key", "key", "wording", "question", "reorder", "delete"])
        if kind == "reorder":
            self.random.shuffle(lessons)
        elif kind == "delete":
            missing = [Version(name) for name in IDS if name not in {each.id for each in lessons}]
            lessons = lessons + missing if missing else [each for each in lessons if each != old]
        else:
            value = "ab"[old.key == "a"] if kind == "key" else 1 - getattr(old, kind)
            lessons[place] = Version(**vars(old) | {kind: value})
        if self.random.random() < 0.5:
            self.room.taught.take(self.course(lessons))
        elif self.entries(lessons) == self.entries(self.file):
            return  # the file has not changed
        else:
            self.file = lessons
            self.restart()
        self.lessons = lessons
        for vote in self.votes:
            for lesson in (each for each in lessons if each.asks == vote.lesson.asks):
                vote.corrected |= lesson.id != "harvest" and lesson.key != vote.lesson.key
                self.seen["edited after its reveal"] += (
                    vote is self.up and vote.marked and lesson.entry() != vote.lesson.entry()
                )
                vote.lesson = lesson

    def entries(self, lessons):
        return [each.entry() for each in lessons]

    def ask(self):
        if self.up and self.random.random() < 0.5:
            lesson = self.up.lesson
            self.room.votes.ask_again(self.room.votes.current())
        else:
            lesson = self.random.choice(
                self.lessons + [each for each in self.lessons if each.id == "harvest"]
            )
            item = self.room.course.named(lesson.id)
            self.room.votes.ask(item.key, item.text)
        if not (self.up and self.up.open and self.up.lesson.asks == lesson.asks):
            self.up = Vote(self.group, lesson)
            self.votes.append(self.up)
            self.revealed.discard(lesson.asks)

    def _act(self, student, **action):
        try:
            return Student(self.room, student).act({"round": self.phones[student].get("round")} | action)
        except InputError:
            return None

    def vote(self):
        student, drawn = self.random.choice(STUDENTS), self.up and self.up.lesson.id == "harvest"
        self._act(
            student, answer=(answer := self.random.choice([TRUTH, TWIN, TWIN, WRONG] if drawn else "ab"))
        )
        if self.up and self.up.open and self.up.ballots.get(student, [None])[0] != answer:
            known = self.known.get((self.group, self.up.lesson.asks, student), ())
            self.up.ballots[student] = answer, set(known)

    def experiment(self):
        voted = list(self.up.ballots) if self.up else []  # the likelier, since theirs is the hard case
        student, node = self.random.choice([*STUDENTS, *voted * 4]), self.random.choice([0, 1, 1, 2, 2, 3])
        self._act(student, experiment=node)
        if self.up and self.up.open and self.up.lesson.id == "harvest":
            known = self.known.setdefault((self.group, self.up.lesson.asks, student), set())
            known |= {node} if len(known) < 2 else set()

    def close(self):
        if self.up and not self.up.marked:
            self.up.open = self.random.random() < 0.3
            phase = "open" if self.up.open else self.random.choice(["closed", "tallied"])
            self.room.votes.set_phase(self.room.votes.current(), phase)

    def _mark(self, votes):
        for vote in votes:
            if not vote.marked:
                self.revealed.add(vote.lesson.asks)
            vote.open, vote.marked = False, True

    def reveal(self):
        if self.up:
            self.room.votes.set_phase(self.room.votes.current(), "revealed")
            self._mark(self.same())

    def reveal_all(self):
        self.room.reveal_all()
        self._mark([vote for vote in self.votes if vote.group == self.group])
        self.revealed |= {lesson.asks for lesson in self.lessons}

    def take_down(self):
        self.room.votes.end()
        self.up = None

    def new_class(self):
        self.room.votes.end(new_class=True)
        self.up, self.group, self.revealed = None, self.group + 1, set()

    def numbers(self):
        times, numbers = Counter(), {}
        for vote in (each for each in self.votes if each.ballots or each is self.up):
            times[vote.group, vote.lesson.id] += 1
            numbers[vote] = times[vote.group, vote.lesson.id]
        return numbers

    def check_held(self):
        for lesson, item in zip(self.lessons, self.room.course.items, strict=True):
            voting = bool(self.up and not self.up.marked and self.up.lesson.id == lesson.id)
            assert item.entry == lesson.entry()
            assert self.room.holds(item) == (voting or not (self.self_study or lesson.asks in self.revealed))
            self.seen["changed while up"] += voting and lesson.asks != self.up.lesson.asks

    def check_phones(self):
        for student in STUDENTS:
            # As a phone polls: it keeps what it has until the stamp changes.
            phone = Student(self.room, student).view(self.phones[student]["stamp"]) or self.phones[student]
            self.phones[student] = phone
            assert ("result" in phone) == bool(self.up and self.up.marked)
            if "result" not in phone:
                continue
            assert f"Because {self.up.lesson.wording}." in phone["result"]
            if not (last := next((vote for vote in self.same()[::-1] if student in vote.ballots), None)):
                assert "no answer" in phone["result"]
                continue
            answer, known = last.ballots[student]
            assert (phone["answer"], "✓ Right" in phone["result"]) == (answer, last.is_right(student))
            assert ("was corrected" in phone["result"]) == last.corrected
            later = self.known.get((self.group, last.lesson.asks, student), set()) - known
            self.seen["refuted later"] += bool(answer == TWIN and last.is_right(student) and later & REFUTING)
            self.seen["marked again"] += last.corrected

    def check_board(self):
        if self.up and self.up.marked:
            asked, numbers = self.room.votes.current(), self.numbers()
            said = marks_text(board_tallies(self.room.votes, asked, self.room.task(asked)))
            shown = [vote for vote in self.same() if vote in numbers][-2:]
            found = re.findall(r"(?:Vote (\d+): )?(\d+) of (\d+) right", said)
            assert [tuple(int(part or 1) for part in each) for each in found] == [
                (numbers[vote], vote.right, len(vote.ballots)) for vote in shown
            ]
            assert ("was corrected" in said) == any(vote.corrected for vote in shown)

    def check_export(self):
        found = {}
        for row in csv.DictReader(io.StringIO(tallies_csv(self.room.votes).removeprefix("\ufeff"))):
            if row["row_type"] == "answer" and row["voters"] != "0":
                place = int(row["class_number"]), row["lesson_id"], int(row["vote_number"])
                votes, right, _ = found.get(place, (0, 0, ""))
                right = right + int(row["right"]) if row["right"] else None
                found[place] = votes + int(row["votes"]), right, bool(row["right_answer_corrected"])
        assert found == {
            (vote.group, vote.lesson.id, number): (
                len(vote.ballots),
                vote.right if vote.marked else None,
                vote.corrected,
            )
            for vote, number in self.numbers().items()
            if vote.ballots
        }


STEPS = {"ask": 4, "vote": 16, "experiment": 10, "edit": 6, "close": 1, "reveal": 3, "restart": 2}
STEPS |= {"reveal_all": 0.6, "take_down": 0.4, "new_class": 0.4}


def walked(seed, path, steps):
    walk = Walk(seed, path)
    for step in walk.random.choices(list(STEPS), list(STEPS.values()), k=steps):
        # A step that needs a question would be wasted while none is up.
        getattr(walk, "ask" if step == "vote" and not walk.up else step)()
        walk.check_held()
        walk.check_phones()
        walk.check_board()
        if step not in ("vote", "experiment"):  # it is the slow one, and a later export has these too
            walk.check_export()
    return walk.seen


@pytest.mark.slow
def test_the_phones_the_board_and_the_export_agree_and_show_no_answer_early(tmp_path):
    seen = sum((walked(seed, tmp_path / f"{seed}.sqlite", 80) for seed in range(8)), Counter())
    assert set(seen) == {"changed while up", "refuted later", "marked again", "edited after its reveal"}
