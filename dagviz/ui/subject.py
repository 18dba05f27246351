"""The class of DAGs that a page speaks of: the true graph's, the reference's, or a learned one."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from dagviz.graphs.arguments import as_graph
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import edges
from dagviz.graphs.graph import on_variables
from dagviz.graphs.members import member_count, members
from dagviz.models.hidden import observed_model
from dagviz.models.setting import Setting
from dagviz.models.settings import PATHS_GRAPH
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Result
from dagviz.ui import controls, state
from dagviz.ui.account import ask
from dagviz.ui.hidden_causes import DRAWN
from dagviz.verdicts.account import Account
from dagviz.words import count

MOST_BROWSED = 200
_LEARNING = "Learning a graph from the sample"


class Subject(NamedTuple):
    dag: np.ndarray
    pdag: np.ndarray
    size: int | None
    source: str
    """"truth", which for an upload is its reference; "learned"; or "drawn" on Build, beside an upload."""

    @property
    def learned(self) -> bool:
        return self.source == "learned"

    @property
    def name(self) -> str:
        """As a sentence calls the graph."""
        truth = "the reference graph" if state.upload() else "the true graph"
        return {"truth": truth, "learned": "the learned graph", "drawn": DRAWN}[self.source]

    @property
    def has_own_arrows(self) -> bool:
        """Whether `dag` is a graph that the user gave, and not just one member of a class."""
        return self.source == "drawn" or (self.source == "truth" and not state.study().truth_is_class)

    @property
    def key(self) -> tuple[object, ...]:
        return state.study().key, self.source, self.dag.tobytes()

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
        if self.has_own_arrows and not place:
            return self.name[0].upper() + self.name[1:]
        return (
            f"Member {place + 1}{f' of {count(self.size)}' if self.size else ''} in the class of {self.name}"
        )


def drawn_beside_upload() -> np.ndarray | None:
    """The DAG on Build, in the order of an upload's columns, if it has just their names as observed."""
    study, drawn = state.study(), observed_model(state.scenario().diagram)
    if not study.upload or set(drawn.names) != set(study.names):
        return None
    return on_variables(as_graph(drawn), study.names).arrows.copy()


def choose(with_hidden: bool = False) -> str:
    """Call it inside a bar of controls. Returns the source of the wanted graph.

    A page that says `with_hidden` asks `hidden_causes.diagram` for that source, and can take a MAG or a PAG.
    """
    study = state.study()
    choices = {"truth": "True graph", "learned": "Learned"}
    if study.upload:
        usable = study.truth is not None or (with_hidden and study.upload.diagram)
        choices = {"learned": "Learned"} | ({"truth": "Reference"} if usable else {})
        choices |= {} if drawn_beside_upload() is None else {"drawn": "Drawn on Build"}
    if len(choices) == 1:
        return "learned"
    about = "The graph that this page speaks of. “Learned” is the one that a search finds from the rows."
    # Whoever gives a diagram with hidden causes wants its answer, since a learned DAG cannot allow for them.
    usual = "truth" if with_hidden and study.upload and study.upload.diagram else next(iter(choices))
    return controls.segments(PATHS_GRAPH.with_default(usual), "Graph", choices, help=about)


def subject(source: str) -> Subject:
    if source == "learned":
        return ask("subject", None, _LEARNING, lambda *asking: of_result(_learn(*asking)))
    study = state.study()
    if source == "truth" and study.truth is None and study.reference:  # a MAG or a PAG
        return Subject(study.reference.graph.arrows, study.reference.graph.pattern, 1, source)
    dag = np.asarray(drawn_beside_upload() if source == "drawn" else study.truth) != 0
    # An upload's experiments narrow the class of a DAG. They cannot say which DAG of a CPDAG to start from.
    targets = (
        study.experiments.targets
        if study.experiments and (source == "drawn" or not study.truth_is_class)
        else {}
    )
    return state.memo(
        "subject",
        (source, dag.tobytes(), *targets.values()),
        lambda: Subject(dag, pdag := cpdag(dag, targets.values()), member_count(pdag), source),
    )


def learned_result() -> Result:
    """The default method's result on all rows."""
    return ask("learned", None, _LEARNING, _learn)


def choose_member(setting: Setting[int], of: Subject) -> int:
    """Call it inside a bar of controls. Returns a place in `first_members`."""
    most = min(of.size or MOST_BROWSED, MOST_BROWSED)
    about = "Step through the DAGs that claim the same independences. Together they are the graph's class."
    return (
        controls.number(setting, "Member of the class", 1, most, help=about, width=190) - 1 if most > 1 else 0
    )


def choose_pair(
    ends: tuple[Setting[int], Setting[int]], labels: tuple[str, str], usual: tuple[int, int]
) -> tuple[int, int]:
    """Call it inside a bar of controls. DAGitty's exposure and outcome go before the usual pair."""
    upload, names = state.upload(), dict(enumerate(state.study().names))
    marked = {
        role: node
        for node, role in reversed(upload.roles if upload else state.scenario().diagram.observed_roles)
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


def _learn(asked: Account, monitor: Monitor) -> Result:
    return asked.learned(monitor)


def of_result(result: Result) -> Subject:
    return Subject(result.weights != 0, result.pdag, member_count(result.pdag), "learned")
