"""The class's questions and votes, in SQLite. A method returns only once its change is on disk."""

import secrets
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from dagviz.classroom.database import Database
from dagviz.errors import InputError

MAX_VOTERS = 2000
_SCHEMA = """
CREATE TABLE room (class INTEGER NOT NULL, round INTEGER);
INSERT INTO room VALUES (1, NULL);
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, class INTEGER NOT NULL, lesson TEXT NOT NULL,
    entry TEXT NOT NULL, asked TEXT NOT NULL, phase TEXT NOT NULL
);
CREATE TABLE votes (round INTEGER, voter TEXT, answer TEXT NOT NULL, PRIMARY KEY (round, voter))
    WITHOUT ROWID;
CREATE INDEX votes_by_voter ON votes (voter);
CREATE TABLE experiments (voter TEXT, target INTEGER, round INTEGER NOT NULL, UNIQUE (voter, target));
CREATE TABLE revealed (lesson TEXT PRIMARY KEY);
"""
# Each script leads to the next version of the format.
_MIGRATIONS = (_SCHEMA,)

Phase = Literal["open", "closed", "tallied", "revealed"]


class Round(NamedTuple):
    """One asking of one question."""

    id: int
    name: str
    """What students' browsers call it. No other file's round has it."""
    class_number: int
    lesson: str
    """The item's key."""
    entry: str
    """The item as JSON, so that a round outlasts a change of the course."""
    asked: str
    phase: Phase

    @property
    def question(self) -> tuple[int, str]:
        """Equal for the rounds in which one class was asked one thing."""
        return self.class_number, self.lesson


class Votes:
    def __init__(self, path: Path):
        self._file = Database(path, _MIGRATIONS)
        self.path, self._rows, self._changing = path, self._file.rows, self._file.changing

    def current(self) -> Round | None:
        found = self._rows("SELECT rounds.* FROM room JOIN rounds ON id = room.round")
        return Round(*found[0]) if found else None

    def rounds(self) -> list[Round]:
        return [Round(*row) for row in self._rows("SELECT * FROM rounds ORDER BY id")]

    def revealed(self) -> set[str]:
        return {key for (key,) in self._rows("SELECT lesson FROM revealed")}

    def answers(self, asked: Round) -> dict[str, str]:
        """By voter."""
        return dict(self._rows("SELECT voter, answer FROM votes WHERE round = ?", asked.id))

    def last_answer(self, voter: str) -> tuple[int, str] | None:
        """With the id of its round. A voter's name is good for one question."""
        query = "SELECT round, answer FROM votes WHERE voter = ? ORDER BY round"
        return next(reversed(self._rows(query, voter)), None)

    def experiments(self, voter: str, until: Round) -> list[int]:
        query = "SELECT target FROM experiments WHERE voter = ? AND round <= ? ORDER BY rowid"
        return [target for (target,) in self._rows(query, voter, until.id)]

    def ask(self, lesson: str, entry: str) -> None:
        with self._changing():
            if (now := self.current()) and (now.lesson, now.phase) == (lesson, "open"):
                return  # a double click
            self._rows("UPDATE rounds SET phase = 'closed' WHERE phase = 'open'")
            values = secrets.token_hex(8), lesson, entry, datetime.now(UTC).isoformat(timespec="seconds")
            self._rows("INSERT INTO rounds SELECT NULL, ?, class, ?, ?, ?, 'open' FROM room", *values)
            self._rows("UPDATE room SET round = last_insert_rowid()")
            self._rows("DELETE FROM revealed WHERE lesson = ?", lesson)

    def set_phase(self, asked: Round, phase: Phase) -> None:
        """Does nothing if the class has moved on since `asked` was read, as it may in another tab."""
        with self._changing():
            if self.current() == asked:
                self._rows("UPDATE rounds SET phase = ? WHERE id = ?", phase, asked.id)
                if phase == "revealed":
                    self._rows("INSERT OR IGNORE INTO revealed VALUES (?)", asked.lesson)

    def end(self, reveal: tuple[str, ...] = (), new_class: bool = False) -> None:
        """Leave no question up. A new class starts with nothing revealed; the old one's votes stay."""
        with self._changing():
            self._rows("UPDATE rounds SET phase = 'closed' WHERE phase = 'open'")
            self._rows("UPDATE room SET round = NULL, class = class + ?", new_class)
            if new_class:
                self._rows("DELETE FROM revealed")
            for lesson in reveal:
                self._rows("INSERT OR IGNORE INTO revealed VALUES (?)", lesson)

    def vote(self, asked: Round, voter: str, answer: str) -> None:
        with self._changing():
            # Sent again because its acknowledgement was lost: it is counted, even if the vote has closed.
            if (last := self.last_answer(voter)) == (asked.id, answer):
                return
            self._check_open(asked, "answer")
            if not (last and last[0] == asked.id):
                self._check_room("SELECT count(*) FROM votes WHERE round = ?", asked)
            self._rows("INSERT OR REPLACE INTO votes VALUES (?, ?, ?)", asked.id, voter, answer)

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
