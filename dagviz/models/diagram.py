"""A linear model as the user drew it: immutable and hashable, with a place for each node."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from dagviz.errors import InputError, check_choice, check_integer, check_number, check_size, quoted
from dagviz.graphs.dag import edges
from dagviz.graphs.layout import layout
from dagviz.lazy import cached_property
from dagviz.models.linear import LinearSEM
from dagviz.models.presets import EXAMPLES, preset
from dagviz.models.stories import STORIES

MAX_NODES = 200
MAX_NAME_LENGTH = 60
MAX_WEIGHT = 1e6
NOISE_RANGE = (1e-12, 1e12)
ROLES = ("exposure", "outcome", "adjusted", "selected", "latent")


@dataclass(frozen=True)
class Diagram:
    names: tuple[str, ...]
    edges: tuple[tuple[int, int, float], ...]
    """(source, target, weight), kept sorted."""
    noise_variances: tuple[float, ...]
    positions: tuple[tuple[float, float], ...]
    """In the unit square, with y pointing down."""
    roles: tuple[tuple[int, str], ...] = ()
    """DAGitty's marks as (node, role), kept sorted. Only "latent" changes results: it hides the node."""

    def __post_init__(self) -> None:
        p = len(self.names)
        if not p:
            raise InputError("A model needs at least one node.")
        check_size(p, MAX_NODES, "A drawn model")
        if not len(self.positions) == len(self.noise_variances) == p:
            raise InputError(f"Each of the {p} nodes needs one position and one noise variance.")
        for name, variance, place in zip(self.names, self.noise_variances, self.positions, strict=True):
            if len(name) > MAX_NAME_LENGTH or not name.isprintable():
                raise InputError(
                    f"The name {quoted([name])} must be at most {MAX_NAME_LENGTH} printable characters."
                )
            check_number(variance, f"The noise variance of '{name}'", *NOISE_RANGE)
            for coordinate in place:
                check_number(coordinate, f"The position of '{name}'", 0, 1)
        self._check_edges()
        object.__setattr__(self, "edges", tuple(sorted(self.edges)))
        for node, role in self.roles:
            name = self.names[check_integer(node, "A role's node number", 0, p - 1)]
            check_choice(role, f"The role of '{name}'", ROLES)
        object.__setattr__(self, "roles", tuple(sorted(set(self.roles))))
        if not self.observed:
            raise InputError("Every variable is hidden. At least one must be observed.")
        _ = self.sem  # refuses cycles and repeated names

    def _check_edges(self) -> None:
        seen = set()
        for source, target, weight in self.edges:
            ends = [
                check_integer(end, "An edge's node number", 0, len(self.names) - 1)
                for end in (source, target)
            ]
            edge = " → ".join(self.names[end] for end in ends)
            if check_number(weight, f"The weight of {edge}", -MAX_WEIGHT, MAX_WEIGHT) == 0:
                raise InputError(f"The weight of {edge} is 0. Delete the edge instead.")
            if (source, target) in seen:
                raise InputError(f"The edge {edge} is there already.")
            seen.add((source, target))

    @cached_property
    def sem(self) -> LinearSEM:
        weights = np.zeros((len(self.names),) * 2)
        for source, target, weight in self.edges:
            weights[source, target] = weight
        return LinearSEM(weights, self.noise_variances, self.names)

    @cached_property
    def hidden(self) -> tuple[int, ...]:
        """The nodes that act in the model, and are left out of the data."""
        return tuple(node for node, role in self.roles if role == "latent")

    @cached_property
    def observed(self) -> tuple[int, ...]:
        """The node behind each column of the data. Pages and their settings number variables by column."""
        return tuple(node for node in range(len(self.names)) if node not in self.hidden)

    @property
    def observed_roles(self) -> tuple[tuple[int, str], ...]:
        """By column."""
        return tuple((self.observed.index(node), role) for node, role in self.roles if node in self.observed)

    @classmethod
    def of(cls, sem: LinearSEM, positions: np.ndarray | None = None) -> "Diagram":
        places = layout(sem.weights) if positions is None else np.asarray(positions)
        return cls(
            sem.names,
            tuple((i, j, float(sem.weights[i, j])) for i, j in edges(sem.weights)),
            tuple(sem.noise_variances.tolist()),
            tuple((x, y) for x, y in places.round(4).tolist()),
        )

    @property
    def model_key(self) -> tuple[object, ...]:
        """What results depend on: not the positions, and of the roles only which nodes are hidden."""
        return self.names, self.edges, self.noise_variances, *self.hidden

    @property
    def preset_name(self) -> str | None:
        return next((name for name in EXAMPLES if preset_diagram(name).model_key == self.model_key), None)


# Where the default ring would bend a path or bury a collider.
_PRESET_POSITIONS = {
    "chain": [(0, 1), (0.5, 0), (1, 1)],
    "collider": [(0, 0), (1, 0), (0.5, 1)],
    "collider-unequal-noise": [(0, 0), (1, 0), (0.5, 1)],
    "cancelling-triangle": [(0, 1), (0.5, 0), (1, 1)],
    "unfaithful-one-class": [(0, 0), (1, 0), (1, 1), (0, 1)],
    "unfaithful-two-classes": [(0, 0), (1, 0), (1, 1), (0, 1)],
}


@cache
def preset_diagram(name: str) -> Diagram:
    if story := STORIES.get(name):
        diagram = Diagram.of(preset(name), np.array(list(story.nodes.values()), dtype=float))
        place = diagram.names.index
        roles = {story.exposure: "exposure", story.outcome: "outcome"} | dict.fromkeys(story.hidden, "latent")
        return replace(diagram, roles=tuple((place(name), role) for name, role in roles.items()))
    places = _PRESET_POSITIONS.get(name)
    return Diagram.of(preset(name), np.array(places, dtype=float) if places else None)
