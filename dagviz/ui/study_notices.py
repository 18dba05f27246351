"""Readies the data for a page that uses them, and says which rows and variables it uses."""

from contextlib import suppress
from typing import Any

from dagviz.errors import InputError, quoted
from dagviz.models.conditions import spelling_warnings
from dagviz.models.study import Study
from dagviz.ui import hidden_causes, jobs, show, state
from dagviz.words import count

_ONE_DISTRIBUTION = "This page describes one distribution, so it uses only the {observed} of observation."
_ELSEWHERE = "The {others} from your experiments count on Interventions, Effects, Solver and “How sure?”."
_LEARNED = "A learned graph uses all rows. The {what} use only the {{observed}} of observation."
_ROWS_USED = {
    **dict.fromkeys(
        ("", "data", "penalty", "equivalence", "minimality"), f"{_ONE_DISTRIBUTION} {_ELSEWHERE}"
    ),
    "paths": _LEARNED.format(what="correlations"),
    "assumptions": _LEARNED.format(what="residuals"),
    "solver": "A descent cannot learn from experiments, so the descents and the optima beside them use only "
    "the {observed} of observation. The result “With the experiments”, the bootstrap and the test of the "
    "graph use all rows.",
    "scale": "Most methods cannot learn from experiments, so this page uses only the {observed} of "
    "observation. Its Check view uses all rows for the methods that can.",
    "effects": "Your experiments count here: each variable is regressed on the rows that did not set it.",
    "sure": "Your experiments count here. A class holds only the DAGs that they cannot tell apart.",
    "interventions": "",
    "hidden": "",
}
_ASSUMING_NO_HIDDEN_CAUSE = (
    *("penalty", "equivalence", "minimality", "solver", "scale"),
    *("interventions", "assumptions", "sure", "consistency"),
)


def need_numbers(what: str = "This page") -> None:
    """Ends a view that works on covariances, if the data have categories."""
    if not (study := state.study()).has_categories:
        return
    remedy = "choose the model “Linear Gaussian”"
    if study.upload and (unordered := study.upload.table.unordered):
        remedy = f"make {quoted(unordered, 4)} a rank, adjust for it, or leave it out"
    show.stop(
        f"{what} works on covariances, which categories do not have. Start, Solver, Scale invariance, Paths, "
        f"Effects and “How sure?” take categories. To use it all the same, go to the Data page, and {remedy}."
    )


def render(page: str, heading: Any) -> None:
    if page in ("penalty", "equivalence", "assumptions"):
        need_numbers()
    if page in _ASSUMING_NO_HIDDEN_CAUSE:
        hidden_causes.notice(heading)
    if page not in _ROWS_USED or state.upload() is None:
        return
    study = state.study()
    if study.experiments and _ROWS_USED[page]:
        others = len(study.all_rows.values) - study.n
        show.caption(_ROWS_USED[page].format(observed=count(study.n, "row"), others=count(others, "row")))
    for warning in state.memo("spellings", study.key, lambda: _misspelt(study)):
        show.say(warning, "warn")
    if study.experiments and study.all_rows.has_blanks:
        jobs.compute(
            "em", study.key, "Estimating the covariance around the blanks", lambda _: _estimate(study)
        )


def _misspelt(study: Study) -> list[str]:
    if not (experiments := study.experiments):
        return []
    return spelling_warnings(study.all_rows.categories[experiments.column], experiments)


def _estimate(study: Study) -> None:
    """EM is slow, so it takes its turn in the queue. A refusal is for the view that needs the estimate."""
    with suppress(InputError):
        _ = study.all_rows.covariance
    with suppress(InputError):
        _ = study.covariance
