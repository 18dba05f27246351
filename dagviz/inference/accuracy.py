"""How close an estimate's Markov class is to the true one.

Data cannot tell the DAGs of a class apart, so both graphs become CPDAGs before anything is counted. If either
allows for hidden causes, both become PAGs.
"""

from dataclasses import dataclass
from math import nan
from typing import TYPE_CHECKING

import numpy as np

from dagviz.display import Display
from dagviz.errors import InputError
from dagviz.graphs.arguments import GraphLike, claimed_graph, matched
from dagviz.graphs.graph import Graph, labels_in, member_of
from dagviz.graphs.marks import HEAD
from dagviz.graphs.metrics import shd
from dagviz.graphs.names import unlabelled
from dagviz.graphs.patterns import arrows_of, pattern_of
from dagviz.graphs.reference import Reference, opposition
from dagviz.inference.pag_pairs import adjacencies_of, as_pags, has_hidden_causes
from dagviz.report import Report
from dagviz.solvers.pag_result import differing_pairs

if TYPE_CHECKING:
    import pandas as pd

_Shares = tuple[float, float, float]


@dataclass(frozen=True, eq=False, repr=False)
class Accuracy(Report):
    names: tuple[str, ...]
    estimate: np.ndarray
    truth: np.ndarray
    """Both as CPDAGs, in the order of `names`. If `of_pags`, the marks of the two PAGs."""
    shd: int
    precision: float
    recall: float
    f1: float
    """These three are of adjacencies."""
    arrow_precision: float
    arrow_recall: float
    arrow_f1: float
    notes: tuple[str, ...]
    of_pags: bool = False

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
        if self.of_pags:
            sides = {"The estimate's PAG": self.estimate, "The true PAG": self.truth}
            pags = {
                title: Graph(self.names, marks, ancestral=True, is_class=True)
                for title, marks in sides.items()
            }
            return Display(f"{headline}, {self.arrow_f1:.2f} of arrowheads", self.notes, pags, self.names)
        headline += f", {self.arrow_f1:.2f} of arrows"
        graphs = {"The estimate's CPDAG": self.estimate, "The true CPDAG": self.truth}
        return Display(headline, self.notes, graphs, self.names)


def compare(estimate: GraphLike, truth: GraphLike) -> Accuracy:
    """Compare the Markov classes of two graphs, so that equivalent DAGs count as the same.

    Args:
        estimate, truth: each a DAG or a CPDAG, as a Graph, a matrix, a DataFrame, a networkx graph, a model
            or a result. In a matrix, an edge that is non-zero both ways is undirected. Nodes are matched
            by name, and a plain matrix's are X1, X2, … A Graph may also be a diagram with latent nodes or
            two-headed edges, a MAG or a PAG.

    Returns:
        A report. `.shd` counts the pairs whose marks differ between the CPDAGs. `.precision`, `.recall`
        and `.f1` are of adjacencies: pairs that are joined, in whatever way. `.arrow_precision`,
        `.arrow_recall` and `.arrow_f1` are of the CPDAGs' directed edges. A share of nothing is 1, as
        is the precision of an empty estimate. A partly directed graph that fits no DAG is compared
        as given, and `.notes` says so. Of a truth with a cycle, from `read_graph` with `dag=False`,
        only adjacencies are compared, and the shares of arrows are NaN. If experiments or knowledge gave
        the estimate an arrow that the truth has the other way, `.notes` says that too.

        If either graph allows for hidden causes, both become PAGs of the observed variables, and the shares
        of arrows are those of arrowheads. A PAG, such as FCI's, is compared as it is.

    Example:
        >>> import dagviz
        >>> dagviz.compare([[0, 0, 1], [0, 0, 0], [0, 0, 0]], dagviz.preset("collider"))
        <Accuracy: SHD 2; F1 0.67 of adjacencies, 0.00 of arrows>
    """
    given, target = claimed_graph(estimate, "The estimate"), claimed_graph(truth, "The truth")
    if has_hidden_causes(given) or has_hidden_causes(target):
        return _of_pags(given, target, isinstance(truth, Graph))
    guess = matched(given, labels_in(target), "The estimate")
    labelled = next((graph for graph in (target, guess) if graph.labelled), None)
    names = labelled.names if labelled else unlabelled(len(guess.names)).names
    found, notes = _pattern(guess, "The estimate")
    if guess is not given and not (given.labelled and target.labelled):
        notes += (
            "A plain matrix has no names, so its nodes were taken to be X1, X2, …, and matched by name.",
        )
    # Only a Graph can say that it has a cycle on purpose.
    if (reference := Reference(target)).fault and isinstance(truth, Graph) and not target.is_class:
        found, true = reference.comparable(found), reference.pattern
        shares = _shares(found, true)
        return Accuracy(names, found, true, shd(found, true), *shares, nan, nan, nan, notes + reference.notes)
    true, true_notes = _pattern(target, "The truth")
    if guess.kind == "pdag" and (opposed := reference.opposed(found, guess.pattern)):
        notes += (opposition(opposed, names, arrow_source(guess)),)
    adjacencies, arrows = pattern_shares(found, true)
    return Accuracy(names, found, true, shd(found, true), *adjacencies, *arrows, notes + true_notes)


def _of_pags(given: Graph, target: Graph, may_be_cyclic: bool) -> Accuracy:
    cyclic = may_be_cyclic and target.kind == "cyclic"
    found, true, notes = as_pags(given, adjacencies_of(target) if cyclic else target)
    names, ours, theirs = (true if true.labelled else found).names, found.marks != 0, true.marks != 0
    shares = _shares(ours, theirs)
    if cyclic:
        return Accuracy(
            names, ours, theirs, shd(ours, theirs), *shares, nan, nan, nan, Reference(target).notes
        )
    heads = _shares(found.marks == HEAD, true.marks == HEAD)
    distance = differing_pairs(found.marks, true.marks)
    return Accuracy(names, found.marks, true.marks, distance, *shares, *heads, notes, of_pags=True)


def arrow_source(graph: Graph) -> str:
    """What gave a learned graph the arrows that its CPDAG lacks."""
    provenance = getattr(graph, "provenance", None)
    sources = {"the experiments": "experiments", "the knowledge": "knowledge"}
    return (
        " and ".join(text for text, field in sources.items() if getattr(provenance, field, None))
        or "the estimate"
    )


def _pattern(graph: Graph, what: str) -> tuple[np.ndarray, tuple[str, ...]]:
    """The CPDAG of a graph's class, and any note."""
    if graph.kind == "inconsistent":
        return graph.pattern, (
            f"{what} stands for no Markov class, because its lines cannot all become arrows without a cycle "
            "or a new collider. So its edges were compared just as they are drawn.",
        )
    try:
        return pattern_of(member_of(graph)), ()
    except InputError as error:
        raise InputError(f"{what} is neither a DAG nor a CPDAG. {error}") from None


def pattern_shares(found: np.ndarray, true: np.ndarray) -> tuple[_Shares, _Shares]:
    """Those of the adjacencies, and those of the arrows."""
    return _shares(found | found.T, true | true.T), _shares(arrows_of(found), arrows_of(true))


def _shares(found: np.ndarray, true: np.ndarray) -> _Shares:
    """Precision, recall and F1."""
    right, claimed, wanted = (int(np.count_nonzero(each)) for each in (found & true, found, true))

    def share(part: int, whole: int) -> float:
        return part / whole if whole else 1.0

    return share(right, claimed), share(right, wanted), share(2 * right, claimed + wanted)
