"""Which experiment to do next."""

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.members import worst_cases
from dagviz.graphs.patterns import lines_of
from dagviz.ui import jobs, state
from dagviz.words import count

# Every variable's every outcome is counted, which beyond this takes longer than a page should.
_MOST_LINES = 120


def best_experiment(pdag: np.ndarray) -> tuple[int | None, str]:
    """The variable that leaves the fewest members in the worst case, and a sentence on it."""
    names, lines = state.study().names, int(lines_of(pdag).sum()) // 2
    if not lines:
        return None, "Every edge has its direction, so no further experiment is needed."
    if lines > _MOST_LINES:
        return None, (
            f"No experiment is suggested, because {count(lines)} edges lack a direction, and the page can "
            f"weigh at most {_MOST_LINES}."
        )
    try:
        cases = jobs.compute(
            "advice",
            (names, pdag.tobytes()),
            "Looking for the best next experiment",
            lambda _: worst_cases(pdag, names),
        )
    except InputError as error:
        return None, f"No experiment is suggested. {error}"
    best = min(cases, key=cases.__getitem__)
    return (
        best,
        f"The best next experiment is to set {names[best]}, which leaves at worst "
        f"{count(cases[best], 'DAG')}.",
    )
