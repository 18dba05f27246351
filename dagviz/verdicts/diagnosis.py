"""Why a result differs from the true graph, in sentences.

A search is called stuck only on the evidence of a better graph that it was allowed to return.
"""

from itertools import islice
from typing import NamedTuple

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import break_cycles, edges
from dagviz.graphs.markov import markov_class
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import default_price, edge_count_score, quasi_mcp_score
from dagviz.solvers.result import VISIBLE_WEIGHT, DroppedEdge
from dagviz.words import count

_TIE = 1e-9
_MOST_EQUIVALENTS = 2000


class Evidence(NamedTuple):
    """What else is known of the study. Each part narrows the causes."""

    constraints: Constraints | None = None
    population: Covariance | None = None
    """The one that the data were drawn from."""
    best: np.ndarray | None = None
    """The best graph known by the edge-count score, under the constraints."""
    pair: tuple[float, float] | None = None
    """λ and δ."""
    optimum: np.ndarray | None = None
    """The quasi-MCP optimum of these data at that pair."""
    pair_suits_population: bool | None = None
    """Whether the population's optimum at that pair is in E_min."""
    truth_is_class: bool = False
    """Whether the truth is only one DAG that stands for a CPDAG."""
    confounded: bool = False
    """Whether two variables share a hidden cause."""


NO_EVIDENCE = Evidence()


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


def conflict(
    truth: np.ndarray, constraints: Constraints | None, names: tuple[str, ...], is_class: bool = False
) -> str | None:
    """A sentence if the constraints bar the true graph, and every equivalent one that is tried."""
    if constraints is None or any(map(constraints.admit, islice(markov_class(truth), _MOST_EQUIVALENTS))):
        return None
    present = truth != 0
    clashes = [f"forbids {names[i]} → {names[j]}" for i, j in edges(present & ~constraints.allowed)]
    clashes += [f"requires {names[i]} → {names[j]}" for i, j in edges(constraints.required & ~present)]
    more = f", with {len(clashes) - 2} more such rules" if len(clashes) > 2 else ""
    barred = "the reference's class: in one of its DAGs," if is_class else "the reference graph:"
    return f"Your knowledge rules out {barred} it {' and '.join(clashes[:2])}{more}."


def why_wrong(
    data: Covariance,
    truth: np.ndarray,
    dag: np.ndarray,
    score: str,
    dropped: tuple[DroppedEdge, ...] = (),
    evidence: Evidence = NO_EVIDENCE,
) -> list[str]:
    """The causes, or none if the CPDAG is right.

    `score` is what was minimised: "least squares", "likelihood", "edge count", or (globally) "quasi-MCP".
    """
    pattern = cpdag(truth)
    if np.array_equal(cpdag(dag), pattern):
        return []
    reasons = []
    if lost := lost_edges(dag, dropped, truth):
        reasons.append(
            f"The threshold removed {count(len(lost), 'true edge')} that the solver had found. "
            "Try a lower threshold."
        )
        restored = dag.copy()
        for edge in lost:
            restored[edge.source, edge.target] = edge.weight
        dag = break_cycles(restored)
        if np.array_equal(cpdag(dag), pattern):
            return reasons
    if clash := conflict(truth, evidence.constraints, data.names, evidence.truth_is_class):
        reasons.append(clash)
        if evidence.best is None or score == "quasi-MCP" or _lead(data, dag, evidence.best) <= _TIE:
            return reasons
        return [*reasons, _beaten(data, dag, score, evidence, evidence.best, "the best allowed graph")]
    if evidence.confounded and _lead(data, dag, truth) <= _TIE:
        return [
            *reasons,
            "The graph to compare with has a hidden common cause, which no DAG on these variables can show. "
            "This graph makes up for it with other edges, and more rows will not change that.",
        ]
    if score == "quasi-MCP" and data.n and evidence.pair_suits_population:
        if evidence.population and _lead(evidence.population, dag, truth) <= _TIE:
            return [*reasons, _not_beaten(data, truth, dag, evidence.population)]
        return [
            *reasons,
            (
                "Too little data. With endless data, these values of λ and δ would give a sparsest graph, "
                f"but {data.n:,} rows are not enough."
            ),
        ]
    if score == "quasi-MCP" and evidence.pair_suits_population is False:
        return [
            *reasons,
            (
                "λ and δ are too large. Even with endless data, "
                "their best graph would not be a sparsest one that fits exactly. Try Small enough."
            ),
        ]
    if _lead(data, dag, truth) <= _TIE:
        return [*reasons, _not_beaten(data, truth, dag, evidence.population)]
    return [*reasons, _beaten(data, dag, score, evidence, truth, "the true graph")]


def _lead(data: Covariance, dag: np.ndarray, rival: np.ndarray) -> float:
    """By how much the rival's edge-count score is better."""
    return edge_count_score(data, dag) - edge_count_score(data, rival)


def _margin(data: Covariance, lead: float) -> str:
    in_edges = abs(lead) / default_price(data.n)
    return f"{abs(lead):.2g}, which is the price of {in_edges:,.{1 if in_edges < 10 else 0}f} edges"


def _not_beaten(data: Covariance, truth: np.ndarray, dag: np.ndarray, population: Covariance | None) -> str:
    population = population if data.n else data
    if population and _lead(population, dag, truth) <= _TIE:
        return (
            "Even with endless data, this graph would score as well as the true one. The true model "
            "is unfaithful, or very nearly so: some of its effects cancel, or are too weak to see."
        )
    if abs(lead := _lead(data, dag, truth)) <= _TIE:
        return (
            "This graph and the true one have the same score on this sample, "
            "so no search could choose between them."
        )
    if population:
        return (
            f"Too little data. On this sample, the true graph scores worse by {_margin(data, lead)}. "
            "With endless data it would score better."
        )
    return (
        f"On this sample, the true graph scores worse by {_margin(data, lead)}. There may be too little "
        "data, or the true effects may cancel or not be linear."
    )


def _beaten(
    data: Covariance, dag: np.ndarray, score: str, evidence: Evidence, rival: np.ndarray, name: str
) -> str:
    """Why a method returned a graph whose edge-count score the rival beats."""
    margin = _margin(data, _lead(data, dag, rival))
    better = f"At a fixed price for each edge, {name} scores better by {margin}."
    if score == "least squares" and data.regress(dag)[1].sum() < data.regress(rival)[1].sum():
        return f"The score is at fault. In these units, least squares itself prefers this graph to {name}."
    if score == "quasi-MCP" or (score == "likelihood" and _pair_prefers(data, dag, rival, evidence)):
        return f"These values of λ and δ prefer the wrong graph. {better}"
    return f"The search got stuck. {better}"


def _pair_prefers(data: Covariance, dag: np.ndarray, rival: np.ndarray, evidence: Evidence) -> bool:
    if evidence.optimum is not None and np.array_equal(cpdag(dag), cpdag(evidence.optimum)):
        return True
    if evidence.pair is None:
        return False
    fits = dag.astype(float), data.regress(dag)[0], data.regress(rival)[0]
    own, refit, rivals = (quasi_mcp_score(data, weights, *evidence.pair) for weights in fits)
    return min(own, refit) < rivals - _TIE
