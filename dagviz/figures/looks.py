"""How each method is drawn in the charts of experiments."""

from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

from dagviz.experiments.contenders import all_contenders
from dagviz.solvers.learner import is_learner_name


class Look(NamedTuple):
    colour: str = "ink"
    symbol: str = "circle"
    dash: str = "dot"


# Likelihood methods are solid or long-dashed, and least squares dashed.
_LOOKS = {
    "auto": Look("ink", "star", "solid"),
    "linear-auto": Look("ink", "star", "dashdot"),
    "logll-dagma": Look("blue", "circle", "solid"),
    "logll-notears": Look("sky", "square", "solid"),
    "logll-population": Look("violet", "diamond", "longdash"),
    "dagma": Look("orange", "triangle-up", "dash"),
    "notears": Look("rose", "triangle-down", "dash"),
    "golem": Look("gold", "hexagon", "dashdot"),
    "varsort": Look("brown", "bowtie", "dashdot"),
    "r2sort": Look("brown", "hourglass", "dot"),
    "pc": Look("green", "cross", "dot"),
    "ges": Look("purple", "x", "dot"),
    "lingam": Look("sky", "hexagon", "dot"),
    "rotation": Look("green", "pentagon", "solid"),
    "exact-population": Look("green", "triangle-right", "solid"),
    "exact-sample": Look("rose", "triangle-left", "longdash"),
    "exact": Look("ink", "square", "dash"),
    "order-search": Look("ink", "diamond", "dot"),
    "basis": Look("green", "hexagon", "solid"),
    "empty": Look("grey", "bar", "longdash"),
}
_LEARNER_COLOURS = ("purple", "gold", "green", "brown", "violet")
_LEARNER_SYMBOLS = ("diamond", "square", "triangle-right")


def looks_of(names: Iterable[str]) -> dict[str, Look]:
    """Users' learners and methods with options take colours in turn. Any other gets a plain look."""
    looks = {name: _LOOKS.get(name, Look()) for name in names}
    known = all_contenders()
    own = [name for name in looks if is_learner_name(name) or name not in known]
    for name, colour, symbol in zip(own, cycle(_LEARNER_COLOURS), cycle(_LEARNER_SYMBOLS)):
        looks[name] = Look(colour, symbol, "solid")
    return looks
