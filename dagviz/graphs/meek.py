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


def with_knowledge(pattern: np.ndarray, constraints: Constraints) -> np.ndarray:
    """A CPDAG with the arrows on which its members agree, of those that the constraints admit."""
    barred = ~constraints.allowed | constraints.required.T
    return closed(pattern & ~(pattern.T & barred & ~barred.T))


def closed(pattern: np.ndarray) -> np.ndarray:
    pdag, apart = pattern.copy(), ~(pattern | pattern.T | np.eye(len(pattern), dtype=bool))
    arrows, changed = pdag & ~pdag.T, True
    while changed:
        changed = False
        for a, b in edges(pdag & pdag.T):
            lines = pdag[a] & pdag[:, a]
            if lines[b] and _follows(a, b, arrows, lines, apart):
                pdag[b, a], arrows[a, b], changed = False, True, True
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
    return frozenset(edges(pdag & ~pdag.T & pattern.T))
