"""The point that was opened from Experiments, with the SHD that it has there."""

from functools import partial

import numpy as np
import streamlit as st

from dagviz.experiments.data_set import DataSet
from dagviz.experiments.measures import class_of, measured
from dagviz.experiments.point import Point, point_in
from dagviz.experiments.trial import Trial
from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.cpdag import cpdag
from dagviz.models.settings import SOLVER_POINT
from dagviz.ui import jobs, show, state
from dagviz.ui.job_queue import Job


def start() -> Job | None:
    """A point that the player does not show is run as the experiment ran it."""
    point, study = _point(), state.study()
    if point is None or point.side:
        jobs.forget("point")
        return None
    trial = Trial(
        DataSet(study.drawn, study.family, study.n, study.seed, study.noise), point.scaling, point.contender
    )
    return jobs.start("point", (study.key, point), partial(_solve, trial))


def _point() -> Point | None:
    return None if state.upload() else point_in(state.scenario())


def _solve(trial: Trial, job: Job) -> list[np.ndarray] | None:
    trial.rehearse()
    answer = trial.solve(trial.data(), job.should_stop)
    return None if answer.status == "stopped" else answer.graphs


def render(job: Job | None) -> None:
    if (point := _point()) is None:
        return
    title = f"From Experiments: {point.contender.label} on {point.scaling} data"
    if job is None:
        return show.caption(f"{title}. The player shows that run on its side “{point.side}”.")
    waiting = not job.finished.is_set()

    @st.fragment(run_every=0.5 if waiting else None)
    def outcome() -> None:
        if not job.finished.is_set():
            show.caption(jobs.status(job, f"{title}. Solving"))
        elif waiting:
            st.rerun()
        elif job.result:
            show.picture("point", panels.row([_card(title, job.result)], 34))
        else:
            show.say(f"{title}. {job.error or 'Stopped before the search had a graph.'}", "warn")

    outcome()
    if not state.hidden("controls"):
        st.button(
            "Close this point",
            icon=":material/close:",
            type="tertiary",
            on_click=state.set_setting,
            args=(SOLVER_POINT, None),
        )


def _card(title: str, dags: list[np.ndarray]) -> str:
    truth = cpdag(state.study().drawn.weights)
    distance = measured([class_of(dag) for dag in dags], truth)[0]
    lines = [
        "This is the experiment's own run. The player below is a separate run, with this page's settings."
    ]
    if len(dags) > 1:
        tie = f"{len(dags)} Markov classes tie. The SHD is the mean over their DAGs. The first is drawn."
        lines.insert(0, tie)
    picture = graph_svg(state.drawing(class_of(dags[0]), against=truth))
    return panels.described(picture, title, f"SHD {distance:g}", lines, "bad" if distance else "good")
