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
from dagviz.models.settings import ASSUMPTIONS_LINGAM, ASSUMPTIONS_MEMBER
from dagviz.ui import controls, family_controls, jobs, show, state, subject
from dagviz.words import count, listed, p_value

_MOST_PLOTTED, _MOST_ROWS = 3, 20_000
_FEWEST_ROWS = 30
_COMPLETE_ROWS = (
    "Because of the blank cells, the test uses only the complete rows. If cells are blank for a reason that "
    "lies in another column, even the true DAG can fail."
)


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
            f"Testing the shape of the noise needs at least {max(_FEWEST_ROWS, study.p + 2)} complete rows, "
            f"and there are {count(len(values))}. Simulate or upload more rows on the Data page."
        )
    place, dag = shown.member(place)
    tests = state.memo("residuals", (shown.key, place), lambda: residual_tests(values, dag))
    failed = [test.edge for test in tests if test.p_value < LEVEL]
    picture = graph_svg(state.drawing(dag, glow=frozenset(failed)))
    cards = [panels.card(picture, shown.title(place), "The glowing edges fail the test" if failed else "")]
    for test in tests[: _MOST_PLOTTED if study.p <= 6 else 2]:
        parent, child = (study.names[node] for node in test.edge)
        bad = test.p_value < LEVEL
        plot = plane.scatter(*_spread_out(test.parent, test.residual), parent, f"residual of {child}")
        note = f"{'✗ Dependent' if bad else 'No dependence seen'}: p {p_value(test.p_value)}"
        cards.append(panels.card(plot, f"{parent} → {child}", note, "bad" if bad else ""))
    with show.main_figure():
        show.say(_verdict(len(failed), shown, dag, values), "warn" if failed else "note")
        show.picture("residuals", panels.row(cards, 38))
    _lingam(values)
    show.details(
        "Each variable is regressed on its parents in this DAG. For each edge, a test asks whether the "
        "size or the value of the residual changes with the parent. The plots show the edges with the "
        "clearest dependence. An independent residual makes a level band of even width. If the parent "
        "has only two values, the dots are shifted a little at random, so that all can be seen.",
        f"The test reads {count(len(values), 'row')}, and never more than {count(_MOST_ROWS)}. An edge "
        f"fails if its p-value is under {LEVEL}. The p-values are corrected for the number of edges.",
        _COMPLETE_ROWS if study.table.has_blanks else "",
        f"DirectLiNGAM comes from the causal-learn package, and reads at most {count(MOST_LINGAM_ROWS)} "
        "rows. It assumes linear effects, independent noise that is not Gaussian, and no hidden cause. "
        "It ignores any background knowledge that you gave.",
    )


def _spread_out(parent: np.ndarray, residual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The dots of a yes/no parent would hide each other, so they are jittered."""
    if len(np.unique(parent)) > 2:
        return parent, residual
    across, up = np.random.default_rng(0).normal(0, 0.025, (2, len(parent)))
    return parent + across * np.ptp(parent), residual + up * np.ptp(residual)


def _not_linear() -> str:
    """Why a simulated logistic or neural model breaks the assumptions of this view. Empty for other data."""
    study = state.study()
    if study.upload or study.family.gaussian:
        return ""
    why = "the effects are curved" if study.family.curved else "each variable is only 0 or 1"
    return f"assumes straight-line effects plus independent noise, but in a {study.family.name} model {why}"


def _verdict(failures: int, shown: subject.Subject, dag: np.ndarray, values: np.ndarray) -> str:
    study = state.study()
    is_true = study.sem is not None and np.array_equal(dag, study.sem.weights != 0)
    if not dag.any():
        return "This DAG has no edge, so there is no residual to compare with a parent."
    found = (
        f"The residuals speak against this DAG: on {count(failures, 'edge')}, they depend on the parent."
        if failures
        else "This DAG passes the test: its residuals look independent of the parents."
    )
    if mismatch := _not_linear():
        return f"{found} The test {mismatch}. Even the true graph can therefore fail."
    if not failures:
        return f"{found} {_after_a_pass(shown, is_true, values)}"
    if study.upload:
        return (
            f"{found} An arrow may point the wrong way. But a curved effect, a yes/no column or a hidden "
            "cause can make even the true DAG fail."
        )
    if study.confounded and not study.is_gaussian:
        return f"{found} With a hidden common cause, even the true arrows can fail."
    if study.is_gaussian or is_true:
        return f"{found} That is a false alarm, which chance raises in up to {LEVEL:.0%} of samples."
    return f"{found} Indeed, this DAG is not the true graph."


def _after_a_pass(shown: subject.Subject, is_true: bool, values: np.ndarray) -> str:
    study = state.study()
    if shown.size == 1:
        return "No other DAG is in its class."
    if study.is_gaussian:
        return (
            "With Gaussian noise, every member should pass. Choose another noise to tell the members apart."
        )
    if study.upload and looks_gaussian(values):
        return "Your data look Gaussian, so the other members of the class will probably pass too."
    if study.sem and not is_true:
        return f"Yet this DAG is not the true graph. {_more_rows('The test', _MOST_ROWS)}"
    return "Choose another member of the class, and see whether that one fails."


def _more_rows(reader: str, most: int) -> str:
    """Advice for a method that has missed, and that reads at most so many rows."""
    if state.study().n >= most:
        return f"{reader} reads only the first {count(most, 'row')}, so a larger sample will not help."
    return f"More rows may help: on the Data page, raise their number to as many as {count(most)}."


def _lingam(values: np.ndarray) -> None:
    study = state.study()
    st.subheader("DirectLiNGAM", anchor=False)
    if study.p > MOST_LINGAM_VARIABLES:
        return show.caption(
            "DirectLiNGAM is a method that searches for the DAG with independent residuals. Here it takes at "
            f"most {MOST_LINGAM_VARIABLES} variables, and you have {study.p}."
        )
    with controls.bar("lingam"):
        if not controls.toggle(ASSUMPTIONS_LINGAM, "Search for the DAG with independent residuals"):
            return
    found = jobs.compute(
        "lingam", study.key, "Running DirectLiNGAM", lambda job: direct_lingam(values, job.should_stop)
    )
    truth = None if study.true_arrows is None else study.true_arrows != 0
    sentences = [_lingam_verdict(found, truth, "reference" if study.upload else "true")]
    blind = study.is_gaussian or (bool(study.upload) and looks_gaussian(values))
    if mismatch := _not_linear():
        sentences.append(f"DirectLiNGAM {mismatch}. Do not rely on its answer here.")
    elif blind:
        sentences.append(
            f"The {'data look' if study.upload else 'noise is'} Gaussian, so DirectLiNGAM cannot tell the "
            "members of a class apart. Where they disagree on an arrow, it only guesses."
        )
    elif study.sem and not np.array_equal(found, study.sem.weights != 0):
        sentences.append(_more_rows("DirectLiNGAM", MOST_LINGAM_ROWS))
    show.say(" ".join(sentences), "warn" if blind or mismatch else "note")
    key = "" if truth is None or np.array_equal(found, truth) else "↺ reversed, + added, − missed"
    picture = graph_svg(state.drawing(found, against=truth))
    show.picture("lingam", panels.row([panels.card(picture, "The DAG that DirectLiNGAM found", key)], 40))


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
