"""The table of methods. `fit`, the commands, experiments and pages learn all that they need from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from dagviz.errors import MAX_SUBSET_VARIABLES, MAX_VARIABLES, check_choice
from dagviz.models.families import LINEAR, LOGISTIC, NEURAL, Family
from dagviz.solvers.result import Result

AUTO = "auto"
GRADIENT_LIMIT = 200
Score = Literal["edge count", "likelihood", "least squares"]


class Look(NamedTuple):
    """In charts of experiments. Likelihood methods are solid or long-dashed, and least squares dashed."""

    colour: str = "ink"
    symbol: str = "circle"
    dash: str = "dot"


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


class Card(NamedTuple):
    """A place on the Scale invariance page."""

    place: int
    title: str
    reason: str


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    family: Family
    label: str
    solver: str | Callable[..., Result]
    """Or its "module:function" in this package, imported on first use.

    It takes a Covariance if the family is Gaussian and else a Table, then the constraints and a monitor,
    and by keyword `defaults` and the user's options.
    """
    options: tuple[str, ...] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)
    limit: int = MAX_VARIABLES
    seeded: bool = False
    """Whether the solver wants `rng`."""
    obeys_knowledge: bool = True
    uses_experiments: bool = False
    """Whether it takes `conditions` and `targets`, and so a MixedRows."""
    needs_n: bool = False
    """Whether it refuses a population."""
    takes_rows: bool = False
    """Whether it is given a Table even in a Gaussian family, and refuses a covariance matrix."""
    is_learner: bool = False
    """Whether it is a user's own function."""
    replayable: bool = False
    """Whether its frames have weights, for the Solver page's player."""
    minimises: Score | None = None
    rival: str | None = None
    """The same descent on the other score."""
    auto_limit: int = 0
    """Up to so many variables "auto" takes this method, unless it takes one listed before."""
    about: str = ""
    """Markdown for the Solver page: whose method it is, how it works, and where it fails."""
    card: Card | None = None
    cost: Cost = field(default_factory=Cost)
    look: Look = field(default_factory=Look)

    def load(self) -> Callable[..., Result]:
        solver = (
            resolve_name(f"dagviz.solvers.{self.solver}") if isinstance(self.solver, str) else self.solver
        )
        return partial(solver, **self.defaults)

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
# The published weight of ℓ1 beside least squares, and the looks without and with quasi-MCP.
_ACYCLICITIES = {
    "dagma": ("log-det", 0.03, Look("orange", "triangle-up", "dash"), Look("blue", "circle", "solid")),
    "notears": ("trace-exp", 0.1, Look("rose", "triangle-down", "dash"), Look("sky", "square", "solid")),
}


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
    h, l1, look, logll_look = _ACYCLICITIES[name]
    plain = Method(
        name,
        family,
        name.upper(),
        "gradient.driver:descend",
        _PATH + options,
        {"problem": problem, "h": h, "l1": l1} | defaults[0],
        limit,
        seeded=True,
        replayable=True,
        minimises="least squares" if family.has_units else "likelihood",
        rival=f"logll-{name}",
        cost=costs[0],
        look=look,
    )
    return plain, replace(
        plain,
        name=f"logll-{name}",
        label=f"LOGLL-{plain.label}",
        options=_ROUNDS + plain.options,
        defaults={**plain.defaults, "in_rounds": True, **defaults[1]},
        minimises="likelihood",
        rival=name,
        auto_limit=0 if family.gaussian else MAX_VARIABLES,
        cost=costs[1],
        look=logll_look,
    )


_LINEAR = LINEAR, "linear:LinearProblem", ("start",), GRADIENT_LIMIT
_DAGMA, _LOGLL_DAGMA = _descents("dagma", *_LINEAR, (Cost(0.003, 2.1, 0.8), Cost(0.007, 2.4, 1.3)))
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
_NEURAL = _descents(
    "dagma",
    NEURAL,
    "neural:NeuralProblem",
    ("units", "l2"),
    50,
    (Cost(0.45, 1.8, n_power=1), Cost(1.5, 2.0, n_power=1)),
    (
        {"units": 30, "l1": 0.01, "l2": 1e-4, "h_tolerance": 1e-6},
        {"units": 40, "lam": 0.03, "delta": 2.0, "h_weight": 100.0},
    ),
)
_PAPERS = (
    "**LOGLL is the paper's solver.** To turn an edge round it must climb a barrier, so it tends to keep the "
    "directions of its least-squares start, which depend on the units. Our method *rotation* has neither."
)
LOGLL = replace(
    _LOGLL_DAGMA,
    about=_PAPERS,
    card=Card(3, "LOGLL by gradient", "The paper's method. Its start, δ and threshold have units."),
)
LEAST_SQUARES = replace(_DAGMA, card=Card(1, "Least squares", "Its loss depends on the units."))
EXACT = Method(
    "exact",
    LINEAR,
    "exact (ours)",
    "exact.solver:exact",
    _PRICE,
    limit=MAX_SUBSET_VARIABLES,
    minimises="edge count",
    uses_experiments=True,
    auto_limit=16,
    cost=Cost(0.001, 0, doubles=True),
    look=Look("ink", "square", "dash"),
)
ORDER_SEARCH = Method(
    "order-search",
    LINEAR,
    "order search (ours)",
    "order_search.solver:order_search",
    (*_PRICE, "start", "effort"),
    seeded=True,
    minimises="edge count",
    uses_experiments=True,
    auto_limit=MAX_VARIABLES,
    cost=Cost(0.003, 2.3, 0.3),
    look=Look("ink", "diamond", "dot"),
)
ROTATION = Method(
    "rotation",
    LINEAR,
    "rotation (ours)",
    "rotation.solver:rotation",
    (*_PRICE, "effort"),
    limit=GRADIENT_LIMIT,
    seeded=True,
    replayable=True,
    minimises="edge count",
    about="**Rotation is ours, not the paper's.** The models of one covariance, most of them cyclic, form a "
    "smooth surface. On it the likelihood (blue) stays level and an edge turns by a plane rotation, so "
    "only the penalty (dotted, on top of it) is left to descend. "
    "After each rotation the graph is made acyclic and pruned, and then one "
    "neighbourhood after another is reheated. It sees only correlations, so both sides take the same path. "
    "It proves nothing: on dense graphs it can end above the optimum, and the gap shows that.",
    card=Card(4, "Rotation (ours)", "A descent that sees only correlations."),
    cost=Cost(0.15, 1.2, 0.3),
    look=Look("green", "pentagon", "solid"),
)

METHODS = [
    LOGLL,
    replace(_LOGLL_NOTEARS, about=_PAPERS),
    LEAST_SQUARES,
    _NOTEARS,
    Method(
        "golem",
        LINEAR,
        "GOLEM",
        "gradient.golem:golem",
        ("l1", "h_weight", "threshold", "start", "max_iterations"),
        limit=GRADIENT_LIMIT,
        seeded=True,
        minimises="likelihood",
        cost=Cost(0.008, 3.2, 1.1),
        look=Look("gold", "hexagon", "dashdot"),
    ),
    Method(
        "varsort",
        LINEAR,
        "VarSort",
        "baselines.varsort:varsort",
        seeded=True,
        card=Card(2, "VarSort", "Sorts by variance; ties fall by chance."),
        cost=Cost(0.013, 1.8),
        look=Look("brown", "bowtie", "dashdot"),
    ),
    Method(
        "r2sort",
        LINEAR,
        "R²-Sort",
        "baselines.varsort:r2sort",
        seeded=True,
        cost=Cost(0.013, 1.8),
        look=Look("brown", "hourglass", "dot"),
    ),
    Method(
        "pc",
        LINEAR,
        "PC",
        "baselines.pc_and_ges:pc",
        ("alpha",),
        limit=GRADIENT_LIMIT,
        obeys_knowledge=False,
        needs_n=True,
        cost=Cost(0.11, 2.4, 1.0),
        look=Look("green", "cross"),
    ),
    Method(
        "ges",
        LINEAR,
        "GES",
        "baselines.pc_and_ges:ges",
        limit=GRADIENT_LIMIT,
        obeys_knowledge=False,
        needs_n=True,
        cost=Cost(0.35, 2.9, 1.4),
        look=Look("purple", "x"),
    ),
    ROTATION,
    EXACT,
    ORDER_SEARCH,
    *(logll for _, logll in _LOGISTIC),
    *(plain for plain, _ in _LOGISTIC),
    *_NEURAL[::-1],
    Method(
        "basis",
        NEURAL,
        "spline basis (ours)",
        "basis.solver:basis",
        limit=12,
        replayable=True,
        about="**The spline basis is ours, not the paper's,** and no descent. It fits splines to every set "
        "of up to 4 parents, and searches all orders exactly. Its score has no units, so both sides agree. "
        "It can miss sharp bends, and effects that need three parents at once.",
        cost=Cost(0.025, 2.5, n_power=0.5),
        look=Look("green", "hexagon", "solid"),
    ),
]
"""In the order of lists and legends."""


def methods_of(family: Family) -> dict[str, Method]:
    return {method.name: method for method in METHODS if method.family is family}


def method_named(name: object, family: Family, p: int) -> Method:
    methods = methods_of(family)
    if (chosen := check_choice(name, "The method", [AUTO, *methods])) != AUTO:
        return methods[chosen]
    return min(methods.values(), key=lambda method: p > method.auto_limit)


def rival_of(method: Method) -> Method | None:
    return methods_of(method.family)[method.rival] if method.rival else None
