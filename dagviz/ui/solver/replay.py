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


class Replay:
    """Turns stills into the player's frames, each once, however often it is asked."""

    def __init__(self, p: int, data: Covariance | None, threshold: float, required: np.ndarray | None = None):
        self._p, self._data, self._threshold, self._required = p, data, threshold, required
        self._scores: dict[bytes, float] = {}
        self._losses: dict[tuple[int, int], float] = {}
        self.frames: list[dict[str, Any]] = []

    def catch_up(self, stills: list[Still]) -> None:
        self.frames += map(self._convert, stills[len(self.frames) :])

    def _convert(self, still: Still) -> dict[str, Any]:
        frame = still.frame
        threshold = still.threshold(self._threshold)
        return {
            "phase": frame.phase,
            "score": _finite(frame.score),
            "loss": _finite(frame.loss),
            "h": _finite(frame.h),
            "lam": frame.lam,
            "delta": _finite(frame.delta),
            "threshold": threshold,
            "edgeCountScore": self._edge_count_score(still, threshold),
            "cells": still.cells.tolist(),
            "weights": [float(f"{weight:.3g}") for weight in still.weights.tolist()],
        }

    def _edge_count_score(self, still: Still, threshold: float) -> float | None:
        """Of the frame's thresholded, cycle-free, refitted graph."""
        if self._data is None:
            return None
        if not still.thresholded:
            return self._refit(self._data, still, threshold)
        # Many frames have the same edges in the same order of strength, and so the same graph.
        key = still.cells[np.abs(still.weights) >= threshold].tobytes()
        if key not in self._scores:
            self._scores[key] = self._refit(self._data, still, threshold)
        return self._scores[key]

    def _refit(self, data: Covariance, still: Still, threshold: float) -> float:
        weights = np.zeros((self._p, self._p))
        weights.flat[still.cells] = np.where(np.abs(still.weights) >= threshold, still.weights, 0)
        if not still.thresholded:  # a method with no units, so the weakest edge of a cycle is judged in none
            weights *= data.scales[:, None] / data.scales
        if self._required is not None:
            weights[self._required] = 1
        dag = break_cycles(weights, self._required) != 0
        # From frame to frame most variables keep their parents, so each family is regressed once.
        families = list(enumerate(to_parents(dag)))
        if new := [node for node, parents in families if (node, parents) not in self._losses]:
            residuals = data.regress(dag & np.isin(np.arange(self._p), new))[1] / data.scales**2
            self._losses |= {families[node]: math.log(residuals[node]) / 2 for node in new}
        return sum(map(self._losses.__getitem__, families)) + default_price(data.n) * int(dag.sum())


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
