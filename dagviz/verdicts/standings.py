"""A scoreboard whose winners are those of all members, also where the members are too many to list."""

from dataclasses import replace

import numpy as np

from dagviz.equivalence.catalogue import MAX_CATALOGUE_VARIABLES, Catalogue, affordable_catalogue
from dagviz.equivalence.scoreboard import CRITERIA, Scoreboard, Winners, scoreboard
from dagviz.graphs.dag import topological_order
from dagviz.scores.penalties import edge_price
from dagviz.verdicts.distribution import MOST_WINNERS, NO_TEST, Distribution, Zeros


def listed_members(distribution: Distribution, zeros: Zeros = NO_TEST, seed: int = 0) -> Catalogue:
    """All members or, where they are too many, E_min's beside those of random orders."""
    partial = len(distribution.data.names) > MAX_CATALOGUE_VARIABLES
    found = distribution.best_orders("edges", zeros=zeros) if partial and distribution.searchable else []
    return affordable_catalogue(distribution.members(zeros), seed, found + _true_order(distribution))


def standings(
    distribution: Distribution, members: Catalogue, lam: float, delta: float, seed: int = 0
) -> Scoreboard:
    """`members` are the `listed_members`."""
    if not (members.sampled and distribution.searchable):
        return scoreboard(members, distribution.data, distribution.truth, lam, delta)
    eq = distribution.members()
    best = {key: distribution.best_orders(key, delta * (key == "quasi-mcp")) for key in CRITERIA}
    orders = [order for found in best.values() for order in found] + _true_order(distribution)
    board = scoreboard(
        affordable_catalogue(eq, seed, orders), distribution.data, distribution.truth, lam, delta
    )
    proven = {key: board.listed_winners(key)._replace(exact=len(best[key]) <= MOST_WINNERS) for key in best}
    if distribution.scope == "population" and not proven["edges"].exact:
        # Whole Markov classes are counted without listing them.
        found = distribution.comparison()
        proven["edges"] = Winners(found.n_both + found.n_minimal_only, found.n_both, found.counts_exact)
        full_price = edge_price(lam, delta) * eq.min_edges
        if np.isclose(board.scores["quasi-mcp"].min(), full_price, rtol=1e-10, atol=0):
            proven["quasi-mcp"] = proven["edges"]
    return replace(board, proven=proven)


def _true_order(distribution: Distribution) -> list[list[int]]:
    return [] if distribution.truth is None else [list(topological_order(distribution.truth))]
