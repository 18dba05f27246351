"""The options of `random_sem` as controls, for Build and Experiments."""

from collections.abc import Collection
from typing import Any

from dagviz.models.variant import OPTIONS, PAPER_WEIGHTS, WEIGHT_LIMITS
from dagviz.ui import controls

_SWITCHES = {
    "equal_noise": ("equal-noise", "Equal noise", "Every noise variance is 1, before any standardizing."),
    "internally_standardized": (
        "iscm",
        "Internally standardized",
        "Each variable is scaled to variance 1 before its children use it (an iSCM), so that variances "
        "cannot give the causal order away.",
    ),
}


def variant_options(page: str, offered: Collection[str] = tuple(OPTIONS)) -> dict[str, Any]:
    """Draws the offered controls, and returns their values as keywords, unchecked."""
    chosen: dict[str, Any] = {}
    with controls.bar("variant"):
        if "weight_range" in offered:
            ends = zip(("low", "high"), ("Smallest weight", "Largest weight"), PAPER_WEIGHTS, strict=True)
            chosen["weight_range"] = tuple(
                controls.number(f"{page}.weight-{end}", label, default, *WEIGHT_LIMITS, step=0.1, format="%g")
                for end, label, default in ends
            )
        for option, (key, label, about) in _SWITCHES.items():
            if option in offered:
                chosen[option] = controls.toggle(f"{page}.{key}", label, help=about)
    return chosen
