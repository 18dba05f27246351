"""The Solver page's one verdict: how the two sides ended, and whether a better graph exists."""

from collections.abc import Sequence

import numpy as np

from dagviz.graphs.metrics import shd
from dagviz.graphs.reference import Reference
from dagviz.ui import show, state
from dagviz.ui.solver import runs
from dagviz.ui.solver.runs import Side
from dagviz.ui.solver.settings import SolverSettings
from dagviz.words import count, listed


def render(sides: list[Side], settings: SolverSettings) -> None:
    for error in dict.fromkeys(filter(None, (side.descent.error for side in sides))):
        advice = "" if settings.method.is_learner else " Try another method or model."
        show.say(f"The solver gave no graph. {error}{advice}", "warn")
    if any(side.descent.error for side in sides):
        return
    searches = [job for side in sides for job in (side.descent, side.sequel) if job]
    if not all(job.finished.is_set() for job in searches):
        show.say("The solver is still running. Press Stop to keep the graphs that it has so far.")
    elif any(not job.result or job.result.status == "stopped" for job in searches):
        show.say("The solver was stopped early, so its graphs are unfinished. Press Start to run it again.")
    else:
        _judge(sides, settings)
    if caveats := _caveats(settings):
        show.caption(caveats)


def _judge(sides: list[Side], settings: SolverSettings) -> None:
    study, truth = state.study(), state.study().reference
    ended = [runs.class_found(side, settings.threshold) for side in sides]
    stages = {settings.method.label if study.family.has_units else "The solver": ended}
    if sequels := [side.sequel.result.cpdag for side in sides if side.sequel]:
        stages["Order search then"] = sequels
    sentences = [f"{who} {_outcome(sides, graphs, truth)}." for who, graphs in stages.items()]
    last = sequels or ended
    wrong = truth is not None and any(_distance(graph, truth) for graph in last)
    if truth is None and study.family.has_units and (apart := shd(*last)):
        sentences.append(f"Only the units changed, yet the two graphs differ in {_pairs(apart)}.")
    best = sides[0].edge_count and sides[0].edge_count.result
    if best and best.status != "stopped" and (wrong or truth is None):
        who = "The best of all graphs" if best.certified else "The best graph known"
        has = f"has {_edges(best.cpdag)}" if truth is None else _marked(best.cpdag, truth, "has")
        sentences.append(f"{who}, at a fixed price for each edge, {has}.")
        if truth is None and not study.family.has_units and all(shd(graph, best.cpdag) for graph in last):
            sentences.append("It differs from both graphs above. See “The best of all graphs”, below.")
    if unsettled := [side for side in sides if side.descent.result.status != "converged"]:
        sentences.append(
            f"The solver did not converge {listed([_setting_of(side) for side in unsettled])}. "
            + unsettled[0].descent.result.message
        )
    show.say(" ".join(sentences), "warn" if wrong or unsettled else "note" if truth is None else "good")


def _outcome(sides: list[Side], graphs: Sequence[np.ndarray], truth: Reference | None) -> str:
    """As in "got 3 pairs of variables wrong on raw data, and 1 on standardized data"."""
    if truth is None:
        opening, amounts = f"found {_edges(graphs[0])}", [_edges(graph) for graph in graphs]
    else:
        opening = _marked(graphs[0], truth, "got")
        amounts = [f"{_distance(graph, truth) or 'none'} wrong" for graph in graphs]
    if len(sides) == 1:
        return opening
    first, second = map(_setting_of, sides)
    if amounts[0] == amounts[1]:
        return f"{opening}, both {first} and {second}"
    return f"{opening} {first}, and {amounts[1]} {second}"


def _setting_of(side: Side) -> str:
    return f"on {side.title.lower()} data" if state.study().family.has_units else f"with {side.title}"


def _distance(pattern: np.ndarray, truth: Reference) -> int:
    return shd(truth.comparable(pattern), truth.pattern)


def _marked(pattern: np.ndarray, truth: Reference, verb: str) -> str:
    distance = _distance(pattern, truth)
    return f"{verb} {_pairs(distance)} wrong" if distance else f"{verb} every pair of variables right"


def _pairs(number: int) -> str:
    return f"{count(number, 'pair')} of variables"


def _edges(pattern: np.ndarray) -> str:
    return count(np.count_nonzero(pattern | pattern.T) // 2, "edge")


def _caveats(settings: SolverSettings) -> str:
    study, said = state.study(), []
    if study.family.has_units:
        said.append("Standardized data are the raw data, with each variable rescaled to variance 1.")
    if study.reference:
        said.append(
            "SHD, on the last frame, counts the wrong pairs. An arrow that data cannot settle counts "
            "as right either way."
        )
    if study.upload and study.reference:
        said += ["Your reference graph stands in for the truth, and may itself be wrong."]
        said += study.reference.notes
    if settings.on_population:
        said.append("These fits use the population's exact covariance, and not the sample.")
    if study.knowledge:
        said.append("Every search obeys your background knowledge.")
    return " ".join(said)
