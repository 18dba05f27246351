"""`dagviz experiment`: a grid of runs, saved as they end."""

import argparse
import sys
from pathlib import Path

_GRID_FLAGS = ("model", "p", "k", "graph", "scaling", "methods", "repeats", "n", "seed", "time_limit")
_INTERRUPTED = 130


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
        help="exact, raw, standardized, scaling, neural, logistic or time (default: raw, or that of --model)",
    )
    add("--size", default="classroom", help="classroom (the default) or paper")
    add("--model", help="linear, logistic or neural")
    add("--p", nargs="+", type=int, help="numbers of variables")
    add("--k", nargs="+", type=float, help="edges for each variable")
    add("--graph", nargs="+", help="ER (Erdős–Rényi), SF (scale-free) or both")
    add("--scaling", nargs="+", help="raw, standardized or both")
    add(
        "--methods",
        nargs="+",
        metavar="METHOD",
        help="those of fit, and empty, logll-population, exact-sample, exact-population, linear-auto",
    )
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
    from dagviz.experiments.presets import choose_grid
    from dagviz.experiments.summary import markdown
    from dagviz.experiments.trial import versions
    from dagviz.io.results import resume

    grid = choose_grid(options.preset, options.size, **{name: getattr(options, name) for name in _GRID_FLAGS})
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
        for record in tqdm(arrivals, total=len(wanted), initial=len(wanted) - len(runs), unit="run"):
            append(record)
            records[record.run] = record
    except KeyboardInterrupt:
        _tell("Interrupted. The finished runs are saved, and the same command resumes.")
        return _INTERRUPTED
    print(markdown(list(records.values())))
    return 0


def _tell(text: str) -> None:
    print(text, file=sys.stderr)
