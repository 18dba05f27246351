"""An upload whose rows come from experiments, or the experiment that would help it most."""

import numpy as np
import streamlit as st

from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.meek import added_arrows
from dagviz.graphs.members import member_count
from dagviz.graphs.metrics import shd
from dagviz.models.column_checks import column_warnings
from dagviz.models.conditions import ASSUMPTION, MOST_CONDITIONS
from dagviz.models.settings import INTERVENTIONS_COLUMN, INTERVENTIONS_SET
from dagviz.solvers.fit import fit
from dagviz.ui import controls, jobs, show, state, subject
from dagviz.ui.interventions.advice import best_experiment
from dagviz.words import count


def render() -> None:
    study = state.study()
    column, targets = _conditions()
    pooled = subject.subject(learned=True)
    cards = [_card(pooled.dag, pooled.pdag, "With every row taken as observation")]
    pdag, opening = pooled.pdag, "On the sample, the learned class holds"
    if targets:
        result = jobs.compute(
            "interventions",
            (study.key, column, repr(targets)),
            "Learning from the experiments",
            lambda job: fit(
                study.table,
                seed=study.seed,
                knowledge=study.knowledge,
                conditions=column,
                targets=targets,
                stop=job.monitor().stopped,
            ),
        )
        pdag, opening = result.pdag, "On the sample, with your experiments, the learned class holds"
        cards.insert(0, _card(result.weights, pdag, "With the experiments", "accent"))
    size = count(members, "DAG") if (members := member_count(pdag)) else "very many DAGs"
    with show.main_figure():
        show.say(f"{opening} {size}, if the search found the right graph. {best_experiment(pdag)[1]}")
        show.picture("interventions", panels.row(cards, 50))
    show.caption(
        f"{ASSUMPTION} The fit is linear and Gaussian."
        + (
            " With the experiments each variable is fitted on other rows, so the edges can change too."
            if targets
            else ""
        )
    )
    for warning in state.memo("column-warnings", study.key, lambda: column_warnings(study.table)):
        show.say(warning, "warn")
    if targets:
        with st.expander("Python for this fit"):
            known = ", knowledge=knowledge" if study.knowledge else ""
            call = f"dagviz.fit(table, seed={study.seed}, conditions={column!r}, targets={targets!r}{known})"
            st.code(f"result = {call}", wrap_lines=True)
            st.caption("The Solver page has the lines that read the table.")


def _conditions() -> tuple[str, dict[str, list[str]]]:
    study = state.study()
    levels = state.memo(
        "conditions",
        study.key,
        lambda: {name: np.unique(labels).tolist() for name, labels in study.table.categories.items()},
    )
    columns = [name for name, labels in levels.items() if 1 < len(labels) <= MOST_CONDITIONS]
    if not columns:
        show.caption(
            f"If some rows come from experiments, give the file a column of 2 to {MOST_CONDITIONS} text "
            "labels for the conditions. You can then say here which variables each one sets."
        )
        return "", {}
    with controls.bar():
        place = controls.select(INTERVENTIONS_COLUMN, "Column of conditions", dict(enumerate(columns)))
        names, column = dict(enumerate(study.names)), columns[place]
        chosen = {
            label: controls.several(
                INTERVENTIONS_SET.of(place, row),
                show.literal(f"{label} sets"),
                names,
                width=190,
                placeholder="nothing",
            )
            for row, label in enumerate(levels[column])
            if label
        }
    return column, {label: [names[node] for node in nodes] for label, nodes in chosen.items() if nodes}


def _card(dag: np.ndarray, pdag: np.ndarray, title: str, tone: str = "") -> str:
    study, pattern = state.study(), cpdag(dag)
    known = added_arrows(pattern, pdag)
    notes = [f"{count(np.triu(pdag | pdag.T).sum(), 'edge')}."]
    if known:
        notes.append("Dashed green arrows are lines in this graph's own CPDAG.")
    if (reference := study.reference) is not None:
        distance = shd(reference.comparable(pattern), reference.pattern)
        notes.append(f"SHD of its Markov class from the reference's: {distance}.")
    return panels.card(graph_svg(state.drawing(pattern, known=known)), title, " ".join(notes), tone)
