"""An upload whose rows come from experiments, or the experiment that would help it most."""

import numpy as np

from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.meek import added_arrows
from dagviz.graphs.members import member_count
from dagviz.graphs.metrics import shd
from dagviz.graphs.reference import opposition
from dagviz.models.column_checks import column_warnings
from dagviz.models.conditions import ASSUMPTION, MOST_CONDITIONS, observation_note
from dagviz.models.settings import INTERVENTIONS_COLUMN, INTERVENTIONS_SET
from dagviz.ui import controls, jobs, show, state, subject
from dagviz.ui.account import account
from dagviz.ui.interventions.advice import best_experiment
from dagviz.words import count


def render() -> None:
    study = state.study()
    _choose_conditions()
    learned, experiments = subject.subject("learned"), study.experiments
    pdag, opening = learned.pdag, "The graph learned from your rows leaves"
    cards = [_card(learned.dag, pdag, "Learned with no experiments")]
    if experiments and (upload := study.upload):
        asked = account()
        pooled = jobs.compute(
            "interventions",
            (upload, study.seed, study.learning_family),
            "Learning without the experiments",
            lambda job: asked.learned_from(upload.table, job.monitor()),
        )
        opening = "The graph learned with your experiments leaves"
        cards = [
            _card(learned.dag, pdag, "With the experiments", "accent"),
            _card(pooled.weights, pooled.pdag, "If the experiments were mistaken for observation"),
        ]
    size = count(members, "DAG") if (members := member_count(pdag)) else "very many DAGs"
    with show.main_figure():
        show.say(f"{opening} {size} possible, if the search was right. {best_experiment(pdag)[1]}")
        show.picture("interventions", panels.row(cards, 50))
    if experiments:
        show.caption(observation_note(study.all_rows.categories[experiments.column], experiments))
    for warning in state.memo("column-warnings", study.upload, lambda: column_warnings(study.all_rows)):
        show.say(warning, "warn")
    show.details(
        "A plain line is an edge that may point either way.",
        ""
        if study.has_categories
        else (
            "The search fits a linear model with Gaussian noise. If your noise has another shape, the "
            "Assumptions page may direct more edges."
        ),
        "Each variable is regressed only on the rows in which it was not set. The experiments can "
        "therefore add or remove edges, as well as direct them. The other pages keep your choices."
        if experiments
        else "",
        ASSUMPTION,
    )


def _choose_conditions() -> None:
    study = state.study()
    if not study.upload or not (columns := study.upload.conditions):
        return show.caption(
            "Do some of your rows come from experiments? Add a text column that names each row's condition, "
            f"such as “control” or “drug”, with 2 to {MOST_CONDITIONS} labels in all. On the Data page, "
            "make its kind “condition”. You can then say here which variables each condition sets."
        )
    with controls.bar():
        titles = {place: name for place, (name, _) in enumerate(columns)}
        place = controls.select(INTERVENTIONS_COLUMN, "Column of conditions", titles)
        for row, label in enumerate(columns[place][1]):
            if label:
                controls.several(
                    INTERVENTIONS_SET.of(place, row),
                    show.literal(f"“{label}” sets"),
                    dict(enumerate(study.names)),
                    width=190,
                    placeholder="nothing",
                )


def _card(dag: np.ndarray, pdag: np.ndarray, title: str, tone: str = "") -> str:
    study, pattern = state.study(), cpdag(dag)
    known = added_arrows(pattern, pdag)
    notes = [f"{count(np.triu(pdag | pdag.T).sum(), 'edge')}."]
    source = " and ".join(
        text for text, used in (("the experiments", tone), ("the knowledge", study.knowledge)) if used
    )
    if known:
        notes.append(f"The dashed green arrows get their direction from {source}.")
    if (reference := study.reference) is not None:
        distance = shd(reference.comparable(pattern), reference.pattern)
        pairs = count(distance, "pair of variables", "pairs of variables")
        notes.append(f"Its Markov class differs from the reference graph's on {pairs}.")
        notes.append(opposition(reference.opposed(pattern, pdag), study.names, source))
    return panels.card(graph_svg(state.drawing(pattern, known=known)), title, " ".join(notes), tone)
