"""The one state that all pages share."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, overload

from dagviz.errors import InputError, check_integer, check_number
from dagviz.models.diagram import Diagram, preset_diagram
from dagviz.models.families import family_named
from dagviz.models.setting import Lifetime, Setting
from dagviz.models.settings import MODEL_FAMILY, SAMPLE_SEED, SAMPLE_SIZE, ending_with

T = TypeVar("T")
Settings = Collection[Setting[Any] | str]
"""Each stands for all keys that begin as its own does. A string is such a beginning, like "solver."."""

PAPER_PAIR = (0.4, 0.2)
LAM_RANGE = (1e-3, 10.0)
DELTA_RANGE = (1e-4, 2.0)
MAX_ROWS = 1_000_000
MAX_CELLS = 5_000_000
MAX_SEED = 2**32 - 1
SCENARIO_FIELDS = ("family", "n", "seed", "lam", "delta")
"""Beside the diagram and the settings."""


@dataclass(frozen=True)
class Scenario:
    diagram: Diagram = field(default_factory=lambda: preset_diagram("diamond"))
    family: str = MODEL_FAMILY.usual
    n: int = SAMPLE_SIZE.usual
    seed: int = SAMPLE_SEED.usual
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

    def setting(self, key: Setting[Any] | str, default: Any = None) -> Any:
        """Whatever is saved under this key, unchecked."""
        if isinstance(key, Setting) and key.key in SCENARIO_FIELDS:
            return getattr(self, key.key)
        return dict(self.settings).get(key if isinstance(key, str) else key.key, default)

    def saved(self, setting: Setting[T]) -> T | None:
        """The saved value, or None if there is none of the declared type."""
        value = self.setting(setting)
        return value if setting.accepts(value) else None

    def value(self, setting: Setting[T]) -> T:
        """The saved value, or else the default."""
        saved = self.saved(setting)
        return setting.usual if saved is None else saved

    def choice(self, setting: Setting[T], choices: Collection[T]) -> T:
        """The choice that equals the saved value, or else the default, or else the first choice."""
        # By equality and not by type, since the author of a course may write 10 for the choice 10.0.
        wanted = self.setting(setting), setting.default
        matches = (choice for value in wanted for choice in choices if choice == value)
        return next(matches, next(iter(choices)))

    @overload
    def with_setting(self, key: Setting[T], value: T | None) -> "Scenario": ...
    @overload
    def with_setting(self, key: str, value: Any) -> "Scenario": ...
    def with_setting(self, key: Setting[Any] | str, value: Any) -> "Scenario":
        """A value of None brings back the control's default."""
        if isinstance(key, Setting) and key.key in SCENARIO_FIELDS:
            return replace(self, **{key.key: key.usual if value is None else value})
        settings = dict(self.settings)
        settings[key if isinstance(key, str) else key.key] = (
            tuple(value) if isinstance(value, list) else value
        )
        return replace(self, settings=tuple(sorted(item for item in settings.items() if item[1] is not None)))

    def settings_among(self, wanted: Settings) -> list[tuple[str, Any]]:
        beginnings = tuple(each if isinstance(each, str) else each.beginning for each in wanted)
        return [pair for pair in self.settings if pair[0].startswith(beginnings)]

    def without_settings(self, unwanted: Settings) -> "Scenario":
        ended = dict(self.settings_among(unwanted))
        return replace(self, settings=tuple(pair for pair in self.settings if pair[0] not in ended))

    def with_settings_of(self, other: "Scenario", wanted: Settings) -> "Scenario":
        kept, taken = self.without_settings(wanted).settings, other.settings_among(wanted)
        return replace(self, settings=tuple(sorted([*kept, *taken])))


def outdated_settings(old: Diagram, new: Diagram) -> Settings:
    """The settings that end when `new` replaces `old`. Moving or renaming a node ends none."""
    if len(old.names) != len(new.names) or [e[:2] for e in old.edges] != [e[:2] for e in new.edges]:
        return ending_with(Lifetime.GRAPH)
    if old.hidden != new.hidden:
        return ending_with(Lifetime.GRAPH)
    if sum(before != after for before, after in zip(old.names, new.names, strict=True)) > 1:
        return ending_with(Lifetime.GRAPH)
    same_numbers = (old.edges, old.noise_variances) == (new.edges, new.noise_variances)
    return () if same_numbers else ending_with(Lifetime.NUMBERS)
