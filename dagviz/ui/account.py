"""The session's account of its study, from which every page takes its verdicts."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from dagviz.solvers.monitor import Monitor
from dagviz.ui import jobs, state
from dagviz.ui.job_queue import Job
from dagviz.verdicts.account import Account

T = TypeVar("T")


def account() -> Account:
    study = state.study()
    return state.memo("account", study.key, lambda: Account(study))


def ask(slot: str, key: Hashable, doing: str, question: Callable[[Account, Monitor], T]) -> T:
    """The account's answer, from a job."""
    return jobs.compute(slot, (state.study().key, key), doing, _work(question))


def glance(slot: str, key: Hashable, question: Callable[[Account, Monitor], object]) -> Job | None:
    """The same job if it ends within a moment, for a page that can be drawn without its answer."""
    key = state.study().key, key
    if (old := jobs.current(slot, key)) and old.cancelled:
        jobs.forget(slot)
    job = jobs.start(slot, key, _work(question))
    return job if job.finished.wait(0.06) else None


def _work(question: Callable[[Account, Monitor], T]) -> Callable[[Job], T]:
    asked = account()
    return lambda job: question(asked, job.monitor())
