"""The arrows of a DAG that experiments on the true one refute."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from dagviz.graphs.dag import Edge, edges
from dagviz.graphs.meek import added_arrows, closed
from dagviz.graphs.members import members, one_member


def refuted_edges(dag: np.ndarray, truth: np.ndarray, targets: Sequence[int]) -> list[Edge]:
    """Setting one variable shows the direction of each edge at it."""
    return [(i, j) for i, j in edges(dag & truth.T) if i in targets or j in targets]


def refutation(edge: Edge, targets: Sequence[int], names: Sequence[str]) -> str:
    """What was seen against a refuted edge, to follow "Setting"."""
    i, j = edge
    return f"{names[i]} does not move {names[j]}" if i in targets else f"{names[j]} moves {names[i]}"


def telling_members(
    truth: np.ndarray, pdag: np.ndarray, essential: np.ndarray, most: int
) -> list[np.ndarray]:
    """At most that many DAGs of the class `pdag`, of which experiments leave only the class `essential`.

    The truth is first. Where there is room, a refuted DAG and a second surviving one are among them.
    Otherwise they are the class's first members, so that the pictures change little with the experiments.
    """
    first = list(islice(members(truth, pdag), most))
    refuted = [dag for dag in first if (dag & ~essential).any()]
    if not refuted and (learned := added_arrows(pdag, essential)):
        turned = pdag.copy()
        turned[min(learned)] = False
        refuted = [one_member(closed(turned))]
    rivals = [dag for dag in first[1:] if not (dag & ~essential).any()]
    rivals = rivals or list(islice(members(truth, essential), 1, 2))
    kept = list(dict.fromkeys(dag.tobytes() for dag in [truth, *refuted[:1], *rivals[:1], *first]))[:most]
    in_order = {dag.tobytes(): dag for dag in [*first, *refuted, *rivals]}
    return [dag for key, dag in in_order.items() if key in kept]
