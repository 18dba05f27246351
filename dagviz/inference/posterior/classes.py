"""The likeliest Markov classes of a posterior."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from dagviz.graphs.dag import to_parents
from dagviz.graphs.graph import Graph, graph_of
from dagviz.inference.posterior.draws import Draws
from dagviz.inference.posterior.sizes import class_size
from dagviz.scores.local import LocalScore

MOST_CLASSES = 10
_MOST_WEIGHED = 30
# Fewer draws of a class say little of its probability.
_LEAST_DRAWS = 10
_POWERS = 1.5, 2.5, 4, 8
Classified = tuple[Draws, np.ndarray]
"""With the pattern of each draw."""


class LikelyClass(NamedTuple):
    """One Markov class. With experiments or knowledge, the part of one that they leave."""

    graph: Graph
    size: int | None
    """How many DAGs it has, or None if too many to count. They are equally likely, unless logistic."""
    probability: float


def likeliest_classes(
    drawn: Classified, score: LocalScore, n: int, sharper: Callable[[float], Classified]
) -> tuple[LikelyClass, ...]:
    """Those drawn most often. Their probabilities are exact if all DAGs were summed, and members tie.

    A posterior that is spread thin repeats no class. `sharper` then draws with the weights raised to a
    power, which brings the best classes up.
    """
    draws, found, cost = drawn[0], {}, cache(score.cost)
    log_total = draws.log_total if score.equal_in_class else None
    for power in (1, *(() if log_total is None else _POWERS)):
        commonest = list(_commonest(*(drawn if power == 1 else sharper(power))))
        for pattern, dag, times in commonest:
            if (key := pattern.tobytes()) in found or (log_total is None and times < _LEAST_DRAWS):
                continue
            size, probability = class_size(pattern), times / len(draws.parents) if power == 1 else 0.0
            if size and log_total is not None:
                scored = sum(cost(node, parents) for node, parents in enumerate(to_parents(dag)))
                probability = min(size * math.exp(-n * scored - log_total), 1.0)
            found[key] = pattern, size, probability
        if len(commonest) < MOST_CLASSES or commonest[MOST_CLASSES - 1][2] >= _LEAST_DRAWS:
            break
    ranked = sorted(found.values(), key=lambda each: -float(f"{each[2]:.9g}"))[:MOST_CLASSES]
    return tuple(
        LikelyClass(graph_of(pattern, score.names, is_class=True), size, probability)
        for pattern, size, probability in ranked
    )


def _commonest(draws: Draws, patterns: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    """Each class's pattern, one of its DAGs, and how often it was drawn."""
    keys = patterns.reshape(len(patterns), -1)
    _, first, times = np.unique(keys.view(f"V{keys.shape[1]}"), return_index=True, return_counts=True)
    ranked = np.argsort(-times, kind="stable")[:_MOST_WEIGHED]
    # Sampling error cannot carry a rarer class past the last one that is listed.
    bar = times[ranked[:MOST_CLASSES][-1]]
    for place in ranked[times[ranked] >= bar - 4 * math.sqrt(bar)]:
        yield draws.graph(patterns[first[place]]), draws.graph(draws.parents[first[place]]), int(times[place])
