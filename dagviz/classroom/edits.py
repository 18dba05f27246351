"""What a lecturer is told when the draft, the course and the question that is up are not the same."""

from collections.abc import Mapping
from typing import Any

from dagviz.classroom.room import Room
from dagviz.lessons.course import Course
from dagviz.lessons.draft import Draft
from dagviz.words import count, listed

_MOST_NAMED = 2


def draft_difference(draft: Draft, course: Course) -> str:
    """Empty if the class has the draft. For a leader only: a student could test answers with it."""
    ours = {entry["id"]: _filled(entry) for entry in draft.entries}
    theirs = {item.id: _filled(item.entry) for item in course.items}
    shared = [name for name in ours if name in theirs]
    if not ours:
        return ""
    if not shared:
        return f"The class has the course “{course.title}”, and not your draft “{draft.title}”."
    lessons = {
        "changes": [ours[name] for name in shared if ours[name] != theirs[name]],
        "adds": [entry for name, entry in ours.items() if name not in theirs],
        "leaves out": [entry for name, entry in theirs.items() if name not in ours],
    }
    others = {
        "has another order": shared != [name for name in theirs if name in ours],
        "has another title": draft.title.split() != course.title.split(),
        f"switches Self-study {'on' if draft.self_study else 'off'}": draft.self_study != course.self_study,
    }
    changes = [f"{verb} {_named(entries)}" for verb, entries in lessons.items() if entries]
    changes += [words for words, differs in others.items() if differs]
    return f"The class does not have this version of your draft, which {listed(changes)}." if changes else ""


def _filled(entry: Mapping[str, Any]) -> dict[str, Any]:
    """A file leaves out the fields that a draft has emptied. The order of the choices shows."""
    filled = {name: value for name, value in entry.items() if value not in ("", {})}
    return filled | {"choices": list(entry.get("choices", {}).items())}


def _named(entries: list[dict[str, Any]]) -> str:
    if len(entries) > _MOST_NAMED:
        return count(len(entries), "lesson")
    return listed([f"“{entry.get('title', 'Untitled')}”" for entry in entries])


def question_change(room: Room) -> str:
    """Of the question that is up. It names no answer, because the class may be reading it."""
    if (asked := room.votes.current()) is None:
        return ""
    if (item := room.course.named(asked.item_id)) and not item.keys & asked.keys:
        return (
            "The course now has another version of this question. These votes are for the version shown "
            "here, and are marked by its answer. To vote on the new version, pick it and choose Ask."
        )
    if asked.corrected and asked.phase != "revealed":
        return "The right answer was corrected after this vote began. The marks will follow the correction."
    return ""
