"""Runs a named learner in a process of its own, which can be ended.

A learner never asks whether to stop, and may hold the interpreter lock or crash. So the caller only waits,
and does the asking. A process that has answered is kept for the next call, which saves its imports.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.arguments import GivenGraph

_POLL_SECONDS = 0.02
_MOST_IDLE = 4
_Reply = tuple[GivenGraph | None, str, float]


class _Clock(threading.local):
    seconds = 0.0


_CLOCK = _Clock()


def thread_seconds() -> float:
    """This thread's CPU time with its learners'. Until a learner answers, all the wait for it counts."""
    return time.thread_time() + _CLOCK.seconds


class _Process:
    def __init__(self, name: str, folder: str):
        self._child = subprocess.Popen(
            [sys.executable, "-m", "dagviz.solvers.learner_call", name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join([folder, *filter(None, sys.path)])},
        )

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def exchange(self, rows: np.ndarray | None, stopped: Callable[[], bool]) -> _Reply | None:
        """Its next reply, or None once `stopped`. Without a reply, the process is ended."""
        replies: list[_Reply] = []

        def talk() -> None:
            assert self._child.stdin and self._child.stdout
            with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):
                if rows is not None:
                    pickle.dump(rows, self._child.stdin)
                    self._child.stdin.flush()
                replies.append(pickle.load(self._child.stdout))

        (thread := threading.Thread(target=talk, daemon=True)).start()
        try:
            thread.join(_POLL_SECONDS)
            while thread.is_alive():
                if stopped():
                    return None
                thread.join(_POLL_SECONDS)
        finally:
            if not replies:
                self.end()
        if not replies:
            raise InputError(f"Its process ended with no answer, and the exit code {self._child.returncode}.")
        return replies[0]

    def end(self) -> None:
        import psutil

        with suppress(psutil.Error):
            for descendant in psutil.Process(self._child.pid).children(recursive=True) if self.alive else ():
                with suppress(psutil.Error):
                    descendant.kill()
        self._child.kill()
        self._child.wait()
        # In the background: a process that the learner started may keep a pipe busy.
        threading.Thread(target=self._close, daemon=True).start()

    def _close(self) -> None:
        for pipe in filter(None, (self._child.stdin, self._child.stdout)):
            with suppress(OSError):
                pipe.close()


_IDLE: dict[tuple[str, str], list[_Process]] = defaultdict(list)


def _take(name: str, folder: str, stopped: Callable[[], bool]) -> _Process | None:
    with suppress(IndexError):
        while not (process := _IDLE[name, folder].pop()).alive:
            process.end()
        return process
    process = _Process(name, folder)
    if (reply := process.exchange(None, stopped)) and reply[1]:
        process.end()
        raise InputError(reply[1])
    return process if reply else None


def _keep(name: str, folder: str, process: _Process) -> None:
    if len(idle := _IDLE[name, folder]) < _MOST_IDLE:
        idle.append(process)
    else:
        process.end()


def load(name: str, folder: str) -> None:
    if process := _take(name, folder, lambda: False):
        _keep(name, folder, process)


def ask(name: str, folder: str, rows: np.ndarray, stopped: Callable[[], bool]) -> GivenGraph | None:
    """The learner's graph, or None once `stopped`."""
    if (process := _take(name, folder, stopped)) is None:
        return None
    before, started = _CLOCK.seconds, time.monotonic()

    def stopped_by_now() -> bool:
        _CLOCK.seconds = before + time.monotonic() - started
        return stopped()

    if (reply := process.exchange(rows, stopped_by_now)) is None:
        return None
    _keep(name, folder, process)
    graph, complaint, seconds = reply
    _CLOCK.seconds = before + seconds
    if complaint:
        raise InputError(complaint)
    return graph


def end_idle() -> None:
    while _IDLE:
        for process in _IDLE.popitem()[1]:
            process.end()
