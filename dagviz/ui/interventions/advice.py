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
        return None, "No direction is left open."
    if lines > _MOST_LINES:
        return None, f"Advice needs at most {_MOST_LINES} open edges, and there are {count(lines)}."
    try:
        cases = jobs.compute(
            "advice", (names, pdag.tobytes()), "Weighing experiments", lambda _: worst_cases(pdag, names)
        )
    except InputError as error:
        return None, f"There is no advice: {error}"
    best = min(cases, key=cases.__getitem__)
    return (
        best,
        f"Setting {names[best]} next leaves at worst {count(cases[best], 'DAG')}, and none does better.",
    )
