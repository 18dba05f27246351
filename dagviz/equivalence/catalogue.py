"""Distinct members as arrays, to sort, filter and page through. Plain numpy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, permutations
from math import factorial

import numpy as np

from dagviz.equivalence.equivalence_class import EquivalenceClass, regressions_of
from dagviz.errors import check_integer, check_size
from dagviz.graphs.dag import Parents, to_parents
from dagviz.models.linear import LinearSEM, generator

MAX_CATALOGUE_VARIABLES = 9
MAX_SAMPLED_ORDERS = 100_000
_WIDEST_MASK = 62
_NUMBERS_PER_BATCH = 4_000_000


@dataclass(frozen=True, eq=False)
class Catalogue:
    """One row for each distinct member: fewest edges first, then by their first order."""

    parents: np.ndarray
    """Members × p bit masks: bit i of entry j is set for i → j. Python integers if p > 62."""
    edge_counts: np.ndarray
    order_counts: np.ndarray
    """How many of the `total_orders` give each member."""
    orders: np.ndarray
    """Members × p: one order that gives each."""
    l1_norms: np.ndarray
    total_noise: np.ndarray
    """The sum of the noise variances: twice the least-squares loss."""
    sampled: bool
    total_orders: int
    """The orders looked at: p!, or the size of the sample."""
    _eq: EquivalenceClass = field(repr=False)

    def __len__(self) -> int:
        return len(self.parents)

    def weights(self) -> np.ndarray:
        """Members × p × p."""
        if self.sampled:
            return np.concatenate([weights for weights, _ in _in_batches(self._eq, self.orders)])
        incoming = _all_regressions(self._eq)[0]
        return incoming[np.arange(len(incoming)), _sets_before(self.orders)].transpose(0, 2, 1)

    def sem(self, i: int) -> LinearSEM:
        return self._eq.member(self.orders[i].tolist())


def catalogue(eq: EquivalenceClass) -> Catalogue:
    """All distinct members."""
    p = len(eq.names)
    check_size(p, MAX_CATALOGUE_VARIABLES, "Listing all members")
    incoming, noise = _all_regressions(eq)
    present, nodes = incoming != 0, np.arange(p)
    orders = np.fromiter(chain.from_iterable(permutations(range(p))), np.int8).reshape(-1, p)
    before = _sets_before(orders)
    # A graph is a number in base 3, with a digit for each pair of nodes: 3³⁶ fits in 64 bits.
    digits = np.zeros((p, p), np.int64)
    digits[np.triu_indices(p, 1)] = 3 ** np.arange(p * (p - 1) // 2)
    codes = (present * (digits + 2 * digits.T)[:, None, :]).sum(axis=2)
    _, first, counts = np.unique(codes[nodes, before].sum(axis=1), return_index=True, return_counts=True)
    edge_counts = present.sum(axis=2)[nodes, before[first]].sum(axis=1)
    rank = np.lexsort((first, edge_counts))
    families = nodes, before[first[rank]]
    return Catalogue(
        parents=(present @ (1 << nodes))[families],
        edge_counts=edge_counts[rank],
        order_counts=counts[rank],
        orders=orders[first[rank]].astype(int),
        l1_norms=np.abs(incoming).sum(axis=2)[families].sum(axis=1),
        total_noise=noise[families].sum(axis=1),
        sampled=False,
        total_orders=factorial(p),
        _eq=eq,
    )


def sample_catalogue(
    eq: EquivalenceClass, count: int, seed: int = 0, chosen: Sequence[Sequence[int]] = ()
) -> Catalogue:
    """The distinct members of `count` orders, drawn uniformly and with replacement.

    The members of the `chosen` orders join them, and add nothing to the counts of orders.
    """
    p = len(eq.names)
    count = check_integer(count, "The number of orders", 1, MAX_SAMPLED_ORDERS)
    orders = generator(seed, stream=2).permuted(np.tile(np.arange(p), (count, 1)), axis=1)
    orders = np.concatenate([orders, np.array(chosen, dtype=int).reshape(-1, p)])
    graphs: list[Parents] = []
    measures = []
    for weights, noise in _in_batches(eq, orders):
        graphs += _all_parents(weights)
        sums = (weights != 0).sum(axis=(1, 2)), np.abs(weights).sum(axis=(1, 2)), noise.sum(axis=1)
        measures.append(np.array(sums))
    edge_counts, l1_norms, total_noise = np.concatenate(measures, axis=1)
    first_rows: dict[Parents, int] = {}
    firsts = [first_rows.setdefault(graph, row) for row, graph in enumerate(graphs)]
    rows = sorted(first_rows.values(), key=edge_counts.__getitem__)
    return Catalogue(
        parents=np.array([graphs[row] for row in rows], dtype=np.int64 if p <= _WIDEST_MASK else object),
        edge_counts=edge_counts[rows].astype(int),
        order_counts=np.bincount(firsts[:count], minlength=len(orders))[rows],
        orders=orders[rows],
        l1_norms=l1_norms[rows],
        total_noise=total_noise[rows],
        sampled=True,
        total_orders=count,
        _eq=eq,
    )


def affordable_catalogue(
    eq: EquivalenceClass, seed: int = 0, chosen: Sequence[Sequence[int]] = ()
) -> Catalogue:
    """All members while they can be listed, and beyond that those of as many orders as take a moment."""
    p = len(eq.names)
    if p <= MAX_CATALOGUE_VARIABLES:
        return catalogue(eq)
    return sample_catalogue(eq, min(max(30_000_000 // p**3, 4), 2000), seed, chosen)


def _all_parents(weights: np.ndarray) -> Iterator[Parents]:
    if (p := weights.shape[1]) > _WIDEST_MASK:
        return map(to_parents, weights)
    return map(tuple, ((1 << np.arange(p)) @ (weights != 0)).tolist())


def _in_batches(eq: EquivalenceClass, orders: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    size = max(1, _NUMBERS_PER_BATCH // len(eq.names) ** 3)
    return (regressions_of(eq).along(orders[start : start + size]) for start in range(0, len(orders), size))


def _all_regressions(eq: EquivalenceClass) -> tuple[np.ndarray, np.ndarray]:
    """At [j, S]: the weights into j, and its noise variance, when just the set S comes before it."""
    p = len(eq.names)
    inside = np.arange(1 << p)[:, None] >> np.arange(p) & 1
    sets, children = np.nonzero(inside == 0)
    rows = np.arange(len(sets))
    stage = 2 - 2 * inside[sets]
    stage[rows, children] = 1
    weights, variances = regressions_of(eq).along(np.argsort(stage, axis=1, kind="stable"))
    incoming, noise = np.zeros((p, 1 << p, p)), np.zeros((p, 1 << p))
    incoming[children, sets], noise[children, sets] = weights[rows, :, children], variances[rows, children]
    return incoming, noise


def _sets_before(orders: np.ndarray) -> np.ndarray:
    """For each order and variable, the mask of the variables before it."""
    singles = 1 << orders.astype(np.int16)
    before = np.empty_like(singles)
    np.put_along_axis(before, orders, np.cumsum(singles, axis=1, dtype=np.int16) - singles, axis=1)
    return before
