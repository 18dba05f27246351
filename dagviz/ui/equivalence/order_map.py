"""The map of all orders, beside the member of the chosen one."""

from dagviz.equivalence.order_map import MAX_MAP_VARIABLES, order_map
from dagviz.figures import panels
from dagviz.ui import show, state
from dagviz.ui.equivalence.charts import map_summary, map_svg, order_text
from dagviz.ui.equivalence.one_order import choose_order, chosen_construction
from dagviz.ui.equivalence.step_cards import member_card
from dagviz.ui.source_controls import Source

_READING = (
    "A line joins two orders that differ by swapping two neighbouring variables. A search that makes such "
    "swaps, and never adds an edge, can cross a plateau, but cannot leave a dead end (a local minimum). "
    "Darker circles have more edges. The purple ring marks the order whose member is drawn beside the map."
)


def render(source: Source) -> None:
    study = state.study()
    if study.p > MAX_MAP_VARIABLES:
        with show.main_figure():
            show.say(
                f"With {study.p} variables there are too many orders to draw: the map takes at most "
                f"{MAX_MAP_VARIABLES} variables. Open the Histogram, or pick a worked example above."
            )
        return
    found = state.memo("order-map", source.key, lambda: order_map(source.eq))
    built = chosen_construction(source)
    title = "Each mark is an order, and shows its number of edges. Click one."
    landscape = panels.card(map_svg(found, study.names, built.order), title, map_summary(found))
    name = f"Order {order_text(built.order, study.names)}"
    member = member_card(built, state.drawing(built.member), study.truth is not None, name)
    with show.main_figure():
        left, right = show.beside_graph((5, 2), state.drawing(built.member), vertical_alignment="center")
        with left:
            show.picture("order-map", panels.row([landscape], 52), _pick)
        with right:
            show.picture("map-member", panels.row([member]))
    source.details(_READING)


def _pick(indices: str) -> None:
    choose_order([int(index) for index in indices.split(",")])
