"""The Solver page for data with categories, where a search takes the place of the descent."""

import numpy as np

from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.metrics import shd
from dagviz.ui import projector, show, state, subject
from dagviz.ui.solver import takeaway
from dagviz.ui.solver.outcomes import Takeaway
from dagviz.words import count


def render() -> None:
    study, result = state.study(), subject.learned_result()
    title = "The best of all graphs" if result.certified else "The best graph found"
    said = [f"{title} has {count(np.count_nonzero(result.weights), 'edge')}."]
    draw = projector.drawer(2 if study.reference else 1, 370)
    note = "A plain line may point either way." if result.graph.undirected.any() else ""
    cards = [panels.card(graph_svg(draw(result.pdag)), title, note, "accent")]
    if truth := study.reference:
        whose, wrong = (
            "reference" if study.upload else "true",
            shd(truth.comparable(result.cpdag), truth.pattern),
        )
        differs = f"differs from the {whose} graph's class on {count(wrong, 'pair')} of variables"
        said.append(f"It {differs}." if wrong else f"It is the {whose} graph's class.")
        cards.append(panels.card(graph_svg(draw(truth.pattern)), f"The {whose} graph's class"))
    with show.main_figure():
        show.say(" ".join(said))
        show.picture("searched", panels.row(cards, 42))
    show.caption(
        "With categories there is no descent to watch: the graphs are searched directly. “How sure?” "
        "gives each edge a probability. That page weighs all graphs, and may charge less for an edge, so it "
        "can favour an edge that is missing here. Where the two pages differ, take the edge as undecided."
    )
    show.details(result.message)
    for warning in result.warnings:
        show.say(warning, "warn")
    options = {"method": result.method, "standardize": False} | (
        {"experiments": True} if study.experiments else {}
    )
    takeaway.render([Takeaway("optimum", title, result, options)])
