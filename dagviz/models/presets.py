"""Small models, each chosen to show one thing."""

from typing import NamedTuple

import numpy as np

from dagviz.errors import check_choice
from dagviz.models.linear import LinearSEM
from dagviz.models.stories import STORIES


class _Preset(NamedTuple):
    weights: dict[tuple[int, int], float]
    noise_variances: tuple[float, ...]


PRESETS = {
    "diamond": _Preset({(1, 2): 0.8, (1, 3): 0.8, (2, 4): 1.2, (3, 4): 1.2}, (1, 1, 1, 1)),
    "two-nodes": _Preset({(1, 2): -0.5}, (1, 0.25)),
    "chain": _Preset({(1, 2): 1, (2, 3): 1}, (1, 1, 1)),
    "fork": _Preset({(1, 2): 1, (1, 3): 1}, (1, 1, 1)),
    "collider": _Preset({(1, 3): 2, (2, 3): 2}, (1, 1, 1)),
    "collider-unequal-noise": _Preset({(1, 3): -0.3, (2, 3): -2}, (7, 3, 2)),
    "cancelling-triangle": _Preset({(1, 2): 1, (2, 3): 1, (1, 3): -1}, (1, 1, 1)),
    "unfaithful-one-class": _Preset({(1, 2): 1, (2, 3): 1, (3, 4): 1, (1, 4): 2}, (1, 1, 1, 1)),
    "unfaithful-two-classes": _Preset({(1, 2): 1, (2, 3): 1, (3, 4): 1, (1, 4): -1}, (1, 1, 1, 1)),
}
EXAMPLES = (*PRESETS, *STORIES)


def preset(name: str) -> LinearSEM:
    """A small worked example.

    Args:
        name: "diamond", "two-nodes", "chain", "fork", "collider", "collider-unequal-noise",
            "cancelling-triangle", "unfaithful-one-class" or "unfaithful-two-classes"; or, with real names,
            "admissions", "ice-cream" or "coffee". Four more are about hidden causes, and the dashboard hides
            these of their variables: "drive" in "instrument" and "front-door", "wealth" and "friends" in
            "m-bias", and "virus" in "proven-hidden".

    Returns:
        A LinearSEM.

    Example:
        >>> import dagviz
        >>> dagviz.preset("chain")
        <LinearSEM on 3 variables: X1 → X2, X2 → X3>
    """
    if story := STORIES.get(check_choice(name, "The preset", EXAMPLES)):
        weights = [
            [story.weights.get((source, target), 0) for target in story.nodes] for source in story.nodes
        ]
        return LinearSEM(weights, [1] * len(weights), list(story.nodes))
    entry = PRESETS[name]
    matrix = np.zeros((len(entry.noise_variances),) * 2)
    for (source, target), weight in entry.weights.items():
        matrix[source - 1, target - 1] = weight
    return LinearSEM(matrix, entry.noise_variances)
