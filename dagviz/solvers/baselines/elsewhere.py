"""Runs one of causal-learn's searches in a process of its own, like a user's learner.

They are plain Python, which holds the interpreter lock, and they never ask whether to stop. Only that process
imports causal-learn.
"""

import time
from typing import Any

import numpy as np

from dagviz.errors import InputError
from dagviz.solvers import learner_process
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Frame

_FRAME_SECONDS = 0.25
# With p variables, the progress bar is half full after p² times this.
_SECONDS_A_PAIR = 0.003


class Search:
    """Reports progress while the other process works. The share `done` is a guess from the time taken."""

    def __init__(self, label: str, monitor: Monitor, p: int):
        self._label, self._monitor, self._p = label, monitor, p
        self._started, self._next_frame = time.monotonic(), 0.0
        self.done = 0.0

    def run(self, program: learner_process.Program, *arguments: Any) -> np.ndarray | None:
        """The program's matrix, or None once stopped."""
        if self._stopped():
            return None
        if self._p == 1:
            return np.zeros((1, 1))
        try:
            return learner_process.ask(program, arguments, self._stopped)
        except InputError as error:
            raise InputError(f"causal-learn's {self._label} failed. {error}") from None

    def _stopped(self) -> bool:
        if (waited := time.monotonic() - self._started) >= self._next_frame:
            self._next_frame = waited + _FRAME_SECONDS
            self.done = 0.95 * waited / (waited + _SECONDS_A_PAIR * self._p**2)
            self._monitor.report(Frame("search", self.done))
        return self._monitor.stopped()
