"""Feeds the browser's player, which keeps the frames and shows ten a second."""

from typing import Any

import numpy as np
import streamlit as st

from dagviz.errors import MAX_SUBSET_VARIABLES
from dagviz.figures.live import player_plan
from dagviz.graphs.metrics import shd
from dagviz.io.csv_export import write_matrix
from dagviz.scores.edge_count import default_price
from dagviz.ui import export, jobs, projector, show, state
from dagviz.ui.solver import runs
from dagviz.ui.solver.replay import GraphScores, Replay
from dagviz.ui.solver.runs import Side

# Streamlit may merge updates on their way, so each repeats the frames of the last few.
_REPEATED_UPDATES = 3
_LONGEST_BESIDE_A_MATRIX = 4


def render(sides: list[Side], threshold: float, live: bool) -> None:
    """While `live`, the player is fed without rerunning the page."""
    if not live and all(side.descent.error for side in sides):
        return
    sent: list[list[int]] = [[0] * len(sides)] * _REPEATED_UPDATES
    plan = _plan(len(sides))

    @st.fragment(run_every=0.3 if live else None)
    def feed() -> None:
        waiting = runs.running(sides)
        if live and not waiting:
            st.rerun()
        payloads = [_side(side, threshold, first) for side, first in zip(sides, sent.pop(0), strict=True)]
        sent.append([payload["first"] + len(payload["frames"]) for payload in payloads])
        data = {
            "plan": plan,
            "sides": payloads,
            "price": default_price((sides[0].data or state.study()).n),
            "status": jobs.status(waiting[0], "Solving") if waiting else "",
        }
        export.mount("solver/player", "player", data, lambda at: _offer(sides[at[0]], at[1], threshold))

    with show.main_figure():
        feed()


def _plan(sides: int) -> dict[str, Any]:
    """On a crowded screen, a graph with long names takes the weight matrix's room too."""
    names, positions, crowded = state.study().names, state.positions(), projector.crowded()
    alone = crowded and sides > 1 and max(map(len, names)) > _LONGEST_BESIDE_A_MATRIX
    room = projector.room(2 if alone or sides == 1 else 3.4, 235) if crowded else None
    plan = state.memo(
        "player.plan", (names, positions, room), lambda: player_plan(names, positions, room=room)
    )
    return plan | {"matrix": not alone}


def _offer(side: Side, frame: int, threshold: float) -> export.Offer | None:
    """A frame's graph without its faint edges, and its weights with them."""
    stills = side.descent.updates + (side.sequel.updates if side.sequel else [])
    if not 0 <= frame < len(stills):
        return None
    still, names = stills[frame], state.study().names
    weights = np.zeros((len(names), len(names)))
    weights.flat[still.cells] = still.weights
    kept = np.where(np.abs(weights) >= still.threshold(threshold), weights, 0)
    return export.Offer(state.drawing(kept), {"weights.csv": write_matrix(weights, names)})


def _side(side: Side, threshold: float, first: int) -> dict[str, Any]:
    scores_of = state.memo(
        f"graph-scores-{side.title}",
        side.edge_count,
        lambda: GraphScores(side.data, runs.required_edges()) if side.data else None,
    )
    replay = state.memo(
        f"replay-{side.title}",
        (side.descent, side.sequel, threshold),
        lambda: Replay(scores_of, threshold),
    )
    # Before the frames: a run that ends in between must not put its SHD on an earlier frame.
    ending = _ending(side, threshold)
    replay.catch_up(side.descent.updates + (side.sequel.updates if side.sequel else []))
    reference = side.edge_count.result if side.edge_count and side.data else None
    proven = bool(reference and reference.certified)
    scores = [reference.score] if reference and reference.status != "stopped" else []
    if scores and not proven:
        scores += [frame["edgeCountScore"] for frame in replay.frames]
    return {
        "title": side.title,
        "run": side.descent.serial,
        "sequel": side.sequel.serial if side.sequel else None,
        "first": first,
        "frames": replay.frames[first:],
        "ended": side.descent.finished.is_set(),
        "stopped": (side.sequel or side.descent).cancelled,
        "optimum": min(scores, default=None),
        "proven": proven if reference else state.study().p <= MAX_SUBSET_VARIABLES,
        "ending": ending,
    }


def _ending(side: Side, threshold: float) -> str:
    """The last frame's distance from the truth, for those who see only the player."""
    truth, result = state.study().reference, (side.sequel or side.descent).result
    if truth is None or result is None:
        return ""
    found = truth.comparable(result.cpdag if side.sequel else runs.class_found(side, threshold))
    return f"SHD {shd(found, truth.pattern)}" + (" of adjacencies" if truth.fault else "")
