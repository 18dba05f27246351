"""Runs a grid to its end, for `experiment` and for the command."""

import sys
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import Any

from joblib import cpu_count
from tqdm import tqdm

from dagviz.benchmarking.destination import Destination, save
from dagviz.benchmarking.report import Experiment
from dagviz.experiments import runner
from dagviz.experiments.cost import duration, estimated_seconds
from dagviz.experiments.grid import Grid
from dagviz.experiments.trial import versions
from dagviz.io.results import ResultsFile

# About what it takes to start workers.
_SECONDS_FOR_ONE_PROCESS = 4


def run_grid(
    grid: Grid,
    labels: Mapping[str, str],
    jobs: int | None,
    scheduler: Any,
    out: Destination | None,
    tell: Callable[[str], None] | None,
) -> Experiment:
    """With no `tell`, it shows no progress either."""
    say = tell or (lambda _: None)
    file = ResultsFile(out.runs) if out else None
    saved, planned = file.saved if file else [], grid.runs()
    wanted, runs = set(planned), runner.remaining(planned, grid.time_limit, saved)
    records = {record.run: record for record in saved if record.run in wanted}
    if out:
        say(f"Runs: {len(planned):,}, of which {len(planned) - len(runs):,} are already in '{out.runs}'.")
    if any(record.versions != versions() for record in records.values()):
        say("Some saved runs come from other package versions. To repeat them, save to another file.")

    if scheduler is None:
        seconds = estimated_seconds(runs, grid.time_limit, 1)
        # A function's time is only a guess.
        is_short = seconds < _SECONDS_FOR_ONE_PROCESS and not grid.functions
        workers = min(jobs or (1 if is_short else cpu_count()), cpu_count())
        say(f"Estimated time: {duration(seconds / workers)}.")
        arrivals = runner.in_processes(runs, grid.time_limit, workers, grid.given)
    else:
        arrivals = runner.on_cluster(runs, grid.time_limit, scheduler, grid.given)
    done = len(planned) - len(runs)
    with closing(arrivals):
        for record in tqdm(
            arrivals, total=len(planned), initial=done, unit="run", disable=not tell, file=sys.stderr
        ):
            if file:
                file.add(record)
            records[record.run] = record
    if file:
        file.finish()
    report = Experiment(grid, [records[run] for run in planned], labels)
    if out and out.summary:
        _save_summary(report, out)
        say(f"Saved '{out.summary}'.")
    return report


def _save_summary(report: Experiment, out: Destination) -> None:
    assert out.summary
    match out.summary.suffix.lower():
        case ".tex":
            report.to_latex(out.summary)
        case ".md":
            save(out.summary, f"{report.summary()}\n".encode())
        case _:
            report.figure(out.summary)
