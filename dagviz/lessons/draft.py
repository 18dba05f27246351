"""A course that is being written. Its entries are those of a file, but need not be complete yet."""

import hashlib
import json
import re
import secrets
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from dagviz.errors import InputError
from dagviz.lessons import reading
from dagviz.lessons.course import EXERCISES, Course, Item
from dagviz.lessons.versions import VERSION, for_file, from_file, version_for
from dagviz.lessons.writing import model_fields, set_up_fields
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import MAX_SEED, SCENARIO_FIELDS, Scenario

Entry = dict[str, Any]
TEXTS = ("title", "background", "question", "explanation", "further")
_SET_UP = ("page", *reading.MODEL_FIELDS, *SCENARIO_FIELDS, "settings")


def new_seed() -> int:
    """One that no student can guess."""
    return secrets.randbelow(MAX_SEED + 1)


@dataclass
class Draft:
    title: str = "My course"
    self_study: bool = False
    entries: list[Entry] = field(default_factory=list)
    selected: str = ""
    saved: str = ""
    """The fingerprint of the course file that was last opened or downloaded."""

    @classmethod
    def of(cls, course: Course) -> "Draft":
        return cls(course.title, course.self_study, [deepcopy(dict(item.entry)) for item in course.items])

    def note_saved(self, course: Course) -> None:
        self.saved = Draft.of(course)._fingerprint()

    @property
    def is_saved(self) -> bool:
        """Not while a lesson is unfinished, since a file leaves those out."""
        return self.saved == self._fingerprint()

    def _fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self.document()).encode()).hexdigest()

    def document(self) -> dict[str, Any]:
        version = version_for(self.entries)
        head, entries = (
            {"format": reading.FORMAT, "version": version},
            [for_file(each, version) for each in self.entries],
        )
        return head | {"title": self.title, "self_study": self.self_study, "lesson": entries}

    def text(self) -> str:
        """As a browser keeps it: the file's document as JSON, with the same version."""
        return json.dumps(self.document() | {"selected": self.selected, "saved": self.saved})

    @classmethod
    def parse(cls, text: str) -> "Draft":
        try:
            kept = json.loads(text)
            if kept["version"] > VERSION:
                raise InputError("A newer version of dagviz wrote it. Update dagviz to open it.")
            entries = [from_file(entry, kept["version"]) for entry in kept["lesson"]]
            draft = cls(str(kept["title"]), bool(kept["self_study"]), entries, str(kept["selected"]))
            draft.saved = str(kept.get("saved", ""))
            for entry in draft.entries:
                # What the editor relies on. The rest is checked as each lesson is shown.
                "".join(
                    [
                        entry["id"],
                        *(entry.get(name, "") for name in TEXTS),
                        *entry.get("choices", {}).values(),
                    ]
                )
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(
                "It is damaged. If you have saved the course as a file, open that file."
            ) from None
        return draft

    def course(self) -> Course:
        """Raises InputError, naming the first lesson that is not complete."""
        return reading.course_of(deepcopy(self.document()))

    def complete_part(self) -> Course:
        """The lessons that can be shown as they are."""
        items: list[Item] = []
        for entry in self.entries:
            with suppress(InputError):
                items.append(reading.item_of(deepcopy(entry), len(items) + 1))
        return Course(self.title, self.self_study, tuple(items))

    def named(self, name: object) -> Entry | None:
        return next((entry for entry in self.entries if entry["id"] == name), None)

    @property
    def current(self) -> Entry | None:
        return self.named(self.selected) or next(iter(self.entries), None)

    def add(self, entry: Entry) -> None:
        """After the current one, on its day, under an id of its own."""
        if len(self.entries) >= reading.MAX_ITEMS:
            raise InputError(
                f"This course already has {reading.MAX_ITEMS} lessons, which is the limit. Delete a lesson, "
                "or start a second course."
            )
        stem = re.sub(r"-\d+$", "", entry["id"])[:36]
        ids = (entry["id"], *(f"{stem}-{k}" for k in range(2, reading.MAX_ITEMS + 3)))
        added = deepcopy(entry) | {"id": next(name for name in ids if not self.named(name))}
        added.pop("day", None)
        if "exercise" in added:
            added["seed"] = new_seed()
        if (current := self.current) and "day" in current:
            added["day"] = current["day"]
        self.entries.insert(self.entries.index(current) + 1 if current else 0, added)
        self.selected = added["id"]

    def rename(self, entry: Entry, name: str) -> None:
        reading.check_name(name, "The id")
        if (other := self.named(name)) and other is not entry:
            raise InputError(
                f"The id is not changed, because lesson {self.entries.index(other) + 1} already has the id "
                f"'{name}'. Choose another."
            )
        entry["id"] = self.selected = name

    def move(self, entry: Entry, step: int) -> None:
        place = self.entries.index(entry)
        self.entries.insert(max(place + step, 0), self.entries.pop(place))

    def remove(self, entry: Entry) -> None:
        self.entries.pop(place := self.entries.index(entry))
        self.selected = self.entries[max(place - 1, 0)]["id"] if self.entries else ""


def problem(entry: Entry) -> str:
    try:
        reading.item_of(entry)
    except InputError as error:
        return str(error)
    return ""


def new_lesson(scenario: Scenario, page: str, name: str = "") -> Entry:
    return {"id": name or f"{page}-lesson", "title": "", "choices": {}} | set_up_fields(scenario, page)


def new_exercise(kind: str) -> Entry:
    return {"id": kind, "title": EXERCISES[kind], "exercise": kind}


def replace_set_up(entry: Entry, scenario: Scenario, page: str) -> None:
    if entry.get("page") != page:
        entry.pop("watched", None)
    for name in (*_SET_UP, "about"):  # `about` describes the old set-up in words
        entry.pop(name, None)
    entry |= set_up_fields(scenario, page)


def correct_setting(entry: Entry, key: str, meant: str) -> None:
    """Give a setting's value to the key `meant`, or with none drop it. Refuses a value that does not fit."""
    settings = reading.settings_of(entry)
    if (value := settings.pop(key, None)) is not None and meant:
        settings[meant] = value
    reading.set_up_of(entry | {"settings": settings})
    entry["settings"] = settings


def hide_model(entry: Entry, diagram: Diagram | None) -> None:
    """With None, the exercise draws a random one."""
    for name in reading.MODEL_FIELDS:
        entry.pop(name, None)
    entry |= model_fields(diagram) if diagram else {}


def write(entry: Entry, name: str, text: str) -> None:
    """`name` is one of TEXTS, or "choice_" and a choice's name. An emptied choice goes."""
    text = text.replace("\t", " ")
    if name in TEXTS:
        entry[name] = text
    elif (key := name.removeprefix("choice_")) and text.strip():
        entry.setdefault("choices", {})[key] = text
    elif entry.get("choices", {}).pop(key, None) and entry.get("answer") == key:
        del entry["answer"]
