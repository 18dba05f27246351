"""The options of `random_sem` as controls, for Build and Experiments."""

from collections.abc import Collection
from typing import Any

from dagviz.models.settings import (
    BUILD_EQUAL_NOISE,
    BUILD_ISCM,
    BUILD_WEIGHT_HIGH,
    BUILD_WEIGHT_LOW,
    EXPERIMENTS_EQUAL_NOISE,
    EXPERIMENTS_ISCM,
    EXPERIMENTS_WEIGHT_HIGH,
    EXPERIMENTS_WEIGHT_LOW,
)
from dagviz.models.variant import OPTIONS, WEIGHT_LIMITS
from dagviz.ui import controls

_SETTINGS = {
    "build": (BUILD_WEIGHT_LOW, BUILD_WEIGHT_HIGH, BUILD_EQUAL_NOISE, BUILD_ISCM),
    "experiments": (
        EXPERIMENTS_WEIGHT_LOW,
        EXPERIMENTS_WEIGHT_HIGH,
        EXPERIMENTS_EQUAL_NOISE,
        EXPERIMENTS_ISCM,
    ),
}
_SWITCHES = {
    "equal_noise": (
        "Equal noise",
        "Gives every variable's noise the same variance, 1, before any standardizing.",
    ),
    "internally_standardized": (
        "Internally standardized",
        "Scales each variable to variance 1 before it affects the others. Otherwise effects tend to vary "
        "more than their causes, which gives the causal order away. Such a model is called an iSCM.",
    ),
}


def variant_options(page: str, offered: Collection[str] = tuple(OPTIONS)) -> dict[str, Any]:
    """Draws the offered controls, and returns their values as keywords, unchecked."""
    low, high, equal_noise, iscm = _SETTINGS[page]
    chosen: dict[str, Any] = {}
    with controls.bar("variant"):
        if "weight_range" in offered:
            chosen["weight_range"] = tuple(
                controls.number(setting, label, *WEIGHT_LIMITS, step=0.1, format="%g")
                for setting, label in ((low, "Smallest weight"), (high, "Largest weight"))
            )
        for setting, (option, (label, about)) in zip((equal_noise, iscm), _SWITCHES.items(), strict=True):
            if option in offered:
                chosen[option] = controls.toggle(setting, label, help=about)
    return chosen
