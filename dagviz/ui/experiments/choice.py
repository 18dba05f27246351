"""The controls that choose an experiment's grid, or a file of results."""

import streamlit as st

from dagviz.errors import InputError
from dagviz.experiments.contenders import contenders_of, usual_contenders
from dagviz.experiments.grid import Grid
from dagviz.experiments.presets import PRESETS, choose_grid
from dagviz.experiments.run import Record
from dagviz.graphs.random import GRAPH_KINDS
from dagviz.io.results import parse_results
from dagviz.models import settings
from dagviz.models.covariance import SCALINGS
from dagviz.models.families import NUMERIC_FAMILIES, family_named, family_names
from dagviz.models.noise import GAUSSIAN, NOISES
from dagviz.models.scenario import MAX_ROWS, MAX_SEED
from dagviz.ui import controls, method_controls, state
from dagviz.ui.variant_controls import variant_options

OWN, FILE = "own", "file"
_SIZES = {p: str(p) for p in (3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 40, 50, 70, 100)}
_DENSITIES = {k: f"{k:g}" for k in (0.5, 1.0, 2.0, 3.0, 4.0)}
_GRAPHS = {kind: f"{kind} ({about})" for kind, about in GRAPH_KINDS.items()}


def choose_source() -> str:
    titles = {name: preset.title for name, preset in PRESETS.items()}
    choices = titles | {OWN: "Your own grid", FILE: "A saved file"}
    return controls.select(
        settings.EXPERIMENTS_PRESET, "Experiment", choices, width=270, label_visibility="collapsed"
    )


def preset_grid(name: str) -> Grid:
    sizes = {"classroom": "Classroom", "paper": "Paper's size"}
    return choose_grid(
        name, controls.segments(settings.EXPERIMENTS_SIZE, "Size", sizes, label_visibility="collapsed")
    )


def own_grid() -> Grid:
    with st.popover("Set the grid"):
        model = controls.segments(
            settings.EXPERIMENTS_MODEL, "Model", {name: name for name in family_names(NUMERIC_FAMILIES)}
        )
        family = family_named(model)
        offered = {name: each.label for name, each in contenders_of(family).items()}
        methods = method_controls.several(
            settings.EXPERIMENTS_METHODS.of(model).with_default(tuple(usual_contenders(family))),
            offered,
        )
        with controls.bar("graphs"):
            p = controls.several(settings.EXPERIMENTS_P, "Variables p", _SIZES, width=320)
            k = controls.several(settings.EXPERIMENTS_K, "Edges per variable k", _DENSITIES, width=220)
        with controls.bar("data"):
            graph = controls.several(settings.EXPERIMENTS_GRAPH, "Graphs", _GRAPHS, width=320)
            units = {name: name for name in SCALINGS if name == "raw" or family.has_units}
            scaling = controls.several(settings.EXPERIMENTS_SCALING, "Scaling", units, width=220)
        noise: tuple[str, ...] = (GAUSSIAN,)
        if family.gaussian:
            shapes = {name: each.label for name, each in NOISES.items()}
            noise = controls.several(settings.EXPERIMENTS_NOISE, "Shape of the noise", shapes)
        variant = variant_options("experiments", family.variant_options)
        with controls.bar("repeats"):
            rows = settings.EXPERIMENTS_N.of(model).with_default(family.paper_rows)
            n = controls.number(rows, "Rows n", 2, MAX_ROWS, width=125)
            repeats = controls.number(settings.EXPERIMENTS_REPEATS, "Repeats", 1, 100, width=125)
            seed = controls.number(settings.EXPERIMENTS_SEED, "First seed", 0, MAX_SEED, width=125)
            limit = controls.number(
                settings.EXPERIMENTS_LIMIT, "Time limit, seconds", 0.001, 3600.0, format="%g"
            )
    return Grid((model,), p, k, graph, scaling, methods, repeats, (n,), limit, seed, noise=noise, **variant)


def _receive() -> None:
    """Keep the records here: Streamlit forgets a file once the uploader leaves the screen."""
    if file := st.session_state["results-file"]:
        try:
            if not (records := parse_results(file.getvalue())):
                raise InputError(
                    "This file has a header, but no runs. Save it again once a run has finished."
                )
            st.session_state.opened_results = records
        except InputError as error:
            state.refuse(error)


def opened_records() -> list[Record]:
    with st.popover("Choose the file"):
        st.file_uploader("Results, as CSV", key="results-file", on_change=_receive)
    return st.session_state.get("opened_results", [])
