"""Does a graph fit the data? One test of the whole, and one of each edge that it lacks.

A DAG's linear Gaussian model is fitted by regressing each variable on its parents. If the DAG is right,

    χ² = n (Σⱼ log rⱼ − log det Σ)

has p(p − 1)/2 − edges degrees of freedom: one for each missing edge. Each of those says that a variable is
independent of an earlier one given its own parents, and together they imply all else that the graph does
(Pearl, "Causality", 2000). They are t tests, corrected for their number by Holm's method (1979).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from dagviz.errors import InputError
from dagviz.graphs.arguments import GraphLike, as_graph
from dagviz.graphs.dag import topological_order
from dagviz.inference.dependence import zero_p_value
from dagviz.inference.matching import dag_of, laid_on
from dagviz.models.covariance import Covariance
from dagviz.models.preparation import prepared
from dagviz.models.table import Data, as_covariance
from dagviz.report import Display, Report
from dagviz.words import count, number, statement

LEVEL = 0.05
_MOST_DISPLAYED = 5
OPTIMISM = (
    "A graph that was chosen on these same data looks better than it is: its p-value is too high, and its "
    "standard errors are too small."
)


@dataclass(frozen=True, eq=False, repr=False)
class ModelCheck(Report):
    chi2: float
    df: int
    p_value: float
    """1 for a complete graph, which nothing can refute."""
    n: int
    names: tuple[str, ...]
    weights: np.ndarray
    coefficients: pd.DataFrame
    """For each edge: source, target, estimate, std_error, the 95% interval from low to high, and p_value."""
    independences: pd.DataFrame
    """For each missing edge, the worst first: first, second, given, partial_correlation, p_value, Holm's
    adjusted_p_value, and whether it is rejected at 5%."""
    notes: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        return self.coefficients.copy()

    @property
    def verdict(self) -> str:
        if not self.df:
            return "The graph is complete, so the data cannot refute it."
        failed = int(self.independences["rejected"].sum())
        whole = "The data refute the graph" if self.p_value < LEVEL else "The data do not refute the graph"
        return (
            f"{whole} at the {LEVEL:.0%} level: {self._headline}. Of its "
            f"{count(self.df, 'independence')}, {count(failed)} "
            f"{'fails' if failed == 1 else 'fail'} after Holm's correction."
            + (
                " The misfit is spread over many pairs, and none stands out alone."
                if self.p_value < LEVEL and not failed
                else ""
            )
            + (
                " The test of the whole can miss a fault in so few pairs."
                if self.p_value >= LEVEL and failed > 0
                else ""
            )
        )

    @property
    def _headline(self) -> str:
        freedom = count(self.df, "degree")
        return f"χ² = {number(self.chi2, 4)} on {freedom} of freedom, p = {number(self.p_value)}"

    def _display(self) -> Display:
        failures = [
            f"Fails: {statement(row.first, row.second, row.given)}, with partial correlation "
            f"{number(row.partial_correlation, 2)}."
            for row in self.independences.query("rejected").head(_MOST_DISPLAYED).itertuples()
        ]
        return Display(self._headline, [self.verdict, *failures, *self.notes], {"": self.weights}, self.names)


def check_fit(
    graph: GraphLike, data: Data, *, missing: str | None = None, adjust_for: Any = ()
) -> ModelCheck:
    """Test a graph, as a linear Gaussian model, against data.

    Args:
        graph: a DAG or a CPDAG: a matrix, a labelled DataFrame, a networkx graph, a model or a result.
            Its weights are ignored, and its labels are matched to the data's by name.
        data: an array or a DataFrame with a column for each variable, a Table, or a Covariance with its n.
        missing, adjust_for: as in `fit`.

    Returns:
        A ModelCheck, with `.chi2`, `.df`, `.p_value`, `.verdict` and `.notes`, and the DataFrames
        `.coefficients` and `.independences`.

    Example:
        >>> import dagviz
        >>> rows = dagviz.preset("chain").sample(500)
        >>> dagviz.check_fit(dagviz.preset("fork"), rows).p_value < 0.001
        True
    """
    given, source = as_graph(graph), prepared(data, missing=missing, adjust_for=adjust_for)
    covariance = as_covariance(source)
    if covariance.n is None:
        raise InputError("A test needs a sample size n, and a population has none.")
    pattern, names = laid_on(given, data, covariance.names)
    dag = dag_of(pattern, names)
    notes = (
        ["χ² is the same for all DAGs of this class. The coefficients are those of one of them."]
        if dag is not pattern
        else []
    )
    n, p = covariance.n, len(names)
    weights, residuals = covariance.regress(dag)
    misfit = np.log(residuals / covariance.scales**2).sum() - np.linalg.slogdet(covariance.correlation)[1]
    df = p * (p - 1) // 2 - int(dag.sum())
    chi2 = max(n * float(misfit), 0.0) if df else 0.0
    notes += [*getattr(source, "notes", ()), OPTIMISM, "The tests assume linear effects and Gaussian noise."]
    return ModelCheck(
        chi2,
        df,
        float(special.chdtrc(df, chi2)) if df else 1.0,
        n,
        names,
        weights,
        _coefficients(covariance, n, names, dag, weights, residuals),
        _independences(covariance.correlation, n, names, dag),
        tuple(notes),
    )


def _coefficients(
    data: Covariance,
    n: int,
    names: tuple[str, ...],
    dag: np.ndarray,
    weights: np.ndarray,
    residuals: np.ndarray,
) -> pd.DataFrame:
    rows = []
    for child in np.flatnonzero(dag.any(axis=0)):
        parents = np.flatnonzero(dag[:, child])
        freedom = n - len(parents) - 1
        errors = data.slope_errors(child, parents.tolist())
        for parent, error in zip(parents, errors, strict=True):
            weight, reach = weights[parent, child], error * special.stdtrit(freedom, 1 - LEVEL / 2)
            p_value = 2 * special.stdtr(freedom, -abs(weight) / error)
            rows.append((names[parent], names[child], weight, error, weight - reach, weight + reach, p_value))
    return pd.DataFrame(rows, columns=["source", "target", "estimate", "std_error", "low", "high", "p_value"])


def _independences(correlation: np.ndarray, n: int, names: tuple[str, ...], dag: np.ndarray) -> pd.DataFrame:
    rows, order = [], np.array(topological_order(dag))
    for place, child in enumerate(order):
        parents, others = np.flatnonzero(dag[:, child]), order[:place][~dag[order[:place], child]]
        both = np.append(others, child)
        shared = correlation[np.ix_(parents, both)]
        slopes = np.linalg.solve(correlation[np.ix_(parents, parents)], shared)
        variances = 1 - (shared * slopes).sum(axis=0)
        partial = (correlation[others, child] - shared[:, -1] @ slopes[:, :-1]) / np.sqrt(
            variances[:-1] * variances[-1]
        )
        given = tuple(names[parent] for parent in parents)
        p_values = zero_p_value(partial, n, len(parents))
        rows += [
            (names[i], names[child], given, r, p) for i, r, p in zip(others, partial, p_values, strict=True)
        ]
    rows.sort(key=lambda row: (row[-1], -abs(row[-2])))
    frame = pd.DataFrame(rows, columns=["first", "second", "given", "partial_correlation", "p_value"])
    adjusted = np.maximum.accumulate(frame["p_value"].to_numpy(float) * np.arange(len(rows), 0, -1)).clip(
        max=1
    )
    return frame.assign(adjusted_p_value=adjusted, rejected=adjusted < LEVEL)
