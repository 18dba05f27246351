"""The session's bootstrap, which “How sure?” shows and the Solver page puts on its figure."""

from typing import Any

import numpy as np

from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.models.settings import SOLVER_BOOTSTRAP, SOLVER_INTERCEPTS
from dagviz.solvers.bootstrap import EdgeFrequencies, bootstrap
from dagviz.solvers.methods import AUTO, method_named
from dagviz.solvers.shares import BOTH_SUPPORTS, DASHED, SUPPORT_HEADER, EdgeShares, support_table
from dagviz.ui import controls, jobs, projector, show, state
from dagviz.ui.job_queue import Job
from dagviz.words import count

_RESAMPLES = {0: "Off", 20: "20 resamples", 100: "100 resamples", 500: "500 resamples"}
_RARE, _STEADY = 0.1, 0.9
_MOST_LABELLED_PAIRS, _PAIRS_IN_SIGHT = 30, 8


def choose(usual: int = 0) -> int:
    """How many resamples, or 0 for no bootstrap."""
    return controls.segments(SOLVER_BOOTSTRAP.with_default(usual), "Bootstrap", _RESAMPLES, wrap=True)


def chosen() -> int:
    return state.scenario().choice(SOLVER_BOOTSTRAP, _RESAMPLES)


def options() -> dict[str, Any]:
    """Those that the Solver page sets, and that the bootstrap's method takes."""
    study = state.study()
    if "intercepts" not in method_named(AUTO, study.family, study.p).options:
        return {}
    return {"intercepts": state.scenario().value(SOLVER_INTERCEPTS.with_default(bool(study.upload)))}


def shares(resamples: int) -> EdgeFrequencies:
    study, given = state.study(), options()

    def resample(job: Job) -> EdgeFrequencies:
        return bootstrap(
            study.all_rows if study.family is study.learning_family else study.table,
            resamples,
            AUTO,
            study.family.name,
            study.seed,
            knowledge=study.knowledge,
            progress=lambda frame: job.set_done(frame.done),
            stop=job.should_stop,
            **given,
        )

    return jobs.compute("bootstrap", (study.key, resamples, *given.values()), "Resampling", resample)


def summary(found: EdgeFrequencies) -> str:
    steady = int((np.triu(found.adjacent) >= _STEADY).sum())
    return (
        f"The graph was learned again on {count(found.resamples, 'resample')} of the rows. "
        f"{count(steady, 'edge') if steady else 'No edge'} came back in at least {_STEADY:.0%} of them."
    )


def pairs_card(found: EdgeShares, table: str, pairs: int) -> str:
    """The posterior's table of pairs looks as the bootstrap's does."""
    note = f"{pairs} pairs, the surest first. Scroll for the rest." if pairs > _PAIRS_IN_SIGHT else ""
    title = BOTH_SUPPORTS if found.without_knowledge else ""
    return panels.card(panels.box(table, kind="short wide"), title, note)


def draw(found: EdgeFrequencies) -> None:
    rows = support_table(found, _RARE)
    majority, known = found.majority()
    labelled = len(rows) <= _MOST_LABELLED_PAIRS
    unsteady = edges(majority & (found.adjacent < 1)) if labelled else ()
    labels = {edge: f"{found.adjacent[edge]:.0%}" for edge in unsteady}
    note = "An edge with no percentage came back every time." if labelled else ""
    note += f" {DASHED}" if known else ""
    drawing = projector.drawer(2, 290)(majority, labels=labels, known=known)
    cards = [
        panels.card(graph_svg(drawing), "Edges found in at least half of the resamples", note),
        pairs_card(found, panels.text_table(SUPPORT_HEADER, rows), len(rows)),
    ]
    show.picture("bootstrap", panels.row(cards, 42))


def explain(found: EdgeFrequencies) -> None:
    show.caption(
        "A resample draws as many rows as the table has, at random and with repeats. "
        "Joined is how often A and B had an edge, and A — B is how often the data left its direction open. "
        f"Pairs that were joined less than {_RARE:.0%} of the time are not listed. An edge that always "
        "comes back can still be wrong, if the model does not suit the data."
    )
    for note in found.notes:
        show.say(note)
