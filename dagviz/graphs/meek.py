"""The arrows that follow from others, in a class of DAGs that knowledge has narrowed.

No member has a cycle, or a v-structure that the class lacks. So a line a — b must be a → b where

    1. c → a, and c and b are apart;
    2. a → c → b;
    3. a — c → b and a — d → b, and c and d are apart;
    4. a — c → d → b, and c and b are apart.

Once none of these applies, every line that is left points either way in some member. After Meek, "Causal
Inference and Causal Explanation with Background Knowledge" (UAI 1995).
"""

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import Edge, edges
from dagviz.graphs.patterns import arrows_of, lines_of


def with_knowledge(pattern: np.ndarray, constraints: Constraints) -> np.ndarray:
    """A CPDAG with the arrows on which its members agree, of those that the constraints admit."""
    barred = ~constraints.allowed | constraints.required.T
    return closed(pattern & ~(pattern.T & barred & ~barred.T))


def closed(pattern: np.ndarray, new: Edge | None = None) -> np.ndarray:
    """`new` is the one arrow that was added since it was last closed, if that is known."""
    pdag, apart = pattern.copy(), ~(pattern | pattern.T | np.eye(len(pattern), dtype=bool))
    arrows, lined = arrows_of(pdag), np.asarray(lines_of(pdag).any(axis=0))
    pending = lined.copy() if new is None else np.zeros_like(lined)

    def note(source: int, targets: np.ndarray) -> None:
        """Any line that new arrows settle touches one of their ends, or a child of their heads."""
        pending[source] = True
        pending[targets] = True
        pending[arrows[targets].any(axis=0)] = True

    def orient(source: int, targets: np.ndarray) -> None:
        pdag[targets, source], arrows[source, targets] = False, True
        note(source, targets)

    if new is not None:
        note(new[0], np.array([new[1]]))
    while (nodes := np.flatnonzero(pending & lined)).size:
        pending[node := int(nodes[0])] = False
        # Rule 1 for all of a node's lines at once, since a hub can have hundreds.
        if (onward := np.flatnonzero(pdag[node] & pdag[:, node] & apart[arrows[:, node]].any(axis=0))).size:
            orient(node, onward)
            lined = np.asarray(lines_of(pdag).any(axis=0)) if onward.size > 8 else lined
        lines, entered = pdag[node] & pdag[:, node], np.asarray(arrows.any(axis=0))
        # Every rule needs an arrow into one of the line's ends.
        for other in np.flatnonzero(lines & (entered | entered[node])).tolist():
            for a, b in ((node, other), (other, node)):
                if pdag[b, a] and pdag[a, b] and _follows(a, b, arrows, pdag[a] & pdag[:, a], apart):
                    orient(a, np.array([b]))
    return pdag


def _follows(a: int, b: int, arrows: np.ndarray, lines: np.ndarray, apart: np.ndarray) -> bool:
    into_b = arrows[:, b]
    return bool(
        (arrows[:, a] & apart[b]).any()
        or (arrows[a] & into_b).any()
        or apart[np.ix_(lines & into_b, lines & into_b)].any()
        or arrows[np.ix_(lines & apart[b], into_b & ~apart[a])].any()
    )


def added_arrows(pattern: np.ndarray, pdag: np.ndarray) -> frozenset[Edge]:
    return frozenset(edges(arrows_of(pdag) & pattern.T))
