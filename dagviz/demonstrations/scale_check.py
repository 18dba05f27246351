"""Whether a method's answer depends on the units, judged only by what it returns.

Fit the data as they are, several times, and then in other units. If some answer differs, the method's own
randomness may be to blame. So the units that changed most are tried afresh, in turn with the original ones,
and a permutation test asks whether the two groups of answers differ by more than chance. If they do and the
method is steady, the change of units is shrunk by bisection for as long as it still changes the answer.

The test's statistic is the energy distance of Székely and Rizzo, "Testing for Equal Distributions in High
Dimension" (2004), with the SHD between CPDAGs as the distance.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from typing import Unpack

import numpy as np

from dagviz.demonstrations.scale_levels import coded_variables, relabelled
from dagviz.demonstrations.scale_report import ScaleCheck, UnitTrial
from dagviz.demonstrations.units import in_units, reversing_factors, standardizing_factors
from dagviz.errors import InputError
from dagviz.models.covariance import Covariance
from dagviz.models.families import LOGISTIC, family_named
from dagviz.models.linear import generator
from dagviz.models.preparation import arranged
from dagviz.models.table import Data, Table, as_covariance, as_table
from dagviz.scores.tables import rows_for
from dagviz.solvers.fit import fit, take_monitor
from dagviz.solvers.learner import Learner, one_version
from dagviz.solvers.methods import returns_pag
from dagviz.solvers.options import Options, take_preparation
from dagviz.solvers.pag_result import differing_pairs
from dagviz.solvers.result import essential_graph
from dagviz.stopping import StoppedError, stoppable

_UNITS_STREAM = 43
_REPEATS, _GROUP, _LEVEL = 4, 8, 0.001
_BISECTIONS, _LEAST_SHARE, _SINGLE_VARIABLES = 8, 1e-3, 4
_USUAL_FITS, _RELABELLINGS = 30, 8
_Answer = Callable[[str, np.ndarray], np.ndarray]
_UNCHANGED = "unchanged"


@one_version()
def check_scale_invariance(
    method: str | Learner, data: Data, seed: int = 0, model: str = "linear", **options: Unpack[Options]
) -> ScaleCheck:
    """Look for a change of units that changes a method's Markov class. A pass is evidence, and no proof.

    The columns are standardized, have their variances reversed in order, and are multiplied by common and
    by random factors. Repeats on unchanged data keep the method's own randomness from being blamed on units.
    A pass takes 13 fits, and a failure up to about 110.
    A category has no units, so its levels are renamed and reordered instead. A rank's are reversed.

    Args:
        method: a method's name, or a function from an array of rows to a graph, as in `fit`.
        data: an array or a DataFrame with a column for each variable, or a Table. A named method also
            takes a Covariance.
        seed: for the random factors, and for every fit of a named method.
        model: "linear", "categorical", "mixed" or "neural".
        options: those of `fit`. After `stop`, the verdict is None.

    Returns:
        A ScaleCheck. `.invariant` is True, False, or None if the method's own randomness hides the answer.
        `.factors` is the smallest change of units found that changes it, one factor for each column, and
        `.original` and `.changed` are the two CPDAGs, or for "ancestral" and "fci" the marks of two PAGs.
        `.summary()` says it in words.

    Example:
        >>> import dagviz
        >>> data = dagviz.preset("collider").sample(1000)
        >>> dagviz.check_scale_invariance("exact", data).invariant
        True
        >>> dagviz.check_scale_invariance(lambda rows: dagviz.fit(rows, "dagma"), data).invariant
        False
    """
    rng, monitor = generator(seed, _UNITS_STREAM), take_monitor(options)
    if (family := family_named(model)) is LOGISTIC:
        raise InputError(f"The {model} model's data are only 0 and 1, so they have no units to change.")
    source = arranged(data, variables=family.variables, **take_preparation(options))
    coded = coded_variables(source, family) if isinstance(source, Table) else ()
    p = len(source.names)
    options["stop"] = monitor.stopped
    report = ScaleCheck(method if isinstance(method, str) else "", source.names, np.zeros((p, p), bool))
    report = replace(report, of_pags=returns_pag(method), coded=coded)

    def answer(units: str, factors: np.ndarray) -> np.ndarray:
        nonlocal report
        changed = relabelled(as_table(source), factors, coded) if coded else in_units(source, factors)
        try:
            result = fit(changed, method, model, seed, **options)
        except InputError as error:
            if not report.trials:
                raise
            raise InputError(
                f"{error} The first fit had worked. The units of this one were: {units}."
            ) from error.__cause__
        if result.status == "stopped" or monitor.stopped():
            raise StoppedError
        graph = result.graph.marks if report.of_pags else essential_graph(result)
        if not report.trials:
            report = replace(report, method=report.method or result.method, original=graph)
        trial = UnitTrial(units, factors, graph, differing_pairs(graph, report.original))
        report = replace(report, trials=(*report.trials, trial))
        monitor.advance(len(report.trials) / (len(report.trials) + _USUAL_FITS))
        return graph

    try:
        with stoppable(monitor.stopped):
            source = source if family.variables == "numbers" else rows_for(source, family)
            changes = (
                _changes_with_levels(as_table(source), coded, rng)
                if coded
                else _changes(as_covariance(source), rng)
            )
        for _ in range(1 + _REPEATS):
            answer(_UNCHANGED, np.ones(p))
        for units, factors in changes.items():
            answer(units, factors)
        suspect = max(report.trials[1 + _REPEATS :], key=lambda trial: trial.shd)
        if not suspect.shd:
            return replace(report, invariant=True if report.steady else None)
        pairs = [(answer(_UNCHANGED, np.ones(p)), answer(*suspect[:2])) for _ in range(_GROUP)]
        if _p_value([graph for group in zip(*pairs, strict=True) for graph in group]) > _LEVEL:
            return report
        factors, changed = suspect.factors, suspect.cpdag
        if report.steady and not coded:
            factors, changed = _smallest(answer, report.original, factors, changed)
    except StoppedError:
        return replace(report, stopped=True)
    return replace(report, invariant=False, factors=factors, changed=changed)


def _changes(data: Covariance, rng: np.random.Generator) -> dict[str, np.ndarray]:
    p = len(data.names)
    return {
        "standardized": standardizing_factors(data),
        "variances reversed": reversing_factors(data),
        "all × 1000": np.full(p, 1e3),
        "all × 0.001": np.full(p, 1e-3),
    } | {f"random factors, up to × {most}": most ** rng.uniform(-1, 1, p) for most in (3, 10, 100, 10_000)}


def _changes_with_levels(
    table: Table, coded: tuple[str, ...], rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Each change of the numbers' units comes with new levels, for which `relabelled` takes any factor."""
    table.check_rows()
    numbers = [j for j, name in enumerate(table.names) if name not in coded]
    changes = {
        f"levels renamed and reordered, try {turn}": np.zeros(0) for turn in range(1, _RELABELLINGS + 1)
    }
    if numbers:
        variances = np.nanvar(table.values[:, numbers], axis=0)
        changes = {
            f"{units}, and levels reordered": factors
            for units, factors in _changes(Covariance(np.diag(variances), None), rng).items()
        }
    full = {units: rng.uniform(2, 3, len(table.names)) for units in changes}
    for units, factors in changes.items():
        full[units][numbers] = factors
    return full


def _p_value(graphs: list[np.ndarray]) -> float:
    """The share of all splits into two halves that set them as far apart as the given halves are."""
    size = len(graphs)
    distances = np.array([[differing_pairs(a, b) for a in graphs] for b in graphs])
    halves = np.array(list(combinations(range(size), size // 2)))
    signs = np.ones((len(halves), size), int)
    np.put_along_axis(signs, halves, -1, axis=1)
    energies = -((signs @ distances) * signs).sum(axis=1)
    return float(np.mean(energies >= energies[0]))


def _smallest(
    answer: _Answer, original: np.ndarray, factors: np.ndarray, changed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Lowers Σ |log factor|: along the given change, and then along single variables whose edges changed."""
    best = factors, changed

    def changes(logs: np.ndarray) -> bool:
        nonlocal best
        # Rounded, so that the printed factors are the very ones that were tried.
        tried = np.array([float(f"{factor:.4g}") for factor in np.exp(logs)])
        if differs := not np.array_equal(graph := answer("smaller changes", tried), original):
            best = tried, graph
        return differs

    def shrink(logs: np.ndarray) -> None:
        low, high = _LEAST_SHARE, 1.0
        for _ in range(_BISECTIONS):
            share = (low * high) ** 0.5
            low, high = (low, share) if changes(share * logs) else (share, high)

    shrink(np.log(factors))
    moved = (best[1] != original) | (best[1] != original).T
    for variable in np.argsort(-moved.sum(axis=0), kind="stable")[:_SINGLE_VARIABLES]:
        for sign in (1, -1):
            size = min(np.abs(np.log(best[0])).sum(), np.log(1e4))
            if changes(logs := sign * size * np.eye(len(original))[variable]):
                shrink(logs)
    return best
