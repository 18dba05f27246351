"""A solver's frames, kept small, and put in the form that the browser's player draws."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from dagviz.graphs.dag import break_cycles, to_parents
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import default_price
from dagviz.solvers.result import Frame

_MOST_WEIGHTS = 1500
# The player's grid shows no weight below this, and its graph only those that pass the threshold.
_FAINTEST = 0.002
_MOST_REMEMBERED_BYTES = 200_000


class Still(NamedTuple):
    """A frame with only its strongest weights, as flat indices and values."""

    frame: Frame
    cells: np.ndarray
    weights: np.ndarray
    thresholded: bool

    def threshold(self, chosen: float) -> float:
        return chosen if self.thresholded else 0


def still_of(frame: Frame, thresholded: bool) -> Still:
    flat = np.zeros(0) if frame.weights is None else frame.weights.ravel()
    cells = np.flatnonzero(flat)
    cells = cells[np.argsort(-np.abs(flat[cells]))[:_MOST_WEIGHTS]]
    return Still(replace(frame, weights=None), cells, flat[cells], thresholded)


class GraphScores:
    """The edge-count score of a frame's thresholded, cycle-free, refitted graph.

    Frames repeat each other's graphs, also from one λ to the next, so each is scored once.
    """

    def __init__(self, data: Covariance, required: np.ndarray | None = None):
        self._data, self._required = data, required
        self._scores: dict[bytes, float] = {}
        self._losses: dict[tuple[int, int], float] = {}

    def trim(self) -> None:
        if sum(map(len, self._scores)) + 100 * len(self._losses) > _MOST_REMEMBERED_BYTES:
            self._scores, self._losses = {}, {}

    def of(self, still: Still, threshold: float) -> float:
        if not still.thresholded:
            return self._refit(still, threshold)
        # The same edges in the same order of strength give the same graph.
        key = still.cells[np.abs(still.weights) >= threshold].tobytes()
        if key not in self._scores:
            self._scores[key] = self._refit(still, threshold)
        return self._scores[key]

    def _refit(self, still: Still, threshold: float) -> float:
        data, p = self._data, len(self._data.names)
        weights = np.zeros((p, p))
        weights.flat[still.cells] = np.where(np.abs(still.weights) >= threshold, still.weights, 0)
        if not still.thresholded:  # a method with no units, so the weakest edge of a cycle is judged in none
            weights *= data.scales[:, None] / data.scales
        if self._required is not None:
            weights[self._required] = 1
        dag = break_cycles(weights, self._required) != 0
        # From frame to frame most variables keep their parents, so each family is regressed once.
        families = list(enumerate(to_parents(dag)))
        if new := [node for node, parents in families if (node, parents) not in self._losses]:
            residuals = data.regress(dag & np.isin(np.arange(p), new))[1] / data.scales**2
            self._losses |= {families[node]: math.log(residuals[node]) / 2 for node in new}
        return sum(map(self._losses.__getitem__, families)) + default_price(data.n) * int(dag.sum())


class Replay:
    """Turns stills into the player's frames, each once, however often it is asked."""

    def __init__(self, scores: GraphScores | None, threshold: float):
        self._scores, self._threshold = scores, threshold
        self.frames: list[dict[str, Any]] = []
        if scores:
            scores.trim()

    def catch_up(self, stills: list[Still]) -> None:
        self.frames += map(self._convert, stills[len(self.frames) :])

    def _convert(self, still: Still) -> dict[str, Any]:
        frame = still.frame
        threshold = still.threshold(self._threshold)
        seen = np.abs(still.weights) >= min(_FAINTEST, threshold)
        weights = tuple(still.weights[seen].tolist())
        return {
            "phase": frame.phase,
            "score": _finite(frame.score),
            "loss": _finite(frame.loss),
            "h": _finite(frame.h),
            "lam": frame.lam,
            "delta": _finite(frame.delta),
            "threshold": threshold,
            "edgeCountScore": self._scores.of(still, threshold) if self._scores else None,
            "cells": still.cells[seen].tolist(),
            # As one text, since rounding each weight and then writing it as JSON takes far longer.
            "weights": "%.3g " * len(weights) % weights,
        }


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
