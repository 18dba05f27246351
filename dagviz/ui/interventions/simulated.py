"""Experiments on the drawn model: the members that they refute, and what a search learns from their rows."""

import numpy as np
import streamlit as st

from dagviz.figures import panels, plane
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import Edge, edges
from dagviz.graphs.meek import added_arrows
from dagviz.graphs.metrics import shd
from dagviz.inference.total_effects import true_effect
from dagviz.models.conditions import ASSUMPTION
from dagviz.models.noise import NOISES
from dagviz.models.settings import INTERVENTIONS_TARGETS
from dagviz.ui import controls, projector, shell, show, simulated_experiments, state, subject
from dagviz.ui.interventions.advice import best_experiment
from dagviz.ui.simulated_experiments import MOST_EXPERIMENTS
from dagviz.verdicts.refutations import refutation, refuted_edges, telling_members
from dagviz.words import count, number

_MOST_DRAWN, _MOST_PLOTTED = 4, 3


def render() -> None:
    study, shown = state.study(), subject.subject("truth")
    with (bar := controls.bar()):
        chosen = controls.several(
            INTERVENTIONS_TARGETS,
            "One experiment on each of",
            dict(enumerate(study.names)),
            width=420,
            placeholder="no variable yet",
        )
    targets = simulated_experiments.targets()
    left = simulated_experiments.narrowed(shown, targets)
    best, advice = best_experiment(left.pdag)

    def toggle(value: str | int) -> None:
        kept = tuple(node for node in targets if node != int(value))
        state.set_setting(
            INTERVENTIONS_TARGETS, (kept if int(value) in targets else (*kept, int(value))) or None
        )

    if best is not None and len(targets) < MOST_EXPERIMENTS:
        bar.button(show.literal(f"Set {study.names[best]}, as suggested"), on_click=toggle, args=(best,))
    most = _MOST_DRAWN if study.p <= 6 and not projector.crowded() else 2
    drawn = state.memo(
        "telling",
        (shown.key, most, *targets),
        lambda: telling_members(shown.dag, shown.pdag, left.pdag, most),
    )
    silent = _silent_edges(shown.dag, targets)
    draw = projector.drawer(len(drawn) + 1, 320)
    cards = [_member_card(dag, shown.dag, targets, silent, draw) for dag in drawn]
    sentences = [_counts(shown, left, targets), *_caveats(shown, silent, len(chosen)), advice]
    with show.main_figure():
        show.say(" ".join(sentences))
        show.picture(
            "interventions", panels.row([_class_card(shown, left, targets, draw), *cards], 38), toggle
        )
    if len(drawn) < (shown.size or 0):
        show.caption(f"Only {len(drawn)} of the {count(shown.size or 0, 'DAG')} are drawn.")
    if targets:
        st.subheader("What the simulated rows show", anchor=False)
        shell.note_if_not_linear("Experiments are simulated")
        _evidence(shown, left.pdag, targets)
    show.details(
        "The first picture sums up all the DAGs that are still possible. It has an arrow where they "
        "agree, and a plain line where they do not. It is called the CPDAG before any experiment, and "
        "the essential graph after. The Effects page also keeps only these DAGs.",
        ASSUMPTION,
    )


def _counts(shown: subject.Subject, left: subject.Subject, targets: list[int]) -> str:
    size = count(shown.size or 0, "DAG")
    said = (
        f"Even with unlimited rows, observation leaves {size}"
        if state.study().is_gaussian
        else f"The graph's independences alone leave {size}"
    )
    if state.study().confounded:
        said = f"If the observed variables and their arrows were all, observation would leave {size}"
    if targets:
        said += (
            f", and {count(len(targets), 'experiment leaves', 'experiments leave')} {count(left.size or 0)}"
        )
    return f"{said}."


def _caveats(shown: subject.Subject, silent: list[Edge], wanted: int) -> list[str]:
    """Those that change the counts."""
    study, caveats = state.study(), []
    if study.confounded:
        caveats.append("An experiment still shows the true effects of the variable that it sets.")
    elif shown.size != 1 and not study.is_gaussian:
        caveats.append(
            f"But {NOISES[study.noise].label} noise can reveal the true DAG by itself: see Assumptions."
            if study.sem
            else f"In a {study.family.name} model, observation may rule out more DAGs than this."
        )
    for target, child in silent[:1]:
        caveats.append(
            f"Paths cancel here, so setting {study.names[target]} does not move {study.names[child]}, and "
            "the experiment may rule out fewer DAGs than this."
        )
    if wanted > MOST_EXPERIMENTS:
        caveats.append(f"Only your first {MOST_EXPERIMENTS} experiments are done.")
    return caveats


def _silent_edges(truth: np.ndarray, targets: list[int]) -> list[Edge]:
    """The true edges out of a target whose effect is cancelled by other paths."""
    sem = state.study().drawn if state.study().is_linear else None
    return [edge for edge in edges(truth) if sem and edge[0] in targets and true_effect(sem, *edge) == 0]


def _class_card(
    shown: subject.Subject, left: subject.Subject, targets: list[int], draw: projector.Draw
) -> str:
    known = added_arrows(shown.pdag, left.pdag)
    clickable = () if state.hidden("controls") else range(len(shown.dag))
    hint = "A plain line may point either way." if left.size != 1 else ""
    hint += " Click a variable to set it." if clickable else ""
    return panels.card(
        graph_svg(draw(shown.pdag, known=known, shaded=frozenset(targets)), pick_nodes=clickable),
        "What is known",
        "The experiments reveal the dashed green arrows." if known else hint.strip(),
        "accent",
    )


def _member_card(
    dag: np.ndarray, truth: np.ndarray, targets: list[int], silent: list[Edge], draw: projector.Draw
) -> str:
    wrong = refuted_edges(dag, truth, targets)
    picture = graph_svg(draw(dag, glow=frozenset(wrong or edges(dag & ~truth))))
    if not wrong:
        note = "The true graph" if np.array_equal(dag, truth) else "The glowing arrows are reversed"
        return panels.card(picture, "Still possible", note)
    if not (seen := [(i, j) for i, j in wrong if i in targets or (j, i) not in silent]):
        return panels.card(picture, "In doubt", "Cancelling paths hide its wrong arrow")
    return panels.card(
        picture, "✗ Refuted", f"Setting {refutation(seen[0], targets, state.study().names)}", "bad"
    )


def _evidence(shown: subject.Subject, essential: np.ndarray, targets: list[int]) -> None:
    names, (learned, rows, _) = state.study().names, simulated_experiments.evidence(targets)
    distance, last = shd(learned.pdag, essential), targets[-1]
    show.caption(
        f"The page simulates {count(len(rows), 'row')} of observation, and as many for each experiment, "
        f"in which one variable is set at random. The plots show the experiment on {names[last]}: its "
        "effects follow it, and its causes do not."
    )
    cards = [
        panels.card(
            graph_svg(state.drawing(learned.pdag, against=essential)),
            "Learned from all the rows",
            f"{count(distance, 'pair of variables differs', 'pairs of variables differ')} from what is known"
            if distance
            else "The search finds just what is known above",
            "bad" if distance else "good",
        )
    ]
    beside = np.flatnonzero(shown.dag[last] | shown.dag[:, last]).tolist()
    beside.sort(key=lambda node: not (shown.pdag[node, last] and shown.pdag[last, node]))
    for node in beside[:_MOST_PLOTTED]:
        plot = plane.scatter(rows[:, last], rows[:, node], f"{names[last]}, as set", names[node])
        r = np.corrcoef(rows[:, last], rows[:, node])[0, 1]
        role = "an effect" if shown.dag[last, node] else "a cause"
        cards.append(
            panels.card(
                plot, f"{names[node]} is {role} of {names[last]}", f"Correlation: {number(round(r, 2))}"
            )
        )
    show.picture("experiment-rows", panels.row(cards, 36))
