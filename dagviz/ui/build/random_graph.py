"""Replaces the drawn model by a random one."""

import streamlit as st

from dagviz.errors import InputError
from dagviz.models.diagram import MAX_NODES, Diagram
from dagviz.models.linear import random_sem
from dagviz.models.scenario import MAX_SEED
from dagviz.models.settings import (
    BUILD_EQUAL_NOISE,
    BUILD_ISCM,
    BUILD_K,
    BUILD_KIND,
    BUILD_P,
    BUILD_SEED,
    BUILD_WEIGHT_HIGH,
    BUILD_WEIGHT_LOW,
)
from dagviz.ui import controls, state
from dagviz.ui.variant_controls import variant_options

_KINDS = {"ER": "Erdős–Rényi (ER)", "SF": "Scale-free (SF)", "SF-in": "SF-in"}


def _generate() -> None:
    # From the widgets themselves, since a number typed just before the click arrives with it.
    p, k = controls.entered(BUILD_P), controls.entered(BUILD_K)
    kind, seed = controls.entered(BUILD_KIND), controls.entered(BUILD_SEED)
    low, high = controls.entered(BUILD_WEIGHT_LOW), controls.entered(BUILD_WEIGHT_HIGH)
    equal, iscm = controls.entered(BUILD_EQUAL_NOISE), controls.entered(BUILD_ISCM)
    try:
        sem = random_sem(
            p, k, kind, seed, weight_range=(low, high), equal_noise=equal, internally_standardized=iscm
        )
    except InputError as error:
        return state.refuse(error)
    state.update(diagram=Diagram.of(sem))
    st.session_state["random-graph"] = False


def render() -> None:
    panel = st.popover("Random graph", icon=":material/casino:", key="random-graph", on_change="rerun")
    if not panel.open:
        return
    with panel:
        controls.segments(BUILD_KIND, "Kind", _KINDS)
        with controls.bar("random"):
            controls.number(BUILD_P, "Nodes p", 1, MAX_NODES)
            controls.number(BUILD_K, "Edges per node k", 0.0, 100.0, step=0.5, format="%g")
            controls.number(BUILD_SEED, "Graph seed", 0, MAX_SEED)
        variant_options("build")
        st.caption(
            "ER joins every pair of nodes with the same chance. SF has hubs, a few nodes that cause many "
            "others. In SF-in, as in Deng et al. (2024), the hubs are effects. Each weight gets a random "
            "sign. Without Equal noise, each noise has a standard deviation between 0.1 and 0.7. Undo "
            "brings your model back."
        )
        st.button("Generate", type="primary", on_click=_generate)
