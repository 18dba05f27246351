"""The count of a round's votes."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dagviz.classroom.votes import Round, Votes
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import Edge, edge_list_text, edges
from dagviz.io.csv_export import write_csv
from dagviz.lazy import cached_property
from dagviz.lessons.exercises import task_of
from dagviz.lessons.find_graph import FindGraph
from dagviz.lessons.reading import item_of
from dagviz.lessons.tasks import Task, edges_text, graph_of

_HEADER = ("class", "lesson", "title", "vote", "asked", "voters", "counted", "value", "votes", "right")


@dataclass(frozen=True)
class Tally:
    task: Task
    ballots: list[tuple[str, tuple[int, ...]]]
    """Each voter's answer, and the experiments that they had done."""

    @classmethod
    def of(cls, votes: Votes, asked: Round, task: Task) -> "Tally":
        ballots = votes.answers(asked).items()
        return cls(task, [(answer, tuple(votes.experiments(voter, asked))) for voter, answer in ballots])

    @property
    def answers(self) -> Counter[str]:
        return Counter(answer for answer, _ in self.ballots)

    @cached_property
    def choices(self) -> dict[str, int]:
        """How often each was chosen. An answer may hold several."""
        chosen = Counter(part for answer, _ in self.ballots for part in answer.split())
        return {key: chosen[key] for key in self.task.choices or sorted(chosen)}

    def edges(self, p: int) -> dict[Edge, int]:
        return {edges(graph_of(key, p))[0]: times for key, times in self.choices.items()}

    def classes(self, p: int) -> list[tuple[np.ndarray, int]]:
        """The drawn answers' CPDAGs, the commonest first."""
        found: Counter[str] = Counter()
        for answer, times in sorted(self.answers.items()):
            found[edges_text(edges(cpdag(graph_of(answer, p))))] += times
        return [(graph_of(pattern, p), times) for pattern, times in found.most_common()]

    def right(self) -> Counter[str]:
        """For each answer, how many of its votes are right: that can depend on the voter's experiments."""
        found: Counter[str] = Counter()
        for ballot, times in Counter(self.ballots).items():
            found[ballot[0]] += times * self.task.is_right(*ballot)
        return found


def tallies_csv(votes: Votes) -> str:
    """Of every round in the file. `right` stays empty until the lesson has been revealed."""
    return write_csv(_HEADER, _rows(votes))


def _rows(votes: Votes) -> Iterator[list[object]]:
    rounds, times = votes.rounds(), Counter[tuple[int, str]]()
    revealed = {asked.question for asked in rounds if asked.phase == "revealed"}
    tasks = {entry: task_of(item_of(json.loads(entry))) for entry in {asked.entry for asked in rounds}}
    for asked in rounds:
        task, question = tasks[asked.entry], asked.question
        tally, times[question] = Tally.of(votes, asked, task), times[question] + 1
        opening = [
            asked.class_number,
            task.item.id,
            task.item.title,
            times[question],
            asked.asked,
            len(tally.ballots),
        ]
        right = tally.right() if question in revealed else None
        for answer, count in tally.choices.items() if task.form == "one" else tally.answers.most_common():
            yield [*opening, "answer", task.label(answer), count, None if right is None else right[answer]]
        for edge, count in tally.choices.items() if task.form != "one" else ():
            yield [*opening, "edge", task.label(edge), count, None]
        if isinstance(task, FindGraph):
            for pattern, count in tally.classes(len(task.names)):
                yield [*opening, "class", edge_list_text(pattern, task.names) or "No edge", count, None]
