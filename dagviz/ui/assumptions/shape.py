"""Noise that is not Gaussian: a member's residuals, and DirectLiNGAM."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dagviz.demonstrations.assumptions import (
    LEVEL,
    MOST_LINGAM_ROWS,
    MOST_LINGAM_VARIABLES,
    direct_lingam,
    looks_gaussian,
    residual_tests,
)
from dagviz.figures import panels, plane
from dagviz.figures.svg import graph_svg
from dagviz.inference.dependence import complete_values
from dagviz.models.noise import NOISES
from dagviz.models.settings import ASSUMPTIONS_LINGAM, ASSUMPTIONS_MEMBER
from dagviz.ui import controls, family_controls, jobs, show, state, subject
from dagviz.words import count, listed, p_value

_MOST_PLOTTED, _MOST_ROWS = 3, 20_000
_FEWEST_ROWS = 30
_COMPLETE_ROWS = " So can blanks that depend on another column, because the test uses only the complete rows."


def render(bar: DeltaGenerator, shown: subject.Subject) -> None:
    study = state.study()
    with bar:
        family_controls.choose_noise()
        place = subject.choose_member(ASSUMPTIONS_MEMBER, shown)
    _ = study.covariance  # refuses what cannot be regressed
    values = state.memo(
        "complete", study.key, lambda: complete_values(study.table, range(study.p))[:_MOST_ROWS]
    )
    if len(values) < max(_FEWEST_ROWS, study.p + 2):
        show.stop(
            f"The shape of the noise needs at least {max(_FEWEST_ROWS, study.p + 2)} complete rows of data."
        )
    place, dag = shown.member(place)
    tests = state.memo("residuals", (shown.key, place), lambda: residual_tests(values, dag))
    failed = [test.edge for test in tests if test.p_value < LEVEL]
    cards = [panels.card(graph_svg(state.drawing(dag, glow=frozenset(failed))), shown.title(place))]
    for test in tests[: _MOST_PLOTTED if study.p <= 6 else 2]:
        parent, child = (study.names[node] for node in test.edge)
        bad = test.p_value < LEVEL
        plot = plane.scatter(test.parent, test.residual, parent, f"residual of {child}")
        note = f"{'✗ Dependent' if bad else 'No dependence seen'}: p {p_value(test.p_value)}"
        cards.append(panels.card(plot, f"{parent} → {child}", note, "bad" if bad else ""))
    with show.main_figure():
        show.say(_verdict(len(failed), shown, place, values), "warn" if failed else "note")
        show.picture("residuals", panels.row(cards, 38))
    show.caption(
        f"The plots show the residuals that depend most on a parent, on {count(len(values), 'row')}. "
        "The test asks whether the residual's size or value moves with the parent's, and its p-values allow "
        "for the number of edges. A curved effect or a hidden cause can make the true DAG fail too."
        + (_COMPLETE_ROWS if study.table.has_blanks else "")
    )
    _lingam(values)


def _verdict(failures: int, shown: subject.Subject, place: int, values: np.ndarray) -> str:
    study = state.study()
    if failures:
        found = f"On the sample, the residuals speak against this DAG on {count(failures, 'edge')}."
        chance = study.sem and (study.is_gaussian or not (place or shown.learned))
        alarm = f" That is a false alarm, which chance raises in up to {LEVEL:.0%} of samples."
        return found + (alarm if chance else "")
    found = "On the sample, this DAG's residuals look independent of their parents."
    if shown.size == 1:
        return f"{found} No other DAG is in its class."
    if study.is_gaussian:
        return (
            f"{found} With Gaussian noise, every member of the class passes this test. "
            "Choose another noise to tell them apart."
        )
    if study.upload and looks_gaussian(values):
        return f"{found} The data look Gaussian, so the other members of the class will probably pass too."
    if study.sem and place and not shown.learned:
        return f"{found} Yet this DAG is not the true graph. Raise n: these rows are too few to show that."
    return f"{found} Try another member."


def _lingam(values: np.ndarray) -> None:
    study = state.study()
    st.subheader("DirectLiNGAM", anchor=False)
    if study.p > MOST_LINGAM_VARIABLES:
        return show.caption(f"This search for the one DAG takes at most {MOST_LINGAM_VARIABLES} variables.")
    with controls.bar("lingam"):
        if not controls.toggle(ASSUMPTIONS_LINGAM, "Search for the DAG with independent residuals"):
            return
    found = jobs.compute("lingam", study.key, "Running DirectLiNGAM", lambda _: direct_lingam(values))
    truth = None if study.true_arrows is None else study.true_arrows != 0
    sentences = [_lingam_verdict(found, truth, "reference" if study.upload else "true")]
    blind = study.is_gaussian or (bool(study.upload) and looks_gaussian(values))
    if blind:
        sentences.append(
            f"But the {'data look' if study.upload else 'noise is'} Gaussian, so DirectLiNGAM cannot "
            "tell the members of a class apart. It guesses each arrow that the CPDAG leaves open."
        )
    elif study.sem:
        sentences.append(
            f"The noise is {NOISES[study.noise].label}, so with enough rows DirectLiNGAM finds the true DAG."
        )
    show.say(" ".join(sentences), "warn" if blind else "note")
    show.picture(
        "lingam", panels.row([panels.card(graph_svg(state.drawing(found, against=truth)), "Its DAG")], 40)
    )
    show.caption(
        f"From causal-learn, on up to {count(MOST_LINGAM_ROWS, 'row')}. It assumes linear effects, "
        "independent noise that is not Gaussian, and no hidden cause. It does not use your knowledge."
    )


def _lingam_verdict(found: np.ndarray, truth: np.ndarray | None, whose: str) -> str:
    if truth is None:
        return f"DirectLiNGAM found {count(found.sum(), 'edge')}."
    faults = {
        "reversed": found & truth.T,
        "added": found & ~truth & ~truth.T,
        "missed": truth & ~found & ~found.T,
    }
    deeds = [f"{verb} {count(wrong.sum(), 'edge')}" for verb, wrong in faults.items() if wrong.any()]
    if not deeds:
        return f"DirectLiNGAM found the {whose} DAG."
    return f"Compared with the {whose} DAG, DirectLiNGAM {listed(deeds)}."
