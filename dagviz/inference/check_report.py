"""What `check_fit` returns, and its sentences."""

from dataclasses import dataclass
from math import isnan

import numpy as np
import pandas as pd

from dagviz.display import Display
from dagviz.graphs.graph import Graph, graph_of
from dagviz.report import Report
from dagviz.words import count, number, p_value, statement

LEVEL = 0.05
_MOST_DISPLAYED = 5
COEFFICIENTS = ["source", "target", "estimate", "std_error", "low", "high", "p_value"]
OPTIMISM = (
    "If a graph was chosen on these same data, it looks better than it is: its p-value is too high, and its "
    "standard errors are too small."
)
JOINED = (
    "The graph's p-value joins the tests of all its missing edges, and allows for their number (Simes's "
    "rule). It finds one clear fault more easily than many slight ones."
)


@dataclass(frozen=True, eq=False, repr=False)
class ModelCheck(Report):
    chi2: float
    """NaN with categories or ranks, as are `rmsea` and `cfi`. `df` counts the missing edges."""
    df: int
    p_value: float
    """Corrected for the sample's size. 1 for a complete graph, which observation cannot refute."""
    n: int
    names: tuple[str, ...]
    weights: np.ndarray
    """With hidden causes, NaN on each arrow that `coefficients` lacks."""
    coefficients: pd.DataFrame
    """For each edge: source, target, estimate, std_error, the 95% interval from low to high, and p_value."""
    independences: pd.DataFrame
    """For each missing edge, the worst first: first, second, given, partial_correlation, p_value, Holm's
    adjusted_p_value, and whether it is rejected at 5%. With categories, a strength from 0 to 1 takes the
    place of the partial correlation, which is NaN."""
    notes: tuple[str, ...]
    rmsea: float
    """The misfit for each degree of freedom and row. 0 is a perfect fit."""
    cfi: float
    """The share of the empty graph's misfit that this graph removes. 1 is a perfect fit."""
    title: str
    """What the verdict calls the graph."""
    experiments: str = ""
    """What the experiments say of the graph, if there were any."""
    mixed_graph: Graph | None = None
    """The graph on its observed variables, if it has hidden causes."""
    model: str = "linear"
    """The model under which it was tested. Only the linear one has `coefficients`."""

    def to_frame(self) -> pd.DataFrame:
        return (self.coefficients if self.model == "linear" else self.independences).copy()

    @property
    def verdict(self) -> str:
        if self.mixed_graph and not self.df:
            return (
                f"The data cannot refute {self.title}: it lets every pair of observed variables depend on "
                "each other, whatever else is held fixed, so it claims no independence."
            )
        if not (self.df or self.experiments):
            return f"The data cannot refute {self.title}: it joins every pair, so it claims no independence."
        refuted, failed = self.p_value < LEVEL, int(self.independences["rejected"].sum())
        sentences = [
            f"The data {'refute' if refuted else 'do not refute'} {self.title} at the {LEVEL:.0%} level: "
            f"{self._headline}.",
            self.experiments,
        ]
        if self.df:
            each = "pair of observed variables that it can separate" if self.mixed_graph else "missing edge"
            sentences.append(
                f"It claims {count(self.df, 'independence')}, one for each {each}, and "
                f"{count(failed) if failed else 'none'} {'fail' if failed > 1 else 'fails'} a test of "
                f"{'their' if failed > 1 else 'its'} own."
            )
        if refuted and not failed and not self.experiments:
            sentences.append("The misfit is spread over many pairs, and none stands out alone.")
        if failed and not refuted:
            sentences.append(
                "So treat the graph with doubt: the test of the whole can miss a fault in one or two pairs, "
                "such as a missing edge."
            )
        return " ".join(filter(None, sentences))

    @property
    def indices(self) -> str:
        """RMSEA and CFI in words, if it has them."""
        if isnan(self.rmsea):
            return ""
        return (
            f"RMSEA is {self.rmsea:.3f}: the misfit for each missing edge, and under 0.06 is usually "
            f"called good. CFI is {self.cfi:.3f}: the share of the empty graph's misfit that this graph "
            "removes, and over 0.95 is usually called good."
        )

    @property
    def _headline(self) -> str:
        if self.experiments:
            evidence = "its missing edges and the experiments together" if self.df else "the experiments"
            return f"p {p_value(self.p_value)}, from {evidence}"
        if isnan(self.chi2):
            return f"p {p_value(self.p_value)}"
        freedom = count(self.df, "degree")
        return f"χ² = {number(self.chi2, 4)} on {freedom} of freedom, p = {number(self.p_value)}"

    def _display(self) -> Display:
        size = "partial_correlation" if self.model == "linear" else "strength"
        failures = [
            f"Fails: {statement(row['first'], row['second'], row['given'])}, with {size.replace('_', ' ')} "
            f"{number(row[size], 2)}."
            for row in self.independences.query("rejected").head(_MOST_DISPLAYED).to_dict("records")
        ]
        sentences = [self.verdict, *failures, self.indices if self.df else "", *self.notes]
        unweighed = None if self.model == "linear" else graph_of(self.weights != 0, self.names)
        drawn = self.mixed_graph or unweighed or self.weights
        return Display(self._headline, list(filter(None, sentences)), {"": drawn}, self.names)
