"""Every test of independence on a few variables, at once.

Each array is indexed by [given, first, second], where bit k of `given` says whether variable k is given.
"""

from collections.abc import Iterable

import numpy as np
from scipy import special

LEVEL = 0.01


def mask_of(given: Iterable[int]) -> int:
    return sum(1 << node for node in given)


def is_given(p: int) -> np.ndarray:
    """Indexed by [given, variable]."""
    return np.arange(2**p)[:, None] >> np.arange(p) & 1 > 0


def askable(p: int) -> np.ndarray:
    """A test takes two different variables, and neither is given."""
    free = ~is_given(p)
    return free[:, :, None] & free[:, None, :] & ~np.eye(p, dtype=bool)


def partial_correlations(covariance: np.ndarray) -> np.ndarray:
    """Zero where there is no test."""
    p, left = len(covariance), covariance[None]
    for node in range(p):
        shared = left[:, node]
        explained = shared[:, :, None] * shared[:, None, :] / shared[:, node, None, None]
        left = np.concatenate([left, left - explained])
    scales = np.sqrt(np.where(is_given(p), 1, np.diagonal(left, axis1=1, axis2=2)))
    return np.where(askable(p), left / (scales[:, :, None] * scales[:, None, :]), 0)


def critical_correlations(p: int, n: int) -> np.ndarray:
    """The size above which the t test on n rows says "dependent"."""
    by_size = np.sqrt(1 - special.betaincinv((n - np.arange(p + 1) - 2) / 2, 0.5, LEVEL))
    return by_size[is_given(p).sum(axis=1), None, None]


def separations(dag: np.ndarray) -> np.ndarray:
    """d-separation. An open walk is a chain of treks that pass no given variable, and meet at given ones."""
    given = is_given(len(dag))
    down = _closure(dag & ~given[:, :, None])
    treks = down.transpose(0, 2, 1) @ down
    return askable(len(dag)) & (_closure(treks * given[:, None, :]) @ treks == 0)


def _closure(steps: np.ndarray) -> np.ndarray:
    """1 where any number of steps lead, and otherwise 0."""
    reached = (steps > 0) + np.eye(p := steps.shape[-1])
    for _ in range((p - 1).bit_length()):
        reached = np.minimum(reached @ reached, 1)
    return reached
