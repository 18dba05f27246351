"""Where a table comes from: the user's file, or one of the bundled ones."""

import streamlit as st

from dagviz.io.tables.examples import EXAMPLES, Example
from dagviz.ui import controls, show
from dagviz.ui.files import File, file_input, keep

_KEY = "table-file"


def chosen_file() -> tuple[File | None, Example | None]:
    """The file that was uploaded or picked last, and the example that it is, if any."""
    file = file_input(
        _KEY,
        "A table with a column for each variable (CSV, TSV, text, xlsx or Stata), or a covariance matrix. "
        "Only you see it: a shared link does not include it.",
    )
    with controls.bar("examples", essential=True):
        for example in EXAMPLES:
            st.button(f"Try real data: {example.name}", on_click=_pick, args=(example,))
    picked = next((example for example in EXAMPLES if file and file.identity == example.name), None)
    if picked:
        show.caption(f"{picked.about} It comes with scikit-learn.")
    return file, picked


def _pick(example: Example) -> None:
    keep(_KEY, File(example.filename, example.content(), example.name))
