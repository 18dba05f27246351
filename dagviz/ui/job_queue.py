"""A bounded queue of cancellable jobs, run by a few threads for all users."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Hashable
from itertools import count
from typing import Any

from dagviz.errors import InputError

_serials = count()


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
        self._work: Callable[[Job], Any] | None = work
        self._wanted = wanted

    def set_done(self, share: float) -> None:
        self.done = share

    def should_stop(self) -> bool:
        self.cancelled = self.cancelled or not self._wanted()
        return self.cancelled

    def run(self) -> None:
        try:
            if self._work and not self.should_stop():
                self.result = self._work(self)
        except InputError as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("A job failed")
            self.error = (
                f"The computation failed with {type(error).__name__}. The server's log has the details."
            )
        finally:
            self._work = None
            self.finished.set()


class JobQueue:
    def __init__(self, workers: int, capacity: int):
        self._free_workers = workers
        self._capacity = capacity
        self._waiting: deque[Job] = deque()
        self._lock = threading.Lock()

    def submit(self, job: Job) -> None:
        with self._lock:
            self._drop_unwanted()
            if len(self._waiting) >= self._capacity:
                raise InputError(
                    f"The server is busy: {self._capacity} jobs are waiting. Try again in a moment."
                )
            if self._free_workers:
                self._free_workers -= 1
                threading.Thread(target=self._serve, args=(job,), daemon=True).start()
            else:
                self._waiting.append(job)

    def place(self, job: Job) -> int:
        """1 for the next job to run, and 0 for one that is not waiting."""
        with self._lock:
            self._drop_unwanted()
            return self._waiting.index(job) + 1 if job in self._waiting else 0

    def _drop_unwanted(self) -> None:
        for job in [job for job in self._waiting if job.should_stop()]:
            self._waiting.remove(job)
            job.run()

    def _serve(self, job: Job | None) -> None:
        while job:
            job.run()
            with self._lock:
                job = self._waiting.popleft() if self._waiting else None
                self._free_workers += job is None
