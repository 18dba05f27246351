"""What the data say, and what the user said.

Knowledge does more than orient the lines of a class: it decides which class wins, and so can be behind a
compelled arrow. Only the same work done again without the knowledge tells the two apart.
"""

from collections.abc import Callable, Sequence

import numpy as np

from dagviz.graphs.dag import edges
from dagviz.graphs.knowledge import Knowledge

# The support from the data alone at which they are said to speak against the knowledge.
LIKELY = 0.8
_MOST_CONFLICTS = 5


def conflicts_of(
    knowledge: Knowledge,
    names: Sequence[str],
    adjacent: np.ndarray,
    directed: np.ndarray,
    says: Callable[[str, float], str],
) -> tuple[str, ...]:
    """Sentences on what the knowledge rules out and the data alone support, the strongest first.

    `says` opens each, given the edge in words and its support.
    """
    rules = knowledge.constraints(names)
    apart = ~rules.allowed & ~rules.allowed.T
    support = np.where(apart, np.triu(adjacent), directed * (~rules.allowed | rules.required.T))
    pairs = sorted(edges(support >= LIKELY), key=lambda pair: -support[pair])
    sentences = []
    for i, j in pairs[:_MOST_CONFLICTS]:
        edge, rule = f"the arrow {names[i]} → {names[j]}", "rules that arrow out"
        if apart[i, j]:
            edge, rule = f"an edge between {names[i]} and {names[j]}", "rules that edge out"
        elif rules.required[j, i]:
            rule = f"requires {names[j]} → {names[i]}"
        sentences.append(f"{says(edge, float(support[i, j]))}, but the knowledge {rule}.")
    if more := len(pairs[_MOST_CONFLICTS:]):
        sentences.append(f"The same goes for {more:,} more.")
    return tuple(sentences)


def tiers_of(knowledge: Knowledge | None, names: Sequence[str]) -> list[list[int]]:
    return [[names.index(name) for name in tier] for tier in knowledge.tiers] if knowledge else []
