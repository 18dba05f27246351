"""Choosing a file, its columns and how to read it."""

from typing import Any

import streamlit as st

from dagviz.errors import InputError
from dagviz.figures import panels
from dagviz.io.tables.reader import parse_sheet
from dagviz.models.column_checks import column_warnings
from dagviz.models.study import Upload
from dagviz.ui import controls, show, state
from dagviz.ui.data import background
from dagviz.ui.files import File, file_input
from dagviz.words import count

_DECIMALS = {None: "detect", ".": "point: 1.5", ",": "comma: 1,5"}
_HEADERS = {None: "detect", True: "names", False: "data"}


def render() -> None:
    if state.hidden("model"):
        show.stop("This link keeps its model and its data, so it takes no upload.")
    file = file_input(
        "table-file",
        "A table (CSV, TSV, text or xlsx), or a covariance matrix. Only you see it, and it stays out of "
        "links.",
    )
    if file is None:
        show.caption("Uploaded data have no known true graph, so pages leave out what needs one.")
        return
    try:
        _read(file)
    except InputError as error:
        kept = state.upload()
        show.say(f"{error} The pages still use {kept.filename if kept else 'the simulated data'}.", "error")


def _use(upload: Upload) -> None:
    state.set_upload(background.kept().attached_to(upload))


def _say_what_is_attached(upload: Upload) -> None:
    parts = {"reference graph": upload.reference, "knowledge": upload.knowledge}
    if attached := [name for name, part in parts.items() if part is not None]:
        show.caption(f"Matched to these columns by name: your {' and your '.join(attached)}.")
    known = background.kept()
    for warning in (*known.graph_warnings(upload), *known.knowledge_warnings(upload)):
        show.say(warning, "warn")


def _read(file: File) -> None:
    def kept(name: str) -> dict[str, Any]:
        return {"key": f"table-{name}-{file.identity}", "persist_state": "session"}

    with controls.bar("reading", essential=True):
        decimal = st.selectbox(
            "Decimal mark", _DECIMALS, format_func=_DECIMALS.__getitem__, **kept("decimal")
        )
        header = st.selectbox(
            "The first row holds", _HEADERS, format_func=_HEADERS.__getitem__, **kept("header")
        )
        n = st.number_input("n, for a covariance matrix", min_value=2, value=None, **kept("n"))
    reading = (file, decimal, header, n)
    with st.spinner("Reading the file"):
        sheet = state.memo(
            "sheet",
            reading,
            lambda: parse_sheet(file.content, file.name, decimal=decimal, header=header, n=n),
        )
    show.picture("preview", panels.text_table(sheet.preview[0], sheet.preview[1:6]))
    shape = hash(sheet.names)
    left, right = st.columns(2)  # one above the other on a phone
    columns = left.multiselect(
        "Columns", sheet.names, sheet.default_columns, wrap=True, **kept(f"columns{shape}")
    )
    logs = right.multiselect(
        "Take logarithms of", sheet.names, disabled=sheet.is_matrix, wrap=True, **kept(f"logs{shape}")
    )

    def adopt() -> tuple[Upload, list[str]]:
        logged = [name for name in logs if name in columns]
        table = sheet.table(columns, logged)
        _ = table.covariance  # refuses what no page could use, before it replaces the current data
        options = {"columns": columns, "log": logged or None, "decimal": decimal, "header": header, "n": n}
        left_out = tuple(name for name in sheet.names if name not in table.names)
        _use(upload := Upload(file.name, table, options, left_out=left_out))
        return upload, column_warnings(table)

    before = state.upload()
    upload, warnings = state.memo("adopted", (*reading, tuple(columns), tuple(logs)), adopt)
    if state.upload() is not before:
        st.rerun()
    if before is None:
        st.button("Use this file again", on_click=_use, args=(upload,))
    else:
        size = f"{count(state.study().n, 'row')} of {count(state.study().p, 'variable')}"
        show.say(" ".join([f"Every page now uses {file.name}: {size}.", *upload.table.notes]), "good")
        _say_what_is_attached(before)
    for warning in warnings if state.study().family.gaussian else ():
        show.say(warning, "warn")
