"""What an experiment runs: every combination of its axes that makes sense."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from dagviz.errors import (
    MAX_VARIABLES,
    InputError,
    check_choice,
    check_integer,
    check_number,
    check_positive,
    quoted,
)
from dagviz.experiments.contenders import contender_named, contenders_of
from dagviz.experiments.given import Given, GivenGraph
from dagviz.experiments.method_names import base_name
from dagviz.experiments.run import ALL_SCALINGS, GridCell, Run
from dagviz.graphs.random import GRAPH_KINDS
from dagviz.lazy import cached_property
from dagviz.models.families import CATEGORICAL, LINEAR, Family, family_named, simulated_families
from dagviz.models.noise import GAUSSIAN, NOISES
from dagviz.models.scenario import MAX_CELLS, MAX_ROWS, MAX_SEED
from dagviz.models.variant import OPTIONS, PAPER_WEIGHTS, Variant
from dagviz.solvers.learner import Isolated

MAX_RUNS = 100_000
RANDOM_GRAPHS = re.compile(rf"({'|'.join(GRAPH_KINDS)})(\d+(?:\.\d+)?)?", re.ASCII)
"""A kind, and perhaps its own k, as in "ER2"."""

_AXES = {
    "p": "number of variables p",
    "k": "number of edges per variable k",
    "graph": "kind of graph",
    "scaling": "scaling",
    "methods": "method",
    "noise": "noise",
    "model": "model",
    "n": "number of rows n",
}
_MAY_BE_EMPTY = ("model", "n")


def families_of(models: Sequence[str], graphs: Sequence[str | GivenGraph]) -> list[Family]:
    """With no `models`, each graph has its own."""
    if models:
        return [family_named(model, among=simulated_families()) for model in models]
    return list(dict.fromkeys(graph.family if isinstance(graph, GivenGraph) else LINEAR for graph in graphs))


def _scalings_of(family: Family) -> tuple[str, ...]:
    return ALL_SCALINGS[: 3 if family.gaussian else 2 if family.has_units else 1]


@dataclass(frozen=True)
class Grid:
    """Every combination of the listed values, on the seeds `seed`, `seed` + 1, and so on.

    A value that does not apply to one family is passed over there. One that applies to none is refused.
    """

    model: tuple[str, ...]
    """If empty, each graph's own: that of a given model, and else the linear one."""
    p: tuple[int, ...]
    k: tuple[float, ...]
    """These two are for the random graphs."""
    graph: tuple[str | GivenGraph, ...]
    scaling: tuple[str, ...]
    methods: tuple[str, ...]
    repeats: int
    n: tuple[int, ...]
    """If empty, what the paper has for each family."""
    time_limit: float
    seed: int = 0
    weight_range: tuple[float, float] = PAPER_WEIGHTS
    equal_noise: bool = False
    internally_standardized: bool = False
    noise: tuple[str, ...] = (GAUSSIAN,)
    functions: tuple[Isolated, ...] = ()
    """Those that `methods` names."""

    @property
    def variant(self) -> Variant:
        return Variant.checked(self.weight_range, self.equal_noise, self.internally_standardized)

    @property
    def families(self) -> list[Family]:
        return families_of(self.model, self.graph)

    def __post_init__(self) -> None:
        for name, what in _AXES.items():
            if not (values := getattr(self, name)) and name not in _MAY_BE_EMPTY:
                raise InputError(f"There is nothing to run. Choose at least one {what}.")
            if len(set(values)) < len(values):
                raise InputError(f"The same {what} is listed twice. List each one once.")
        self._check_values()
        self._check_families()
        check_positive(self.time_limit, "The time limit")
        check_integer(self.repeats, "The number of repeats", 1, MAX_RUNS)
        check_integer(self.seed, "The seed", 0, MAX_SEED - self.repeats + 1)
        size = self.repeats * sum(len(self._methods[setting.model]) for setting in self.settings)
        if size > MAX_RUNS:
            raise InputError(
                f"The grid has {size:,} runs, and the limit is {MAX_RUNS:,}. Use fewer repeats, methods or "
                "sizes."
            )
        self._check_sizes()

    def _check_values(self) -> None:
        for p in self.p:
            check_integer(p, "The number of nodes p", 1, MAX_VARIABLES)
        for n in self.n:
            check_integer(n, "The sample size n", 1, MAX_ROWS)
        for kind in self.graph:
            if not isinstance(kind, GivenGraph) and not RANDOM_GRAPHS.fullmatch(kind):
                check_choice(kind, "The kind of graph", GRAPH_KINDS)
        for scaling in self.scaling:
            check_choice(scaling, "The scaling", ALL_SCALINGS)
        for noise in self.noise:
            check_choice(noise, "The noise", NOISES)

    def _check_families(self) -> None:
        families, first = self.families, self.families[0]
        usable = {option for family in families for option in family.variant_options}
        first.check_variant(self.variant.only(set(OPTIONS) - usable))
        # These are the ways out when a file of categories chose the family.
        advice = "" if self.model else " To draw random weights on the same graph, choose the model 'linear'."
        for scaling in self.scaling:
            if not any(scaling in _scalings_of(family) for family in families):
                values = (
                    "categories" if first is CATEGORICAL else "curved" if first.has_units else "only 0 and 1"
                )
                raise InputError(
                    f"{first.label} data are {values}, and cannot be {scaling}. Use the scaling "
                    f"'raw'.{advice}"
                )
        if set(self.noise) != {GAUSSIAN} and not any(family.gaussian for family in families):
            raise InputError(
                f"Only the linear model has a choice of noise, and not the {first.name} one.{advice}"
            )
        for method in self.methods:
            if not any(method in methods for methods in self._methods.values()):
                try:
                    contender_named(method, first)
                except InputError as error:
                    raise InputError(f"{error}{advice if first is CATEGORICAL else ''}") from None
        if idle := [model for model, methods in self._methods.items() if not methods]:
            raise InputError(f"None of the methods can fit the model {quoted(idle)}.{advice}")

    def _check_sizes(self) -> None:
        for model, p in sorted({(setting.model, setting.p) for setting in self.settings}, reverse=True):
            for method in self._methods[model]:
                contender_named(method, family_named(model), self._functions.get(method)).check(p)
        for p, n in sorted({(setting.p, setting.n) for setting in self.settings}, reverse=True):
            if n <= p:
                raise InputError(
                    f"n = {n} rows are too few for p = {p} variables. Use more rows than variables."
                )
            if n * p > MAX_CELLS:
                raise InputError(
                    f"n = {n:,} rows of {p} variables exceed the limit of {MAX_CELLS:,} values. "
                    "Use fewer rows or variables."
                )

    @cached_property
    def _functions(self) -> dict[str, Isolated]:
        return {function.name: function for function in self.functions}

    @cached_property
    def _given(self) -> dict[tuple[str, str], GivenGraph]:
        return {
            (graph.name, graph.fingerprint): graph for graph in self.graph if isinstance(graph, GivenGraph)
        }

    @cached_property
    def _methods(self) -> dict[str, list[str]]:
        """By the name of the family whose data they can fit."""
        offered = {family.name: contenders_of(family) for family in self.families}
        return {
            model: [name for name in self.methods if name in self._functions or base_name(name) in known]
            for model, known in offered.items()
        }

    @property
    def passed_over(self) -> dict[str, list[str]]:
        """The methods that cannot fit a family's data, by its name."""
        others = {
            model: [name for name in self.methods if name not in able]
            for model, able in self._methods.items()
        }
        return {model: names for model, names in others.items() if names}

    def _graphs(self) -> Iterator[tuple[str, float, int, GivenGraph | None]]:
        kinds = [RANDOM_GRAPHS.fullmatch(graph) for graph in self.graph if isinstance(graph, str)]
        for p, kind in product(sorted(self.p), filter(None, kinds)):
            for k in [float(kind[2])] if kind[2] else self.k:
                yield kind[1], check_number(k, "The edges per node k", 0, MAX_VARIABLES), p, None
        for given in self.graph:
            if isinstance(given, GivenGraph):
                p = len(given.graph.names)
                yield given.name, round(int(given.graph.arrows.sum()) / p, 3), p, given

    @cached_property
    def settings(self) -> list[GridCell]:
        found: dict[GridCell, None] = {}
        for name, k, p, given in self._graphs():
            for family in families_of(self.model, [given or name]):
                variant = self.variant.only(
                    given.variant_options(family) if given else family.variant_options
                )
                noises = self.noise if family.gaussian else (GAUSSIAN,)
                scalings = [each for each in self.scaling if each in _scalings_of(family)] or ["raw"]
                fingerprint = given.fingerprint if given else ""
                for n, noise, scaling in product(self.n or (family.paper_rows,), noises, scalings):
                    found[GridCell(family.name, name, k, p, n, scaling, variant, noise, fingerprint)] = None
                    if len(found) > MAX_RUNS:
                        return list(found)  # which is refused
        return list(found)

    def runs(self) -> list[Run]:
        """One repeat after another, so that an unfinished experiment already covers the whole grid."""
        return [
            setting.run(method, seed)
            for seed, setting in product(range(self.seed, self.seed + self.repeats), self.settings)
            for method in self._methods[setting.model]
        ]

    def given(self, run: Run) -> Given:
        return Given(self._given.get((run.graph, run.fingerprint)), self._functions.get(run.method))
