"""The choice between linear, logistic and neural models, and the theorem that covers them all."""

import streamlit as st

from dagviz.models.families import FAMILIES
from dagviz.models.noise import NOISES
from dagviz.models.settings import DATA_NOISE, MODEL_FAMILY
from dagviz.ui import controls, show, state


def choose() -> None:
    """Call it inside a bar of controls."""
    controls.select(MODEL_FAMILY, "Model", {family.name: family.label for family in FAMILIES}, width=180)


def choose_noise() -> None:
    """Call it inside a bar of controls. Only a simulated linear model has the choice."""
    if state.study().sem:
        controls.select(DATA_NOISE, "Noise", {name: noise.label for name, noise in NOISES.items()}, width=150)


def explain() -> None:
    study = state.study()
    if not study.upload and study.family.about:
        show.caption(study.family.about)
    general_theorem()


def general_theorem() -> None:
    with st.expander("Beyond linear Gaussian models: the general theorem", not state.study().family.gaussian):
        st.markdown(
            r"""
Let a model with parameters $\psi$ have the graph $B(\psi)_{ij} = \lVert \partial_i f_j \rVert_2$, where $f_j$
predicts $X_j$. Minimise its negative log-likelihood plus quasi-MCP on $B(\psi)$, over acyclic graphs. Assume:

1. only finitely many $\psi$ give the true distribution;
2. $B(\psi)$ is Lipschitz in $\psi$;
3. the score's level sets are bounded.

Then, for small enough $\lambda$ and $\delta$, the **global** minimisers tend to the equivalent models with
the fewest edges as $n \to \infty$. Under faithfulness their graphs are Markov equivalent to the truth.
The theorem says nothing of scale invariance, nor of where a descent stops. An overparameterised network
breaks the first assumption, so for neural fits it is a guide and not a guarantee.
"""
        )
