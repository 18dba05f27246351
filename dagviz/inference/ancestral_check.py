"""What the model check needs of a graph with hidden causes: its misfit, its independences and its weights.

The check tests the graph's MAG, which has the same independences among the observed variables, and one
parameter for each edge. So χ² has one degree of freedom for each pair that the MAG does not join.

Both the tests and the weights rest on one fact. Among a variable's ancestors, all that predicts it is its
district (those that two-headed edges connect with it) and the district's parents (Richardson, Scandinavian
Journal of Statistics 2003).
"""

from typing import NamedTuple

import numpy as np

from dagviz.graphs.ancestral import ancestor_sets, arrows_in, two_headed_in
from dagviz.graphs.dag import bits, to_parents
from dagviz.graphs.graph import Graph
from dagviz.graphs.partial_ancestral import pag_marks, plainest_member
from dagviz.models.covariance import Covariance
from dagviz.scores.ricf import fit_ancestral


class Regression(NamedTuple):
    node: int
    subjects: list[int]
    """The variables whose slopes are in question."""
    given: list[int]


class MagFit(NamedTuple):
    chi2: float
    member: np.ndarray
    """The marks of the equivalent MAG that was fitted."""
    converged: bool


def fit_of(data: Covariance, mag: np.ndarray) -> MagFit:
    """Equivalent MAGs fit alike, and the one with the fewest two-headed edges is the easiest to fit."""
    member = plainest_member(pag_marks(mag))
    fitted = fit_ancestral(data.correlation, member)
    chi2 = (data.n or 0) * (2 * fitted.loss - np.linalg.slogdet(data.correlation)[1])
    return MagFit(max(float(chi2), 0.0), member, fitted.converged)


def separations(mag: np.ndarray, order: np.ndarray) -> list[Regression]:
    """For each pair that is not joined, a set that makes it independent. `order` has ancestors first."""
    districts, found = _Districts(arrows_in(mag), two_headed_in(mag)), []
    for place, node in enumerate(order.tolist()):
        by_set: dict[int, list[int]] = {}
        for other in order[:place][mag[order[:place], node] == 0].tolist():
            district = districts.of(node, other)
            by_set.setdefault((district | districts.parents_of(district)) & ~(1 << node), []).append(other)
        found += [Regression(node, others, list(bits(given))) for given, others in by_set.items()]
    return found


def weight_regressions(graph: Graph) -> list[Regression]:
    """Those in which a parent's slope is the weight of its arrow. The edges of a MAG have no such weight."""
    if graph.ancestral:
        return []
    districts, found = _Districts(graph.arrows, graph.two_headed), []
    for node in range(len(graph.names)):
        rest, parents = districts.of(node, node) & ~(1 << node), districts.parents_of(1 << node)
        # These tell of the node's error, so their slopes mix that with any effect.
        proxies = rest | districts.parents_of(rest)
        if clean := parents & ~proxies:
            found.append(Regression(node, list(bits(clean)), list(bits(proxies))))
    return found


def notes_on(graph: Graph, weighed: int, converged: bool) -> list[str]:
    """`weighed` counts the arrows that have a weight."""
    notes = [
        "The test covers the independences that the graph claims among the observed variables. A particular "
        "set of hidden causes may imply more than these, and that is not tested."
    ]
    if graph.ancestral:
        notes.append(
            f"No weights are given. An arrow of a {graph.kind.upper()} says that one variable causes "
            "another, perhaps indirectly, so a slope on it need not be a direct effect."
        )
    elif lacking := int(graph.arrows.sum()) - weighed:
        notes.append(
            f"No weight is given for {lacking:,} of the arrows, because a hidden cause would bias the slope "
            "in the regression."
        )
    if not converged:
        notes.append("The fit had not settled when it ended, so χ² may be too high, and the p-value too low.")
    return notes


class _Districts:
    """Sets of nodes are bits."""

    def __init__(self, arrows: np.ndarray, two_headed: np.ndarray):
        self._ancestors = ancestor_sets(arrows)
        self._parents, self._spouses = to_parents(arrows), to_parents(two_headed)

    def of(self, node: int, other: int) -> int:
        """The node's district among the ancestors of the two."""
        within, district, waiting = self._ancestors[node] | self._ancestors[other], 1 << node, [node]
        while waiting:
            new = self._spouses[waiting.pop()] & within & ~district
            district |= new
            waiting += bits(new)
        return district

    def parents_of(self, nodes: int) -> int:
        found = 0
        for node in bits(nodes):
            found |= self._parents[node]
        return found
