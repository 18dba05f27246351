"""What an experiment runs, and what each run leaves behind."""

import math
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from dagviz.errors import (
    MAX_VARIABLES,
    InputError,
    check_choice,
    check_integer,
    check_number,
    check_positive,
    check_size,
)
from dagviz.experiments.contenders import Contender, contender_named
from dagviz.graphs.random import GRAPH_KINDS
from dagviz.models.covariance import SCALINGS
from dagviz.models.families import NUMERIC_FAMILIES, Family, family_named
from dagviz.models.scenario import MAX_CELLS, MAX_ROWS, MAX_SEED
from dagviz.models.variant import PAPER_VARIANT, PAPER_WEIGHTS, Variant

MAX_RUNS = 100_000
TIMED_OUT, FAILED = "timed out", "failed"
STATUSES = ("converged", "not converged", TIMED_OUT, FAILED)

_AXES = {
    "p": "number of variables p",
    "k": "number of edges per variable k",
    "graph": "kind of graph",
    "scaling": "scaling",
    "methods": "method",
}


class Run(NamedTuple):
    """One method on one data set. The seed alone draws the model, the data and the method's choices."""

    model: str
    graph: str
    k: float
    p: int
    n: int
    scaling: str
    method: str
    seed: int
    variant: Variant = PAPER_VARIANT

    @property
    def family(self) -> Family:
        return family_named(self.model)

    @property
    def contender(self) -> Contender:
        return contender_named(self.method, self.family)


class Record(NamedTuple):
    run: Run
    status: str
    shd: float | None
    """Between CPDAGs. None after a failure or a time-out."""
    edges: int | None
    true_edges: int
    seconds: float
    """CPU time, without compiling, drawing the data or scoring."""
    time_limit: float
    message: str
    versions: str


@dataclass(frozen=True)
class Grid:
    """Every combination of the listed values, on the seeds `seed`, `seed` + 1, and so on."""

    model: str
    p: tuple[int, ...]
    k: tuple[float, ...]
    graph: tuple[str, ...]
    scaling: tuple[str, ...]
    methods: tuple[str, ...]
    repeats: int
    n: int
    time_limit: float
    seed: int = 0
    weight_range: tuple[float, float] = PAPER_WEIGHTS
    equal_noise: bool = False
    internally_standardized: bool = False

    @property
    def variant(self) -> Variant:
        return Variant.checked(self.weight_range, self.equal_noise, self.internally_standardized)

    def __post_init__(self) -> None:
        family = family_named(self.model, among=NUMERIC_FAMILIES)
        axes = {name: getattr(self, name) for name in _AXES}
        for name, values in axes.items():
            if not values:
                raise InputError(f"There is nothing to run. Choose at least one {_AXES[name]}.")
            if len(set(values)) < len(values):
                raise InputError(f"The same {_AXES[name]} is listed twice. List each one once.")
        self._check_data(family)
        for method in self.methods:
            check_size(
                max(self.p), contender_named(method, family).limit(max(self.p)), f"The method '{method}'"
            )
        check_positive(self.time_limit, "The time limit")
        check_integer(self.repeats, "The number of repeats", 1, MAX_RUNS)
        check_integer(self.seed, "The seed", 0, MAX_SEED - self.repeats + 1)
        if (size := self.repeats * math.prod(map(len, axes.values()))) > MAX_RUNS:
            raise InputError(
                f"The grid has {size:,} runs, and the limit is {MAX_RUNS:,}. Use fewer repeats, methods or "
                "sizes."
            )

    def _check_data(self, family: Family) -> None:
        family.check_variant(self.variant)
        for p in self.p:
            check_integer(p, "The number of nodes p", 1, MAX_VARIABLES)
        for k in self.k:
            check_number(k, "The edges per node k", 0, MAX_VARIABLES)
        for kind in self.graph:
            check_choice(kind, "The kind of graph", GRAPH_KINDS)
        for scaling in self.scaling:
            check_choice(scaling, "The scaling", SCALINGS)
        if not family.has_units and "standardized" in self.scaling:
            raise InputError(
                f"{family.label} data are only 0 and 1, and cannot be standardized. Use the scaling 'raw'."
            )
        p = max(self.p)
        if check_integer(self.n, "The sample size n", 1, MAX_ROWS) <= p:
            raise InputError(
                f"n = {self.n} rows are too few for p = {p} variables. Use more rows than variables."
            )
        if self.n * p > MAX_CELLS:
            raise InputError(
                f"n = {self.n:,} rows of {p} variables exceed the limit of {MAX_CELLS:,} values. "
                "Use fewer rows or variables."
            )

    def runs(self) -> list[Run]:
        """One repeat after another, so that an unfinished experiment already covers the whole grid."""
        seeds, variant = range(self.seed, self.seed + self.repeats), self.variant
        return [
            Run(self.model, graph, float(k), p, self.n, scaling, method, seed, variant)
            for seed, p, graph, k, scaling, method in product(
                seeds, sorted(self.p), self.graph, self.k, self.scaling, self.methods
            )
        ]
