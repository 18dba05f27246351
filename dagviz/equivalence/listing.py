"""Sorting, filtering, counting and tabulating a catalogue's members."""

from collections.abc import Iterator, Sequence

import numpy as np

from dagviz.equivalence.catalogue import Catalogue
from dagviz.graphs.dag import bits

SORTS = {
    "fewest": "Fewest edges first",
    "most": "Most edges first",
    "orders": "Most orders first",
    "l1": "Smallest weights (ℓ1) first",
    "noise": "Least total noise first",
}


def select_rows(
    members: Catalogue,
    sort: str = "fewest",
    edge_count: int | None = None,
    having: Sequence[tuple[int, int]] = (),
    lacking: Sequence[tuple[int, int]] = (),
) -> np.ndarray:
    """The rows that pass the filters, sorted. Edges are (source, target)."""
    kept = np.full(len(members), True) if edge_count is None else members.edge_counts == edge_count
    for wanted, chosen in ((1, having), (0, lacking)):
        for source, target in chosen:
            kept &= (members.parents[:, target] >> source & 1) == wanted
    keys = {
        "fewest": members.edge_counts,
        "most": -members.edge_counts,
        "orders": -members.order_counts,
        "l1": members.l1_norms,
        "noise": members.total_noise,
    }
    rows = np.flatnonzero(kept)
    return rows[np.argsort(keys[sort][rows], kind="stable")]


def orders_by_edge_count(members: Catalogue) -> dict[int, int]:
    totals = np.bincount(members.edge_counts, members.order_counts)
    return {edges: int(total) for edges, total in enumerate(totals) if total}


def table_header(members: Catalogue, names: Sequence[str]) -> list[str]:
    orders = "sampled orders" if members.sampled else "orders"
    families = [f"{what} {name}" for name in names for what in ("weights into", "noise variance of")]
    return ["edges", orders, "one order", "l1 norm", "total noise", *families]


def table_rows(members: Catalogue, rows: np.ndarray, names: Sequence[str]) -> Iterator[list[object]]:
    # Hundreds of thousands of members share a few thousand regressions, so each is written once.
    written: dict[tuple[int, int], tuple[str, float]] = {}
    for row in rows.tolist():
        families = list(enumerate(members.parents[row].tolist()))
        if new := [family for family in families if family not in written]:
            member = members.sem(row)
            for child, mask in new:
                incoming = member.weights[:, child]
                weights = "; ".join(f"{names[i]}: {incoming[i]:.6g}" for i in bits(mask))
                written[child, mask] = weights, float(f"{member.noise_variances[child]:.6g}")
        yield [
            int(members.edge_counts[row]),
            int(members.order_counts[row]),
            " < ".join(names[i] for i in members.orders[row].tolist()),
            float(members.l1_norms[row]),
            float(members.total_noise[row]),
            *(cell for family in families for cell in written[family]),
        ]
