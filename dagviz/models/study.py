"""The data under study, simulated or uploaded, and what is known of their truth."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.ancestral import projection
from dagviz.graphs.graph import Graph, graph_of
from dagviz.graphs.knowledge import Knowledge
from dagviz.graphs.reference import Reference
from dagviz.lazy import cached_property
from dagviz.models.categorical import CategoricalNetwork
from dagviz.models.conditions import MOST_CONDITIONS, Experiments
from dagviz.models.covariance import Covariance
from dagviz.models.families import LINEAR, NUMERIC_FAMILIES, Family, Model, families_for
from dagviz.models.hidden import observed_model
from dagviz.models.linear import LinearSEM
from dagviz.models.noise import GAUSSIAN, NOISES
from dagviz.models.scenario import Scenario
from dagviz.models.setting import Setting
from dagviz.models.settings import (
    DATA_FAMILY,
    DATA_NOISE,
    INTERVENTIONS_COLUMN,
    INTERVENTIONS_SET,
    MODEL_FAMILY,
)
from dagviz.models.table import Table


@dataclass(frozen=True, eq=False)
class Upload:
    filename: str
    table: Table
    reading: Mapping[str, Any] = field(default_factory=dict)
    """The options of `read_table` that give the table."""
    reference: np.ndarray | None = None
    """A graph on the table's columns, which stands in for the truth. Always a DAG: see `given`."""
    positions: tuple[tuple[float, ...], ...] | None = None
    knowledge: Knowledge | None = None
    left_out: tuple[str, ...] = ()
    """The file's columns that are not in the table."""
    given: Reference | None = None
    """The reference as its file has it. If that is a CPDAG, `reference` is one DAG of its class."""
    roles: tuple[tuple[int, str], ...] = ()
    """The reference's marks from DAGitty, such as the exposure."""
    origin: tuple[str, ...] = ()
    """Lines of Python that save the file, if it is not the user's own."""
    diagram: Graph | None = None
    """The reference with its hidden variables after the columns, if it allows for any."""

    @cached_property
    def conditions(self) -> list[tuple[str, list[str]]]:
        """The columns that could say which experiment a row is from, each with its labels."""
        levels = [(name, np.unique(labels).tolist()) for name, labels in self.table.categories.items()]
        return [(name, labels) for name, labels in levels if 1 < len(labels) <= MOST_CONDITIONS]

    def experiments_in(self, scenario: Scenario) -> Experiments | None:
        """As they were chosen on the Interventions page."""
        if not self.conditions:
            return None
        place = scenario.choice(INTERVENTIONS_COLUMN, range(len(self.conditions)))
        column, labels = self.conditions[place]
        chosen = {label: scenario.value(INTERVENTIONS_SET.of(place, row)) for row, label in enumerate(labels)}
        variables = set(range(len(self.table.names)))
        targets = {
            label: tuple(sorted(nodes))
            for label, nodes in chosen.items()
            if label and nodes and variables >= set(nodes)
        }
        return Experiments(column, targets) if targets else None


class Study:
    """Everything here is computed on first use, and may raise InputError then."""

    def __init__(self, scenario: Scenario, upload: Upload | None = None):
        self.key = self.key_of(scenario, upload)
        self.upload = upload
        self.family = self.family_of(scenario, upload)
        self.seed = scenario.seed
        self.noise = self.noise_of(scenario, upload)
        self.full, self.observed = scenario.diagram.sem, scenario.diagram.observed
        """The drawn model with its hidden variables, and the places of the others."""
        self.drawn = observed_model(scenario.diagram)
        self.hidden = () if upload else tuple(self.full.names[node] for node in scenario.diagram.hidden)
        self.names = upload.table.names if upload else self.drawn.names
        self.p = len(self.names)
        self.experiments = upload.experiments_in(scenario) if upload else None
        self.n = (upload.table.sample_size or len(self._observed.values)) if upload else scenario.n
        """The rows of observation."""

    @staticmethod
    def key_of(scenario: Scenario, upload: Upload | None) -> Hashable:
        """Equal for scenarios that give the same data."""
        key = (
            Study.family_of(scenario, upload).name,
            scenario.seed,
            upload or (scenario.diagram.model_key, scenario.n),
        )
        if upload and (experiments := upload.experiments_in(scenario)):
            return *key, experiments.column, *experiments.targets.items()
        return key if (noise := Study.noise_of(scenario, upload)) == GAUSSIAN else (*key, noise)

    @staticmethod
    def family_of(scenario: Scenario, upload: Upload | None) -> Family:
        """The kinds of an upload's columns leave only some families to choose from."""
        suitable = {family.name: family for family in families_for(upload.table if upload else None)}
        return suitable[scenario.choice(Study.family_setting(upload), suitable)]

    @staticmethod
    def family_setting(upload: Upload | None) -> Setting[str]:
        """A choice that only suits this upload's kinds must end with it."""
        usual = upload is None or families_for(upload.table) == NUMERIC_FAMILIES
        return MODEL_FAMILY if usual else DATA_FAMILY

    @staticmethod
    def noise_of(scenario: Scenario, upload: Upload | None) -> str:
        """Only a simulated linear model has a choice."""
        chosen = scenario.choice(DATA_NOISE, NOISES)
        return chosen if not upload and Study.family_of(scenario, upload).gaussian else GAUSSIAN

    @property
    def truth(self) -> np.ndarray | None:
        """The true graph, or an upload's reference graph, as a DAG. Only its Markov class may be known."""
        return self.upload.reference if self.upload else self.drawn.weights

    @cached_property
    def reference(self) -> Reference | None:
        """What results are compared with. One with a cycle gives no `truth`."""
        if self.upload and self.upload.given:
            return self.upload.given
        return None if self.truth is None else Reference(graph_of(self.truth, self.names))

    @property
    def truth_is_class(self) -> bool:
        return self.reference is not None and self.reference.kind == "cpdag"

    @property
    def true_arrows(self) -> np.ndarray | None:
        """`truth`, if its arrows are its own and not those of one DAG that stands for a CPDAG."""
        return None if self.truth_is_class else self.truth

    @property
    def knowledge(self) -> Knowledge | None:
        return self.upload.knowledge if self.upload else None

    @cached_property
    def confounded(self) -> bool:
        """Whether two simulated variables share a hidden cause, so that `truth` does not fit the data."""
        return bool(self.hidden and projection(self.full.weights != 0, list(self.observed))[1].any())

    @property
    def has_categories(self) -> bool:
        """Whether the family takes variables as categories, so that no covariance describes the data."""
        return self.family.variables != "numbers"

    @property
    def learning_family(self) -> Family:
        """That of the pages' learned graph and posterior. Curved and binary data get straight lines there."""
        return self.family if self.has_categories else LINEAR

    @property
    def is_linear(self) -> bool:
        """Whether the data are known to be. Then `population` is theirs, and `drawn` has the true effects."""
        return not self.upload and self.family.gaussian

    @property
    def sem(self) -> LinearSEM | None:
        """The model behind the data, if it is known, linear, and has no hidden common cause."""
        return self.drawn if self.is_linear and not self.confounded else None

    @property
    def is_gaussian(self) -> bool:
        """Whether the data are known to be."""
        return self.is_linear and self.noise == GAUSSIAN

    @cached_property
    def model(self) -> Model | CategoricalNetwork:
        """What simulates the data, unless they are uploaded. It has the hidden variables too."""
        return self.family.model(self.full, self.seed)

    @cached_property
    def population(self) -> Covariance:
        """That of the drawn model, read as linear Gaussian."""
        if self.upload:
            raise InputError(
                "Uploaded data have no known population covariance, because the model behind them is unknown."
            )
        return self.population_of(self.full)

    def population_of(self, sem: LinearSEM) -> Covariance:
        """What is observed of a model on the variables of `full`."""
        with np.errstate(over="ignore", invalid="ignore"):
            return Covariance(sem.covariance()[np.ix_(self.observed, self.observed)], None, self.names)

    def observed_columns(self, rows: np.ndarray) -> np.ndarray:
        return rows.take(self.observed, axis=1) if self.hidden else rows

    @cached_property
    def all_rows(self) -> Table:
        """With an upload's experiments, for what can use them: the searches, effects and tests."""
        if not self.upload:
            return self.simulate(self.seed)
        return (
            replace(self.upload.table, experiments=self.experiments)
            if self.experiments
            else self.upload.table
        )

    @cached_property
    def _observed(self) -> Table:
        return self.all_rows.observed()

    @property
    def table(self) -> Table:
        """The rows of observation, which all come from one distribution."""
        if self.experiments and self.n <= self.p:
            raise InputError(
                f"This view needs more than {self.p} rows of observation, and your experiments leave "
                f"{self.n}. Interventions and Effects can still use all rows."
            )
        return self._observed

    def simulate(self, seed: int) -> Table:
        if isinstance(self.model, CategoricalNetwork):
            levels = dict(zip(self.model.names, self.model.levels, strict=True))
            return Table(self.observed_columns(self.model.codes(self.n, seed)), self.names, levels=levels)
        with np.errstate(over="ignore", invalid="ignore"):
            if self.noise != GAUSSIAN:
                return Table(self.observed_columns(self.full.sample(self.n, seed, self.noise)), self.names)
            return Table(self.observed_columns(self.model.sample(self.n, seed)), self.names)

    @property
    def covariance(self) -> Covariance:
        return self.table.covariance
