"""The controls that choose an experiment's grid, or a file of results."""

import streamlit as st

from dagviz.errors import InputError
from dagviz.experiments.contenders import contenders_of, usual_contenders
from dagviz.experiments.grid import Grid, Record
from dagviz.experiments.presets import PRESETS, choose_grid
from dagviz.graphs.random import GRAPH_KINDS
from dagviz.io.results import parse_results
from dagviz.models.covariance import SCALINGS
from dagviz.models.families import family_named, family_names
from dagviz.models.scenario import MAX_ROWS, MAX_SEED
from dagviz.ui import controls, state
from dagviz.ui.variant_controls import variant_options

OWN, FILE = "own", "file"
_SIZES = {p: str(p) for p in (3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 40, 50, 70, 100)}
_DENSITIES = {k: f"{k:g}" for k in (0.5, 1.0, 2.0, 3.0, 4.0)}
_GRAPHS = {kind: f"{kind} ({about})" for kind, about in GRAPH_KINDS.items()}


def choose_source() -> str:
    titles = {name: preset.title for name, preset in PRESETS.items()}
    choices = titles | {OWN: "Your own grid", FILE: "A saved file"}
    return controls.select(
        "experiments.preset", "Experiment", choices, width=270, label_visibility="collapsed"
    )


def preset_grid(name: str) -> Grid:
    sizes = {"classroom": "Classroom", "paper": "Paper's size"}
    return choose_grid(
        name, controls.segments("experiments.size", "Size", sizes, label_visibility="collapsed")
    )


def own_grid() -> Grid:
    with st.popover("Set the grid"):
        model = controls.segments("experiments.model", "Model", {name: name for name in family_names()})
        family = family_named(model)
        offered = {name: each.label for name, each in contenders_of(family).items()}
        methods = controls.several(
            f"experiments.{model}-methods", "Methods", offered, usual_contenders(family)
        )
        with controls.bar("graphs"):
            p = controls.several("experiments.p", "Variables p", _SIZES, [8, 10, 15], width=320)
            k = controls.several("experiments.k", "Edges a variable k", _DENSITIES, [2.0], width=220)
        with controls.bar("data"):
            graph = controls.several("experiments.graph", "Graphs", _GRAPHS, ["ER"], width=320)
            units = {name: name for name in SCALINGS if name == "raw" or family.has_units}
            scaling = controls.several("experiments.scaling", "Scaling", units, ["raw"], width=220)
        variant = variant_options("experiments", family.variant_options)
        with controls.bar("repeats"):
            rows = family.paper_rows
            n = controls.number(f"experiments.{model}-n", "Rows n", rows, 2, MAX_ROWS, width=125)
            repeats = controls.number("experiments.repeats", "Repeats", 5, 1, 100, width=125)
            seed = controls.number("experiments.seed", "First seed", 0, 0, MAX_SEED, width=125)
            limit = controls.number("experiments.limit", "Seconds a run", 20.0, 0.001, 3600.0, format="%g")
    return Grid(model, p, k, graph, scaling, methods, repeats, n, limit, seed, **variant)


def _receive() -> None:
    """Keep the records here: Streamlit forgets a file once the uploader leaves the screen."""
    if file := st.session_state["results-file"]:
        try:
            if not (records := parse_results(file.getvalue())):
                raise InputError("The file holds no runs yet.")
            st.session_state.opened_results = records
        except InputError as error:
            state.refuse(error)


def opened_records() -> list[Record]:
    with st.popover("Choose the file"):
        st.file_uploader("Results, as CSV", key="results-file", on_change=_receive)
    return st.session_state.get("opened_results", [])
