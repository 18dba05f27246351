"""What a student's browser can learn and do. It has no way to the leader's part."""

import hashlib
from html import escape
from typing import Any

from dagviz.classroom.room import Room
from dagviz.classroom.tally import CORRECTED
from dagviz.classroom.votes import Ballot, Round
from dagviz.errors import InputError
from dagviz.io.scenarios import link_text
from dagviz.lessons import sheet
from dagviz.lessons.course import Lesson
from dagviz.lessons.tasks import Task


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
        last, experiments = self._votes.last_ballot(voter), self._votes.experiments(voter, asked)
        phase = "closed" if asked.phase == "tallied" else asked.phase
        # Until the reveal not even the stamp may depend on the right answer.
        seen = asked.name, phase, last, experiments, asked.entry if phase == "revealed" else ""
        if (stamp := hashlib.sha256(repr(seen).encode()).hexdigest()[:16]) == known:
            return None
        task = self._room.task(asked)
        # Whoever did not vote again after the discussion is marked on the first vote.
        ballot = last if last and (last.round == asked.id or phase == "revealed") else None
        view = sheet.question_sheet(task, ballot.answer if ballot else None, experiments)
        view |= {
            "stamp": stamp,
            "work": f"{asked.class_number} {view['work']}",
            "round": asked.name,
            "open": phase == "open",
            "status": _status(phase, ballot, last, experiments),
        }
        if phase == "revealed":
            earlier = ballot and ballot.round != asked.id
            view["status"] = "This is your answer from an earlier vote." if earlier else ""
            view["result"] = self._mark(task, ballot, experiments) + sheet.solution_html(task)
            if isinstance(lesson := task.item, Lesson) and (link := link_text(lesson.set_up)):
                view["explore"] = f"{'./' if lesson.page == 'start' else lesson.page}?s={link}"
        return view

    def _mark(self, task: Task, ballot: Ballot | None, experiments: list[int]) -> str:
        if ballot is None:
            return sheet.mark_html(task, None, ())
        notes = [CORRECTED] if self._votes.round(ballot.round).corrected else []
        if len(experiments) > len(ballot.experiments):
            notes.append("Your answer is marked by the evidence that you had when you sent it.")
        mark = sheet.mark_html(task, ballot.answer, ballot.experiments)
        return mark + "".join(f"<p>{escape(note)}</p>" for note in notes)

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


def _status(phase: str, ballot: Ballot | None, last: Ballot | None, experiments: list[int]) -> str:
    if phase != "open":
        return "The vote is closed. " + ("Your answer is counted." if ballot else "You did not vote.")
    if ballot and len(experiments) > len(ballot.experiments):
        return "✓ Your answer is counted. You have run an experiment since, and can still change the answer."
    if ballot:
        return "✓ Your answer is counted. You can change it until the vote closes."
    return "Your lecturer is asking again. Vote once more, even if your answer is the same." if last else ""
