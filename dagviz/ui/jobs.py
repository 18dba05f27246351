"""A session's heavy work. It takes turns, and ends when its inputs change or its tab closes."""

import os
import sys
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from typing import TypeVar

import streamlit as st

from dagviz.errors import InputError
from dagviz.solvers import learner_process
from dagviz.ui import show, streamlit_internals, warm_up
from dagviz.ui.job_queue import Job, JobQueue

T = TypeVar("T")
QUEUE = JobQueue(workers=os.cpu_count() or 1, capacity=200)
# A page lets go of the interpreter lock at every numpy call. Beside a job that is in plain Python,
# it would wait the default 5 ms each time to get it back.
sys.setswitchinterval(0.0005)
learner_process.give_way()


def drawing_page() -> AbstractContextManager[None]:
    """Around a run of a page, so that long jobs give way to it."""
    return QUEUE.right_of_way()


def _slots() -> dict[str, Job]:
    return st.session_state.setdefault("jobs", {})


def current(slot: str, key: Hashable) -> Job | None:
    """The slot's job if it is for these inputs. One for other inputs is cancelled."""
    if slot in _slots() and _slots()[slot].key != key:
        forget(slot)
    return _slots().get(slot)


def held(slot: str) -> Job | None:
    """The slot's job, whatever its inputs."""
    return _slots().get(slot)


def forget(slot: str) -> None:
    if job := _slots().pop(slot, None):
        job.cancelled = True


def forget_unfinished(spare: str) -> None:
    for slot, job in list(_slots().items()):
        if slot != spare and not job.finished.is_set():
            forget(slot)


def forget_cancelled() -> None:
    for slot in [slot for slot, job in _slots().items() if job.cancelled]:
        forget(slot)


def start(slot: str, key: Hashable, work: Callable[[Job], object], long: bool = False) -> Job:
    """The job for these inputs, started if it is new. `work` runs in a thread, without Streamlit."""
    if job := current(slot, key):
        return job
    session = streamlit_internals.session_id()
    job = Job(key, work, lambda: streamlit_internals.is_connected(session))
    QUEUE.submit(job, session, long)
    _slots()[slot] = job
    return job


def status(job: Job, doing: str) -> str:
    if place := QUEUE.place(job):
        return f"Waiting for the server: place {place} in the queue"
    return doing + (
        " (the first launch compiles the solvers, which takes up to a minute)" if warm_up.compiling() else ""
    )


def compute(slot: str, key: Hashable, doing: str, work: Callable[[Job], T]) -> T:
    """The result of a job, behind a progress bar if it takes long. Any click interrupts the wait."""
    if (old := current(slot, key)) and old.cancelled:
        forget(slot)
    job = start(slot, key, work)
    # The place is held either way, or what follows would be remounted when a bar comes and goes.
    bar = st.empty()
    while not job.finished.wait(0.25):
        bar.progress(min(job.done, 1.0), show.literal(status(job, doing)))
    bar.empty()
    if job.error:
        raise InputError(job.error)
    if job.cancelled:
        st.stop()
    return job.result
