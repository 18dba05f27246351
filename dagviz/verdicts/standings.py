"""A scoreboard whose winners are those of all members, also where the members are too many to list."""

from dataclasses import replace

import numpy as np

from dagviz.equivalence.catalogue import MAX_CATALOGUE_VARIABLES, Catalogue, affordable_catalogue
from dagviz.equivalence.scoreboard import CRITERIA, Scoreboard, Winners, scoreboard
from dagviz.graphs.dag import topological_order
from dagviz.scores.penalties import edge_price
from dagviz.verdicts.basis import MOST_WINNERS, NO_TEST, Basis, Zeros


def listed_members(basis: Basis, zeros: Zeros = NO_TEST, seed: int = 0) -> Catalogue:
    """All members or, where they are too many, E_min's beside those of random orders."""
    partial = len(basis.data.names) > MAX_CATALOGUE_VARIABLES
    found = basis.best_orders("edges", zeros=zeros) if partial and basis.searchable else []
    return affordable_catalogue(basis.members(zeros), seed, found + _true_order(basis))


def standings(basis: Basis, members: Catalogue, lam: float, delta: float, seed: int = 0) -> Scoreboard:
    """`members` are the `listed_members`."""
    if not (members.sampled and basis.searchable):
        return scoreboard(members, basis.data, basis.truth, lam, delta)
    eq = basis.members()
    best = {key: basis.best_orders(key, delta * (key == "quasi-mcp")) for key in CRITERIA}
    orders = [order for found in best.values() for order in found] + _true_order(basis)
    board = scoreboard(affordable_catalogue(eq, seed, orders), basis.data, basis.truth, lam, delta)
    proven = {key: board.listed_winners(key)._replace(exact=len(best[key]) <= MOST_WINNERS) for key in best}
    if basis.scope == "population" and not proven["edges"].exact:
        # Whole Markov classes are counted without listing them.
        found = basis.comparison()
        proven["edges"] = Winners(found.n_both + found.n_minimal_only, found.n_both, found.counts_exact)
        full_price = edge_price(lam, delta) * eq.min_edges
        if np.isclose(board.scores["quasi-mcp"].min(), full_price, rtol=1e-10, atol=0):
            proven["quasi-mcp"] = proven["edges"]
    return replace(board, proven=proven)


def _true_order(basis: Basis) -> list[list[int]]:
    return [] if basis.truth is None else [list(topological_order(basis.truth))]
