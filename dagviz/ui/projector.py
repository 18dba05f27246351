"""What fits on a projector's screen of 1280 × 720 pixels, in type of 14 pixels or more."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from dagviz.figures.drawing import Drawing
from dagviz.figures.geometry.scene import GAP, Places, scene
from dagviz.figures.plan import on_a_page, page_plan
from dagviz.ui import state

Draw = Callable[..., Drawing]

_WIDTH, _CARD_EDGE, _LEGIBLE_SCALE = 1230, 36, 0.83
_SPARE = 6
"""In each card, for an edge that swings out of its room."""
_LARGEST_SMALL_SCENE = 280, 200
_WIDEST_IN_A_GALLERY = 168


def _is_crowding(names: tuple[str, ...], positions: Places) -> bool:
    if not state.presenting():
        return False
    view = scene(names, positions, GAP)
    return view.width > _LARGEST_SMALL_SCENE[0] or view.height > _LARGEST_SMALL_SCENE[1]


def crowded() -> bool:
    """Whether Present is on, with graphs so large that a main figure holds only one row of a few."""
    return _is_crowding(state.study().names, state.positions())


def crowded_in_a_gallery() -> bool:
    """The same for a view that would show six graphs across, for which named variables are already wide."""
    names, places = state.study().names, state.positions()
    return crowded() or (state.presenting() and scene(names, places, GAP).width > _WIDEST_IN_A_GALLERY)


def room(across: float, height: int) -> tuple[int, int]:
    """In a scene's units, for a graph `height` pixels high, in one of `across` cards that fill a row."""
    width = _WIDTH / across - _CARD_EDGE - _SPARE
    return int(width / _LEGIBLE_SCALE), int(height / _LEGIBLE_SCALE)


def cards_across(width: float) -> float:
    """How many cards of this many pixels fill a row."""
    return _WIDTH / width


def across_beside(drawing: Drawing, cards: int) -> float:
    """The `across` of these further cards, in a row where `drawing` keeps its size."""
    taken = page_plan(drawing).box.width * _LEGIBLE_SCALE + _CARD_EDGE
    return cards_across(max(_WIDTH - taken, _WIDTH / 3) / cards)


def fitted(drawing: Drawing, across: float, height: int) -> Drawing:
    """Squeezed into that `room`, if the screen is `crowded`."""
    crowding = _is_crowding(drawing.names, drawing.positions)
    return replace(drawing, room=room(across, height)) if crowding else drawing


def drawer(across: float, height: int) -> Draw:
    """Like `state.drawing`, but each is `fitted`."""

    def draw(graph: Any, **details: Any) -> Drawing:
        return fitted(state.drawing(graph, **details), across, height)

    return draw


def fits_in_a_column(drawing: Drawing, share: float) -> bool:
    return on_a_page(drawing).scene.width * _LEGIBLE_SCALE <= share * _WIDTH - 2 * _CARD_EDGE


def fit_in_a_row(cards: Iterable[Sequence[Drawing]]) -> bool:
    """Whether these cards go in one row, each with its drawings side by side."""
    widths = (sum(page_plan(drawing).box.width for drawing in card) for card in cards)
    return sum(width * _LEGIBLE_SCALE + _CARD_EDGE for width in widths) <= _WIDTH
