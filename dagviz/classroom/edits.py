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
    same_title = draft.title.split() == course.title.split()
    # Unrelated courses share an id by chance, since a new exercise's id is its kind.
    if not shared or not (same_title or 2 * len(shared) > max(len(ours), len(theirs))):
        return f"The class has the course “{course.title}”, and not your draft “{draft.title}”."
    lessons = {
        "changes": [ours[name] for name in shared if ours[name] != theirs[name]],
        "adds": [entry for name, entry in ours.items() if name not in theirs],
        "leaves out": [entry for name, entry in theirs.items() if name not in ours],
    }
    others = {
        "has another order": shared != [name for name in theirs if name in ours],
        "has another title": not same_title,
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


def hidden_answers(room: Room) -> str:
    if not (held := len({item.id for item in room.held()})):
        return "Students can see every right answer."
    if held == 1:
        return "The right answer to 1 question is still hidden."
    return f"The right answers to {count(held, 'question')} are still hidden."


def question_change(room: Room) -> str:
    """Of the question that is up. It names no answer, because the class may be reading it."""
    if (asked := room.votes.current()) is None:
        return ""
    if (item := room.course.named(asked.item_id)) is None:
        return (
            f"This question is from an earlier course, and is not in “{room.course.title}”. Finish its vote "
            "as usual, or take the question down under More."
        )
    if not item.keys & asked.keys:
        return (
            "The course now has another version of this question. These votes are for the version shown "
            "here, and are marked by its answer. To vote on the new version, pick it and choose Ask."
        )
    if asked.corrected and asked.phase != "revealed":
        return "The right answer was corrected after this vote began. The marks will follow the correction."
    return ""
