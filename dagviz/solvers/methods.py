"""The table of methods. `fit`, the commands, experiments and pages learn all that they need from it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from inspect import signature
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple, get_args

from dagviz.errors import MAX_SUBSET_VARIABLES, MAX_VARIABLES, check_choice
from dagviz.lazy import cached_property
from dagviz.models.families import CATEGORICAL, LINEAR, LOGISTIC, MIXED, NEURAL, Family
from dagviz.solvers.result import Result

AUTO = "auto"
GRADIENT_LIMIT = 200
# Beyond this, "auto" gives up the exact search for order search. A logistic regression is slow to fit.
_AUTO_EXACT_LIMIT, _AUTO_LOGISTIC_LIMIT = 16, 12
Score = Literal["edge count", "likelihood", "least squares"]
Input = Literal["covariance", "population", "knowledge", "conditions"]
"""A sample's covariance matrix; one with no n; required and forbidden edges; rows from experiments."""


class Cost(NamedTuple):
    """A power law for CPU time, fitted to runs on one core."""

    seconds: float = 0.01
    """At p = 10, two edges a variable and n = 1000."""
    p_power: float = 2.5
    k_power: float = 0
    n_power: float = 0
    doubles: bool = False
    """Whether each further variable doubles the time."""

    def at(self, p: int, k: float = 2, n: int = 1000) -> float:
        size = (p / 10) ** self.p_power * (max(k, 0.5) / 2) ** self.k_power * (n / 1000) ** self.n_power
        return self.seconds * size * 2.0 ** ((p - 10) * self.doubles)


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    family: Family
    label: str
    solver: str | Callable[..., Result]
    """Or its "module:function" in this package, imported on first use.

    It is given a Covariance if the family is Gaussian and it takes one, and else a Table; then the
    constraints and a monitor; and by keyword `defaults`, the user's options, and `rng` if it has that.
    """
    options: tuple[str, ...] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)
    limit: int = MAX_VARIABLES
    takes: tuple[Input, ...] = ("covariance", "population", "knowledge")
    """What it accepts besides rows of data, as far as its family allows. `fit` refuses the rest."""
    is_learner: bool = False
    """Whether it is a user's own function."""
    returns_pag: bool = False
    """Whether it allows for hidden causes, so that its result is a `PagResult`, which has no DAG."""
    replayable: bool = False
    """Whether its frames have weights, for the Solver page's player."""
    minimises: Score | None = None
    rival: str | None = None
    """The same descent on the other score."""
    cost: Cost = field(default_factory=Cost)

    def load(self) -> Callable[..., Result]:
        solver = (
            resolve_name(f"dagviz.solvers.{self.solver}") if isinstance(self.solver, str) else self.solver
        )
        return partial(solver, **self.defaults)

    @cached_property
    def seeded(self) -> bool:
        return "rng" in signature(self.load()).parameters

    @property
    def takes_rows(self) -> bool:
        """Whether it is given a Table even in a Gaussian family."""
        return "covariance" not in self.takes

    @property
    def needs_n(self) -> bool:
        return "population" not in self.takes

    @property
    def obeys_knowledge(self) -> bool:
        return "knowledge" in self.takes

    @property
    def uses_experiments(self) -> bool:
        return "conditions" in self.takes

    @property
    def thresholded(self) -> bool:
        return "threshold" in self.options

    @property
    def in_rounds(self) -> bool:
        """Whether it lowers quasi-MCP's λ and δ from round to round."""
        return "decay" in self.options


_PRICE = ("price", "lam", "delta")
_PATH = ("l1", "threshold", "max_iterations", "h_tolerance", "h_weight", "h_growth")
_ROUNDS = ("lam", "delta", "decay", "max_rounds", "tolerance")
# Each one's h, and its published weight of ℓ1 beside least squares.
_ACYCLICITIES = {"dagma": ("log-det", 0.03), "notears": ("trace-exp", 0.1)}


def _descents(
    name: str,
    family: Family,
    problem: str,
    options: tuple[str, ...],
    limit: int,
    costs: tuple[Cost, Cost],
    defaults: tuple[dict[str, Any], dict[str, Any]] = ({}, {}),
) -> tuple[Method, Method]:
    """A descent with ℓ1, and its LOGLL form, which adds its own defaults to the first's."""
    h, l1 = _ACYCLICITIES[name]
    plain = Method(
        name,
        family,
        name.upper(),
        "gradient.driver:descend",
        _PATH + options,
        {"problem": problem, "h": h, "l1": l1} | defaults[0],
        limit,
        replayable=True,
        minimises="least squares" if family.has_units else "likelihood",
        rival=f"logll-{name}",
        cost=costs[0],
    )
    return plain, replace(
        plain,
        name=f"logll-{name}",
        label=f"LOGLL-{plain.label}",
        options=_ROUNDS + plain.options,
        defaults={**plain.defaults, "in_rounds": True, **defaults[1]},
        minimises="likelihood",
        rival=name,
        cost=costs[1],
    )


_LINEAR = LINEAR, "linear:LinearProblem", ("start",), GRADIENT_LIMIT
LEAST_SQUARES, LOGLL = _descents("dagma", *_LINEAR, (Cost(0.003, 2.1, 0.8), Cost(0.007, 2.4, 1.3)))
_NOTEARS, _LOGLL_NOTEARS = _descents("notears", *_LINEAR, (Cost(0.012, 2.4, 0.9), Cost(0.05, 2.7, 1.4)))
# A binary edge gains far less likelihood than a Gaussian one, about 0.01, so all prices are lower.
_LOGISTIC = [
    _descents(
        name,
        LOGISTIC,
        "logistic:LogisticProblem",
        ("start", "intercepts"),
        100,
        (Cost(0.03, 3.5, 0.3), Cost(0.06, 3.5, 0.3)),
        ({"l1": 0.005}, {"lam": 0.02, "delta": 0.2, "tolerance": 1e-4}),
    )
    for name in _ACYCLICITIES
]
# A network can gain from a spurious input by overfitting, so the flat part of the penalty starts late,
# and a heavy weight on h keeps the warm start's directions.
_NEURAL_DAGMA, _NEURAL_LOGLL = _descents(
    "dagma",
    NEURAL,
    "neural:NeuralProblem",
    ("units", "l2"),
    50,
    (Cost(0.45, 1.8, n_power=1), Cost(1.3, 1.6, n_power=1)),
    (
        {"units": 30, "l1": 0.01, "l2": 1e-4, "h_tolerance": 1e-6},
        {"units": 40, "lam": 0.03, "delta": 2.0, "h_weight": 100.0},
    ),
)
EXACT = Method(
    "exact",
    LINEAR,
    "exact (ours)",
    "exact.solver:exact",
    _PRICE,
    limit=MAX_SUBSET_VARIABLES,
    minimises="edge count",
    takes=get_args(Input),
    cost=Cost(0.001, 0, doubles=True),
)
ORDER_SEARCH = Method(
    "order-search",
    LINEAR,
    "order search (ours)",
    "order_search.solver:order_search",
    (*_PRICE, "start", "effort"),
    minimises="edge count",
    takes=get_args(Input),
    cost=Cost(0.003, 2.3, 0.3),
)
ANCESTRAL = Method(
    "ancestral",
    LINEAR,
    "ancestral search (ours)",
    "ancestral.solver:ancestral",
    (*_PRICE, "effort"),
    limit=30,
    returns_pag=True,
    minimises="edge count",
    cost=Cost(0.09, 1.5, 0.5),
)
_ROTATION = Method(
    "rotation",
    LINEAR,
    "rotation (ours)",
    "rotation.solver:rotation",
    (*_PRICE, "effort"),
    limit=GRADIENT_LIMIT,
    replayable=True,
    minimises="edge count",
    cost=Cost(0.027, 1.4, 0.2),
)


def _searches(family: Family, limit: int, costs: tuple[Cost, Cost], *options: str) -> list[Method]:
    """The exact search and the order search, for a model whose score reads the rows."""
    kinds = (EXACT, "exact", (), EXACT.limit), (ORDER_SEARCH, "order_search", ("start", "effort"), limit)
    return [
        replace(
            linear,
            family=family,
            solver=f"table_search:{function}",
            options=("price", *own, *options),
            defaults={"family": family},
            limit=most,
            takes=("knowledge", "conditions"),
            cost=cost,
        )
        for (linear, function, own, most), cost in zip(kinds, costs, strict=True)
    ]


METHODS = [
    LOGLL,
    _LOGLL_NOTEARS,
    LEAST_SQUARES,
    _NOTEARS,
    Method(
        "golem",
        LINEAR,
        "GOLEM",
        "gradient.golem:golem",
        ("l1", "h_weight", "threshold", "start", "max_iterations"),
        limit=GRADIENT_LIMIT,
        minimises="likelihood",
        cost=Cost(0.008, 3.2, 1.1),
    ),
    Method(
        "varsort",
        LINEAR,
        "VarSort",
        "baselines.varsort:varsort",
        cost=Cost(0.013, 1.8),
    ),
    Method(
        "r2sort",
        LINEAR,
        "R²-Sort",
        "baselines.varsort:r2sort",
        cost=Cost(0.013, 1.8),
    ),
    Method(
        "pc",
        LINEAR,
        "PC",
        "baselines.pc_and_ges:pc",
        ("alpha",),
        limit=GRADIENT_LIMIT,
        takes=("covariance",),
        cost=Cost(0.11, 2.4, 1.0),
    ),
    Method(
        "ges",
        LINEAR,
        "GES",
        "baselines.pc_and_ges:ges",
        limit=GRADIENT_LIMIT,
        takes=("covariance",),
        cost=Cost(0.35, 2.9, 1.4),
    ),
    Method(
        "lingam",
        LINEAR,
        "DirectLiNGAM",
        "baselines.lingam:lingam",
        limit=100,
        takes=(),
        cost=Cost(0.25, 2.9, n_power=0.3),
    ),
    _ROTATION,
    EXACT,
    ORDER_SEARCH,
    ANCESTRAL,
    Method(
        "fci",
        LINEAR,
        "FCI",
        "baselines.pc_and_ges:fci",
        ("alpha",),
        limit=GRADIENT_LIMIT,
        takes=("covariance",),
        returns_pag=True,
        cost=Cost(0.15, 2.4, 1.0),
    ),
    *(logll for _, logll in _LOGISTIC),
    *(plain for plain, _ in _LOGISTIC),
    *_searches(LOGISTIC, 100, (Cost(0.1, 3, doubles=True), Cost(0.15, 3)), "intercepts"),
    replace(_NEURAL_LOGLL, options=(*_NEURAL_LOGLL.options, "spline_start")),
    _NEURAL_DAGMA,
    Method(
        "basis",
        NEURAL,
        "spline basis (ours)",
        "basis.solver:basis",
        limit=12,
        replayable=True,
        cost=Cost(0.025, 2.5, n_power=0.5),
    ),
    *_searches(CATEGORICAL, 200, (Cost(0.005, 0, doubles=True), Cost(0.01, 2.5))),
    *_searches(MIXED, 200, (Cost(0.005, 0, doubles=True), Cost(0.05, 2.5))),
]
"""In the order of lists and legends."""


def methods_of(family: Family) -> dict[str, Method]:
    """Those that return a DAG. Pages and experiments take their lists from here."""
    return {name: method for name, method in _all_of(family).items() if not method.returns_pag}


def _all_of(family: Family) -> dict[str, Method]:
    return {method.name: method for method in METHODS if method.family is family}


def returns_pag(name: object) -> bool:
    return isinstance(name, str) and any(method.returns_pag and method.name == name for method in METHODS)


def method_named(name: object, family: Family, p: int, options: Collection[str] = ()) -> Method:
    """For "auto", the logistic model takes its first descent if the `options` are a descent's."""
    methods = _all_of(family)
    if (chosen := check_choice(name, "The method", [AUTO, *methods])) != AUTO:
        return methods[chosen]
    first = next(iter(methods.values()))
    if EXACT.name not in methods:
        return first
    limit = _AUTO_LOGISTIC_LIMIT if family is LOGISTIC else _AUTO_EXACT_LIMIT
    search = methods[EXACT.name if p <= limit else ORDER_SEARCH.name]
    descends = family is LOGISTIC and set(options) & set(first.options) - set(search.options)
    return first if descends else search


def rival_of(method: Method) -> Method | None:
    return methods_of(method.family)[method.rival] if method.rival else None
