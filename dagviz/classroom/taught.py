"""Which course a class has: the one that the server was started with, or one taught from a browser.

The later one wins. A browser's course is kept with the votes, and lasts until the server starts with a course
file that is new or has changed.
"""

import hashlib
import json

from dagviz.classroom.votes import BrowserCourse, Votes
from dagviz.lessons.course import Course
from dagviz.lessons.draft import Draft
from dagviz.lessons.reading import built_in


class Taught:
    def __init__(self, votes: Votes, file: Course | None):
        self._votes, self._file, kept = votes, file, votes.browser_course()
        self._browsers = Draft.parse(kept.text).course() if kept else None
        self._digest = _digest(file) if file else kept.beside if kept else ""
        self.from_browser = bool(kept and kept.in_use and kept.beside == self._digest)
        self._displaced = bool(kept and kept.in_use and not self.from_browser)
        if kept or votes.rounds():  # or else the launch need not read the built-in course
            self.switch(self.from_browser)

    @property
    def course(self) -> Course:
        return self._browsers if self._browsers and self.from_browser else self._launched

    @property
    def _launched(self) -> Course:
        return self._file or built_in()

    def draft(self) -> Draft:
        """Of the class's course. It counts as saved while it is the same as the server's file."""
        draft = Draft.of(self.course)
        draft.note_saved(self._launched)
        return draft

    def take(self, course: Course) -> None:
        """From a browser."""
        self._teach(course, True)

    def switch(self, to_browsers: bool) -> None:
        self._teach(self._browsers, to_browsers)

    def _teach(self, browsers: Course | None, in_use: bool) -> None:
        kept = BrowserCourse(Draft.of(browsers).text(), self._digest, in_use) if browsers else None
        self._votes.follow(browsers if browsers and in_use else self._launched, kept)
        self._browsers, self.from_browser = browsers, in_use

    def name(self) -> str:
        return self._named(self.from_browser)

    def other_name(self) -> str:
        """Of the course to switch to, if there is one."""
        return self._named(not self.from_browser) if self._browsers else ""

    def _named(self, browsers: bool) -> str:
        if browsers and self._browsers:
            return f"“{self._browsers.title}” as sent from a browser"
        return f"“{self._file.title}” from the course file" if self._file else "the built-in course"

    def at_launch(self) -> str:
        """For the terminal, if two courses had a claim."""
        if not (self.from_browser or self._displaced):
            return ""
        why = "that file is new or has changed" if self._displaced else "it was taught last"
        return (
            f"The class has {self.name()}, because {why}. "
            f"To go back to {self.other_name()}, open More on the Class page."
        )


def _digest(course: Course) -> str:
    """A file that was only touched, moved or commented on has not changed."""
    content = course.title, course.self_study, [item.entry for item in course.items]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
