"""`dagviz experiment`: a grid of runs, saved as they end."""

import argparse
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from dagviz.commands.learners import add_learner_flag
from dagviz.commands.terminal import print_line, print_lines
from dagviz.experiments.contenders import all_contenders
from dagviz.experiments.presets import PRESETS, choose_grid
from dagviz.models.families import NUMERIC_FAMILIES, family_names
from dagviz.models.variant import OPTIONS

_GRID_FLAGS = ("model", "p", "k", "graph", "scaling", "methods", "repeats", "n", "seed", "time_limit")


class _Terminated(KeyboardInterrupt):
    """SIGTERM, raised as Ctrl-C is."""


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "experiment",
        help="compare methods on simulated data",
        description="Runs a preset, with any part of its grid replaced by the flags. "
        "The same command resumes an interrupted experiment.",
    )
    add = parser.add_argument
    add(
        "preset",
        nargs="?",
        metavar="PRESET",
        help=f"{', '.join(PRESETS)} (default: raw, or that of --model)",
    )
    add("--size", default="classroom", help="classroom (the default) or paper")
    add("--model", help=", ".join(family_names(NUMERIC_FAMILIES)))
    add("--p", nargs="+", type=int, help="numbers of variables")
    add("--k", nargs="+", type=float, help="edges for each variable")
    add("--graph", nargs="+", help="ER (Erdős–Rényi), SF-in (the paper's scale-free) or SF (hubs as causes)")
    add("--scaling", nargs="+", help="raw, standardized or both")
    add(
        "--methods",
        nargs="+",
        metavar="METHOD",
        help=", ".join(all_contenders()),
    )
    add(
        "--weight-range",
        nargs=2,
        type=float,
        metavar=("LOW", "HIGH"),
        help="sizes of the weights (default: 0.5 1.5)",
    )
    add("--equal-noise", action="store_true", default=None, help="give every variable the noise variance 1")
    add(
        "--internally-standardized",
        action="store_true",
        default=None,
        help="scale each variable to variance 1 before its children use it (iSCM)",
    )
    add_learner_flag(parser, "a function of yours to run beside the methods")
    add("--repeats", type=int, help="data sets for each setting")
    add("--n", type=int, help="rows in each data set")
    add("--seed", type=int, help="the first repeat's seed (default: 0)")
    add("--time-limit", type=float, metavar="SECONDS", help="CPU time for each run")
    add("--jobs", type=int, help="worker processes (default and most: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler, in place of local processes")
    add("--out", type=Path, metavar="FILE", help="the CSV file to add to (default: dagviz-results.csv)")
    parser.set_defaults(run=run, out=Path("dagviz-results.csv"))


def run(options: argparse.Namespace) -> int:
    from joblib import cpu_count
    from tqdm import tqdm

    from dagviz.errors import check_integer
    from dagviz.experiments import runner
    from dagviz.experiments.cost import duration, estimated_seconds
    from dagviz.experiments.summary import markdown
    from dagviz.experiments.trial import versions
    from dagviz.io.results import resume

    grid = choose_grid(
        options.preset, options.size, **{name: getattr(options, name) for name in (*_GRID_FLAGS, *OPTIONS)}
    )
    grid = replace(grid, methods=tuple(dict.fromkeys([*grid.methods, *options.learners])))
    workers = cpu_count()
    if options.jobs is not None:
        workers = min(workers, check_integer(options.jobs, "--jobs", 1))
    saved, append = resume(options.out.expanduser())
    wanted, runs = set(grid.runs()), runner.remaining(grid, saved)
    records = {record.run: record for record in saved if record.run in wanted}
    _tell(f"Runs: {len(wanted):,}, of which {len(wanted) - len(runs):,} are already in '{options.out}'.")
    if any(record.versions != versions() for record in records.values()):
        _tell("Some saved runs come from other package versions. To repeat them, choose another --out.")

    if options.scheduler is None:
        _tell(f"Estimated time: {duration(estimated_seconds(runs, grid.time_limit, workers))}.")
        arrivals = runner.in_processes(runs, grid.time_limit, workers)
    else:
        arrivals = runner.on_cluster(runs, grid.time_limit, options.scheduler)
    try:
        with _unwinding_on_sigterm(), closing(arrivals):
            for record in tqdm(arrivals, total=len(wanted), initial=len(wanted) - len(runs), unit="run"):
                append(record)
                records[record.run] = record
    except KeyboardInterrupt as interruption:
        _tell("Interrupted. The finished runs are saved, and the same command resumes.")
        return 128 + (signal.SIGTERM if isinstance(interruption, _Terminated) else signal.SIGINT)
    print_lines(markdown(list(records.values())), sys.stdout)
    return 0


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """Left to itself, SIGTERM would end this process at once, and its workers would run on."""

    def terminate(*_: object) -> None:
        raise _Terminated

    if threading.current_thread() is not threading.main_thread():  # only that one hears signals
        yield
        return
    previous = signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _tell(text: str) -> None:
    print_line(text, sys.stderr)
