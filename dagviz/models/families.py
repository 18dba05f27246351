"""The families of model that one drawing can stand for. All that differs between them is declared here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

import numpy as np

from dagviz.errors import InputError, check_choice
from dagviz.models.categorical import CategoricalNetwork, random_network
from dagviz.models.linear import LinearSEM, generator, random_sem
from dagviz.models.logistic import LogisticSEM
from dagviz.models.neural import NeuralSEM
from dagviz.models.variant import OPTIONS, PAPER_VARIANT, Variant

if TYPE_CHECKING:
    from dagviz.models.table import Table

_NOISE_STREAM = 4
Variables = Literal["numbers", "mixed", "categories"]


class Model(Protocol):
    def sample(self, n: int, seed: int = 0) -> np.ndarray: ...


@dataclass(frozen=True)
class Family:
    name: str
    label: str
    model: Callable[[LinearSEM, int], Model | CategoricalNetwork]
    """What simulates data, from the drawing and a seed."""
    python: str
    """The same as code, in terms of `B`, {noise}, {names} and {seed}."""
    about: str = ""
    gaussian: bool = False
    """Whether it is the linear Gaussian model: E(Θ) is known, and methods need only a covariance."""
    has_units: bool = True
    """False for binary data, which cannot be rescaled."""
    variables: Variables = "numbers"
    """What it takes a table's columns to be. Ranks and categories of two levels can pass for numbers."""
    curved: bool = False
    """Whether its fits have functions worth plotting."""
    paper_rows: int = 1000
    paper_deviations: tuple[float, float] | None = None
    """The range of its noise in the paper's experiments, if not that of `random_sem`."""
    variant_options: tuple[str, ...] = ()
    """The keywords of `random_sem` that do to its data what they say."""

    def check_variant(self, variant: Variant) -> None:
        for option in variant.options:
            if option not in self.variant_options:
                raise InputError(f"{OPTIONS[option]} does not apply to the {self.name} model.")

    def paper_sem(
        self, p: int, k: float, kind: str, seed: int, variant: Variant = PAPER_VARIANT
    ) -> LinearSEM:
        """The drawing behind one of the paper's data sets, or behind a variant of it."""
        return self.with_paper_noise(random_sem(p, k, kind, seed, **variant.options), seed, variant)

    def with_paper_noise(self, sem: LinearSEM, seed: int, variant: Variant) -> LinearSEM:
        """For a model whose noise was drawn as `random_sem` draws it."""
        if self.paper_deviations is None or variant.equal_noise:
            return sem
        deviations = generator(seed, _NOISE_STREAM).uniform(*self.paper_deviations, len(sem.names))
        return LinearSEM(sem.weights, deviations**2)

    def __reduce__(self) -> tuple[object, ...]:
        """By name, since results are pickled, and its functions cannot be."""
        return family_named, (self.name,)


LINEAR = Family(
    "linear",
    "Linear Gaussian",
    lambda drawn, _: drawn,
    "LinearSEM(B, {noise}, {names})",
    gaussian=True,
    variant_options=tuple(OPTIONS),
)
LOGISTIC = Family(
    "logistic",
    "Logistic",
    lambda drawn, _: LogisticSEM(drawn.weights, drawn.names),
    "LogisticSEM(B, {names})",
    "Each variable is 0 or 1, and follows a logistic regression on its parents, with the drawn weights as "
    "slopes. The dots are spread a little, so that they do not coincide. Binary data need many rows: Deng "
    "et al. (2024) use 10,000.",
    has_units=False,
    paper_rows=10_000,
    variant_options=("weight_range",),
)
NEURAL = Family(
    "neural",
    "Neural",
    lambda drawn, seed: NeuralSEM(drawn.weights, drawn.noise_variances, drawn.names, seed),
    "NeuralSEM(B, {noise}, {names}, seed={seed})",
    "Each variable is a curved function of its parents (a random neural network of 100 sigmoid units), "
    "plus Gaussian noise. The seed chooses these functions too. The weights on Build are not used.",
    curved=True,
    paper_deviations=(0.1, 1),
    variant_options=("equal_noise",),
)
CATEGORICAL = Family(
    "categorical",
    "Categorical",
    random_network,
    "",
    "Each variable is a category with the levels a, b and c. A table gives its probabilities for each "
    "combination of its parents' levels. The seed chooses these tables too. The weights on Build are not "
    "used.",
    has_units=False,
    variables="categories",
)
MIXED = Family("mixed", "Numbers and categories", random_network, "", variables="mixed")
"""Only for data that users bring."""
NUMERIC_FAMILIES = [LINEAR, LOGISTIC, NEURAL]
"""Those of the paper."""
FAMILIES = [*NUMERIC_FAMILIES, CATEGORICAL, MIXED]


def family_names(among: Sequence[Family] = FAMILIES) -> list[str]:
    return [family.name for family in among]


def family_named(name: object, what: str = "The model", among: Sequence[Family] = FAMILIES) -> Family:
    return among[family_names(among).index(check_choice(name, what, family_names(among)))]


def simulated_families() -> list[Family]:
    return [*NUMERIC_FAMILIES, CATEGORICAL]


def families_for(table: "Table | None") -> list[Family]:
    """Those that suit the kinds of its variables, the natural one first. With no table: for simulation."""
    if table is None:
        return simulated_families()
    if len(table.levels) == len(table.names) and not (table.ordinal and not table.unordered):
        return [CATEGORICAL] if table.unordered else [CATEGORICAL, LOGISTIC, LINEAR]
    return [MIXED] if table.unordered else [LINEAR] if table.ordinal else NUMERIC_FAMILIES
