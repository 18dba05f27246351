"""Which edges to trust: how often each is found again when the data are resampled.

Draw n rows with replacement, fit, and count the marks of the CPDAG; repeat. DAGs would not do, since a
method picks one of its class at will. The shares measure stability, and are no probabilities of the edges.

After Friedman, Goldszmidt and Wyner, "Data Analysis with Bayesian Networks: A Bootstrap Approach" (1999).
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Unpack

import numpy as np

from dagviz.errors import InputError, check_integer
from dagviz.graphs.patterns import arrows_of, lines_of
from dagviz.models.covariance import Covariance
from dagviz.models.families import Family, family_named
from dagviz.models.linear import generator
from dagviz.models.preparation import arranged, assumptions
from dagviz.models.table import Data, Table, as_covariance, as_table
from dagviz.scores.tables import model_notes, rows_for, score_of
from dagviz.solvers.fit import fit, take_monitor
from dagviz.solvers.frequencies import EdgeFrequencies
from dagviz.solvers.learner import Learner, one_version
from dagviz.solvers.mark_shares import MarkShares, kinds_of_edge
from dagviz.solvers.methods import returns_pag
from dagviz.solvers.options import Options, take_preparation
from dagviz.solvers.result import Frame, Result, essential_graph
from dagviz.stopping import StoppedError, stoppable

MAX_RESAMPLES = 10_000
_RESAMPLING_STREAM = 7


def bootstrap(
    data: Data,
    resamples: int = 100,
    method: str | Learner = "auto",
    model: str = "linear",
    seed: int = 0,
    **options: Unpack[Options],
) -> EdgeFrequencies:
    """Refit on data sets of n rows drawn with replacement, and count the edges of their CPDAGs.

    Each resample redoes EM and the adjustment. With experiments, each condition keeps its number of rows,
    and the arrows that the experiments reveal count as directed. A covariance matrix with its n is redrawn
    from the Wishart distribution. With knowledge, each resample is fitted a second time without it.

    Args:
        data: an array or a DataFrame with a column for each variable, a Table, or a Covariance.
        resamples: how many data sets to draw, at most 10,000.
        method, model: as in `fit`.
        seed: the same seed gives the same resamples and fits.
        options: those of `fit`. `progress` gets a Frame after each resample; after `stop`, the finished
            ones are counted.

    Returns:
        EdgeFrequencies, with the shares `.adjacent`, `.directed` and `.undirected` as matrices. For
        "ancestral" and "fci" they count PAGs: `.undirected` is o–o, `.partly_directed` o→, and
        `.two_headed` ↔.

    Example:
        >>> import dagviz
        >>> shares = dagviz.bootstrap(dagviz.preset("collider").sample(1000), resamples=20)
        >>> float(shares.adjacent[0, 2])
        1.0
    """
    wanted = check_integer(resamples, "The number of resamples", 1, MAX_RESAMPLES)
    rng, monitor = generator(seed, _RESAMPLING_STREAM), take_monitor(options)
    options["stop"] = monitor.stopped
    family = family_named(model)
    source = arranged(data, variables=family.variables, **take_preparation(options))
    p = len(source.names)
    # Each kind of edge, with the knowledge and without; and the lines that the knowledge orients.
    tallies, known = np.zeros((2, 4, p, p)), np.zeros((p, p))
    fitted, unconverged, failures, notes = 0, 0, [], []
    with suppress(StoppedError), stoppable(monitor.stopped), one_version():
        source = _checked(source, family)
        notes = [*assumptions(source, family.variables), *model_notes(source, family)]
        for attempt in range(wanted):
            if monitor.stopped():
                break
            try:
                sample = _checked(resample(source, rng), family)
            except InputError as error:
                failures.append(str(error))
            else:
                result = fit(sample, method, model, int(rng.integers(2**32)), **options)
                alone = _alone(result, monitor.stopped)
                if "stopped" in (result.status, alone.status):
                    break
                kinds = [_kinds_of_edge(each) for each in (result, alone)]
                tallies += kinds
                known += arrows_of(result.graph.pattern) & kinds[0][1]
                fitted, unconverged = fitted + 1, unconverged + (result.status == "not converged")
            monitor.report(Frame("bootstrap", (attempt + 1) / wanted))

    if len(failures) == wanted:
        raise InputError(
            "No resample could be fitted: a resample repeats some rows and omits others, and too few "
            "different rows were left. Use more rows or fewer columns. The first resample was refused like "
            f"this: {failures[0]}"
        )
    sparse = isinstance(source, Table) and source.has_blanks
    if isinstance(source, Covariance):
        notes.append(
            "A covariance matrix has no rows to resample, so each resample is the covariance of n = "
            f"{source.n} simulated rows (a draw from the Wishart distribution). That assumes Gaussian data."
        )
    if failures:
        notes.append(
            f"{len(failures)} of {fitted + len(failures)} resamples are left out of the shares, since a "
            f"column came out constant or collinear{', or too sparse for EM' if sparse else ''}."
        )
    if unconverged:
        notes.append(f"{unconverged} of {fitted} fits did not converge. Their graphs are counted.")
    if fitted + len(failures) < wanted:
        notes.append(f"Stopped after {fitted + len(failures)} of {wanted} resamples.")
    of_pags = returns_pag(method)

    def shares(kinds: np.ndarray) -> EdgeFrequencies:
        arrows, lines, partly, two_headed = kinds / max(fitted, 1)
        joined = (kinds[0] + kinds[0].T + kinds[1] + kinds[2] + kinds[2].T + kinds[3]) / max(fitted, 1)
        common = source.names, joined, arrows, lines, fitted, len(failures), tuple(notes)
        if of_pags:
            return MarkShares(*common, partly_directed=partly, two_headed=two_headed)
        return EdgeFrequencies(*common)

    bound, unbound = map(shares, tallies)
    if not (knowledge := options.get("knowledge")):
        return bound
    by_knowledge = None if of_pags else known / max(fitted, 1)
    return replace(bound, by_knowledge=by_knowledge, without_knowledge=unbound, _knowledge=knowledge)


def _kinds_of_edge(result: Result) -> list[np.ndarray]:
    """Arrows, lines, and the two kinds that only a PAG has."""
    if result.graph.ancestral:
        return kinds_of_edge(result.graph)
    pattern = essential_graph(result) if result.pattern is None else result.pattern
    return [arrows_of(pattern), lines_of(pattern), *np.zeros((2, *pattern.shape), bool)]


def _alone(result: Result, stop: Callable[[], bool]) -> Result:
    refit = result.provenance and result.provenance.refit
    return refit(stop=stop) if refit and result.status != "stopped" else result


def _checked(data: Data, family: Family) -> Table | Covariance:
    """Rows, or else a covariance matrix with its n. Refuses what no method could fit."""
    if not isinstance(data, Covariance):
        table = as_table(data)
        if table.sample_size is None:
            if family.gaussian:
                as_covariance(table)
            elif family.variables == "numbers":
                rows_for(table, family)
            else:
                score_of(table, family)
            return table
    covariance = as_covariance(data)
    if covariance.n is None:
        raise InputError(
            "The bootstrap needs a sample size, and this covariance matrix has none. Give n, the number of "
            "rows behind the matrix."
        )
    return covariance


def resample(source: Table | Covariance, rng: np.random.Generator) -> Table | Covariance:
    if isinstance(source, Table):
        if not source.experiments:
            return source.take(rng.integers(len(source.values), size=len(source.values)))
        labels = source.categories[source.experiments.column]
        labels = np.where(np.isin(labels, list(source.experiments.targets)), labels, "")
        groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        return source.take(np.concatenate([rng.choice(rows, len(rows)) for rows in groups]))
    from scipy.stats import wishart  # slow to import, and seldom needed

    assert source.n is not None
    scatter = wishart.rvs(source.n - 1, source.correlation, random_state=rng)
    return Covariance(scatter / source.n * np.outer(source.scales, source.scales), source.n, source.names)
