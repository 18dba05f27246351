"""A solver's frames, kept small, and put in the form that the browser's player draws."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import edge_count_score
from dagviz.solvers.pruning import prune
from dagviz.solvers.result import Frame

_MOST_WEIGHTS = 1500


class Still(NamedTuple):
    """A frame with only its strongest weights, as flat indices and values."""

    frame: Frame
    cells: np.ndarray
    weights: np.ndarray


def still_of(frame: Frame) -> Still:
    flat = np.zeros(0) if frame.weights is None else frame.weights.ravel()
    cells = np.flatnonzero(flat)
    cells = cells[np.argsort(-np.abs(flat[cells]))[:_MOST_WEIGHTS]]
    return Still(replace(frame, weights=None), cells, flat[cells])


class Replay:
    """Turns stills into the player's frames, each once, however often it is asked."""

    def __init__(self, p: int, data: Covariance | None, threshold: float):
        self._p, self._data, self._threshold = p, data, threshold
        self._scores: dict[bytes, float] = {}
        self.frames: list[dict[str, Any]] = []

    def catch_up(self, stills: list[Still]) -> None:
        self.frames += map(self._convert, stills[len(self.frames) :])

    def _convert(self, still: Still) -> dict[str, Any]:
        frame = still.frame
        # A search over graphs has no small weights to cut.
        threshold = 0 if frame.phase == "order search" else self._threshold
        return {
            "phase": frame.phase,
            "score": _finite(frame.score),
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
        weights = np.zeros((self._p, self._p))
        weights.flat[still.cells] = np.where(np.abs(still.weights) >= threshold, still.weights, 0)
        dag = prune(weights, threshold)[0] != 0
        if (key := np.packbits(dag).tobytes()) not in self._scores:
            self._scores[key] = edge_count_score(self._data, dag)
        return self._scores[key]


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
