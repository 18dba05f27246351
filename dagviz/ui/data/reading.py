"""The controls for how a file is read and prepared."""

from typing import Any

import streamlit as st

from dagviz.io.tables.reader import FileColumns
from dagviz.io.tables.stata import is_stata
from dagviz.io.tables.workbook import is_workbook, sheet_names
from dagviz.models.missing_codes import codes_to_offer, plain_codes, suspects
from dagviz.models.table import Table
from dagviz.ui import controls, show, state
from dagviz.ui.files import File
from dagviz.ui.page_words import BLANKS, LABELS, READING_OPTIONS
from dagviz.words import listed

_DECIMALS = {None: "detect", ".": "point: 1.5", ",": "comma: 1,5"}
_HEADERS = {None: "detect", True: "names", False: "data"}
_USUAL_CODES = ("-999", "-99", "-9", "-1", "99", "999", "9999")
_SEPARATORS = {None: "detect", ",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
_ENCODINGS = {
    None: "detect",
    "utf-8": "UTF-8",
    "cp1252": "Western European",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}


def kept(file: File, name: str) -> dict[str, Any]:
    """A widget's arguments, so that its value lasts as long as the file."""
    return {"key": f"table-{name}-{file.identity}", "persist_state": "session"}


def parsing_options(file: File) -> dict[str, Any]:
    """The options of `parse_sheet`."""
    options: dict[str, Any] = {}

    def select(option: str, choices: dict[Any, str]) -> None:
        options[option] = st.selectbox(
            LABELS[option], choices, format_func=choices.__getitem__, **kept(file, option)
        )

    with st.expander(READING_OPTIONS), controls.bar("reading", essential=True):
        if is_workbook(file.content):
            titles = state.memo("sheet-names", file, lambda: sheet_names(file.content))
            select("sheet", {None: "detect", **{title: title for title in titles}})
        elif not is_stata(file.content):
            select("sep", _SEPARATORS)
            select("encoding", _ENCODINGS)
        if not is_stata(file.content):
            select("decimal", _DECIMALS)
            select("header", _HEADERS)
        options["n"] = st.number_input(
            LABELS["n"],
            min_value=2,
            value=None,
            help="The number of rows behind the matrix.",
            **kept(file, "n"),
        )
        codes = st.multiselect(
            LABELS["missing_codes"],
            _USUAL_CODES,
            accept_new_options=True,
            placeholder="none",
            help="Cells with such a number are read as blank. Type any number, or age=99 for one column.",
            wrap=True,
            **kept(file, "missing-codes"),
        )
    return options | {"missing_codes": plain_codes(codes) or None}


def preparing_options(file: File, sheet: FileColumns) -> tuple[str, list[str], list[str]]:
    """`missing`, `adjust_for` and `log`."""
    if sheet.is_matrix:
        return "drop", [], []
    left, right, last = st.columns([3, 2, 2])  # one above the other on a phone
    missing = left.radio(
        LABELS["missing"],
        BLANKS,
        format_func=BLANKS.__getitem__,
        horizontal=True,
        help="Drop every row that has a blank, or keep them all. EM then estimates the covariance from the "
        "cells that are there. It works only with the linear methods, and assumes that whether a cell "
        "is blank does not depend on its own value.",
        **kept(file, "missing"),
    )
    adjust_for = right.multiselect(
        LABELS["adjust_for"],
        sheet.adjustable,
        wrap=True,
        help="Removes the differences between these groups from every variable. That is right for a "
        "background cause, such as a site or a batch. It is wrong for something that the variables "
        "cause, and then adds false edges.",
        **kept(file, f"adjust{hash(sheet.adjustable)}"),
    )
    logs = last.multiselect(LABELS["log"], sheet.names, wrap=True, **kept(file, f"logs{hash(sheet.names)}"))
    return missing, adjust_for, logs


def offer_missing_codes(file: File, table: Table) -> None:
    """A button that adds the table's likely codes to those that are read as missing."""
    key = kept(file, "missing-codes")["key"]
    codes = [code.text for code in codes_to_offer(table, suspects(table))]

    def add() -> None:
        st.session_state[key] = list(dict.fromkeys([*st.session_state[key], *codes]))

    shown = listed(codes) if len(codes) <= 4 else f"these {len(codes)} codes"
    st.button(show.literal(f"Read {shown} as missing"), on_click=add)
