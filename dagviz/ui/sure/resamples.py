"""The bootstrap: how often each edge comes back when the rows are drawn again."""

from typing import Any

from dagviz.ui import resampling, show, state
from dagviz.ui.sure import weighed

_USUAL_RESAMPLES, _MOST_VARIABLES_UNASKED = 20, 14
_DIFFERENCE = (
    "The bootstrap says how often an edge would be found again in other rows, while the other views say "
    "how probable it is that the edge is real."
)


def render(bar: Any) -> None:
    study = state.study()
    weighed.choose_rows(bar)
    quick = study.family is study.learning_family and study.p <= _MOST_VARIABLES_UNASKED
    with bar:
        resamples = resampling.choose(_USUAL_RESAMPLES if quick else 0)
    if not resamples:
        return show.say(
            "Choose a number of resamples to run the bootstrap. Each one draws the rows again at random, "
            f"and learns a graph from them. {_DIFFERENCE}"
        )
    found = resampling.shares(resamples)
    with show.main_figure():
        show.say(f"{resampling.summary(found)} {_DIFFERENCE}")
        if found.conflicts:
            show.say(" ".join(found.conflicts), "warn")
        resampling.draw(found)
    resampling.explain(found)
