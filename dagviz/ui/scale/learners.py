"""Users' own learners on the first view. Each runs in the background, so that a slow one delays no other."""

import time
from collections.abc import Hashable

import numpy as np

from dagviz.demonstrations.unit_rates import Factors, Rates, learner_pair, running_rates, sample_count
from dagviz.solvers import learner
from dagviz.solvers.monitor import Monitor
from dagviz.ui import jobs, state
from dagviz.ui.job_queue import Job
from dagviz.ui.scale.comparison import Entry

INVITATION = Entry(
    "Your own learner",
    "A learner is any function that takes rows of data and returns a graph. Write one, say “learn” in the "
    "file mine.py. Then start the dashboard from that folder with “dagviz --learner mine:learn”, and your "
    "learner gets a card here.",
    state="how to add one",
    hint="Start with: dagviz --learner mine:learn",
)
RELOADS = "Loads your learner's file again, with any edits that you have saved, and runs it"
_MOST_SECONDS_COUNTING = 60


def slots() -> dict[str, str]:
    """For each named learner, the slot of its job."""
    return {name: f"scale-learner-{name}" for name in learner.offered()}


def forget() -> None:
    for slot in slots().values():
        jobs.forget(slot)


def start(name: str, key: Hashable, factors: np.ndarray, factors_of: Factors) -> Job:
    """The job's updates are the results on the sample in view, and then each tally over other samples."""
    study = state.study()

    def work(job: Job) -> None:
        monitor, deadline = Monitor(stop=job.should_stop), time.monotonic() + _MOST_SECONDS_COUNTING
        with learner.one_version():
            results = learner_pair(name, study.table, factors, monitor)
            if monitor.stopped():
                return
            job.updates.append(results)
            for rates in running_rates(study, factors_of, sample_count(study.p, study.n), monitor, name):
                job.updates.append(rates)
                if time.monotonic() > deadline:
                    break

    return jobs.start(slots()[name], key, work, long=True)


def entry(name: str, job: Job) -> Entry:
    if job.updates:
        results, *tallies = job.updates
        about = "This is your own learner. The Check view tries it in many more units."
        about += " It is not given your background knowledge." if state.study().knowledge else ""
        return Entry(name, about, results, tallies[-1] if tallies else Rates())
    if job.error:
        return Entry(name, job.error, state="failed", hint="Click to see why.")
    if job.cancelled:
        return Entry(name, "It was stopped before it answered.", state="stopped", hint="Press Check again.")
    return Entry(
        name, "Your learner is running, first in the original units and then in the new.", state="running"
    )
