"""What a pair (λ, δ) achieves, in words. Every page that judges a pair takes its sentences from here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dagviz.demonstrations import penalty_map
from dagviz.errors import InputError
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.metrics import shd
from dagviz.models.covariance import SCALINGS, Covariance
from dagviz.scores.edge_count import certificate_bound
from dagviz.scores.penalties import edge_price
from dagviz.solvers.monitor import UNWATCHED, Monitor
from dagviz.solvers.result import Result
from dagviz.verdicts.account import Account, Outcome
from dagviz.verdicts.distribution import Distribution
from dagviz.verdicts.small_enough import SmallEnough
from dagviz.words import count, number

_NAMED_EDGES = 2
_LONGEST_LIST = 45
HEADLINES = {
    penalty_map.OptimumKind.MINIMAL: "The optimum is E_min",
    penalty_map.OptimumKind.SHRUNK: "Graphs of E_min, but shrunken weights",
    penalty_map.OptimumKind.TOO_SPARSE: "The penalty removes needed edges",
    penalty_map.OptimumKind.OTHER: "A graph outside E_min wins",
}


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


def certificate_verdict(data: Covariance, lam: float, delta: float) -> Verdict:
    ratio, bound = lam / delta, certificate_bound(data)
    if ratio > bound:
        return Verdict(True, f"Certified: λ/δ = {number(ratio)} > {number(bound)}")
    return Verdict(False, f"Not certified: λ/δ = {number(ratio)} ≤ {number(bound)}")


def population_verdict(outcome: Outcome, names: Sequence[str]) -> Verdict:
    text = HEADLINES[outcome.verdict]
    if outcome.verdict == penalty_map.OptimumKind.TOO_SPARSE:
        lost = [f"{names[i]} → {names[j]}" for i, j in outcome.lost]
        more = f" and {len(lost) - _NAMED_EDGES} more" if len(lost) > _NAMED_EDGES else ""
        named = ", ".join(lost[:_NAMED_EDGES]) + more
        text = (
            f"The penalty removes {named if len(named) <= _LONGEST_LIST else count(len(lost), 'true edge')}"
        )
    elif outcome.minimal and not outcome.in_mec:
        text += ", beyond the true MEC"
    return Verdict(outcome.minimal, text + _proof(outcome))


def sample_verdict(outcome: Outcome, on_population: Outcome, n: int) -> Verdict:
    if outcome.minimal:
        return Verdict(
            True, f"A graph of E_min{'' if on_population.minimal else ', by luck'}{_proof(outcome)}"
        )
    spare = outcome.spare_edges
    miss = f"{count(abs(spare), 'edge')} too {'many' if spare > 0 else 'few'}" if spare else "other edges"
    text = f"n = {count(n)} is too small: {miss}" if on_population.minimal else miss.capitalize()
    return Verdict(False, text + _proof(outcome))


def pair_verdicts(
    account: Account, lam: float, delta: float, monitor: Monitor = UNWATCHED
) -> list[list[Verdict]]:
    """For each scaling: on τ, on the population's optimum, and on the sample's. Needs `has_target`."""
    population, study, rows = account.population, account.study, []
    for place, scaling in enumerate(SCALINGS):
        ideal = account.outcome(population, lam, delta, scaling, monitor.part(2 * place, 4))
        try:
            found = account.outcome(account.sample, lam, delta, scaling, monitor.part(2 * place + 1, 4))
            on_sample = sample_verdict(found, ideal, study.n)
        except InputError as error:
            on_sample = Verdict(None, str(error))
        rows.append(
            [tau_verdict(population.taus[scaling], delta), population_verdict(ideal, study.names), on_sample]
        )
    return rows


def _proof(outcome: Outcome) -> str:
    return " (best found)" if not outcome.certified else ""


def population_sentence(outcome: Outcome, names: Sequence[str]) -> str:
    text = population_verdict(outcome, names).text
    return f"On the population, over all DAGs at this λ and δ: {text[0].lower()}{text[1:]}."


def sample_sentence(optimum: Result, sample: Distribution) -> str:
    """For data with no known population."""
    rivals = "all DAGs that your knowledge allows" if sample.knowledge else "all DAGs"
    size = count(np.count_nonzero(optimum.weights), "edge")
    if sample.truth is not None:
        size += f", at SHD {shd(optimum.cpdag, cpdag(sample.truth))} from the reference graph"
    best = "optimum" if optimum.certified else "best found"
    return f"On the sample, over {rivals} at this λ and δ: the {best} has {size}."


def small_enough_sentence(found: SmallEnough, n: int) -> str:
    price = number(edge_price(found.lam, found.delta))
    if found.obstacle:
        return f"{found.obstacle} This pair is only certified on the sample, at the price log(n)/n = {price}."
    opening = f"At a price of {price} the population's optimum is E_min"
    if found.holds_on_sample:
        luck = " That took luck at this n." if found.rows_needed else ""
        return f"{opening}, and this sample's is one of its graphs.{luck}"
    rows = found.rows_needed
    enough = f" At this price false edges become rare near n = {count(float(f'{rows:.1g}'))}." if rows else ""
    return f"{opening}, but n = {count(n)} is too small for that to hold on this sample.{enough}"
