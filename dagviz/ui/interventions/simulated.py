"""Experiments on the drawn model: the members that they refute, and what a search learns from their rows."""

import numpy as np
import streamlit as st

from dagviz.figures import panels, plane
from dagviz.figures.svg import graph_svg
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.dag import edges
from dagviz.graphs.meek import added_arrows
from dagviz.graphs.members import member_count
from dagviz.graphs.metrics import shd
from dagviz.models.conditions import ASSUMPTION, experiment_rows
from dagviz.models.settings import INTERVENTIONS_TARGETS
from dagviz.models.study import Study
from dagviz.models.table import Table
from dagviz.solvers.fit import fit
from dagviz.ui import controls, jobs, shell, show, state, subject
from dagviz.ui.interventions.advice import best_experiment
from dagviz.ui.job_queue import Job
from dagviz.verdicts.refutations import refutation, refuted_edges
from dagviz.words import count, number

_MOST_EXPERIMENTS, _MOST_ROWS = 10, 10_000
_MOST_DRAWN, _MOST_PLOTTED = 4, 3


def render() -> None:
    study, shown = state.study(), subject.subject("truth")
    with (bar := controls.bar()):
        names = dict(enumerate(study.names))
        chosen = controls.several(INTERVENTIONS_TARGETS, "One experiment on each of", names, width=420)
    targets = list(dict.fromkeys(chosen))[:_MOST_EXPERIMENTS]
    essential = state.memo(
        "essential", (shown.key, *targets), lambda: cpdag(shown.dag, [[node] for node in targets])
    )
    best, advice = best_experiment(essential)

    def toggle(value: str | int) -> None:
        kept = tuple(node for node in targets if node != int(value))
        state.set_setting(
            INTERVENTIONS_TARGETS, (kept if int(value) in targets else (*kept, int(value))) or None
        )

    if best is not None and len(targets) < _MOST_EXPERIMENTS:
        bar.button(show.literal(f"Set {study.names[best]}, as suggested"), on_click=toggle, args=(best,))
    known = added_arrows(shown.pdag, essential)
    clickable = () if state.hidden("controls") else range(study.p)
    graph = panels.card(
        graph_svg(state.drawing(shown.pdag, known=known, shaded=frozenset(targets)), pick_nodes=clickable),
        "The essential graph" if targets else "The CPDAG",
        "The experiments give the dashed green arrows."
        if known
        else ("Click a variable to set it." if clickable else ""),
        "accent",
    )
    drawn = shown.first_members(_MOST_DRAWN if study.p <= 6 else 2)
    cards = [_member_card(dag, shown.dag, targets) for dag in drawn]
    size, left = count(shown.size or 0, "DAG"), member_count(essential) or 0
    outcome = (
        f", and {count(len(targets), 'experiment leaves', 'experiments leave')} {count(left)}"
        if targets
        else ""
    )
    with show.main_figure():
        show.say(f"In the population, observation leaves {size}{outcome}. {advice}")
        show.picture("interventions", panels.row([graph, *cards], 38), toggle)
    show.caption(
        (f"Of {size}, {len(drawn)} are drawn. " if len(drawn) < (shown.size or 0) else "")
        + (
            f"Only the first {_MOST_EXPERIMENTS} experiments are done. "
            if len(chosen) > _MOST_EXPERIMENTS
            else ""
        )
        + ASSUMPTION
    )
    if targets:
        st.subheader("What the simulated rows show", anchor=False)
        shell.note_if_not_linear("Experiments are simulated")
        _evidence(study, shown, essential, targets)


def _member_card(dag: np.ndarray, truth: np.ndarray, targets: list[int]) -> str:
    names = state.study().names
    wrong = refuted_edges(dag, truth, targets)
    picture = graph_svg(state.drawing(dag, glow=frozenset(wrong or edges(dag & ~truth))))
    if not wrong:
        note = "The true graph" if np.array_equal(dag, truth) else "The glowing edges are reversed"
        return panels.card(picture, "Still possible", note)
    return panels.card(picture, "✗ Refuted", f"Setting {refutation(wrong[0], targets, names)}", "bad")


def _evidence(study: Study, shown: subject.Subject, essential: np.ndarray, targets: list[int]) -> None:
    n = min(study.n, _MOST_ROWS)

    def learn(job: Job) -> tuple[np.ndarray, np.ndarray]:
        _ = study.population  # refuses a model whose variances overflow
        blocks = [study.drawn.sample(n, study.seed, study.noise)]
        blocks += [experiment_rows(study.drawn, node, n, study.seed, study.noise) for node in targets]
        result = fit(
            Table(np.vstack(blocks), study.names),
            seed=study.seed,
            conditions=np.repeat(np.arange(len(blocks)).astype(str), n),
            targets={str(place): [study.names[node]] for place, node in enumerate(targets, 1)},
            stop=job.monitor().stopped,
        )
        return result.pdag, blocks[-1]

    learned, rows = jobs.compute(
        "interventions", (study.key, *targets), "Learning from the experiments", learn
    )
    distance, last = shd(learned, essential), targets[-1]
    cards = [
        panels.card(
            graph_svg(state.drawing(learned, against=essential)),
            "Learned from all the rows",
            f"{count(distance, 'pair differs', 'pairs differ')} from the essential graph"
            if distance
            else "It is the essential graph",
            "bad" if distance else "good",
        )
    ]
    beside = np.flatnonzero(shown.dag[last] | shown.dag[:, last]).tolist()
    for node in sorted(beside, key=lambda node: not (shown.pdag[node, last] and shown.pdag[last, node]))[
        :_MOST_PLOTTED
    ]:
        plot = plane.scatter(rows[:, last], rows[:, node], f"{study.names[last]}, set", study.names[node])
        r = np.corrcoef(rows[:, last], rows[:, node])[0, 1]
        role = "an effect" if shown.dag[last, node] else "a cause"
        cards.append(
            panels.card(plot, f"{study.names[node]} is {role}", f"Correlation: {number(round(r, 2))}")
        )
    show.picture("experiment-rows", panels.row(cards, 36))
    show.caption(
        f"The sample has {count(n, 'row')} of observation, and as many from each experiment, in which "
        "the target is drawn at random. Its effects then follow it, and its causes do not."
    )
