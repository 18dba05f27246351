"""The way in from Python."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from dagviz.benchmarking import axes
from dagviz.benchmarking.destination import Destination
from dagviz.benchmarking.engine import run_grid
from dagviz.benchmarking.report import Experiment
from dagviz.errors import InputError, check_choice, check_integer, check_positive
from dagviz.experiments.grid import Grid
from dagviz.experiments.run import ALL_SCALINGS
from dagviz.models.families import family_names, simulated_families
from dagviz.models.noise import GAUSSIAN, NOISES
from dagviz.models.variant import PAPER_WEIGHTS

_DENSITY = 2.0


def experiment(
    methods: Sequence[Any] | Mapping[str, Any] = ("auto",),
    graphs: Sequence[Any] | Mapping[str, Any] = ("ER2",),
    n: int | Sequence[int] | None = None,
    noise: str | Sequence[str] = GAUSSIAN,
    scaling: str | Sequence[str] = "raw",
    repeats: int = 10,
    jobs: int | None = None,
    *,
    p: int | Sequence[int] = 10,
    model: str | Sequence[str] | None = None,
    weight_range: tuple[float, float] = PAPER_WEIGHTS,
    equal_noise: bool = False,
    seed: int = 0,
    time_limit: float = 600.0,
    out: str | os.PathLike[str] | None = None,
    scheduler: Any = None,
    quiet: bool = False,
) -> Experiment:
    """Run every method on the same simulated data sets, and measure how close each comes to the truth.

    Args:
        methods: each a name, as `fit` takes it; a name with options, as ("pc", {"alpha": 0.01}); or a
            function from an array of rows to a graph. "empty" guesses that there are no edges. A dict
            gives each its name in tables and charts.
        graphs: each a kind of random graph with its edges for each variable, as "ER2", "SF4" or "SF-in2";
            the path of a graph file or a published network; a DAG; or a model. Weights and noise
            variances that it lacks are drawn for each repeat, as `random_sem` draws them. A dict gives each
            of your own its name.
        n: the rows in each data set. By default 1,000, and 10,000 for logistic data.
        noise: "gaussian", "uniform", "laplace" or "skewed", for the linear model.
        scaling: "raw", "standardized", or for the linear model "internally standardized", in which each
            variable is scaled to variance 1 before its children use it.
        repeats: the number of data sets for each combination of the lists.
        jobs: the number of processes. By default one for each core.
        p: the number of variables in the random graphs.
        model: "linear", "logistic", "neural" or "categorical". By default a model or a published network
            keeps its own family, and all else is linear. So a BIF file gives categories, and with "linear"
            it lends only its graph.
        weight_range, equal_noise: as in `random_sem`.
        seed: that of the first repeat. The next has `seed` + 1, and so on.
        time_limit: the seconds that one run may take.
        out: a .csv file, to which each run is added as it ends. Runs that it already has are not repeated.
            They go by name, so choose another file after changing a function. With .tex, .md, .pdf, .svg
            or .png, the table or the chart goes there, and the runs to a .csv of the same name.
        scheduler: a Dask cluster, client or scheduler's address, in place of local processes.
        quiet: show no progress.

    `n`, `noise`, `scaling`, `p` and `model` each take one value or a list. A function runs in a process of
    its own, so it cannot change your variables. If it raises, crashes or passes the time limit, that run is
    recorded as lost, and the others go on.

    Returns:
        An Experiment, with `.to_frame()`, `.differences()`, `.figure()` and `.to_latex()`.

    Example:
        >>> import dagviz
        >>> found = dagviz.experiment(["auto", "empty"], ["ER1"], p=5, repeats=3, quiet=True)
        >>> found
        <Experiment: 6 runs of 2 methods, on 3 data sets>
        >>> found.to_frame().query("method == 'empty'").shd.tolist()
        [5.0, 5.0, 5.0]
    """
    if not isinstance(quiet, bool):
        raise InputError(f"quiet must be True or False, not {repr(quiet)[:40]}.")
    chosen, families = axes.methods_of(methods), family_names(simulated_families())
    grid = Grid(
        model=() if model is None else _choices(model, "The model", families),
        p=tuple(check_integer(each, "The number of nodes p") for each in axes.values_of(p)),
        k=(_DENSITY,),
        graph=tuple(axes.graphs_of(graphs)),
        scaling=_choices(axes.scalings_of(axes.values_of(scaling)), "The scaling", ALL_SCALINGS),
        methods=tuple(chosen.labels),
        repeats=check_integer(repeats, "The number of repeats", 1),
        n=() if n is None else tuple(check_integer(each, "The sample size n") for each in axes.values_of(n)),
        time_limit=check_positive(time_limit, "The time limit"),
        seed=check_integer(seed, "The seed"),
        weight_range=weight_range,
        equal_noise=equal_noise,
        noise=_choices(noise, "The noise", list(NOISES)),
        functions=chosen.functions,
    )
    workers = None if jobs is None else check_integer(jobs, "jobs", 1)
    destination = None if out is None else Destination.of(out)
    return run_grid(grid, chosen.labels, workers, scheduler, destination, None if quiet else _tell)


def _choices(given: Any, what: str, choices: Sequence[str]) -> tuple[str, ...]:
    return tuple(check_choice(each, what, choices) for each in axes.values_of(given))


def _tell(text: str) -> None:
    print(text, file=sys.stderr)
