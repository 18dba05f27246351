"""What went into a fit: enough to warn of its data, and to repeat it."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

import dagviz
from dagviz.errors import InputError, quoted
from dagviz.graphs.knowledge import Knowledge
from dagviz.models.column_checks import column_warnings
from dagviz.models.conditions import Experiments, MixedRows
from dagviz.models.covariance import Covariance
from dagviz.models.families import LOGISTIC, MIXED, NEURAL, Family
from dagviz.models.table import Table, as_covariance, as_table
from dagviz.words import count

STRENGTHS = (
    "strengths from 0 to 1, and not slopes: like a partial correlation without its sign, each says how much "
    "that parent tells of its child beyond the other parents"
)


@dataclass(frozen=True, eq=False)
class Provenance:
    data: Table | Covariance
    """As the method's data were after any rows were dropped or adjusted."""
    family: Family
    seed: int
    options: Mapping[str, Any]
    """The method's, as they were given."""
    knowledge: Knowledge | None
    missing: str | None = None
    """How blanks were to be treated, if that was said."""
    assumptions: tuple[str, ...] = ()
    """What the preparation of the data takes for granted."""
    columns: tuple[str, ...] = ()
    """The names that the data's columns had, with those that were adjusted for or held conditions."""
    refit: Callable[..., Any] | None = None
    """The same fit without the knowledge, if that binds. It takes further options, and returns a Result."""

    @property
    def notes(self) -> tuple[str, ...]:
        return self.data.notes if isinstance(self.data, Table) else ()

    @property
    def adjust_for(self) -> tuple[str, ...]:
        return self.data.adjust_for if isinstance(self.data, Table) else ()

    @property
    def ordinal(self) -> dict[str, list[str]]:
        """Each rank's levels, the lowest first."""
        data = self.data
        return {name: list(data.levels[name]) for name in data.ordinal} if isinstance(data, Table) else {}

    @property
    def has_strengths(self) -> bool:
        """Whether the weights are strengths, which have no sign and no units."""
        return self.family.variables != "numbers"

    @property
    def experiments(self) -> Experiments | None:
        return self.data.experiments if isinstance(self.data, Table | MixedRows) else None

    def weights_are(self, method: str) -> str:
        """What the numbers on the edges mean, to follow "Numbers are"."""
        if self.has_strengths:
            return STRENGTHS
        if self.family is LOGISTIC:
            return "weights on the scale of log-odds"
        if method == "basis":
            return "the root mean square of each fitted slope, which has no sign"
        if self.family is NEURAL:
            return "the size of each network's first-layer weights on that input, and are not slopes"
        if self.family.gaussian and np.allclose(as_covariance(self.data).scales, 1):
            return "weights between standardized variables"
        if self.ordinal:
            return "weights, in the data's units; a rank's unit is one standard deviation of what it measures"
        return "weights, in the data's units"

    def refitted_score(self, dag: np.ndarray) -> float | None:
        """None if the model has no score of rows, or if that refuses a learner's data or graph."""
        if self.family.variables == "numbers" and self.family is not LOGISTIC:
            return None
        from dagviz.scores.tables import score_of  # here, since the first page needs no numba

        try:
            score = score_of(
                as_table(self.data), self.family, intercepts=self.options.get("intercepts", False)
            )
        except InputError:
            return None
        return total if (total := score.total(dag, score.price)) < np.inf else None

    def data_warnings(self) -> list[str]:
        """Those about columns speak of the Gaussian model."""
        data = self.data
        if not (isinstance(data, Table) and self.family.has_units):
            return list(self.assumptions)
        if self.family is MIXED:
            if not (numbers := [j for j, name in enumerate(data.names) if name not in data.levels]):
                return list(self.assumptions)
            data = Table(data.values[:, numbers], tuple(data.names[j] for j in numbers))
        return [*column_warnings(data), *self.assumptions]

    def lines(self, method: str) -> Iterator[str]:
        data = self.data
        values, n = (data.matrix, data.n) if isinstance(data, Covariance) else (data.values, data.sample_size)
        if isinstance(data, Table) and n is None:
            size = count(len(values), "row")
        else:
            size = f"the covariance of {count(n, 'row') if n else 'a population'}"
        digest = hashlib.sha256(np.ascontiguousarray(values, "<f8").tobytes()).hexdigest()[:16]
        yield f"Data: {size}, on {quoted(data.names, len(data.names))}. SHA-256 of the values: {digest}…"
        yield from (f"Note: {note}" for note in self.notes if note not in self.assumptions)
        preparing = {"missing": self.missing, "adjust_for": list(self.adjust_for), "ordinal": self.ordinal}
        given = {"method": method, "model": self.family.name, "seed": self.seed}
        given |= {name: value for name, value in preparing.items() if value} | dict(self.options)
        arguments = [f"{name}={_literal(value)!r}" for name, value in given.items()]
        if experiments := self.experiments:
            labels = repr(experiments.column) if experiments.column else "labels"
            arguments += [f"conditions={labels}", f"targets={experiments.by_name(data.names)!r}"]
        arguments += [f"knowledge=dagviz.{self.knowledge!r}"] if self.knowledge else []
        yield f"Call: dagviz.fit(data, {', '.join(arguments)})"
        yield f"Versions: dagviz {dagviz.__version__}, numpy {np.__version__}. Other options are defaults."


def _literal(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
