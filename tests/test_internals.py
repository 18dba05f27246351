"""The inner parts of our dependencies that we lean on. A failure here names the one that has changed."""

import inspect

import grimp
import networkx as nx
import numpy as np
import pytest
from causallearn.utils.cit import FisherZ
from numba.core.errors import NumbaError
from streamlit import net_util
from streamlit.testing.v1 import AppTest
from streamlit.web.server import server_util

import dagviz
from dagviz.jit import lean_kernel
from dagviz.solvers.baselines import causal_learn


def test_numba_still_has_the_switch_of_lean_kernels():
    with pytest.raises((NumbaError, RuntimeError), match="NRT"):
        lean_kernel(lambda size: np.zeros(size).sum())(3)


def test_causal_learns_fisher_test_still_reads_only_the_correlations_and_n():
    rows = dagviz.preset("chain").sample(40)
    ours = causal_learn._FisherZ(np.eye(4, 3), np.corrcoef(rows.T), 40)
    assert ours(0, 2, [1]) == pytest.approx(FisherZ(rows)(0, 2, [1]))


def test_streamlit_still_finds_its_outside_address_through_the_function_that_we_replace():
    assert callable(net_util.get_external_ip)
    assert "net_util.get_external_ip" in inspect.getsource(server_util)


def test_streamlit_still_has_sessions_and_a_container_that_sends_nothing():
    def script():
        import streamlit as st

        from dagviz.ui.streamlit_internals import nowhere, session_id

        with nowhere():
            st.text("hidden")
        st.text(bool(session_id()))

    assert [text.value for text in AppTest.from_function(script).run().text] == ["True"]


def test_no_module_imports_itself_by_way_of_others():
    """import-linter sees circles among siblings. This sees those across layers too, as through `report`."""
    found = grimp.build_graph("dagviz", cache_dir=None)
    imports = nx.DiGraph(
        {name: list(found.find_modules_directly_imported_by(name)) for name in found.modules}
    )
    assert [part for part in nx.strongly_connected_components(imports) if len(part) > 1] == []
