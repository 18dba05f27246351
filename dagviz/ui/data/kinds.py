"""A file's columns, each with its kind, which one click changes."""

from html import escape
from typing import Any, get_args

import streamlit as st

from dagviz.errors import quoted
from dagviz.io.tables.kinds import ColumnKinds, Kind, kinds_of, options_for
from dagviz.io.tables.reader import FileColumns
from dagviz.ui import show, state
from dagviz.ui.data.reading import kept
from dagviz.ui.files import File
from dagviz.ui.page_words import LABELS
from dagviz.words import count

_MOST_LISTED, _MOST_VALUES, _LONGEST_VALUE = 40, 6, 24
_MEANINGS = (
    "A number is a measurement. A rank has levels in an order, such as never < sometimes < often. A "
    "category has levels with no order. Choose “condition” for a column that says which experiment a row is "
    "from. It stays out of the graph, and on the Interventions page you can say what each experiment sets."
)


class Choices:
    """What the user has changed lasts as long as the file. The rest is guessed."""

    def __init__(self, file: File, sheet: FileColumns):
        self._file, self._sheet = file, sheet
        self._columns = state.memo("column-kinds", sheet, lambda: kinds_of(sheet))
        self._own_kinds = st.session_state.setdefault(kept(file, "kinds")["key"], {})
        self._own_orders = st.session_state.setdefault(kept(file, "orders")["key"], {})

    @property
    def kinds(self) -> dict[str, Kind]:
        """Reading the file in another way can make an earlier choice impossible."""
        return {
            name: own if (own := self._own_kinds.get(name)) in column.possible else column.guess
            for name, column in self._columns.items()
        }

    @property
    def orders(self) -> dict[str, tuple[str, ...]]:
        return {
            name: own if set(own := self._own_orders.get(name, ())) == set(column.levels) else column.levels
            for name, column in self._columns.items()
        }

    def options(self, adjust_for: list[str]) -> dict[str, Any]:
        """Those of `FileColumns.table`."""
        return options_for(self._columns, self.kinds, self.orders, adjust_for)

    def render(self, adjust_for: list[str]) -> None:
        st.subheader(LABELS["columns"], anchor=False)
        listed = list(enumerate(self._columns))
        if len(listed) > _MOST_LISTED:
            wanted = st.text_input("Find a column", **kept(self._file, "search")).strip().casefold()
            listed = [(place, name) for place, name in listed if wanted in name.casefold()]
        kinds, orders = self.kinds, self.orders
        rows = (
            self._row(place, name, None if name in adjust_for else kinds[name], orders[name])
            for place, name in listed[:_MOST_LISTED]
        )
        show.picture("kinds", f'<div class="kinds">{"".join(rows)}</div>', self._pick)
        rest = count(len(listed) - _MOST_LISTED, "more column")
        show.caption(
            (f"Type a name above to reach the {rest}. " if listed[_MOST_LISTED:] else "") + _MEANINGS
        )

    def offer_to_exclude(self, names: list[str]) -> None:
        if names and set(self.options([])["columns"]) - set(names):
            left_out = dict.fromkeys(names, "left out")
            st.button(
                show.literal(f"Leave out {quoted(names, 4)}"),
                on_click=self._own_kinds.update,
                args=(left_out,),
            )

    def _pick(self, value: str) -> None:
        place, _, choice = value.partition(",")
        name = list(self._columns)[int(place)]
        if choice in get_args(Kind):
            self._own_kinds[name] = choice
        elif choice[1:] in (order := list(self.orders[name]))[1:]:
            at = order.index(choice[1:])
            order[at - 1 : at + 1] = order[at - 1 : at + 1][::-1]
            self._own_orders[name] = tuple(order)

    def _row(self, place: int, name: str, kind: Kind | None, order: tuple[str, ...]) -> str:
        column = self._columns[name]
        buttons = "".join(
            f'<button data-pick="{place},{each}" aria-pressed="{str(each == kind).lower()}"'
            f"{'' if kind and each in column.possible else ' disabled'}>{each}</button>"
            for each in get_args(Kind)
        )
        values = _ranking(place, order) if kind == "rank" else escape(self._values(name, column, kind))
        return (
            f'<div role="group" aria-label="{escape(name)}"><strong>{escape(name)}</strong>'
            f'<span class="switch">{buttons}</span><span class="values">{values}</span></div>'
        )

    def _values(self, name: str, column: ColumnKinds, kind: Kind | None) -> str:
        if kind is None:
            return "adjusted for, and so no variable"
        header, *rows = self._sheet.preview
        cells = [row[header.index(name)] for row in rows] if name in header else []
        values, opening = (
            (cells, "")
            if kind == "number" or not column.levels
            else (column.levels, f"{count(len(column.levels), 'level')}: ")
        )
        shown = [value[:_LONGEST_VALUE] for value in values[:_MOST_VALUES]]
        return opening + ", ".join([*shown, *(["…"] if values[_MOST_VALUES:] else [])])


def _ranking(place: int, order: tuple[str, ...]) -> str:
    """Each level but the lowest is a button that moves it one step down."""
    buttons = (
        f'<button data-pick="{place},={escape(level)}" aria-label="Move {escape(level)} one step lower">'
        f"{escape(level[:_LONGEST_VALUE])}</button>"
        for level in order[1:]
    )
    chain = " &lt; ".join([escape(order[0][:_LONGEST_VALUE]), *buttons])
    return f"{chain} <small>Click a level to move it lower.</small>"
