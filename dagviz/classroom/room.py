"""The one class of a server: its course, its question, and which answers are still held back."""

import hmac
import json
import secrets
import threading
from typing import TYPE_CHECKING

from dagviz.classroom.limits import Attendance
from dagviz.classroom.votes import Round, Votes
from dagviz.errors import InputError
from dagviz.lessons.course import Course, Item
from dagviz.lessons.reading import built_in, item_of

if TYPE_CHECKING:
    from dagviz.lessons.tasks import Task

SHORTEST_SECRET = 12
# None that reads like another.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def new_secret() -> str:
    """59 bits: too many to guess, so wrong guesses need lock nobody out."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))


class Room:
    def __init__(self, votes: Votes, secret: str, course: Course | None = None):
        if len(secret := secret.strip()) < SHORTEST_SECRET:
            raise InputError(f"The lecturer's secret must have at least {SHORTEST_SECRET} characters.")
        self.votes, self.attendance, self.own_course = votes, Attendance(), course
        self._pass, self._building = _pass_of(secret), threading.Lock()
        self._latest: tuple[str, Task] | None = None

    @property
    def course(self) -> Course:
        return self.own_course or built_in()

    def pass_for(self, secret: str) -> str:
        """What a leader's browser keeps in place of the secret."""
        if not self.admits(offered := _pass_of(secret.strip())):
            raise InputError(
                "That is not the secret. dagviz printed the secret in the terminal when it started."
            )
        return offered

    def admits(self, offered: object) -> bool:
        return isinstance(offered, str) and offered.isascii() and hmac.compare_digest(offered, self._pass)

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


def _pass_of(secret: str) -> str:
    return hmac.new(secret.encode(errors="replace"), b"dagviz leader", "sha256").hexdigest()
