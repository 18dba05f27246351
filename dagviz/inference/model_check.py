"""Does a graph fit the data? One test of the whole, and one of each edge that it lacks.

A DAG's linear Gaussian model is fitted by regressing each variable on its parents. The complete graph in the
same order regresses it on all the variables before it. With residual variances rⱼ and sⱼ,

    χ² = Σⱼ nⱼ log(rⱼ / sⱼ)

where nⱼ counts the rows that did not set j. If the DAG is right, it has one degree of freedom for each
missing edge. In small samples it runs high: with kⱼ parents and j variables before it, its mean is

    m = Σⱼ nⱼ [ψ((nⱼ − 1 − kⱼ)/2) − ψ((nⱼ − 1 − j)/2)]

where ψ is the digamma function. So the p-value is that of χ² · df/m, which is Bartlett's correction.

Each missing edge says that a variable is independent of an earlier one given its own parents, and together
they imply all else that the graph does (Pearl, "Causality", 2000). They are t tests, corrected for their
number by Holm's method (1979).

After EM, a pair's test may count fewer rows than n, and m grows by the mean of those ratios.

With hidden causes, `ancestral_check.py` gives χ² and the regressions. There kⱼ counts the edges that join j
to the variables before it, and m is an approximation.

Ranks' correlations are noisier than χ² allows for, so their check joins the tests of the missing edges
instead. So does that of categories, in `category_check.py`.
"""

from collections.abc import Mapping, Sequence
from math import nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from dagviz.errors import InputError
from dagviz.graphs.ancestral import arrows_in
from dagviz.graphs.arguments import GraphLike
from dagviz.graphs.graph import Graph, among
from dagviz.graphs.hidden import mag
from dagviz.inference import ancestral_check
from dagviz.inference.ancestral_check import Regression
from dagviz.inference.category_check import category_check
from dagviz.inference.check_report import COEFFICIENTS, JOINED, LEVEL, OPTIMISM, ModelCheck
from dagviz.inference.claims import claims_of, depths, joint_p_value, member_by, tests_table
from dagviz.inference.dependence import zero_p_value
from dagviz.inference.independence import WITH_CATEGORIES
from dagviz.inference.invariance import invariance_test
from dagviz.inference.matching import Matched, canonical_ranks, laid_on, with_own_dag
from dagviz.models.covariance import Covariance
from dagviz.models.ranks import Ordinal
from dagviz.models.table import Data, Table, as_covariance
from dagviz.solvers.result import Result
from dagviz.words import number

# From this ratio of χ²'s mean to its degrees of freedom, the reader is told of the correction.
_NOTICEABLE = 1.05
FEW_ROWS = "With so few rows for its variables"
_LINEAR = "The tests assume linear effects and Gaussian noise."
_RANKS_IN_EXPERIMENTS = (
    "With ranks, only the missing edges are tested. The check does not ask whether each variable's "
    "regression stays the same from one experiment to another."
)


def check_fit(
    graph: GraphLike,
    data: Data,
    *,
    model: str | None = None,
    ordinal: Ordinal | None = None,
    missing: str | None = None,
    adjust_for: Any = (),
    conditions: ArrayLike | None = None,
    targets: Mapping[Any, Sequence[str | int]] | None = None,
) -> ModelCheck:
    """Test a graph against data.

    Args:
        graph: a DAG or a CPDAG: a Graph, a matrix, a labelled DataFrame, a networkx graph, a model or a
            result. Its weights are ignored, and its nodes are matched to the data's columns by name. A Graph
            may also be a diagram with latent nodes or two-headed edges, a MAG or a PAG. Then its
            independences among the observed variables are tested, and rows from experiments are refused.
        data: an array or a DataFrame, a Table, or a Covariance with its n. Columns that the graph lacks
            are left out.
        model: "linear", "categorical", "mixed" or "logistic". By default it is a result's own. For another
            graph it is linear, unless the graph has a category of three or more levels.
        ordinal, missing, adjust_for, conditions, targets: as in `fit`. A result remembers its own.

    Returns:
        A ModelCheck, with `.chi2`, `.df`, `.p_value`, `.rmsea`, `.cfi`, `.verdict` and `.notes`, and the
        DataFrames `.coefficients` and `.independences`. With experiments, `.p_value` also tests that each
        variable's regression is the same in all the conditions that leave it alone. With hidden causes,
        `.coefficients` has only the arrows whose weight a regression gives: none, for a MAG or a PAG.
        With categories or ranks, `.chi2`, `.rmsea` and `.cfi` are NaN, and `.p_value` joins the tests in
        `.independences`. Only the linear model has `.coefficients`.

    Example:
        >>> import dagviz
        >>> rows = dagviz.preset("chain").sample(500)
        >>> dagviz.check_fit(dagviz.preset("fork"), rows).p_value < 0.001
        True
    """
    found = laid_on(
        graph,
        data,
        model,
        ordinal=ordinal,
        missing=missing,
        adjust_for=adjust_for,
        conditions=conditions,
        targets=targets,
    )
    if isinstance(graph, Result) and not found.graph.is_mixed:
        found = with_own_dag(found, graph)
    return checked(found)


def checked(found: Matched) -> ModelCheck:
    graph, source = found.graph, found.data
    if graph.is_mixed and getattr(source, "experiments", None):
        raise InputError(
            "A graph with hidden causes cannot be tested on rows from experiments. Test it on the rows "
            "of observation alone."
        )
    if found.family in WITH_CATEGORIES:
        return category_check(found)
    covariance = as_covariance(source)
    if covariance.n is None:
        raise InputError(
            "A test needs a sample size n, and a population has none. Test the graph on a sample."
        )
    # Ties, between a class's DAGs and between a DAG's orders, must not go by the order of the columns.
    ranks = canonical_ranks(covariance)
    if covariance.ordinal:
        return _rank_check(found, covariance, ranks)
    notes = [*found.notes, OPTIMISM, _LINEAR]
    if graph.is_mixed:
        misfit, regressions, caveats = _parts_of_mixed(graph, covariance, ranks)
    else:
        misfit, regressions, caveats = _parts_of_dag(graph, covariance, ranks)
    empty = misfit_of(covariance, np.zeros_like(graph.arrows), np.argsort(ranks))
    independences, inflation = _independences(covariance, graph.names, claims_of(graph, ranks))
    weights, coefficients = _coefficients(covariance, graph, regressions)
    chance, experiments = misfit._replace(mean=misfit.mean * inflation).p_value, ""
    if (
        isinstance(source, Table)
        and source.experiments
        and (test := invariance_test(source, member_by(graph, ranks)))
    ):
        chance = min(2 * min(chance, test.p_value), 1) if misfit.df else test.p_value
        experiments = _experiments_sentence(test.p_value, graph.names[test.worst], 2 if misfit.df else 1)
    notes = caveats + notes
    if misfit.mean > _NOTICEABLE * misfit.df > 0:
        notes.append(
            f"{FEW_ROWS}, even a true graph has a χ² near {number(misfit.mean)}, and "
            f"not {misfit.df:,}. The p-value allows for that. RMSEA and CFI do not, so they look too bad."
        )
    if inflation > _NOTICEABLE:
        notes.append(
            "The blanks leave little to test some pairs by, which makes even a true graph's χ² up to "
            f"{number(inflation, 2)} times larger. The p-values allow for that."
        )
    return ModelCheck(
        misfit.chi2,
        misfit.df,
        chance,
        covariance.n,
        graph.names,
        weights,
        coefficients,
        independences,
        tuple(notes),
        float(np.sqrt(misfit.excess / (misfit.df * covariance.n))) if misfit.df else 0.0,
        1 - misfit.excess / max(empty.excess, misfit.excess) if misfit.excess else 1.0,
        graph.title,
        experiments,
        graph if graph.is_mixed else None,
    )


def _rank_check(found: Matched, data: Covariance, ranks: np.ndarray) -> ModelCheck:
    graph, source = found.graph, found.data
    regressions, caveats = (_parts_of_mixed if graph.is_mixed else _parts_of_dag)(graph, data, ranks)[1:]
    independences = _independences(data, graph.names, claims_of(graph, ranks))[0]
    chance = joint_p_value(independences["p_value"].tolist())
    untested = [_RANKS_IN_EXPERIMENTS] if getattr(source, "experiments", None) else []
    notes = (*caveats, *found.notes, *untested, OPTIMISM, JOINED, _LINEAR)
    rows = len(source.values) if isinstance(source, Table) else data.n or 0
    return ModelCheck(
        *(nan, len(independences), chance, rows, graph.names, *_coefficients(data, graph, regressions)),
        *(independences, notes, nan, nan, graph.title, "", graph if graph.is_mixed else None),
    )


_Parts = tuple["Misfit", list[Regression], list[str]]
"""The misfit, the regressions that give the weights, and notes."""


def _parts_of_dag(graph: Graph, data: Covariance, ranks: np.ndarray) -> _Parts:
    dag = member_by(graph, ranks)
    order, parents = np.lexsort((ranks, depths(dag))), [np.flatnonzero(into).tolist() for into in dag.T]
    regressions = [Regression(child, own, []) for child, own in enumerate(parents) if own]
    note = "This graph stands for a class of DAGs. The weights are those of one of them."
    return misfit_of(data, dag, order), regressions, [note] if graph.undirected.any() else []


def _parts_of_mixed(graph: Graph, data: Covariance, ranks: np.ndarray) -> _Parts:
    inward = np.argsort(ranks)
    sorted_mag = mag(among(graph, inward.tolist())).marks
    sorted_data = Covariance(data.correlation[np.ix_(inward, inward)], data.n)
    chi2, member, converged = ancestral_check.fit_of(sorted_data, sorted_mag)
    order = np.argsort(depths(arrows_in(member)), kind="stable")
    places = np.argsort(order)
    like_dag = misfit_of(sorted_data, (member != 0) & (places[:, None] < places), order)
    regressions = ancestral_check.weight_regressions(graph)
    notes = ancestral_check.notes_on(graph, sum(len(each.subjects) for each in regressions), converged)
    return like_dag._replace(chi2=chi2 if like_dag.df else 0.0), regressions, notes


class Misfit(NamedTuple):
    chi2: float
    df: int
    mean: float
    """That of χ², if the graph is right."""

    @property
    def p_value(self) -> float:
        return float(special.chdtrc(self.df, self.chi2 * self.df / self.mean)) if self.df else 1.0

    @property
    def excess(self) -> float:
        return max(self.chi2 - self.df, 0.0)


def misfit_of(data: Covariance, dag: np.ndarray, order: np.ndarray) -> Misfit:
    residuals, parents, earlier = data.regress(dag)[1], dag.sum(axis=0), np.argsort(order)
    chi2 = mean = 0.0
    for base, _, nodes in data.groups():
        n = base.n or 0
        least = np.diag(np.linalg.cholesky(base.correlation[np.ix_(order, order)]))[earlier] ** 2
        chi2 += n * np.log(residuals / base.scales**2 / least)[nodes].sum()
        mean += (
            n * (special.digamma((n - 1 - parents) / 2) - special.digamma((n - 1 - earlier) / 2))[nodes].sum()
        )
    df = int((earlier - parents).sum())
    return Misfit(max(float(chi2), 0.0) if df else 0.0, df, float(mean))


def _experiments_sentence(chance: float, worst: str, tests: int) -> str:
    if chance * tests >= LEVEL:
        return (
            "The experiments agree with it: no variable's regression on its parents changes when other "
            "variables are set, beyond chance."
        )
    return (
        f"The experiments speak against it: the regression of {worst} on its parents changes when other "
        f"variables are set. An arrow at {worst} may point the wrong way, or an experiment may do more than "
        "set its targets."
    )


def _coefficients(
    data: Covariance, graph: Graph, regressions: list[Regression]
) -> tuple[np.ndarray, pd.DataFrame]:
    """As a matrix of weights, and as a table."""
    names, rows, regressors = graph.names, [], np.zeros_like(graph.arrows)
    for child, parents, given in regressions:
        regressors[parents + given, child] = True
    slopes, weights = data.regress(regressors)[0], np.where(graph.arrows, np.nan, 0)
    for child, parents, given in regressions:
        freedom = (data.bases[child].n or 0) - len(parents + given) - 1
        for parent, error in zip(parents, data.slope_errors(child, parents + given), strict=False):
            weight, reach = slopes[parent, child], error * special.stdtrit(freedom, 1 - LEVEL / 2)
            weights[parent, child], chance = weight, 2 * special.stdtr(freedom, -abs(weight) / error)
            rows.append((names[parent], names[child], weight, error, weight - reach, weight + reach, chance))
    return weights, pd.DataFrame(rows, columns=COEFFICIENTS)


def _independences(
    data: Covariance, names: tuple[str, ...], claims: list[Regression]
) -> tuple[pd.DataFrame, float]:
    """The tests, and the factor by which blanks may raise their mean χ² above that of n complete rows."""
    rows, bases, inflations = [], data.bases, []
    for child, others, parents in claims:
        correlation, n = bases[child].correlation, bases[child].n or 0
        both = [*others, child]
        shared = correlation[np.ix_(parents, both)]
        slopes = np.linalg.solve(correlation[np.ix_(parents, parents)], shared)
        variances = 1 - (shared * slopes).sum(axis=0)
        partial = (correlation[others, child] - shared[:, -1] @ slopes[:, :-1]) / np.sqrt(
            variances[:-1] * variances[-1]
        )
        given = tuple(names[parent] for parent in parents)
        worth = bases[child].rows_to_test(child, others, parents)
        inflations += (n / worth).tolist()
        p_values = zero_p_value(partial, worth, len(parents))
        rows += [
            (names[i], names[child], given, r, p) for i, r, p in zip(others, partial, p_values, strict=True)
        ]
    return tests_table(rows, "partial_correlation"), float(np.mean(inflations or 1))
