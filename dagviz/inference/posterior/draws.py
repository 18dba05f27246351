"""DAGs drawn from a posterior, and the class of each."""

from typing import NamedTuple

import numpy as np

from dagviz.jit import kernel


class Draws(NamedTuple):
    parents: np.ndarray
    """[draw, j] holds j's parents as bits, eight to a byte. Variable k here is order[k] of the data."""
    order: np.ndarray
    """The data decide it, so the order of their columns cannot change a draw."""
    log_total: float | None = None
    """Of the weights of all DAGs, if they were summed."""
    chains: int = 1
    """The draws are those of each chain in turn, in equal numbers."""

    def by_column(self, matrix: np.ndarray) -> np.ndarray:
        """A matrix on these variables, in the data's own order."""
        places = np.argsort(self.order)
        return matrix[np.ix_(places, places)]

    def graph(self, bits: np.ndarray) -> np.ndarray:
        """One draw or one pattern, with [i, j] for i → j in the data's own order."""
        return self.by_column(np.unpackbits(bits, axis=1, count=len(bits), bitorder="little").T.astype(bool))


def packed(parents: np.ndarray) -> np.ndarray:
    return np.packbits(parents.astype(bool), axis=-1, bitorder="little")


@kernel
def has(bits: np.ndarray, i: int) -> bool:
    return bool(bits[i >> 3] >> (i & 7) & 1)


@kernel
def _follows(a: int, b: int, arrow: np.ndarray, joined: np.ndarray) -> bool:
    """Meek's rules for the line a — b, as graphs/meek.py numbers them."""
    p = len(arrow)
    for c in range(p):
        if (arrow[c, a] and not joined[c, b]) or (arrow[a, c] and arrow[c, b]):
            return True
    for d in range(p):
        if arrow[d, b] and joined[a, d]:
            for c in range(p):
                if joined[a, c] and not (arrow[a, c] or arrow[c, a]) and c != b and c != d:
                    third = arrow[c, b] and not (joined[c, d] or arrow[a, d] or arrow[d, a])
                    if third or (arrow[c, d] and not joined[c, b]):
                        return True
    return False


@kernel
def classify(parents: np.ndarray, settled: np.ndarray, patterns: np.ndarray) -> np.ndarray:
    """Write each draw's class into `patterns`, which starts as a copy of `parents`.

    An edge i → j is an arrow anyway where settled[i, j]. Returns how often each edge is an arrow, and a line.
    """
    p = len(settled)
    counts, joined, arrow = np.zeros((2, p, p)), np.empty((p, p), np.bool_), np.empty((p, p), np.bool_)
    tails, heads = np.empty(p * p, np.int64), np.empty(p * p, np.int64)
    for draw in range(len(parents)):
        joined[:], arrow[:], size = False, False, 0
        for j in range(p):
            for i in range(p):
                if parents[draw, j, i >> 3] >> (i & 7) & 1:
                    joined[i, j] = joined[j, i] = True
                    tails[size], heads[size], arrow[i, j] = i, j, settled[i, j]
                    size += 1
        for edge in range(size):
            other = edge + 1
            while other < size and heads[other] == heads[edge]:
                if not joined[tails[edge], tails[other]]:
                    arrow[tails[edge], heads[edge]] = arrow[tails[other], heads[edge]] = True
                other += 1
        growing = True
        while growing:
            growing = False
            for edge in range(size):
                i, j = tails[edge], heads[edge]
                if not arrow[i, j] and _follows(i, j, arrow, joined):
                    arrow[i, j] = growing = True
        for edge in range(size):
            i, j = tails[edge], heads[edge]
            counts[0 if arrow[i, j] else 1, i, j] += 1
            if not arrow[i, j]:
                patterns[draw, i, j >> 3] |= 1 << (j & 7)
    return counts
