"""The choice of a model family, and the theorem that covers them all."""

import streamlit as st

from dagviz.models.families import MIXED, Family, families_for
from dagviz.models.noise import NOISES
from dagviz.models.settings import DATA_NOISE
from dagviz.models.study import Study
from dagviz.ui import controls, show, state, tab_memory


def chosen() -> Family:
    """For a page that must know the family before it begins."""
    tab_memory.open_link()
    return Study.family_of(state.scenario(), state.upload())


def choose() -> None:
    """Call it inside a bar of controls. The kinds of an upload's columns decide what is offered."""
    upload = state.upload()
    offered = {family.name: family.label for family in families_for(upload.table if upload else None)}
    controls.select(
        Study.family_setting(upload), "Model", offered, width=220 if MIXED.name in offered else 180
    )


def choose_noise() -> None:
    """Call it inside a bar of controls. Only a simulated linear model has the choice."""
    if state.study().is_linear:
        controls.select(DATA_NOISE, "Noise", {name: noise.label for name, noise in NOISES.items()}, width=150)


def explain() -> None:
    study = state.study()
    if not study.upload and study.family.about:
        show.caption(study.family.about)
    general_theorem()


def general_theorem() -> None:
    with st.expander("Beyond linear Gaussian models: the general theorem"):
        st.markdown(
            r"""
Deng et al. (2024) also cover models in which each variable $X_j$ is predicted by some function $f_j$ of the
others. Write $\psi$ for all the parameters of these functions. The edge from $X_i$ to $X_j$ then has the
weight $B(\psi)_{ij} = \lVert \partial_i f_j \rVert_2$, which is the typical size of the slope of $f_j$
along $X_i$. The score is the negative log-likelihood, plus the quasi-MCP penalty on these weights. The
theorem assumes three things:

1. Only finitely many values of $\psi$ give the true distribution.
2. A small change in $\psi$ makes only a small change in the weights, at most in proportion to it.
3. The fit cannot stay good while the parameters grow without limit.

Take the best-scoring model with no cycle, at a small enough $\lambda$ and $\delta$. As the sample grows, it
approaches a model that gives the true distribution with the fewest edges. If the distribution is faithful,
that model's graph is Markov equivalent to the true graph.

The theorem promises nothing about a change of units, or about where a descent stops. A large neural network
can give one function in endless ways, which breaks the first assumption. For neural fits the theorem is
therefore only a guide.
"""
        )
