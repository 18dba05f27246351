"""Why a result differs from the true graph, in sentences."""

import numpy as np

from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import break_cycles
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import default_price, edge_count_score
from dagviz.solvers.result import DroppedEdge

_TIE = 1e-9
# Smaller weights are what the acyclicity term has crushed, not what the threshold took.
VISIBLE_WEIGHT = 1e-3


def lost_edges(dag: np.ndarray, dropped: tuple[DroppedEdge, ...], truth: np.ndarray) -> list[DroppedEdge]:
    """Edges of the true skeleton that the solver had, and that the threshold took away."""
    missing = ((truth != 0) | (truth.T != 0)) & (dag == 0) & (dag.T == 0)
    return [
        edge
        for edge in dropped
        if edge.reason == "threshold"
        and missing[edge.source, edge.target]
        and abs(edge.weight) >= VISIBLE_WEIGHT
    ]


def why_wrong(
    data: Covariance, truth: np.ndarray, dag: np.ndarray, score: str, dropped: tuple[DroppedEdge, ...] = ()
) -> list[str]:
    """The causes, or none if the CPDAG is right.

    `score` is what was minimised: "least squares", "likelihood", "edge count", or (globally) "quasi-MCP".
    """
    pattern = cpdag(truth)
    if np.array_equal(cpdag(dag), pattern):
        return []
    reasons = []
    if lost := lost_edges(dag, dropped, truth):
        reasons.append(f"Lost to the threshold: {len(lost)} of the true edges.")
        restored = dag.copy()
        for edge in lost:
            restored[edge.source, edge.target] = edge.weight
        dag = break_cycles(restored)
        if np.array_equal(cpdag(dag), pattern):
            return reasons
    lead = edge_count_score(data, dag) - edge_count_score(data, truth)
    in_edges = abs(lead) / default_price(data.n)
    margin = f"{abs(lead):.2g}, the price of {in_edges:,.{1 if in_edges < 10 else 0}f} edges"
    if abs(lead) <= _TIE:
        return [*reasons, "This graph ties with the truth: the score cannot tell them apart."]
    if lead < 0:
        return [
            *reasons,
            "Too little data, or a truth that is unfaithful or not linear: the truth scores worse, by "
            f"{margin}.",
        ]
    if score == "least squares" and data.regress(dag)[1].sum() < data.regress(truth)[1].sum():
        return [
            *reasons,
            "The wrong score: in these units, least squares itself prefers this graph to the truth.",
        ]
    if score == "quasi-MCP":
        return [
            *reasons,
            f"λ and δ are not small enough: by edge count the truth scores better, by {margin}.",
        ]
    return [*reasons, f"A stuck search: the truth scores better, by {margin}."]
