"""Whether a pair (λ, δ) is small enough, in words: three separate questions, each asked of one scaling."""

from typing import NamedTuple

import numpy as np

from dagviz.figures.style import number
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import certificate_bound
from dagviz.scores.guarantees import removed_edges

_NAMED_EDGES = 2


class Verdict(NamedTuple):
    holds: bool | None
    """None if it cannot be told."""
    text: str


def tau_verdict(tau: float, delta: float) -> Verdict:
    if np.isinf(tau):
        return Verdict(True, "No edges, so every δ is below τ")
    if delta < tau:
        return Verdict(True, f"δ is below τ = {number(tau)}")
    return Verdict(False, f"δ is past τ = {number(tau)}: no guarantee")


def price_verdict(population: Covariance, dag: np.ndarray, lam: float, delta: float) -> Verdict:
    names = population.names
    edges = [f"{names[i]} → {names[j]}" for i, j in removed_edges(population, dag, lam, delta)]
    if not edges:
        return Verdict(True, "Every true edge is worth its price" if dag.any() else "No true edge to remove")
    more = f" and {len(edges) - _NAMED_EDGES} more" if len(edges) > _NAMED_EDGES else ""
    return Verdict(False, f"The price removes {', '.join(edges[:_NAMED_EDGES])}{more}")


def certificate_verdict(data: Covariance, lam: float, delta: float) -> Verdict:
    ratio, bound = lam / delta, certificate_bound(data)
    if ratio > bound:
        return Verdict(True, f"Certified: λ/δ = {number(ratio)} > {number(bound)}")
    return Verdict(False, f"Not certified: λ/δ = {number(ratio)} ≤ {number(bound)}")
