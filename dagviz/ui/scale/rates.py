"""Each method's rate of change, counted in the background once the cards are drawn."""

import time
from collections.abc import Callable, Hashable, Sequence

import numpy as np
import streamlit as st

from dagviz.demonstrations.unit_rates import Factors, Rates, running_rates, sample_count, seconds_a_sample
from dagviz.experiments.cost import duration
from dagviz.solvers.monitor import Monitor
from dagviz.ui import controls, jobs, show, state
from dagviz.ui.job_queue import Job
from dagviz.ui.scale import learners
from dagviz.ui.scale.comparison import Entry
from dagviz.words import count

_SLOT = "scale-rates"
_MOST_SECONDS_UNASKED = 60
_HEAD_START = 0.2
"""In seconds, for the cards to be drawn before the count competes with them."""


def _slots() -> list[str]:
    return [_SLOT, *learners.slots().values()]


def keep_only(units: Hashable) -> None:
    """End the counts that are for other data or units."""
    for slot in _slots():
        jobs.current(slot, (state.study().key, units))


def end() -> None:
    for slot in _slots():
        if (job := jobs.held(slot)) and not job.finished.is_set():
            jobs.forget(slot)


def render(
    units: Hashable,
    factors: np.ndarray,
    factors_of: Factors,
    draw: Callable[[Rates, dict[str, Entry], str], None],
) -> None:
    """Calls `draw` with the tally, users' learners and the word for a sample, and again as they grow."""
    study = state.study()
    key, samples = (study.key, units), sample_count(study.p, study.n)
    seconds, noun = samples * seconds_a_sample(study.p, study.n), "resample" if study.upload else "sample"

    def work(job: Job) -> None:
        time.sleep(_HEAD_START)
        for rates in running_rates(study, factors_of, samples, Monitor(stop=job.should_stop)):
            job.updates.append(rates)

    def begin() -> None:
        jobs.forget(_SLOT)
        jobs.start(_SLOT, key, work, long=True)

    own = {name: learners.start(name, key, factors, factors_of) for name in learners.slots()}
    if not jobs.current(_SLOT, key) and seconds <= _MOST_SECONDS_UNASKED:
        begin()
    job, scenario = jobs.current(_SLOT, key), state.scenario()
    live = _counting([job, *own.values()])

    def stop() -> None:
        for each in live:
            each.cancelled = True

    @st.fragment(run_every=1 if live else None)
    def feed() -> None:
        # Only a run of the whole page sets or clears the timer, and puts a picked card in the address.
        if jobs.current(_SLOT, key) is not job or _counting(live) != live or state.scenario() is not scenario:
            st.rerun()
        rates = job.updates[-1] if job and job.updates else Rates()
        draw(rates, {name: learners.entry(name, each) for name, each in own.items()}, noun)
        with controls.bar("rates", essential=True):
            if live:
                st.button("Stop counting", on_click=stop)
            elif rates.samples + rates.failed < samples:
                st.button(f"Count on {count(samples, noun)} ({duration(seconds)})", on_click=begin)
            show.caption(job.error if job and job.error else _about(rates, samples, job in live))

    feed()


def _counting(held: Sequence[Job | None]) -> list[Job]:
    return [job for job in held if job and not (job.cancelled or job.finished.is_set())]


def _about(rates: Rates, samples: int, live: bool) -> str:
    study, done = state.study(), rates.samples + rates.failed
    if not study.upload:
        source = f"{samples} fresh samples of the model"
    elif study.table.sample_size is None:
        source = f"{samples} resamples of your rows, drawn at random with repeats"
    else:
        source = f"{samples} resamples, simulated as Gaussian data with your covariance matrix"
    stopped = f" The count was stopped after {done}." if 0 < done < samples else ""
    progress = f" Counted so far: {done}." if live else stopped
    failures = f" Left out, because the fits failed: {count(rates.failed)}." if rates.failed else ""
    return (
        f"One sample can mislead, so the cards count how often the same change of units changes the graph on "
        f"{source}.{progress}{failures}"
    )
