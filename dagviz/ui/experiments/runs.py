"""A session's experiment in the background. Finished runs are kept, so that any grid resumes."""

import streamlit as st
from joblib import cpu_count

from dagviz.errors import InputError
from dagviz.experiments import runner
from dagviz.experiments.cost import duration, estimated_seconds
from dagviz.experiments.grid import MAX_RUNS, Grid
from dagviz.experiments.presets import choose_grid
from dagviz.experiments.run import Record, Run
from dagviz.solvers import learner
from dagviz.solvers.learner_version import Version
from dagviz.ui import jobs, state
from dagviz.ui.job_queue import Job

_SLOT = "experiment"
_WORKERS = min(4, cpu_count())


class Progress:
    """What this session has of one grid."""

    def __init__(self, grid: Grid):
        self.grid, self.planned = grid, grid.runs()
        self._kept: dict[Run, Record] = st.session_state.setdefault("experiment_records", {})
        self.job = jobs.current(_SLOT, grid)

    @property
    def running(self) -> bool:
        return self.job is not None and not self.job.cancelled and not self.job.finished.is_set()

    def records(self) -> list[Record]:
        return [record for run in self.planned if (record := self._kept.get(run))]

    def remaining(self) -> list[Run]:
        return runner.remaining(self.planned, self.grid.time_limit, self.records())

    def estimate(self) -> str:
        return duration(estimated_seconds(self.remaining(), self.grid.time_limit, _WORKERS))

    def learner_runs(self) -> list[Run]:
        """The grid's finished runs of users' own learners."""
        offered = learner.offered()
        return [run for run in self.planned if run.method in offered and run in self._kept]

    def reload_learners(self) -> None:
        st.session_state.pop("experiment_version", None)
        self.start()

    def _version(self) -> Version:
        """The learners' code behind the kept runs. After an edit those runs go, so no mean mixes two."""
        version, offered = st.session_state.get("experiment_version"), learner.offered()
        if offered.keys() & set(self.grid.methods) and (version is None or version.edited()):
            for run in [run for run in list(self._kept) if run.method in offered]:
                del self._kept[run]
            version = st.session_state.experiment_version = Version()
        return version or Version()

    def start(self, long: bool = True) -> None:
        version = self._version()
        runs, kept, limit = self.remaining(), self._kept, self.grid.time_limit
        if len(kept) + len(runs) > MAX_RUNS:
            for run in set(kept).difference(self.planned):
                del kept[run]

        def work(job: Job) -> None:
            with learner.one_version(version):
                for record in runner.in_threads(runs, limit, _WORKERS, job.should_stop):
                    kept[record.run] = record

        jobs.forget(_SLOT)
        try:
            self.job = jobs.start(_SLOT, self.grid, work, long)
        except InputError as error:
            state.refuse(error)

    def start_if_quick(self) -> None:
        """The page's default experiment takes seconds, so it needs no click."""
        if self.job is None and self.grid == choose_grid("exact") and self.remaining():
            self.start(long=False)

    def stop(self) -> None:
        if self.job:
            self.job.cancelled = True
