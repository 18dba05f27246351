"""What a student's browser can learn and do. It has no way to the leader's part."""

import hashlib
from typing import Any

from dagviz.classroom.room import Room
from dagviz.classroom.votes import Round
from dagviz.errors import InputError
from dagviz.io.scenarios import link_text
from dagviz.lessons import sheet
from dagviz.lessons.course import Lesson


class Student:
    def __init__(self, room: Room, browser: str):
        """`browser` is the random name in its cookie."""
        self._room, self._votes, self._browser = room, room.votes, browser

    def _voter(self, asked: Round) -> str:
        """Another name for each question, so that the file of votes cannot follow one student."""
        return hashlib.sha256(f"{self._browser} {asked.class_number} {asked.lesson}".encode()).hexdigest()[
            :32
        ]

    def view(self, known: str = "") -> dict[str, Any] | None:
        """None if it is still the one with the stamp `known`."""
        self._room.attendance.note(self._browser)
        if (asked := self._votes.current()) is None:
            return None if known == "none" else {"stamp": "none"}
        voter = self._voter(asked)
        last, experiments = self._votes.last_answer(voter), self._votes.experiments(voter, asked)
        phase = "closed" if asked.phase == "tallied" else asked.phase
        if (
            stamp := hashlib.sha256(repr((asked.name, phase, last, experiments)).encode()).hexdigest()[:16]
        ) == known:
            return None
        task, earlier = self._room.task(asked), last[1] if last else None
        # Whoever did not vote again after the discussion is marked on the first vote.
        answer = earlier if last and (last[0] == asked.id or phase == "revealed") else None
        view = sheet.question_sheet(task, answer, experiments)
        view |= {
            "stamp": stamp,
            "work": f"{asked.class_number} {view['work']}",
            "round": asked.name,
            "open": phase == "open",
        }
        view["status"] = _status(phase, answer, earlier)
        if phase == "revealed":
            view["status"] = (
                "This is your answer from an earlier vote." if last and last[0] != asked.id else ""
            )
            view["result"] = sheet.mark_html(task, answer, experiments) + sheet.solution_html(task)
            if isinstance(lesson := task.item, Lesson) and (link := link_text(lesson.set_up)):
                view["explore"] = f"{'./' if lesson.page == 'start' else lesson.page}?s={link}"
        return view

    def act(self, action: dict[str, Any]) -> dict[str, Any]:
        """Returns the new view, with what a test found."""
        if (asked := self._votes.current()) is None or action.get("round") != asked.name:
            raise InputError("The class moved on to another vote before this arrived, so it was not counted.")
        task, voter, found = self._room.task(asked), self._voter(asked), {}
        if "answer" in action:
            self._votes.vote(asked, voter, task.checked(action["answer"]))
        elif "experiment" in action:
            laboratory = sheet.laboratory(task)
            self._votes.experiment(asked, voter, laboratory.node(action["experiment"]), laboratory.budget)
        elif "test" in action:
            found["tested"] = sheet.laboratory(task).test(action["test"])
        else:
            raise InputError("A student can answer, test and experiment, and nothing else.")
        return (self.view() or {}) | found

    def data(self) -> tuple[str, str]:
        """The name of the file, and its rows."""
        if (asked := self._votes.current()) is None:
            raise InputError("No question is being asked.")
        task = sheet.laboratory(self._room.task(asked))
        return f"{task.item.id}.csv", task.csv(self._votes.experiments(self._voter(asked), asked))


def _status(phase: str, answer: str | None, earlier: str | None) -> str:
    if phase != "open":
        return "The vote is closed. " + ("You did not vote." if answer is None else "Your answer is counted.")
    if answer is not None:
        return "✓ Your answer is counted. You can change it until the vote closes."
    return (
        "Your lecturer is asking again. Vote once more, even if your answer is the same."
        if earlier is not None
        else ""
    )
