"""A pair (λ, δ) that is as small as the theorems need, for this very model.

Under the certificate, quasi-MCP is the edge-count score at the price λδ/2. No graph fits the population
better than a member, so E_min wins just when no sparser graph saves more in price than it loses in fit.
"""

import math
from typing import NamedTuple

import numpy as np

from dagviz.errors import InputError
from dagviz.models.covariance import SCALINGS
from dagviz.scores.edge_count import certificate_bound, default_price, edge_count_score, small_enough_pair
from dagviz.solvers.monitor import UNWATCHED, Monitor
from dagviz.verdicts.account import Account
from dagviz.verdicts.distribution import Population

# Ten times the gap within which the searches take two scores for a tie.
_LEAST_PRICE = 1e-9


class SmallEnough(NamedTuple):
    lam: float
    delta: float
    obstacle: str | None
    """Why the pair is only certified, at the default price. If None, its population optimum is E_min."""
    holds_on_sample: bool | None = None
    rows_needed: float | None = None
    """Roughly the n at which noise stops buying edges at this price, if the price is under BIC's."""


def small_enough(account: Account, monitor: Monitor = UNWATCHED) -> SmallEnough:
    sample = account.sample
    fallback = small_enough_pair(sample.data)
    if account.study.confounded:
        return SmallEnough(*fallback, "With a hidden common cause, no λ and δ can find the true graph.")
    if account.study.sem is None:
        return SmallEnough(
            *fallback, "No linear model is known for these data, so its simplest graphs are not known either."
        )
    population, usual = account.population, default_price(sample.data.n)
    if not account.has_target:
        return SmallEnough(
            *fallback,
            "The simplest graphs cannot be found: the model is too large, or its weights too extreme.",
        )
    price = _highest_price(population, 2 * usual, monitor) / 2
    if price < _LEAST_PRICE:
        return SmallEnough(
            *fallback, "One edge of the simplest graphs is so weak that rounding error hides it."
        )
    bounds = [
        certificate_bound(distribution.scaled(way))
        for distribution in (population, sample)
        for way in SCALINGS
    ]
    delta = min(math.sqrt(price / (2 * max(*bounds, 1))), min(population.taus.values()) / 2)
    lam = 2 * price / delta
    if delta < 1e-30 or lam > 1e30:
        raise InputError(
            "For this model δ would have to be under 1e-30, which is too small to compute with. "
            "Make the weights less extreme on the Build page."
        )
    holds = account.outcome(sample, lam, delta, "raw", monitor).minimal
    return SmallEnough(lam, delta, None, holds, _rows_for(price) if price < usual / 2 else None)


def _highest_price(population: Population, price: float, monitor: Monitor) -> float:
    """The price, lowered until no graph with fewer edges than E_min wins: Dinkelbach's iteration."""
    data, fewest = population.data, population.members().min_edges
    perfect = np.linalg.slogdet(data.correlation)[1] / 2
    while price >= _LEAST_PRICE:
        dag = population.edge_count_optimum(price, monitor).weights != 0
        if dag.sum() >= fewest:
            break
        # Just under the price at which this graph ties with E_min.
        price = 0.99 * min(price, float(edge_count_score(data, dag, 0) - perfect) / int(fewest - dag.sum()))
    return price


def _rows_for(price: float) -> float:
    """The n whose default price, log(n)/n, is this one."""
    rows = 3 / price
    for _ in range(20):
        rows = math.log(rows) / price
    return rows
