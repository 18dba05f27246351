"""What went into a fit: enough to warn of its data, and to repeat it."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

import dagviz
from dagviz.errors import quoted
from dagviz.graphs.knowledge import Knowledge
from dagviz.models.column_checks import column_warnings
from dagviz.models.conditions import ASSUMPTION, MixedRows
from dagviz.models.covariance import Covariance
from dagviz.models.families import Family
from dagviz.models.preparation import assumptions
from dagviz.models.table import Table
from dagviz.words import count


@dataclass(frozen=True, eq=False)
class Provenance:
    data: Table | Covariance
    """As the method's data were after any rows were dropped or adjusted."""
    family: Family
    seed: int
    options: Mapping[str, Any]
    """Those that were given."""
    knowledge: Knowledge | None
    mixed: MixedRows | None = None
    """The same data with their experiments, if they had any."""

    @property
    def notes(self) -> tuple[str, ...]:
        return self.data.notes if isinstance(self.data, Table) else ()

    @property
    def targets(self) -> Mapping[str, tuple[int, ...]]:
        return self.mixed.targets if self.mixed else {}

    def data_warnings(self) -> list[str]:
        """Those about columns speak of the Gaussian model."""
        about_columns = isinstance(self.data, Table) and self.family.has_units and column_warnings(self.data)
        return [*(about_columns or ()), *assumptions(self.data), *([ASSUMPTION] if self.targets else [])]

    def lines(self, method: str) -> Iterator[str]:
        data = self.data
        values, n = (data.matrix, data.n) if isinstance(data, Covariance) else (data.values, data.sample_size)
        if isinstance(data, Table) and n is None:
            size = count(len(values), "row")
        else:
            size = f"the covariance of {count(n, 'row') if n else 'a population'}"
        digest = hashlib.sha256(np.ascontiguousarray(values, "<f8").tobytes()).hexdigest()[:16]
        yield f"Data: {size}, on {quoted(data.names, len(data.names))}. SHA-256 of the values: {digest}…"
        yield from (f"Note: {note}" for note in self.notes if note not in assumptions(data))
        given = {"method": method, "model": self.family.name, "seed": self.seed, **self.options}
        arguments = [f"{name}={_literal(value)!r}" for name, value in given.items()]
        if self.mixed:
            named = {label: [data.names[j] for j in nodes] for label, nodes in self.targets.items()}
            arguments += ["conditions=labels", f"targets={named!r}"]
        arguments += [f"knowledge=dagviz.{self.knowledge!r}"] if self.knowledge else []
        yield f"Call: dagviz.fit(data, {', '.join(arguments)})"
        yield f"Versions: dagviz {dagviz.__version__}, numpy {np.__version__}. Other options are defaults."


def _literal(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
