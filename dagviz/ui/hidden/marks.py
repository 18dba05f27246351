"""A PAG whose end marks can be clicked, and what the chosen one claims."""

from dataclasses import replace

from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.svg import graph_svg
from dagviz.graphs.dag import Edge, edges
from dagviz.graphs.graph import Graph
from dagviz.graphs.marks import CIRCLE, HEAD, TAIL
from dagviz.graphs.partial_ancestral import is_member, member_with
from dagviz.models.settings import HIDDEN_END
from dagviz.ui import hidden_causes, projector, state
from dagviz.verdicts.hidden_sentences import claim_of_mark

KEY = (
    "In a MAG or a PAG, an arrowhead at b says that b does not cause the variable at the other end, and a "
    "plain end (a tail) says that it does. A circle says that the data cannot tell."
)
ASSUMPTIONS = (
    "All this assumes that no paths cancel exactly (faithfulness), that there is no feedback, and that the "
    "rows were not selected by a common effect of the variables."
)


def chosen(pag: Graph) -> Edge | None:
    """As (far, node), for the mark at `node`."""
    end = state.scenario().saved(HIDDEN_END)
    return end if end in edges(pag.marks) else None


def choose(value: str) -> None:
    far, node = map(int, value.split(","))
    state.set_setting(HIDDEN_END, None if state.scenario().saved(HIDDEN_END) == (far, node) else (far, node))


def card(pag: Graph, drawing: Drawing, title: str) -> str:
    clickable = bool(pag.marks.any()) and not state.hidden("controls")
    picture = graph_svg(replace(drawing, chosen_end=chosen(pag)), pick_ends=clickable)
    return panels.card(picture, title, "Click the end of an edge." if clickable else "", "accent")


def claim(pag: Graph, end: Edge) -> str:
    below = " One model of each sort is drawn, and both fit equally well." if _rivals(pag, end) else ""
    return f"{claim_of_mark(pag, *end)}{below} Click that end again to go back."


def rival_cards(pag: Graph, across: int) -> list[str]:
    """If a circle is chosen: a model of each sort."""
    if (end := chosen(pag)) is None or not (rivals := _rivals(pag, end)):
        return []
    there, here = (pag.names[node] for node in end)
    return [
        panels.card(
            graph_svg(projector.fitted(hidden_causes.drawing(rival, chosen_end=end), across, 300)),
            f"{here} {verb} {there}",
            "One model that fits, as a MAG.",
        )
        for rival, verb in zip(rivals, ("causes", "does not cause"), strict=True)
    ]


def _rivals(pag: Graph, end: Edge) -> list[Graph]:
    """One MAG of the class with a tail there, and one with a head. None unless both are found."""

    def find() -> list[Graph]:
        members = [member_with(pag.marks, *end, mark) for mark in (TAIL, HEAD)]
        sound = [marks for marks in members if marks is not None and is_member(marks, pag.marks)]
        return [Graph(pag.names, marks, ancestral=True) for marks in sound] if len(sound) == 2 else []

    if pag.marks[end] != CIRCLE:
        return []
    return state.memo("hidden-rivals", (pag.names, pag.marks.tobytes(), end), find)
