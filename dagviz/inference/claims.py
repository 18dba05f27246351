"""The independences that a graph claims, one for each missing edge, and their tests taken together."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from dagviz.graphs.ancestral import arrows_in
from dagviz.graphs.dag import topological_order
from dagviz.graphs.graph import Graph, among, member_of
from dagviz.graphs.hidden import mag
from dagviz.inference.ancestral_check import Regression, separations
from dagviz.inference.check_report import LEVEL


def member_by(graph: Graph, ranks: np.ndarray) -> np.ndarray:
    """One DAG of its class. `ranks` break the ties."""
    return member_of(among(graph, np.argsort(ranks).tolist()))[np.ix_(ranks, ranks)]


def depths(dag: np.ndarray) -> np.ndarray:
    """The length of the longest directed path into each node."""
    found = np.zeros(len(dag), dtype=int)
    for node in topological_order(dag):
        found[node] = found[dag[:, node]].max(initial=-1) + 1
    return found


def claims_of(graph: Graph, ranks: np.ndarray) -> list[Regression]:
    """In a DAG, each variable is independent of the earlier ones given its parents."""
    if graph.is_mixed:
        marks = mag(among(graph, np.argsort(ranks).tolist())).marks[np.ix_(ranks, ranks)]
        return separations(marks, np.lexsort((ranks, depths(arrows_in(marks)))))
    dag = member_by(graph, ranks)
    order = np.lexsort((ranks, depths(dag)))
    return [
        Regression(child, order[:place][~dag[order[:place], child]].tolist(), np.flatnonzero(into).tolist())
        for place, (child, into) in enumerate(zip(order.tolist(), dag.T[order], strict=True))
    ]


def tests_table(rows: Sequence[tuple[Any, ...]], size: str) -> pd.DataFrame:
    """Rows of first, second, given, `size` and p_value: the worst first, and with Holm's correction."""
    ordered = sorted(rows, key=lambda row: (row[-1], -abs(row[-2])))
    frame = pd.DataFrame(ordered, columns=["first", "second", "given", size, "p_value"])
    adjusted = np.maximum.accumulate(frame["p_value"].to_numpy(float) * np.arange(len(rows), 0, -1))
    return frame.assign(adjusted_p_value=adjusted.clip(max=1), rejected=adjusted < LEVEL)


def joint_p_value(p_values: Sequence[float]) -> float:
    """That all the claims hold, by Simes's rule (1986). The tests may depend on each other."""
    return float((np.sort(p_values) * len(p_values) / np.arange(1, len(p_values) + 1)).min(initial=1))
