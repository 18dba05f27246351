"""One seed's model and rows, which all methods share."""

import math
from dataclasses import dataclass
from itertools import compress

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.patterns import pattern_of
from dagviz.lazy import cached_property
from dagviz.models.categorical import CategoricalNetwork
from dagviz.models.families import Family, Model
from dagviz.models.linear import LinearSEM
from dagviz.models.noise import GAUSSIAN
from dagviz.models.table import Table
from dagviz.scores.edge_count import edge_count_score
from dagviz.scores.tables import SCORED_FAMILIES, score_of


@dataclass(frozen=True, eq=False)
class DataSet:
    sem: LinearSEM
    """The drawing, which the family turns into a model."""
    family: Family
    n: int
    seed: int
    noise: str = GAUSSIAN
    model: Model | CategoricalNetwork | None = None
    """In place of the one that the family would make."""

    @cached_property
    def truth(self) -> np.ndarray:
        return pattern_of(self.sem.weights != 0)

    @cached_property
    def _rows(self) -> Table:
        model = self.model or self.family.model(self.sem, self.seed)
        if isinstance(model, CategoricalNetwork):
            levels = dict(zip(self.sem.names, model.levels, strict=True))
            return Table(model.codes(self.n, self.seed), self.sem.names, levels=levels)
        if self.noise != GAUSSIAN:
            return Table(self.sem.sample(self.n, self.seed, self.noise), self.sem.names)
        return Table(model.sample(self.n, self.seed), self.sem.names)

    @cached_property
    def _constant(self) -> list[str]:
        """A rare level may never be drawn."""
        if self.family.has_units:
            return []
        return list(compress(getattr(self.model, "names", self.sem.names), np.ptp(self._rows.values, 0) == 0))

    @cached_property
    def _standardized(self) -> Table:
        return self._rows.standardized()

    def table(self, scaling: str) -> Table:
        """A new one each time, so that no method gains from what another has computed."""
        if self._constant:
            raise InputError(
                f"In these {self.n:,} rows, {quoted(self._constant)} happened never to vary, so no method "
                "can fit them. Use more rows."
            )
        rows = self._standardized if scaling == "standardized" else self._rows
        return Table(rows.values, rows.names, levels=rows.levels)

    def score(self, dag: np.ndarray) -> float | None:
        """What this family's `auto` minimises. None if it has no such score, or the DAG cannot be fitted."""
        if self.family.gaussian:
            return edge_count_score(self._rows.covariance, dag)
        if self.family not in SCORED_FAMILIES:
            return None
        scorer = score_of(self._rows, self.family)
        return total if math.isfinite(total := scorer.total(dag, scorer.price)) else None
