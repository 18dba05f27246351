"""Draws the editor from the graph that Python owns. `ui/edit_inbox.py` applies its edits."""

from dagviz.figures import panels
from dagviz.figures.drawn_model import model_drawing
from dagviz.figures.live import canvas_plans
from dagviz.figures.svg import graph_svg
from dagviz.io.csv_export import write_csv
from dagviz.models import edits
from dagviz.models.diagram import Diagram
from dagviz.ui import edit_inbox, export, show, state


def render(mode: str) -> None:
    """`mode` is "draw" or "table". They share one component, so a switch drops no waiting edit."""
    diagram, receipt = state.scenario().diagram, edit_inbox.receipt()
    if state.hidden("model"):
        return _show_locked(mode, diagram)
    drawn = mode == "draw"
    nodes = zip(diagram.names, diagram.noise_variances, diagram.positions, strict=True)
    data = {
        "mode": mode,
        "nodes": [
            {"name": name, "noise": noise, "place": place, "hidden": node in diagram.hidden}
            for node, (name, noise, place) in enumerate(nodes)
        ],
        "edges": [{"from": i, "to": j, "weight": weight} for i, j, weight in diagram.edges],
        "plans": state.memo("editor.plans", diagram, lambda: canvas_plans(model_drawing(diagram)))
        if drawn
        else [],
        "emptiest": edits.emptiest_place(diagram),
        "can": {kind: bool(state.history(direction)) for kind, direction in edit_inbox.TRAVELS.items()},
        "sender": receipt.sender,
        "done": receipt.done,
        "refusal": receipt.refusal if receipt.refused_on is diagram else "",
    }
    export.mount("build/editor", "editor", data, _offer, edits=edit_inbox.receive)


def _show_locked(mode: str, diagram: Diagram) -> None:
    """For a teacher's link: the model, with nothing that edits it."""
    if mode == "draw":
        cards = [panels.card(graph_svg(model_drawing(diagram)))]
    else:
        cards = [panels.card(panels.text_table(*table)) for table in _tables(diagram).values()]
    show.picture("locked-model", panels.row(cards, 58))


def _tables(diagram: Diagram) -> dict[str, tuple[list[str], list[tuple[str | float, ...]]]]:
    names = diagram.names
    columns: dict[str, tuple[str | float, ...]] = {
        "node": diagram.names,
        "noise variance": diagram.noise_variances,
    }
    if diagram.hidden:
        columns["hidden"] = tuple("yes" if node in diagram.hidden else "no" for node in range(len(names)))
    return {
        "edges.csv": (
            ["from", "to", "weight"],
            [(names[i], names[j], weight) for i, j, weight in diagram.edges],
        ),
        "nodes.csv": (list(columns), list(zip(*columns.values(), strict=True))),
    }


def _offer(_: object) -> export.Offer:
    diagram = state.scenario().diagram
    tables = {filename: write_csv(*table) for filename, table in _tables(diagram).items()}
    return export.Offer(model_drawing(diagram), tables)
