"""What a pair (λ, δ) achieves, in words. Every page that judges a pair takes its sentences from here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dagviz.demonstrations import penalty_map
from dagviz.errors import InputError
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.metrics import shd
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import certificate_bound, proof_condition
from dagviz.scores.penalties import edge_price
from dagviz.solvers.monitor import UNWATCHED, Monitor
from dagviz.solvers.result import Result
from dagviz.verdicts.account import Account, Outcome
from dagviz.verdicts.distribution import Distribution
from dagviz.verdicts.small_enough import SmallEnough
from dagviz.words import count, listed, number

_NAMED_EDGES = 2
_LONGEST_LIST = 45
HEADLINES = {
    penalty_map.OptimumKind.MINIMAL: "The simplest graphs win",
    penalty_map.OptimumKind.SHRUNK: "The simplest graphs win, with shrunken weights",
    penalty_map.OptimumKind.TOO_SPARSE: "The penalty removes needed edges",
    penalty_map.OptimumKind.OTHER: "The winner is not one of the simplest graphs",
}
_UNPROVEN = "This is the best graph found, and a better one may exist."


class Verdict(NamedTuple):
    holds: bool | None
    """None if it cannot be told."""
    finding: str
    proven: bool = True
    """False if the finding rests on a search that may have missed the best graph."""

    @property
    def text(self) -> str:
        return self.finding if self.proven else f"{self.finding} {_UNPROVEN}"


def tau_verdict(tau: float, delta: float) -> Verdict:
    if np.isinf(tau):
        return Verdict(True, "There are no edges, so every δ is small enough.")
    if delta < tau:
        return Verdict(True, f"δ is below τ = {number(tau)}, as the paper's proofs need.")
    return Verdict(False, f"δ is past τ = {number(tau)}, so the paper's proofs do not apply.")


def certificate_verdict(data: Covariance, lam: float, delta: float) -> Verdict:
    bound = certificate_bound(data)
    return Verdict(bool(lam / delta > bound), proof_condition(lam, delta, bound))


def population_verdict(outcome: Outcome, names: Sequence[str]) -> Verdict:
    text = HEADLINES[outcome.verdict]
    if outcome.verdict == penalty_map.OptimumKind.TOO_SPARSE:
        lost = [f"{names[i]} → {names[j]}" for i, j in outcome.lost]
        more = [f"{len(lost) - _NAMED_EDGES} more"] if len(lost) > _NAMED_EDGES else []
        named = listed(lost[:_NAMED_EDGES] + more)
        text = (
            f"The penalty removes {named if len(named) <= _LONGEST_LIST else count(len(lost), 'true edge')}"
        )
    elif outcome.minimal and not outcome.in_mec:
        text += ", though some are not equivalent to the true graph"
    return Verdict(outcome.minimal, f"{text}.", outcome.certified)


def sample_verdict(outcome: Outcome, on_population: Outcome, n: int) -> Verdict:
    if outcome.minimal:
        luck = "" if on_population.minimal else ", but only by luck"
        return Verdict(True, f"One of the simplest graphs wins{luck}.", outcome.certified)
    spare = outcome.spare_edges
    miss = f"{count(abs(spare), 'edge')} too {'many' if spare > 0 else 'few'}" if spare else "the wrong edges"
    why = f", because {count(n, 'row')} are not enough" if on_population.minimal else ""
    return Verdict(False, f"The winner has {miss}{why}.", outcome.certified)


def pair_verdicts(
    account: Account, lam: float, delta: float, scaling: str, monitor: Monitor = UNWATCHED
) -> list[Verdict]:
    """On τ, on the population's optimum, and on the sample's. Needs `has_target`."""
    population, study = account.population, account.study
    ideal = account.outcome(population, lam, delta, scaling, monitor.part(0, 2))
    try:
        found = account.outcome(account.sample, lam, delta, scaling, monitor.part(1, 2))
        on_sample = sample_verdict(found, ideal, study.n)
    except InputError as error:
        on_sample = Verdict(None, str(error))
    return [tau_verdict(population.taus[scaling], delta), population_verdict(ideal, study.names), on_sample]


def pair_summary(account: Account, lam: float, delta: float, scaling: str, verdicts: list[Verdict]) -> str:
    """The `pair_verdicts`, as one answer with its caveat."""
    _, ideal, seen = verdicts
    text = "This page searches all graphs for the best score, which should go to a simple one. "
    text += f"With endless rows, {_continued(ideal.finding)} "
    text += seen.finding if seen.holds is None else f"On your sample, {_continued(seen.finding)}"
    bounds = [] if ideal.proven else [certificate_bound(account.population.scaled(scaling))]
    bounds += [] if seen.proven else [certificate_bound(account.sample.scaled(scaling))]
    if not bounds:
        return text
    return f"{text} {proof_condition(lam, delta, max(bounds))} “Small enough” lowers δ for you."


def _continued(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def population_sentence(outcome: Outcome, names: Sequence[str]) -> str:
    return f"On the population, at this λ and δ, {_continued(population_verdict(outcome, names).text)}"


def sample_sentence(optimum: Result, sample: Distribution) -> str:
    """For data with no known population."""
    allowed = " that your knowledge allows" if sample.knowledge else ""
    size = count(np.count_nonzero(optimum.weights), "edge")
    if sample.truth is not None:
        pairs = count(shd(optimum.cpdag, cpdag(sample.truth)), "pair")
        size += f", and differs from the reference graph on {pairs} of variables"
    caveat = "" if optimum.certified else f" {_UNPROVEN}"
    return f"On the sample, at this λ and δ, the best graph{allowed} has {size}.{caveat}"


def small_enough_sentence(found: SmallEnough, n: int) -> str:
    price = number(edge_price(found.lam, found.delta))
    if found.obstacle:
        return (
            f"{found.obstacle} So this pair only sets the usual price of {price} for an edge, and makes "
            "an exact search sure to find the best graph."
        )
    opening = f"At a price of {price} for an edge, the simplest graphs win on the population"
    if found.holds_on_sample:
        luck = f" With only {count(n, 'row')}, that took luck." if found.rows_needed else ""
        return f"{opening}, and one of them wins on this sample.{luck}"
    rows = found.rows_needed
    enough = f" False edges become rare at about {count(float(f'{rows:.1g}'), 'row')}." if rows else ""
    return f"{opening}, but this sample of {count(n, 'row')} is too small to find them.{enough}"
