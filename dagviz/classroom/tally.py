"""The count of a round's votes."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dagviz.classroom.votes import Ballot, Round, Votes
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import Edge, edge_list_text, edges
from dagviz.io.csv_export import write_csv
from dagviz.lazy import cached_property
from dagviz.lessons.exercises import task_of
from dagviz.lessons.find_graph import FindGraph
from dagviz.lessons.prose import as_text
from dagviz.lessons.reading import item_of
from dagviz.lessons.tasks import Task, edges_text, graph_of

CORRECTED = "The right answer was corrected after the vote began, and the marks follow the correction."
_HEADER = (
    *("class_number", "lesson_id", "lesson_title", "question", "vote_number", "asked_at", "voters"),
    *("row_type", "answer", "votes", "right", "right_answer_corrected"),
)


@dataclass(frozen=True)
class Tally:
    task: Task
    asked: Round
    ballots: list[Ballot]

    @classmethod
    def of(cls, votes: Votes, asked: Round, task: Task) -> "Tally":
        return cls(task, asked, votes.ballots(asked))

    @property
    def answers(self) -> Counter[str]:
        return Counter(ballot.answer for ballot in self.ballots)

    @cached_property
    def choices(self) -> dict[str, int]:
        """How often each was chosen. An answer may hold several."""
        chosen = Counter(part for ballot in self.ballots for part in ballot.answer.split())
        return {key: chosen[key] for key in self.task.choices or sorted(chosen)}

    def edges(self, p: int) -> dict[Edge, int]:
        return {edges(graph_of(key, p))[0]: times for key, times in self.choices.items()}

    def classes(self, p: int) -> list[tuple[np.ndarray, int]]:
        """The drawn answers' CPDAGs, the commonest first."""
        return [(graph_of(pattern, p), times) for pattern, times in _by_class(self.answers, p).most_common()]

    def right_in_class(self, pattern: np.ndarray) -> int:
        return _by_class(self.right, len(pattern))[edges_text(edges(pattern))]

    @cached_property
    def right(self) -> Counter[str]:
        """For each answer, how many of its votes are right: that can depend on the voter's experiments."""
        found: Counter[str] = Counter()
        for ballot, times in Counter(self.ballots).items():
            found[ballot.answer] += times * self.task.is_right(ballot.answer, ballot.experiments)
        return found


def _by_class(answers: Counter[str], p: int) -> Counter[str]:
    found: Counter[str] = Counter()
    for answer, times in sorted(answers.items()):
        found[edges_text(edges(cpdag(graph_of(answer, p))))] += times
    return found


def _numbered(votes: Votes) -> Iterator[tuple[int, Round]]:
    """Each class's votes on each lesson count from 1. One that ended with no answer was asked by mistake."""
    times, now = Counter[tuple[int, str]](), votes.current()
    for asked in votes.rounds():
        if (now and asked.id == now.id) or votes.answers(asked):
            times[lesson := (asked.class_number, asked.item_id)] += 1
            yield times[lesson], asked


def board_tallies(votes: Votes, asked: Round, task: Task) -> dict[int, Tally]:
    """By their numbers: the class's vote before this one on the same question, if any, and this one."""
    same = [
        (number, each)
        for number, each in _numbered(votes)
        if each.class_number == asked.class_number and each.keys & asked.keys and each.id <= asked.id
    ]
    return {number: Tally.of(votes, each, task) for number, each in same[-2:]}


def vote_label(number: int, tallies: dict[int, Tally]) -> str:
    return f"Vote {number}: " if max(tallies) > 1 else ""


def marks_text(tallies: dict[int, Tally]) -> str:
    marks = [
        f"{vote_label(number, tallies)}{tally.right.total()} of {len(tally.ballots)} right."
        for number, tally in tallies.items()
    ]
    corrected = any(tally.asked.corrected for tally in tallies.values())
    return " ".join([*marks, CORRECTED] if corrected else marks)


def tallies_csv(votes: Votes) -> str:
    """Of every vote in the file. `right` stays empty until the vote's answer has been revealed."""
    return write_csv(_HEADER, _rows(votes))


def _rows(votes: Votes) -> Iterator[list[object]]:
    numbered = list(_numbered(votes))
    tasks = {entry: task_of(item_of(json.loads(entry))) for entry in {asked.entry for _, asked in numbered}}
    for number, asked in numbered:
        tally = Tally.of(votes, asked, task := tasks[asked.entry])
        lesson = asked.class_number, task.item.id, task.item.title, as_text(task.question)
        for counts in _counts(tally):
            yield [
                *lesson,
                number,
                asked.asked,
                len(tally.ballots),
                *counts,
                "yes" if asked.corrected else "",
            ]


def _counts(tally: Tally) -> Iterator[tuple[str, str, int, int | None]]:
    task, revealed = tally.task, tally.asked.phase == "revealed"
    for answer, count in tally.choices.items() if task.form == "one" else tally.answers.most_common():
        yield "answer", task.label(answer), count, tally.right[answer] if revealed else None
    for edge, count in tally.choices.items() if task.form != "one" else ():
        yield "edge", task.label(edge), count, None
    if isinstance(task, FindGraph):
        for pattern, count in tally.classes(len(task.names)):
            yield "CPDAG", edge_list_text(pattern, task.names) or "No edge", count, None
