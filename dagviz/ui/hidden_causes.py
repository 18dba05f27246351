"""What pages share when a variable is hidden: its diagram, and the warning of those that cannot show it."""

from typing import Any

from dagviz.figures.drawing import Drawing, drawing_of
from dagviz.graphs.graph import Graph
from dagviz.models.hidden import graph_with_hidden
from dagviz.ui import show, state
from dagviz.verdicts.hidden_sentences import cost_of_ignoring, who_is_hidden

DRAWN = "the graph drawn on Build"


def diagram(source: str) -> Graph | None:
    """The graph of that source, as in `subject.Subject`, if it allows for hidden variables.

    Its first nodes are the study's variables.
    """
    study, drawn = state.study(), state.scenario().diagram
    if source == "truth" and study.upload:
        return study.upload.diagram
    if source == "learned" or not drawn.hidden:
        return None
    return graph_with_hidden(drawn, study.names, DRAWN if study.upload else "the true graph")


def drawing(graph: Graph, **details: Any) -> Drawing:
    """A graph on the study's variables takes their places, and any other its own."""
    own = graph.positions is not None and len(graph.names) > state.study().p
    return drawing_of(graph, graph.positions if own else state.positions(), **details)  # type: ignore[arg-type]


def notice(assumes_none: bool = True) -> None:
    """For a page that shows only the observed variables."""
    if not (study := state.study()).hidden:
        return
    if not assumes_none:
        return show.caption(f"{who_is_hidden(study)}, and so left out of the data.")
    if not study.confounded:
        return show.caption(
            f"{who_is_hidden(study)}, and so left out here. No two observed variables share a hidden cause, "
            "so this page still holds. An arrow may stand for a path through a hidden variable."
        )
    cost = state.memo("hidden-cost", study.key, lambda: cost_of_ignoring(study))
    if state.presenting():
        show.caption(cost)
    else:
        show.say(f"{cost} The “true graph” here is the true arrows among the observed variables.", "warn")
