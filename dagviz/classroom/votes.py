"""The class's questions and votes, in SQLite. A method returns only once its change is on disk."""

import json
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from dagviz.classroom.database import Database
from dagviz.classroom.votes_format import MIGRATIONS
from dagviz.errors import InputError
from dagviz.lessons.course import Course
from dagviz.lessons.question_keys import question_keys

MAX_VOTERS = 2000

Phase = Literal["open", "closed", "tallied", "revealed"]


class Round(NamedTuple):
    """One asking of one question."""

    id: int
    name: str
    """What students' browsers call it. No other file's round has it."""
    class_number: int
    lesson: str
    """The item's key when the class was first asked it. The voters' names are made from it."""
    entry: str
    """The item as JSON, so that a round outlasts a change of the course."""
    asked: str
    phase: Phase
    corrected: bool
    """Whether the right answer has been changed since."""

    @property
    def item_id(self) -> str:
        return _identity(self.entry)[0]

    @property
    def keys(self) -> frozenset[str]:
        """Two rounds or items that share one are the same question."""
        return _identity(self.entry)[1] | {self.lesson}


@lru_cache(maxsize=1000)
def _identity(entry: str) -> tuple[str, frozenset[str]]:
    return (fields := json.loads(entry))["id"], question_keys(fields)


class Ballot(NamedTuple):
    """All that a vote's mark depends on, for the phone, the board and the export alike."""

    round: int
    answer: str
    experiments: tuple[int, ...]
    """Those that the voter had run when the answer arrived."""


class BrowserCourse(NamedTuple):
    """The course that was last taught from a browser."""

    text: str
    beside: str
    """The digest of the course file that the server last had, or "" if it had none."""
    in_use: bool


class Votes:
    def __init__(self, path: Path):
        self._file = Database(path, MIGRATIONS)
        self.path, self._rows, self._changing = path, self._file.rows, self._file.changing

    def current(self) -> Round | None:
        found = self._rows("SELECT rounds.* FROM room JOIN rounds ON id = room.round")
        return Round(*found[0]) if found else None

    def rounds(self) -> list[Round]:
        return [Round(*row) for row in self._rows("SELECT * FROM rounds ORDER BY id")]

    def round(self, number: int) -> Round:
        return Round(*self._rows("SELECT * FROM rounds WHERE id = ?", number)[0])

    def _of_this_class(self) -> list[Round]:
        query = "SELECT rounds.* FROM rounds JOIN room USING (class) ORDER BY id"
        return [Round(*row) for row in self._rows(query)]

    def questions_asked(self) -> int:
        return len({asked.lesson for asked in self.rounds()})

    def unmarked(self) -> list[Round]:
        return [asked for asked in self._of_this_class() if asked.phase != "revealed"]

    def revealed(self) -> set[str]:
        return {key for (key,) in self._rows("SELECT lesson FROM revealed")}

    def answers(self, asked: Round) -> dict[str, str]:
        """By voter."""
        return dict(self._rows("SELECT voter, answer FROM votes WHERE round = ?", asked.id))

    def ballots(self, asked: Round) -> list[Ballot]:
        return self._ballots("round", asked.id)

    def last_ballot(self, voter: str) -> Ballot | None:
        """A voter's name is good for one question."""
        return max(self._ballots("voter", voter), default=None)

    def _ballots(self, column: str, value: object) -> list[Ballot]:
        rows = self._rows(f"SELECT round, answer, evidence FROM votes WHERE {column} = ?", value)
        return [Ballot(asked, answer, tuple(map(int, evidence.split()))) for asked, answer, evidence in rows]

    def experiments(self, voter: str, until: Round) -> list[int]:
        query = "SELECT target FROM experiments WHERE voter = ? AND round <= ? ORDER BY rowid"
        return [target for (target,) in self._rows(query, voter, until.id)]

    def ask(self, lesson: str, entry: str) -> None:
        keys = _identity(entry)[1] | {lesson}
        with self._changing():
            if (now := self.current()) and now.keys & keys and now.phase == "open":
                return  # a double click
            # Under its first key, so that students keep their earlier votes and experiments.
            lesson = next((each.lesson for each in self._of_this_class()[::-1] if each.keys & keys), lesson)
            self._rows("UPDATE rounds SET phase = 'closed' WHERE phase = 'open'")
            values = secrets.token_hex(8), lesson, entry, datetime.now(UTC).isoformat(timespec="seconds")
            self._rows("INSERT INTO rounds SELECT NULL, ?, class, ?, ?, ?, 'open', 0 FROM room", *values)
            self._rows("UPDATE room SET round = last_insert_rowid()")
            for key in keys:
                self._rows("DELETE FROM revealed WHERE lesson = ?", key)

    def ask_again(self, asked: Round) -> None:
        """Like `set_phase`, it does nothing for a tab that is behind."""
        if self.current() == asked:
            self.ask(asked.lesson, asked.entry)

    def set_phase(self, asked: Round, phase: Phase) -> None:
        """Does nothing if the class has moved on since `asked` was read, as it may in another tab."""
        with self._changing():
            if self.current() != asked:
                return
            if phase == "revealed":
                self._reveal([each for each in self.unmarked() if each.keys & asked.keys])
            else:
                self._rows("UPDATE rounds SET phase = ? WHERE id = ?", phase, asked.id)

    def reveal_all(self, keys: Sequence[str]) -> None:
        """All that this class was asked, and the items of these keys. The question stays up."""
        with self._changing():
            self._reveal(self.unmarked(), keys)

    def _reveal(self, rounds: list[Round], keys: Sequence[str] = ()) -> None:
        for asked in rounds:
            self._rows("UPDATE rounds SET phase = 'revealed' WHERE id = ?", asked.id)
        for key in (*keys, *(asked.lesson for asked in rounds)):
            self._rows("INSERT OR IGNORE INTO revealed VALUES (?)", key)

    def end(self, new_class: bool = False) -> None:
        """Leave no question up. A new class starts with nothing revealed; the old one's votes stay."""
        with self._changing():
            self._rows("UPDATE rounds SET phase = 'closed' WHERE phase = 'open'")
            self._rows("UPDATE room SET round = NULL, class = class + ?", new_class)
            if new_class:
                self._rows("DELETE FROM revealed")

    def browser_course(self) -> BrowserCourse | None:
        return next((BrowserCourse(*row) for row in self._rows("SELECT * FROM browser_course")), None)

    def follow(self, course: Course, kept: BrowserCourse | None) -> None:
        """Give each round its question's wording and right answer in `course`, and keep `kept` with that."""
        edited = [
            (asked, item)
            for asked in self.rounds()
            if (item := course.named(asked.item_id)) and item.text != asked.entry and item.keys & asked.keys
        ]
        if not edited and kept == self.browser_course():
            return
        with self._changing():
            for asked, item in edited:
                rekeyed = json.loads(asked.entry).get("answer") != item.entry.get("answer")
                # A computed lesson is marked by its calculation, whatever its `answer` says.
                corrected = asked.corrected or (rekeyed and not item.entry.get("computed"))
                query = "UPDATE rounds SET entry = ?, corrected = ? WHERE id = ?"
                self._rows(query, item.text, corrected, asked.id)
            if kept:
                self._rows("DELETE FROM browser_course")
                self._rows("INSERT INTO browser_course VALUES (?, ?, ?)", *kept)

    def vote(self, asked: Round, voter: str, answer: str) -> None:
        with self._changing():
            # Sent again because its acknowledgement was lost: it is counted, even if the vote has closed.
            if (last := self.last_ballot(voter)) and (last.round, last.answer) == (asked.id, answer):
                return
            self._check_open(asked, "answer")
            if not (last and last.round == asked.id):
                self._check_room("SELECT count(*) FROM votes WHERE round = ?", asked)
            evidence = " ".join(map(str, self.experiments(voter, asked)))
            self._rows("INSERT OR REPLACE INTO votes VALUES (?, ?, ?, ?)", asked.id, voter, answer, evidence)

    def experiment(self, asked: Round, voter: str, target: int, budget: int) -> None:
        with self._changing():
            if target in (done := self.experiments(voter, asked)):
                return
            self._check_open(asked, "experiment")
            if len(done) >= budget:
                raise InputError("You have no experiment left. You can still run tests.")
            if not done:
                self._check_room("SELECT count(DISTINCT voter) FROM experiments WHERE round = ?", asked)
            self._rows("INSERT INTO experiments VALUES (?, ?, ?)", voter, target, asked.id)

    def _check_open(self, asked: Round, what: str) -> None:
        if (now := self.current()) is None or (now.id, now.phase) != (asked.id, "open"):
            raise InputError(f"The vote closed before your {what} arrived, so it was not counted.")

    def _check_room(self, query: str, asked: Round) -> None:
        if self._rows(query, asked.id)[0][0] >= MAX_VOTERS:
            raise InputError(
                f"This vote is full: a question takes answers from at most {MAX_VOTERS:,} browsers."
            )
