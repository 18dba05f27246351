"""The true DAG beside its MAG, its PAG, and the best DAG that unlimited rows would give."""

import numpy as np

from dagviz.demonstrations.hidden_views import hidden_views
from dagviz.errors import InputError
from dagviz.figures import panels
from dagviz.figures.drawing import drawing_of
from dagviz.figures.markup import joined
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import edges
from dagviz.graphs.graph import Graph, graph_of
from dagviz.models.edits import set_hidden
from dagviz.ui import hidden_causes, projector, show, state
from dagviz.ui.account import ask
from dagviz.ui.hidden import marks
from dagviz.verdicts.hidden_sentences import false_edges_sentence, findings, who_is_hidden

_MOST_FOR_FOUR_ACROSS = 6


def render() -> None:
    study, diagram = state.study(), state.scenario().diagram
    views = ask("hidden-views", None, "Finding the best DAG", lambda _, monitor: hidden_views(study, monitor))
    truth = study.drawn.weights != 0
    false = edges(views.best & ~truth)
    across = 4 if len(diagram.names) <= _MOST_FOR_FOUR_ACROSS and not projector.crowded() else 2
    true = graph_of(diagram.sem.weights != 0, diagram.names, roles=diagram.roles)
    whole, true_mag, true_pag, best = (
        projector.fitted(drawing, across, 300)
        for drawing in (
            drawing_of(true, diagram.positions),
            hidden_causes.drawing(views.mag),
            hidden_causes.drawing(views.pag),
            state.drawing(views.best, glow=frozenset(false)),
        )
    )
    nodes = () if state.hidden("model") else range(len(diagram.names))
    hint = "Click a variable to hide it, or to show it again." if nodes else "A dashed variable is hidden."
    cards = [
        panels.card(graph_svg(whole, pick_nodes=nodes), "The true DAG", hint),
        panels.card(graph_svg(true_mag), "Its MAG", _mag_note(views.mag, truth)),
        marks.card(views.pag, true_pag, "Its PAG"),
        panels.card(
            graph_svg(best),
            "The best DAG" if views.certified else "The best DAG found",
            "Its false edges glow." if false else "It has no false edge.",
            "bad" if false else "",
        ),
    ]
    said = [
        f"{who_is_hidden(study)}." if study.hidden else "Nothing is hidden, but the data cannot know that."
    ]
    said += findings(views.pag, learned=False)
    if study.confounded:
        said.append(false_edges_sentence(false, study.names))
    end = marks.chosen(views.pag)
    rivals = marks.rival_cards(views.pag, across)
    if across == 4:
        # The PAG keeps its place under the pointer.
        main, others = [*(rivals or cards[:2]), *cards[2:]], cards[:2] if rivals else []
    else:
        main, others = cards[::2], [*rivals, *cards[1::2]]
    with show.main_figure():
        show.say(marks.claim(views.pag, end) if end else " ".join(said))
        show.picture("hidden", panels.row(main, 36), _pick)
    if others:
        rows = (panels.row(others[first : first + 2], 36) for first in range(0, len(others), 2))
        show.picture("hidden-others", joined(rows), _pick)
    show.caption(
        f"{marks.KEY} The best DAG is the one with the fewest edges that fits the observed variables."
    )
    show.details(
        "The MAG (maximal ancestral graph) joins two variables if they stay dependent whatever other "
        "observed variables you hold fixed. Such an edge need not be a direct effect. Many MAGs have the "
        "same independences, and the PAG (partial ancestral graph) keeps the marks that they all share.",
        "Data prove a hidden cause in a → b ↔ c ← d. There a is independent of c, which would be impossible "
        "if b caused c. Likewise d is independent of b, so c does not cause b. Yet b and c are dependent.",
        "Data rule one out in a Y shape, where two unrelated causes meet at b, and b → c. Holding b fixed "
        "makes c independent of both causes. A hidden cause of b and c would keep them dependent.",
        marks.ASSUMPTIONS,
        "" if study.family.gaussian else "The best DAG is that of a linear Gaussian model on the same graph.",
    )


def _mag_note(mag: Graph, truth: np.ndarray) -> str:
    if indirect := [f"{mag.names[i]} → {mag.names[j]}" for i, j in edges(mag.arrows & ~truth)]:
        return f"{indirect[0]} is no direct effect, but no adjustment removes their dependence."
    return "Joined pairs stay dependent after any adjustment."


def _pick(value: str) -> None:
    if "," in value:
        return marks.choose(value)
    diagram, node = state.scenario().diagram, int(value)
    hiding = node not in diagram.hidden
    try:
        if hiding and len(diagram.observed) == 2:
            raise InputError("This page needs two observed variables. Show another one again first.")
        state.update(diagram=set_hidden(diagram, diagram.names[node], hiding))
    except InputError as error:
        state.refuse(error)
