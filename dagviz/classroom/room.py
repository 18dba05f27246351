"""The one class of a server: its course, its question, and which answers are still held back."""

import json
import threading
from typing import TYPE_CHECKING

from dagviz.classroom.limits import Attendance
from dagviz.classroom.secret import Secret
from dagviz.classroom.votes import Round, Votes
from dagviz.lessons.course import Course, Item
from dagviz.lessons.reading import built_in, item_of

if TYPE_CHECKING:
    from dagviz.lessons.tasks import Task


class Room:
    def __init__(self, votes: Votes, secret: str, course: Course | None = None):
        self.votes, self.attendance, self.own_course = votes, Attendance(), course
        self.secret, self._building = Secret(secret), threading.Lock()
        self._latest: tuple[str, Task] | None = None

    @property
    def course(self) -> Course:
        return self.own_course or built_in()

    def task(self, asked: Round) -> "Task":
        """The latest is kept, with its data and its solution, for the whole class."""
        from dagviz.lessons.exercises import task_of  # here, so that the launch does not wait for scipy

        with self._building:
            if self._latest is None or self._latest[0] != asked.entry:
                self._latest = asked.entry, task_of(item_of(json.loads(asked.entry)))
            return self._latest[1]

    def held(self) -> list[Item]:
        """The items whose answers only a leader may see now."""
        revealed = self.votes.revealed()
        items = [] if self.course.self_study else list(self.course.items)
        if asked := self.votes.current():
            items.append(self.task(asked).item)
        return [item for item in items if item.key not in revealed]

    def holds(self, item: Item) -> bool:
        held = self.held()
        if any(each.key == item.key for each in self.course.items) or not item.entry.get("computed"):
            return any(each.key == item.key for each in held)
        # A built-in lesson from outside the course would give away the course's copy of it.
        return any(each.entry.get("computed") == item.entry["computed"] for each in held)
