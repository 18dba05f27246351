"""How close an estimate's Markov class is to the true one.

Data cannot tell the DAGs of a class apart, so both graphs become CPDAGs before anything is counted.
"""

from dataclasses import dataclass
from math import nan
from typing import TYPE_CHECKING

import numpy as np

from dagviz.errors import InputError, check_names
from dagviz.graphs.arguments import GraphLike, as_graph
from dagviz.graphs.cpdag import cpdag, extend_to_dag
from dagviz.graphs.dag import check_dag
from dagviz.graphs.metrics import shd
from dagviz.graphs.reference import Reference
from dagviz.report import Display, Report

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Accuracy(Report):
    names: tuple[str, ...]
    estimate: np.ndarray
    truth: np.ndarray
    """Both as CPDAGs, in the order of `names`."""
    shd: int
    precision: float
    recall: float
    f1: float
    """These three are of adjacencies."""
    arrow_precision: float
    arrow_recall: float
    arrow_f1: float
    notes: tuple[str, ...]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            ("adjacencies", self.precision, self.recall, self.f1),
            ("arrows", self.arrow_precision, self.arrow_recall, self.arrow_f1),
        ]
        return pd.DataFrame(rows, columns=["of", "precision", "recall", "f1"])

    def _display(self) -> Display:
        headline = f"SHD {self.shd}; F1 {self.f1:.2f} of adjacencies"
        if np.isnan(self.arrow_f1):
            graphs = {"The estimate's adjacencies": self.estimate, "The reference's": self.truth}
            return Display(headline, self.notes, graphs, self.names)
        headline += f", {self.arrow_f1:.2f} of arrows"
        graphs = {"The estimate's CPDAG": self.estimate, "The true CPDAG": self.truth}
        return Display(headline, self.notes, graphs, self.names)


def compare(estimate: GraphLike, truth: GraphLike) -> Accuracy:
    """Compare the Markov classes of two graphs, so that equivalent DAGs count as the same.

    Args:
        estimate, truth: each a DAG or a CPDAG, as a matrix, a DataFrame, a networkx graph, a model or a
            result. An edge that is non-zero both ways is undirected. If both have labels, they are
            matched by name.

    Returns:
        A report. `.shd` counts the pairs whose marks differ between the CPDAGs. `.precision`, `.recall`
        and `.f1` are of adjacencies: pairs that are joined, in whatever way. `.arrow_precision`,
        `.arrow_recall` and `.arrow_f1` are of the CPDAGs' directed edges. A share of nothing is 1, as
        is the precision of an empty estimate. A partly directed graph that fits no DAG is compared
        as given, and `.notes` says so. Of a truth with a cycle, from `read_graph` with `dag=False`,
        only adjacencies are compared, and the shares of arrows are NaN.

    Example:
        >>> import dagviz
        >>> dagviz.compare([[0, 0, 1], [0, 0, 0], [0, 0, 0]], dagviz.preset("collider"))
        <Accuracy: SHD 2; F1 0.67 of adjacencies, 0.00 of arrows>
    """
    guess, target = as_graph(estimate, "The estimate"), as_graph(truth, "The truth")
    weights, p = guess.on(target.names if guess.names else None, "The estimate"), len(target.weights)
    if len(weights) != p:
        raise InputError(f"The estimate has {len(weights)} nodes, and the truth has {p}.")
    names = check_names(target.names or guess.names, p)
    found, found_notes = _pattern(weights, names, "The estimate")
    # A graph that was read knows its undirected edges from its cycles of two.
    lines = getattr(truth, "undirected", None)
    if isinstance(lines, np.ndarray) and (reference := Reference.of(target.weights, lines)).fault:
        found, true = reference.comparable(found), reference.pattern
        return Accuracy(
            names, found, true, shd(found, true), *_shares(found, true), nan, nan, nan, reference.notes
        )
    true, true_notes = _pattern(target.weights, names, "The truth")
    adjacencies = _shares(found | found.T, true | true.T)
    arrows = _shares(found & ~found.T, true & ~true.T)
    return Accuracy(names, found, true, shd(found, true), *adjacencies, *arrows, found_notes + true_notes)


def _pattern(weights: np.ndarray, names: tuple[str, ...], what: str) -> tuple[np.ndarray, tuple[str, ...]]:
    """The CPDAG of a graph's class, and any note."""
    graph = weights != 0
    undirected = graph & graph.T & ~np.eye(len(graph), dtype=bool)
    try:
        check_dag(graph & ~undirected, names)
    except InputError as error:
        raise InputError(f"{what} is neither a DAG nor a CPDAG. {error}") from None
    dag, consistent = extend_to_dag(graph) if undirected.any() else (graph, True)
    if consistent:
        return cpdag(dag), ()
    return graph, (f"{what} stands for no Markov class, so its marks were compared as given.",)


def _shares(found: np.ndarray, true: np.ndarray) -> tuple[float, float, float]:
    """Precision, recall and F1."""
    right, claimed, wanted = int((found & true).sum()), int(found.sum()), int(true.sum())

    def share(part: int, whole: int) -> float:
        return part / whole if whole else 1.0

    return share(right, claimed), share(right, wanted), share(2 * right, claimed + wanted)
