"""Departures from the paper's way of drawing weights and noise, which can give the causal order away."""

from collections.abc import Collection, Hashable
from typing import Any, NamedTuple

from dagviz.errors import InputError, check_number

PAPER_WEIGHTS = (0.5, 1.5)
WEIGHT_LIMITS = (0.001, 100.0)
# By their keywords in `random_sem`.
OPTIONS = {
    "weight_range": "A range of weights",
    "equal_noise": "Equal noise",
    "internally_standardized": "Internal standardizing",
}


class Variant(NamedTuple):
    weight_low: float = PAPER_WEIGHTS[0]
    weight_high: float = PAPER_WEIGHTS[1]
    equal_noise: bool = False
    internally_standardized: bool = False

    @classmethod
    def checked(cls, weight_range: Any, equal_noise: Any, internally_standardized: Any) -> "Variant":
        try:
            low, high = weight_range
        except (TypeError, ValueError):
            raise InputError("The range of weights must be two sizes, the smaller first.") from None
        low = check_number(low, "The smallest weight", *WEIGHT_LIMITS)
        high = check_number(high, "The largest weight", *WEIGHT_LIMITS)
        if low > high:
            raise InputError(f"The smallest weight, {low:g}, exceeds the largest, {high:g}.")
        switches = {"equal_noise": equal_noise, "internally_standardized": internally_standardized}
        for name, value in switches.items():
            if not isinstance(value, Hashable) or value not in (True, False):
                raise InputError(f"{name} must be True or False.")
        return cls(low, high, bool(equal_noise), bool(internally_standardized))

    @property
    def options(self) -> dict[str, Any]:
        """The keywords of `random_sem` that differ from its defaults."""
        weights = self.weight_low, self.weight_high
        values = weights != PAPER_WEIGHTS and weights, self.equal_noise, self.internally_standardized
        return {name: value for name, value in zip(OPTIONS, values, strict=True) if value}

    def only(self, options: Collection[str]) -> "Variant":
        """With the paper's choice for every other option."""
        weights = (self.weight_low, self.weight_high) if "weight_range" in options else PAPER_WEIGHTS
        switches = (getattr(self, name) and name in options for name in self._fields[2:])
        return Variant(*weights, *switches)

    @property
    def label(self) -> str:
        """Empty for the paper's."""
        words = f"weights {self.weight_low:g} to {self.weight_high:g}", "equal noise", "iSCM"
        return ", ".join(word for name, word in zip(OPTIONS, words, strict=True) if name in self.options)


PAPER_VARIANT = Variant()
