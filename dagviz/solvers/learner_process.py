"""Runs a named function in a process of its own, which can be ended: a user's learner, or a baseline.

Such a function never asks whether to stop, and may hold the interpreter lock or crash. So the caller only
waits, and does the asking. A process that has answered is kept for the next call, which saves its imports:
PC's and GES's for good, and a learner's until the end of the run that loaded it.
It is a fresh interpreter, and never imports the caller's script, which therefore needs no `__main__` guard.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import dagviz
from dagviz.errors import InputError
from dagviz.solvers import learner_call
from dagviz.solvers.learner_version import Version

_POLL_SECONDS = 0.02
# For each program. A process with causal-learn takes about 200 MB, and a whole class may ask at once.
_MOST_IDLE, _MOST_BUSY = 4, max(6, os.cpu_count() or 1)
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)
_Reply = tuple[Any, str, float]
_giving_way = threading.Event()


class Program(NamedTuple):
    name: str
    """As "module:function"."""
    folder: str | None = None
    """For a user's learner, the folder that is searched first for its module. None for our own functions."""
    version: Version | None = None
    """For a user's learner, the one that its run keeps to."""
    pickled: bytes | None = None
    """The function itself, if it has no name by which to import it."""

    @property
    def is_learner(self) -> bool:
        return self.folder is not None


class _Clock(threading.local):
    seconds = 0.0


_CLOCK = _Clock()


def thread_seconds() -> float:
    """This thread's CPU time, with that of the calls that it made here.

    A learner may sleep, or start other programs. So until it answers, all the wait for it counts.
    """
    return time.thread_time() + _CLOCK.seconds


def give_way() -> None:
    """From now on, run our own functions at a low priority. A server's queue cannot pause them."""
    _giving_way.set()


def _search_path(program: Program) -> str:
    folders = [os.path.abspath(folder) for folder in sys.path if folder]
    # An interactive session may have found dagviz in a working folder that it has since left.
    if (home := str(Path(dagviz.__file__).parent.parent)) not in folders:
        folders.insert(0, home)
    return os.pathsep.join(filter(None, [program.folder, *folders]))


class _Process:
    def __init__(self, program: Program):
        # With -P, a file in the working folder cannot take the place of a package that we import.
        options, flags = ([], [learner_call.LEARNER]) if program.is_learner else (["-P"], [])
        self._child = subprocess.Popen(
            [sys.executable, *options, "-m", learner_call.__name__, program.name, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": _search_path(program)},
        )
        self.pid = self._child.pid
        """Of the interpreter. On Windows the child may be only its launcher, so the first reply tells it."""
        self._cpu_seconds = 0.0
        self.sources = program.version.sources if program.version else {}
        self._gives_way = _giving_way.is_set() and not program.is_learner

    def lower_priority(self) -> None:
        if self._gives_way:
            with suppress(psutil.Error):
                psutil.Process(self.pid).nice(_LOW_PRIORITY)

    def cpu_seconds(self) -> float:
        """So far, to about a hundredth of a second."""
        with suppress(psutil.Error):
            self._cpu_seconds = sum(psutil.Process(self.pid).cpu_times()[:2])
        return self._cpu_seconds

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def exchange(self, arguments: tuple[Any, ...], stopped: Callable[[], bool]) -> _Reply | None:
        """Its next reply, or None once `stopped`. Without a reply, the process is ended."""
        replies: list[_Reply] = []

        def talk() -> None:
            assert self._child.stdin and self._child.stdout
            with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):
                pickle.dump(arguments, self._child.stdin)
                self._child.stdin.flush()
                answer, complaint, seconds, read = pickle.load(self._child.stdout)
                for path, text in read.items():
                    self.sources.setdefault(path, text)
                replies.append((answer, complaint, seconds))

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


_IDLE: dict[Program, list[_Process]] = defaultdict(list)
_LOADED: set[str] = set()
_PLACES: dict[str, threading.Semaphore] = {}
_HOLDERS: Counter[Version] = Counter()
_HOLDERS_LOCK = threading.RLock()
_LATEST: list[Version] = []


@contextmanager
def keeping(version: Version) -> Iterator[None]:
    """That version's processes are kept between calls, until the last such block ends."""
    with _HOLDERS_LOCK:
        _HOLDERS[version] += 1
    try:
        yield
    finally:
        _release(version)


def keep_until_the_next(version: Version) -> None:
    """Keeps that version's processes until this is called with another version."""
    with _HOLDERS_LOCK:
        _HOLDERS[version] += 1
        if _LATEST:
            _release(_LATEST.pop())
        _LATEST.append(version)


def _release(version: Version) -> None:
    with _HOLDERS_LOCK:
        _HOLDERS[version] -= 1
        if not _HOLDERS[version]:
            del _HOLDERS[version]
            _end([program for program in list(_IDLE) if program.version == version])


def _take(program: Program, stopped: Callable[[], bool]) -> _Process | None:
    with suppress(IndexError):
        # After a fork, the parent's processes count as dead here, so the two never share one.
        while not (process := _IDLE[program].pop()).alive:
            process.end()
        return process
    process = _Process(program)
    # Every experiment waits for a program's first process, so that one loads at the normal priority.
    if program.name in _LOADED:
        process.lower_priority()
    if (reply := process.exchange((process.sources.copy(), program.pickled), stopped)) is None:
        return None
    pid, complaint, _ = reply
    if complaint:
        process.end()
        raise InputError(complaint)
    process.pid = pid
    process.lower_priority()
    _LOADED.add(program.name)
    return process


def _keep(program: Program, process: _Process) -> None:
    if len(idle := _IDLE[program]) < _MOST_IDLE:
        idle.append(process)
    else:
        process.end()


def load(program: Program, stopped: Callable[[], bool] = lambda: False) -> None:
    if process := _take(program, stopped):
        _keep(program, process)


def ask(program: Program, arguments: tuple[Any, ...], stopped: Callable[[], bool]) -> Any:
    """The function's answer, which for a learner is a Graph; or None once `stopped`."""
    places = _PLACES.setdefault(program.name, threading.Semaphore(_MOST_BUSY))
    while not places.acquire(timeout=_POLL_SECONDS):
        if stopped():
            return None
    try:
        return _timed_call(program, arguments, stopped)
    finally:
        places.release()


def _timed_call(program: Program, arguments: tuple[Any, ...], stopped: Callable[[], bool]) -> Any:
    if (process := _take(program, stopped)) is None:
        return None
    clock = time.monotonic if program.is_learner else process.cpu_seconds
    before, started = _CLOCK.seconds, clock()

    def stopped_by_now() -> bool:
        _CLOCK.seconds = before + clock() - started
        return stopped()

    if (reply := process.exchange(arguments, stopped_by_now)) is None:
        return None
    _keep(program, process)
    answer, complaint, seconds = reply
    _CLOCK.seconds = before + seconds
    if complaint:
        raise InputError(complaint)
    return answer


def end_idle() -> None:
    _end(list(_IDLE))


def _end(programs: list[Program]) -> None:
    for program in programs:
        for process in _IDLE.pop(program, ()):
            process.end()
