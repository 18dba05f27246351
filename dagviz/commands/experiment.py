"""`dagviz experiment`: a grid of runs, saved as they end."""

import argparse
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from dagviz.commands.learners import add_learner_flag
from dagviz.commands.terminal import print_line, print_lines
from dagviz.errors import InputError, check_integer, quoted
from dagviz.experiments.contenders import all_contenders, labels_of
from dagviz.experiments.grid import Grid
from dagviz.experiments.presets import PRESETS, choose_grid
from dagviz.models.families import family_names, simulated_families
from dagviz.models.noise import NOISES
from dagviz.models.variant import OPTIONS

_PLAIN_FLAGS = ("p", "k", "repeats", "noise", "seed", "time_limit", *OPTIONS)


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
    add("--model", help=", ".join(family_names(simulated_families())))
    add("--p", nargs="+", type=int, help="numbers of variables")
    add("--k", nargs="+", type=float, help="edges for each variable")
    add(
        "--graph",
        nargs="+",
        help="ER (Erdős–Rényi), SF-in (the paper's scale-free), SF (hubs as causes), or the file of a graph "
        "or a published network",
    )
    add("--scaling", nargs="+", help="raw, standardized or internally-standardized")
    add("--noise", nargs="+", help=f"{', '.join(NOISES)} (default: gaussian)")
    add(
        "--methods",
        nargs="+",
        metavar="METHOD",
        help=f'{", ".join(all_contenders())}; with options, as "pc(alpha=0.01)"',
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
    add("--n", nargs="+", help="rows in each data set")
    add("--seed", type=int, help="the first repeat's seed (default: 0)")
    add("--time-limit", type=float, metavar="SECONDS", help="CPU time for each run")
    add("--jobs", type=int, help="worker processes (default and most: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler, in place of local processes")
    add(
        "--out",
        type=Path,
        metavar="FILE",
        help="the .csv file to add the runs to (default: dagviz-results.csv); or a table (.tex, .md) or a "
        "chart (.pdf, .svg, .png), with the runs in a .csv beside it",
    )
    parser.set_defaults(run=run, out=Path("dagviz-results.csv"))


def run(options: argparse.Namespace) -> int:
    from dagviz.benchmarking.destination import Destination
    from dagviz.benchmarking.engine import run_grid

    grid = _grid(options)
    jobs = None if options.jobs is None else check_integer(options.jobs, "--jobs", 1)
    labels = labels_of(grid.methods)
    labels = {method: labels[method] for method in grid.methods}
    try:
        with _unwinding_on_sigterm():
            report = run_grid(grid, labels, jobs, options.scheduler, Destination.of(options.out), _tell)
    except KeyboardInterrupt as interruption:
        _tell("Interrupted. The finished runs are saved, and the same command resumes.")
        return 128 + (signal.SIGTERM if isinstance(interruption, _Terminated) else signal.SIGINT)
    print_lines(report.summary(), sys.stdout)
    return 0


def _grid(options: argparse.Namespace) -> Grid:
    from dagviz.benchmarking import axes

    preset, rows = options.preset, options.n
    if rows and preset is None and len(rows) > 1 and rows[-1] in PRESETS:  # as in: --n 500 exact
        *rows, preset = rows
    try:
        rows = rows and [int(each) for each in rows]
    except ValueError:
        raise InputError(f"--n takes whole numbers of rows, not {quoted(rows)}.") from None
    grid = choose_grid(
        preset,
        options.size,
        model=options.model and [options.model],
        n=rows,
        graph=options.graph and axes.graphs_of(options.graph),
        scaling=options.scaling and axes.scalings_of(options.scaling),
        methods=options.methods and list(axes.methods_of(options.methods).labels),
        **{name: getattr(options, name) for name in _PLAIN_FLAGS},
    )
    return replace(grid, methods=tuple(dict.fromkeys([*grid.methods, *options.learners])))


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
