"""The one class of a server: its course, its question, and which answers are still held back."""

import json
import threading
from typing import TYPE_CHECKING

from dagviz.classroom.limits import Attendance
from dagviz.classroom.secret import Secret
from dagviz.classroom.taught import Taught
from dagviz.classroom.votes import Round, Votes
from dagviz.lessons.course import Course, Item
from dagviz.lessons.question_keys import question_key
from dagviz.lessons.reading import item_of

if TYPE_CHECKING:
    from dagviz.lessons.tasks import Task


class Room:
    def __init__(self, votes: Votes, secret: str, course: Course | None = None):
        self.votes, self.attendance, self.secret = votes, Attendance(), Secret(secret)
        self.taught, self._building = Taught(votes, course), threading.Lock()
        self._latest: tuple[str, Task] | None = None

    @property
    def course(self) -> Course:
        return self.taught.course

    def task(self, asked: Round) -> "Task":
        """The latest is kept, with its data and its solution, for the whole class."""
        from dagviz.lessons.exercises import task_of  # here, so that the launch does not wait for scipy

        with self._building:
            if self._latest is None or self._latest[0] != asked.entry:
                self._latest = asked.entry, task_of(item_of(json.loads(asked.entry)))
            return self._latest[1]

    def next_item(self, asked: Round | None) -> Item:
        """What to offer after this vote. A question from another course leads to the first."""
        course = self.course
        if not asked or (item := course.named(asked.item_id)) is None:
            return course.items[0]
        return course.after(item) or item

    def held(self) -> list[Item]:
        """The items whose answers only a leader may see now."""
        revealed, course = self.votes.revealed(), self.course
        held = [] if course.self_study else [item for item in course.items if not item.keys & revealed]
        if (asked := self.votes.current()) and asked.phase != "revealed":
            held.append(self.task(asked).item)
            held += [item for item in course.items if _gives_away(item, asked)]
        return list({item.key: item for item in held}.values())

    def reveal_all(self) -> None:
        self.votes.reveal_all([item.key for item in self.course.items])

    def holds(self, item: Item) -> bool:
        held = self.held()
        if any(each.keys & item.keys for each in self.course.items) or not item.entry.get("computed"):
            return any(each.keys & item.keys for each in held)
        # A built-in lesson from outside the course would give away the course's copy of it.
        return any(each.entry.get("computed") == item.entry["computed"] for each in held)


def _gives_away(item: Item, asked: Round) -> bool:
    """Whether it is the lesson that is up, however changed, or the same question under another id."""
    return item.id == asked.item_id or question_key({**item.entry, "id": asked.item_id}) in asked.keys
