"""Areas to touch round small marks: as large as a finger, and never over one another."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

TARGET_RADIUS = 22
_RIM = TARGET_RADIUS * np.exp(2j * np.pi * np.arange(12) / 12)


def touch_areas(centres: Sequence[complex]) -> list[list[complex]]:
    """The corners of a disc round each centre, less what lies nearer to another centre."""
    points, areas = np.array(centres), []
    for centre in centres:
        corners, distances = (centre + _RIM).tolist(), np.abs(points - centre)
        for rival in points[(distances > 0) & (distances < 2 * TARGET_RADIUS)].tolist():
            corners = _nearer_part(corners, centre, rival)
        areas.append(corners)
    return areas


def _nearer_part(corners: list[complex], centre: complex, rival: complex) -> list[complex]:
    def beyond(point: complex) -> float:
        return ((point - centre) / (rival - centre)).real - 0.5

    kept = []
    for a, b in pairwise([*corners, corners[0]]):
        if beyond(a) <= 0:
            kept.append(a)
        if beyond(a) * beyond(b) < 0:
            kept.append(a + (b - a) * beyond(a) / (beyond(a) - beyond(b)))
    return kept
