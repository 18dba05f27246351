"""One method on one data set, and what it leaves behind."""

from collections.abc import Iterable
from typing import NamedTuple

from dagviz.models.covariance import SCALINGS
from dagviz.models.families import Family, family_named
from dagviz.models.noise import GAUSSIAN, NOISES
from dagviz.models.variant import PAPER_VARIANT, Variant

TIMED_OUT, FAILED = "timed out", "failed"
STATUSES = ("converged", "not converged", TIMED_OUT, FAILED)
INTERNAL = "internally standardized"
ALL_SCALINGS = (*SCALINGS, INTERNAL)
SHARES = ("precision", "recall", "arrow_precision", "arrow_recall")


class GridCell(NamedTuple):
    """A kind of data set: a run without its method and its seed."""

    model: str
    graph: str
    k: float
    p: int
    n: int
    scaling: str
    variant: Variant
    noise: str
    fingerprint: str

    def run(self, method: str, seed: int) -> "Run":
        return Run(*self[:6], method, seed, *self[6:])

    @property
    def unscaled(self) -> "GridCell":
        """Equal for raw and standardized data, which are the same rows. An iSCM has other rows."""
        return self if self.scaling == INTERNAL else self._replace(scaling="raw")

    @property
    def shown_noise(self) -> str:
        """Empty for logistic data and categories, which have none."""
        return self.noise if family_named(self.model).has_units else ""

    @property
    def graph_name(self) -> str:
        return self.graph if self.fingerprint else f"{self.graph}{self.k:g}"

    @property
    def graphs(self) -> str:
        """Such as "ER2 (equal noise)"."""
        noise = "" if self.noise == GAUSSIAN else f"{NOISES[self.noise].label} noise"
        details = ", ".join(filter(None, (self.variant.label, noise)))
        return self.graph_name + (f" ({details})" if details else "")


class Run(NamedTuple):
    """The seed alone draws the model, the data and the method's choices."""

    model: str
    graph: str
    """A kind of random graph, or the name of a `GivenGraph`."""
    k: float
    p: int
    n: int
    scaling: str
    method: str
    seed: int
    variant: Variant = PAPER_VARIANT
    noise: str = GAUSSIAN
    fingerprint: str = ""
    """That of a `GivenGraph`, so that saved runs are never taken for those of an edited file."""

    @property
    def family(self) -> Family:
        return family_named(self.model)

    @property
    def setting(self) -> GridCell:
        return GridCell(*self[:6], *self[8:])


class Record(NamedTuple):
    """The measures are None after a failure or a time-out. Files from before version 3 have only `shd`."""

    run: Run
    status: str
    shd: float | None
    """Between CPDAGs, as the `SHARES` are."""
    edges: int | None
    true_edges: int
    seconds: float
    """CPU time, without compiling, drawing the data or scoring."""
    time_limit: float
    message: str
    versions: str
    precision: float | None = None
    recall: float | None = None
    arrow_precision: float | None = None
    arrow_recall: float | None = None
    score: float | None = None
    """The learned graph's, at the default price. The neural model has none."""
    learned: str = ""
    """The CPDAG, as `measures.edge_text` writes it."""
    gap: float | None = None
    """Filled in by `with_gaps`."""


def with_gaps(records: Iterable[Record]) -> list[Record]:
    """Each with its score less the best of them on the same data. Scores have no units."""
    records = list(records)
    keys = [(record.run.setting.unscaled, record.run.seed) for record in records]
    best: dict[tuple[GridCell, int], float] = {}
    for key, record in zip(keys, records, strict=True):
        if record.score is not None:
            best[key] = min(record.score, best.get(key, record.score))
    return [
        # Equivalent graphs differ by rounding error.
        record if record.score is None else record._replace(gap=round(record.score - best[key], 9))
        for key, record in zip(keys, records, strict=True)
    ]
