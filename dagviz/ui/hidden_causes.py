"""What pages share when a variable is hidden: its diagram, and the warning of those that cannot show it."""

from contextlib import nullcontext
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


def notice(heading: Any = None) -> None:
    """For a page that assumes no hidden cause. In Present it is a button in the `heading` row, if given."""
    if not (study := state.study()).hidden:
        return
    label, said = (
        "A variable is hidden",
        (
            f"{who_is_hidden(study)}, and so left out here. No two observed variables share a hidden cause, "
            "so this page still holds. An arrow may stand for a path through a hidden variable."
        ),
    )
    if study.confounded:
        label, said = (
            "Ignores a hidden cause",
            state.memo("hidden-cost", study.key, lambda: cost_of_ignoring(study)),
        )
    if state.presenting():
        with heading.popover(label, icon=":material/warning:") if heading else nullcontext():
            show.caption(said)
    elif study.confounded:
        show.say(f"{said} Here “the true graph” means your drawing without its hidden variables.", "warn")
    else:
        show.caption(said)
