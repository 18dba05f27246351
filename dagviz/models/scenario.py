"""The one state that all pages share."""

from dataclasses import dataclass, field, replace
from typing import Any

from dagviz.errors import InputError, check_integer, check_number
from dagviz.models.diagram import Diagram, preset_diagram
from dagviz.models.families import LINEAR, family_named

PAPER_PAIR = (0.4, 0.2)
LAM_RANGE = (1e-3, 10.0)
DELTA_RANGE = (1e-4, 2.0)
MAX_ROWS = 1_000_000
MAX_CELLS = 5_000_000
MAX_SEED = 2**32 - 1
NOISE_SETTING = "data.noise"
SCENARIO_FIELDS = ("family", "n", "seed", "lam", "delta")
"""Beside the diagram and the settings."""

# The beginnings of the keys of settings that belong to one model, or to one upload, and end with it.
# These end when any of its numbers changes.
NUMBER_SETTINGS = (
    *("equivalence.edges", "equivalence.having", "equivalence.lacking", "equivalence.page"),
    *("equivalence.log", "minimality.weight", "penalty.start", "solver.population", "solver.bootstrap"),
    *("solver.point", "solver.continue"),
)
# The others point at variables or edges, and last while the graph does.
MODEL_SETTINGS = (
    *NUMBER_SETTINGS,
    *("equivalence.order", "minimality.edge", "minimality.reversed", "minimality.page"),
    *("penalty.first", "penalty.second", "scale.factor", "scale.variable", "scale.partner"),
    *("solver.functions", "paths.first", "paths.second", "paths.given", "paths.member"),
    *("effects.cause", "effects.outcome", "interventions.targets", "assumptions.member"),
)
# Simulated and uploaded data have different defaults for these, or only an upload has them.
DATA_SETTINGS = (
    *(*MODEL_SETTINGS, "equivalence.zeros", "solver.intercepts"),
    *("paths.graph", "interventions.column", "interventions.set"),
)


@dataclass(frozen=True)
class Scenario:
    diagram: Diagram = field(default_factory=lambda: preset_diagram("diamond"))
    family: str = LINEAR.name
    n: int = 1000
    seed: int = 0
    lam: float = PAPER_PAIR[0]
    delta: float = PAPER_PAIR[1]
    settings: tuple[tuple[str, Any], ...] = ()
    """The pages' own controls, as sorted ("page.control", value) pairs. Values are scalars or tuples."""

    def __post_init__(self) -> None:
        family_named(self.family, "The model family")
        check_integer(self.n, "The sample size n", 1, MAX_ROWS)
        check_integer(self.seed, "The seed", 0, MAX_SEED)
        # Wider than the sliders: a certified pair for an ill-conditioned model can lie beyond them.
        check_number(self.lam, "λ", 1e-30, 1e30)
        check_number(self.delta, "δ", 1e-30, 1e30)
        if self.n * len(self.diagram.names) > MAX_CELLS:
            raise InputError(
                f"n = {self.n:,} rows of {len(self.diagram.names)} variables are more than the limit of "
                f"{MAX_CELLS:,} values. Lower n on the Data page."
            )

    def setting(self, key: str, default: Any = None) -> Any:
        return dict(self.settings).get(key, default)

    def with_setting(self, key: str, value: Any) -> "Scenario":
        """A value of None brings back the control's default."""
        settings = {**dict(self.settings), key: tuple(value) if isinstance(value, list) else value}
        return replace(self, settings=tuple(sorted(item for item in settings.items() if item[1] is not None)))

    def without_settings(self, beginnings: tuple[str, ...]) -> "Scenario":
        return replace(self, settings=tuple(s for s in self.settings if not s[0].startswith(beginnings)))

    def with_settings_of(self, other: "Scenario", beginnings: tuple[str, ...]) -> "Scenario":
        taken = [setting for setting in other.settings if setting[0].startswith(beginnings)]
        return replace(self, settings=tuple(sorted([*self.without_settings(beginnings).settings, *taken])))


def outdated_settings(old: Diagram, new: Diagram) -> tuple[str, ...]:
    """The settings that end when `new` replaces `old`. Moving or renaming a node ends none."""
    if len(old.names) != len(new.names) or [e[:2] for e in old.edges] != [e[:2] for e in new.edges]:
        return MODEL_SETTINGS
    if sum(before != after for before, after in zip(old.names, new.names, strict=True)) > 1:
        return MODEL_SETTINGS
    return () if (old.edges, old.noise_variances) == (new.edges, new.noise_variances) else NUMBER_SETTINGS
