"""All orders as a landscape: neighbours differ by one adjacent swap, and height is the edge count."""

from itertools import combinations, permutations
from statistics import fmean
from typing import NamedTuple

import networkx as nx

from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.errors import check_size

MAX_MAP_VARIABLES = 5
Order = tuple[int, ...]


class OrderMap(NamedTuple):
    edge_counts: dict[Order, int]
    swaps: list[tuple[Order, Order]]
    layers: list[list[Order]]
    """Layer k holds the orders that are k swaps from the first, so swaps join only successive layers."""
    minimal_regions: list[set[Order]]
    """Connected sets of orders with the fewest edges."""
    local_minima: list[set[Order]]
    """Connected sets of one higher edge count, from which every swap that leaves adds edges."""
    stalls: set[Order]
    """Orders above the minimum that no single swap improves, though level swaps may lead on down."""


def neighbours(order: Order) -> list[Order]:
    return [(*order[:k], order[k + 1], order[k], *order[k + 2 :]) for k in range(len(order) - 1)]


def order_map(eq: EquivalenceClass) -> OrderMap:
    check_size(len(eq.names), MAX_MAP_VARIABLES, "A map of all orders")
    orders = list(permutations(range(len(eq.names))))
    counts = {order: int((eq.member(order).weights != 0).sum()) for order in orders}
    swaps = [(order, other) for order in orders for other in neighbours(order) if order < other]
    level = nx.empty_graph(orders)
    level.add_edges_from((a, b) for a, b in swaps if counts[a] == counts[b])
    lowest = {order for order in orders if all(counts[other] >= counts[order] for other in neighbours(order))}
    floors = [plateau for plateau in nx.connected_components(level) if plateau <= lowest]
    fewest = min(counts.values())
    return OrderMap(
        counts,
        swaps,
        _layers(orders),
        [floor for floor in floors if counts[min(floor)] == fewest],
        [floor for floor in floors if counts[min(floor)] > fewest],
        {order for order in lowest if counts[order] > fewest},
    )


def _layers(orders: list[Order]) -> list[list[Order]]:
    by_swaps: dict[int, list[Order]] = {}
    for order in orders:
        by_swaps.setdefault(sum(a > b for a, b in combinations(order, 2)), []).append(order)
    layers = [by_swaps[k] for k in sorted(by_swaps)]
    place = {order: k - (len(layer) - 1) / 2 for layer in layers for k, order in enumerate(layer)}
    # Moving each order towards its neighbours shortens the links and untangles them.
    for layer in [*layers, *reversed(layers)] * 8:
        if len(layer) > 1:
            layer.sort(key=lambda order: fmean(place[other] for other in neighbours(order)))
            place.update({order: k - (len(layer) - 1) / 2 for k, order in enumerate(layer)})
    return layers
