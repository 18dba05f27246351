"""The choice between linear, logistic and neural models, and the theorem that covers them all."""

import streamlit as st

from dagviz.ui import controls, show, state

_LABELS = {"linear": "Linear Gaussian", "logistic": "Logistic", "neural": "Neural"}
_SIMULATED = {
    "logistic": "Each variable is 1 with the chance sigmoid(Σ Bᵢⱼ Xᵢ), and the dots are jittered. Binary "
    "rows say little: the paper uses n = 10,000.",
    "neural": "Each variable is a random network of its parents, with 100 sigmoid units, plus its Gaussian "
    "noise. The seed draws the networks too; the drawn weights play no part.",
}


def choose() -> None:
    """Call it inside a bar of controls."""
    controls.select("family", "Model", _LABELS, width=180)


def explain() -> None:
    study = state.study()
    if not study.upload and study.family in _SIMULATED:
        show.caption(_SIMULATED[study.family])
    general_theorem()


def general_theorem() -> None:
    with st.expander("Beyond linear Gaussian models: the general theorem", state.study().family != "linear"):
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
