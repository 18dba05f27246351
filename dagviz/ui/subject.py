"""The class of DAGs that a page speaks of: the true graph's, the reference's, or a learned one."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import edges
from dagviz.graphs.members import member_count, members
from dagviz.models.setting import Setting
from dagviz.models.settings import PATHS_GRAPH
from dagviz.solvers.fit import watched_fit
from dagviz.solvers.methods import AUTO
from dagviz.solvers.monitor import Monitor
from dagviz.ui import controls, state
from dagviz.ui.account import ask
from dagviz.verdicts.account import Account
from dagviz.words import count

MOST_BROWSED = 200


class Subject(NamedTuple):
    dag: np.ndarray
    pdag: np.ndarray
    size: int | None
    learned: bool

    @property
    def key(self) -> tuple[object, ...]:
        return state.study().key, self.learned

    def first_members(self, most: int = MOST_BROWSED) -> list[np.ndarray]:
        return state.memo(
            "members", (self.key, most), lambda: list(islice(members(self.dag, self.pdag), most))
        )

    def member(self, place: int) -> tuple[int, np.ndarray]:
        """That place and its DAG, or the last one if a class too large to count ends before it."""
        listed = self.first_members(place + 1)
        return len(listed) - 1, listed[-1]

    def title(self, place: int) -> str:
        """Of the member at that place in `first_members`."""
        study = state.study()
        if not (self.learned or place or study.truth_is_class):
            return "The reference graph" if study.upload else "The true graph"
        whose = "learned" if self.learned else "reference's" if study.upload else "true"
        return f"Member {place + 1}{f' of {count(self.size)}' if self.size else ''} of the {whose} class"


def choose() -> bool:
    """Call it inside a bar of controls. Returns whether the learned class is wanted."""
    study = state.study()
    if study.truth is None:
        return True
    choices = {"truth": "True graph", "learned": "Learned"}
    if study.upload:
        choices = {"learned": "Learned", "truth": "Reference"}
    return controls.segments(PATHS_GRAPH, "Graph", choices) == "learned"


def subject(learned: bool) -> Subject:
    if learned:
        return ask("subject", None, "Learning a graph from the sample", _learn)
    dag = np.asarray(state.study().truth) != 0
    return state.memo(
        "subject", dag.tobytes(), lambda: Subject(dag, pdag := cpdag(dag), member_count(pdag), False)
    )


def choose_member(setting: Setting[int], of: Subject) -> int:
    """Call it inside a bar of controls. Returns a place in `first_members`."""
    most = min(of.size or MOST_BROWSED, MOST_BROWSED)
    return controls.number(setting, "Member of the class", 1, most) - 1 if most > 1 else 0


def choose_pair(
    ends: tuple[Setting[int], Setting[int]], labels: tuple[str, str], usual: tuple[int, int]
) -> tuple[int, int]:
    """Call it inside a bar of controls. DAGitty's exposure and outcome go before the usual pair."""
    upload, names = state.upload(), dict(enumerate(state.study().names))
    marked = {
        role: node for node, role in reversed(upload.roles if upload else state.scenario().diagram.roles)
    }
    first = controls.select(
        ends[0].with_default(marked.get("exposure", usual[0])), labels[0], names, width=150
    )
    del names[first]
    wanted = next((node for node in (marked.get("outcome"), *reversed(usual)) if node in names), None)
    return first, controls.select(ends[1].with_default(wanted), labels[1], names, width=150)


def first_line(of: Subject) -> tuple[int, int]:
    """An edge whose direction is open if there is one, or else any edge, or else any pair."""
    return next(iter(edges(of.dag & of.pdag.T) or edges(of.dag)), (0, 1))


def _learn(asked: Account, monitor: Monitor) -> Subject:
    study = asked.study
    if asked.sample.searchable:
        result = asked.sample.edge_count_optimum(monitor=monitor)
    else:
        result = watched_fit(monitor, study.covariance, AUTO, knowledge=study.knowledge, seed=study.seed)
    return Subject(result.weights != 0, result.pdag, member_count(result.pdag), True)
