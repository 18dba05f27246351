"""Cancellable jobs, and a bounded queue that shares a few workers fairly between their owners."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from dagviz.errors import InputError
from dagviz.solvers.monitor import Monitor
from dagviz.stopping import StoppedError, stoppable

_TURN_SECONDS = 0.05
_SHORT_SECONDS = 0.5
_YOUNG_SECONDS, _HEAD_START = 5, 1
_LONGEST_PAUSE = 1.5
_BEGUN_PER_OWNER = 4
_serials = count()


def _at_once() -> None:
    pass


class Job:
    """`work` is given the job: it appends to `updates`, sets `done`, and polls `should_stop`."""

    def __init__(
        self, key: Hashable, work: Callable[["Job"], Any], wanted: Callable[[], bool] = lambda: True
    ):
        self.key = key
        self.serial = next(_serials)
        self.updates: list[Any] = []
        self.done = 0.0
        self.result: Any = None
        self.error: str | None = None
        self.cancelled = False
        self.finished = threading.Event()
        self.await_turn: Callable[[], None] = _at_once
        """The queue's way to pause the work."""
        self._work: Callable[[Job], Any] | None = work
        self._wanted = wanted

    def set_done(self, share: float) -> None:
        self.done = share

    def monitor(self) -> Monitor:
        return Monitor(lambda frame: self.set_done(frame.done), self.should_stop)

    def unwanted(self) -> bool:
        if not self._wanted():
            self.cancelled = True
        return self.cancelled

    def should_stop(self) -> bool:
        """For the work itself, which also waits here for its next turn."""
        if not self.unwanted():
            self.await_turn()
        return self.cancelled

    def run(self) -> None:
        try:
            if self._work and not self.unwanted():
                with stoppable(self.should_stop):
                    self.result = self._work(self)
        except StoppedError:
            self.cancelled = True
        except InputError as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("A job failed")
            self.error = (
                f"The computation failed with {type(error).__name__}. The server's log has the details."
            )
        finally:
            self._work, self.await_turn = None, _at_once
            self.finished.set()


class _Entry:
    def __init__(self, job: Job, owner: Hashable, long: bool):
        self.job, self.owner, self.long = job, owner, long
        self.turn = threading.Event()
        self.short_until = self.turn_until = 0.0
        self.seconds = 0.0
        """How long its turns have lasted."""


class JobQueue:
    """A job counts as short at first, and up to `workers` short ones run at once, whatever else does.

    Long jobs take turns on the workers, owner by owner. Most of them end within seconds, so an owner who has
    just begun goes first: the others get only an occasional turn until it has caught up with them, or has had
    _YOUNG_SECONDS. Long jobs also pause while a short job runs or a page is
    drawn, since those need the interpreter lock as well as a core. A job pauses only in `should_stop`,
    and keeps its memory meanwhile, so at most `room` jobs are begun. Half of that room, and as many short
    places again, are kept for owners with nothing begun. At most `capacity` jobs wait to begin.
    """

    def __init__(self, workers: int, capacity: int, room: int = 20):
        self._workers, self._capacity, self._room = workers, capacity, room
        self._waiting: list[_Entry] = []
        self._begun: list[_Entry] = []
        self._urgent_until: dict[object, float] = {}
        self._paused_since: float | None = None
        self._ticking = False
        self._lock = threading.Lock()

    def submit(self, job: Job, owner: Hashable = None, long: bool = False) -> None:
        """A `long` job, of minutes or hours, never counts as short, and leaves the kept room alone."""
        with self._lock:
            self._drop_unwanted()
            if len(self._waiting) >= self._capacity:
                raise InputError(
                    f"The server is busy: {self._capacity} jobs are waiting. Try again in a moment."
                )
            self._waiting.append(entry := _Entry(job, owner, long))
            job.await_turn = lambda: self._await_turn(entry)
            self._schedule()
            if not self._ticking:
                self._ticking = True
                threading.Thread(target=self._tick, daemon=True).start()

    def place(self, job: Job) -> int:
        """1 for the next job to begin, and 0 for one that is not waiting to."""
        with self._lock:
            self._drop_unwanted()
            line = [entry.job for entry in self._line()]
            return line.index(job) + 1 if job in line else 0

    @contextmanager
    def right_of_way(self) -> Iterator[None]:
        """Long jobs pause for this block as they would for a short job, and for no longer."""
        with self._lock:
            self._urgent_until[token := object()] = time.monotonic() + _SHORT_SECONDS
            self._schedule()
        try:
            yield
        finally:
            with self._lock:
                del self._urgent_until[token]
                self._schedule()

    def _drop_unwanted(self) -> None:
        for entry in [entry for entry in self._waiting if entry.job.unwanted()]:
            self._waiting.remove(entry)
            entry.job.run()

    def _line(self) -> list[_Entry]:
        """The waiting jobs: each owner's first, then each owner's second, counting those begun."""
        ahead, ranks = Counter(entry.owner for entry in self._begun), {}
        for entry in self._waiting:
            ranks[entry] = ahead[entry.owner]
            ahead[entry.owner] += 1
        return sorted(ranks, key=ranks.__getitem__)

    def _schedule(self) -> None:
        now = time.monotonic()
        short = sum(now < entry.short_until for entry in self._begun)
        for entry in self._line():
            own = [other for other in self._begun if other.owner == entry.owner]
            # An owner's jobs are alike: after one has outlasted its short time, the next gets none.
            long = entry.long or any(
                0 < other.short_until <= now and not other.job.cancelled for other in own
            )
            if (long or short < self._workers * (1 if own else 2)) and self._has_room(entry, len(own)):
                self._begin(entry, 0 if long else now + _SHORT_SECONDS)
                short += not long
        if not short and all(until <= now for until in self._urgent_until.values()):
            self._paused_since = None
            self._give_turns(self._workers, now)
        elif self._paused_since is None:
            self._paused_since = now
        elif now > self._paused_since + _LONGEST_PAUSE:  # a stream of short work must not starve the rest
            self._give_turns(max(1, self._workers - short), now)

    def _has_room(self, entry: _Entry, own: int) -> bool:
        room = self._room / 2 if own or entry.long else self._room
        return own < _BEGUN_PER_OWNER and len(self._begun) < room

    def _begin(self, entry: _Entry, short_until: float) -> None:
        self._waiting.remove(entry)
        self._begun.append(entry)
        entry.short_until = short_until
        entry.turn.set()
        threading.Thread(target=self._serve, args=(entry,), daemon=True).start()

    def _give_turns(self, workers: int, now: float) -> None:
        """Each free worker goes to the owner with the fewest, and among those to who has waited longest."""
        long = [entry for entry in self._begun if now >= entry.short_until]
        busy = Counter(entry.owner for entry in long if entry.turn.is_set())
        served = {entry.owner: entry.turn_until for entry in sorted(long, key=lambda each: each.turn_until)}
        due = self._due(long, now)
        while busy.total() < workers and (paused := [entry for entry in due if not entry.turn.is_set()]):
            entry = min(paused, key=lambda each: (busy[each.owner], served[each.owner], each.turn_until))
            entry.turn_until = now + _TURN_SECONDS
            entry.turn.set()
            busy[entry.owner] += 1

    @staticmethod
    def _due(long: list[_Entry], now: float) -> list[_Entry]:
        """A second worker would not leave the young owner alone, since they share the interpreter lock."""
        had = dict.fromkeys((entry.owner for entry in long), 0.0)
        for entry in long:
            had[entry.owner] = min(had[entry.owner] + entry.seconds, _YOUNG_SECONDS)
        least = min(had.values(), default=0)
        return [
            entry
            for entry in long
            if had[entry.owner] <= least + _HEAD_START or now > entry.turn_until + _LONGEST_PAUSE
        ]

    def _await_turn(self, entry: _Entry) -> None:
        now = time.monotonic()
        if now >= entry.short_until and (now >= entry.turn_until or self._paused_since is not None):
            with self._lock:
                if entry.turn.is_set() and entry.turn_until:
                    entry.seconds += now - entry.turn_until + _TURN_SECONDS
                entry.turn.clear()
                self._schedule()
        while not entry.turn.wait(_TURN_SECONDS) and not entry.job.unwanted():
            pass

    def _serve(self, entry: _Entry) -> None:
        entry.job.run()
        with self._lock:
            self._begun.remove(entry)
            self._schedule()

    def _tick(self) -> None:
        while True:
            time.sleep(_TURN_SECONDS)
            with self._lock:
                self._drop_unwanted()
                self._schedule()
                if not (self._begun or self._waiting):
                    self._ticking = False
                    return
