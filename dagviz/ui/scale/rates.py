"""Each method's rate of change, counted in the background once the cards are drawn."""

from collections.abc import Callable, Hashable

import streamlit as st

from dagviz.demonstrations.unit_rates import Factors, Rates, running_rates, sample_count, seconds_a_sample
from dagviz.experiments.cost import duration
from dagviz.solvers.monitor import Monitor
from dagviz.ui import controls, jobs, show, state
from dagviz.ui.job_queue import Job
from dagviz.words import count

_SLOT = "scale-rates"
_MOST_SECONDS_UNASKED = 60


def keep_only(units: Hashable) -> None:
    """End a count that is for other data or units."""
    jobs.current(_SLOT, (state.study().key, units))


def end() -> None:
    if (job := jobs.held(_SLOT)) and not job.finished.is_set():
        jobs.forget(_SLOT)


def render(units: Hashable, factors_of: Factors, draw: Callable[[Rates, str], None]) -> None:
    """Calls `draw` with the tally so far and the word for a sample, and again as the tally grows."""
    study = state.study()
    key, samples = (study.key, units), sample_count(study.p, study.n)
    seconds, noun = samples * seconds_a_sample(study.p, study.n), "resample" if study.upload else "sample"

    def work(job: Job) -> None:
        for rates in running_rates(study, factors_of, samples, Monitor(stop=job.should_stop)):
            job.updates.append(rates)

    def begin() -> None:
        jobs.forget(_SLOT)
        jobs.start(_SLOT, key, work, long=True)

    if not jobs.current(_SLOT, key) and seconds <= _MOST_SECONDS_UNASKED:
        begin()
    job = jobs.current(_SLOT, key)
    live = _counting(job)

    @st.fragment(run_every=1 if live else None)
    def feed() -> None:
        if jobs.current(_SLOT, key) is not job or _counting(job) != live:
            st.rerun()  # only a run of the whole page sets or clears the timer
        rates = job.updates[-1] if job and job.updates else Rates()
        draw(rates, noun)
        with controls.bar("rates", essential=True):
            if job and live:
                st.button("Stop counting", on_click=setattr, args=(job, "cancelled", True))
            elif rates.samples + rates.failed < samples:
                st.button(f"Count on {count(samples, noun)} ({duration(seconds)})", on_click=begin)
            show.caption(job.error if job and job.error else _about(rates, samples, live))

    feed()


def _counting(job: Job | None) -> bool:
    return job is not None and not (job.cancelled or job.finished.is_set())


def _about(rates: Rates, samples: int, live: bool) -> str:
    study, done = state.study(), rates.samples + rates.failed
    if not study.upload:
        source = f"{samples} fresh samples of the model"
    elif study.table.sample_size is None:
        source = f"{samples} resamples of your rows, drawn with replacement"
    else:
        source = f"{samples} resamples of your covariance matrix, drawn from the Wishart distribution"
    progress = (
        f" Counting: {done} done." if live else (f" Stopped after {done}." if 0 < done < samples else "")
    )
    failures = f" {count(rates.failed)} could not be fitted." if rates.failed else ""
    return (
        f"One sample can mislead, so the rates repeat this change of units on {source}.{progress}{failures}"
    )
