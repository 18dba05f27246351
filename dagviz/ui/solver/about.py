"""What the Solver page says of its methods: the score, how to read the player, and where each one fails."""

import streamlit as st

from dagviz.models.families import LINEAR, LOGISTIC, NEURAL, Family
from dagviz.solvers.methods import Method
from dagviz.ui import family_controls, state

_PENALISED = r" + \sum_{ij} p(B_{ij}),\quad h(B)=0"
_SYMBOLS = "*B*: the edge weights. {}*p*: the penalty. *h* = 0: no cycles."
# Each family's loss, and what its own symbols mean.
_LOSSES = {
    LINEAR: (r"\tfrac12\sum_j \log r_j(B)", "*rⱼ*: variable *j*'s residual variance. "),
    LOGISTIC: (
        r"\sum_j \overline{\log(1+e^{z_j}) - X_j z_j}",
        "*zⱼ* = Σ *BᵢⱼXᵢ*: the log-odds that variable *Xⱼ* is 1. The bar: a mean over rows. ",
    ),
    NEURAL: (
        r"\tfrac12\sum_j \log \overline{(X_j - f_j)^2}",
        "*fⱼ*: a network that predicts variable *Xⱼ*. The bar: a mean over rows. ",
    ),
}
_ANY_LOSS = r"\ell(B)", "*ℓ*: the negative log-likelihood. "

_PAPERS = (
    "**LOGLL, short for log-likelihood, is the solver of Deng et al. "
    "(2024).** It starts from a least-squares "
    "fit, the *warm start*, whose arrows depend on the units. It then lowers the score in rounds, "
    "each with a smaller λ and δ. "
    "To turn an edge round, it would have to pass through worse scores, so it tends to keep the arrows of "
    "its start. The method *rotation* has neither that start nor that barrier."
)
_LEAST_SQUARES = (
    "**DAGMA and NOTEARS are earlier solvers.** In place of the formula above, they lower the sum of the "
    "residual variances, plus an ℓ1 penalty. A change of units changes that sum, and so can change their "
    "graph. The sliders for λ and δ do not affect them."
)
_ABOUT = {
    ("linear", "logll-dagma"): _PAPERS,
    ("linear", "logll-notears"): _PAPERS,
    ("linear", "dagma"): _LEAST_SQUARES,
    ("linear", "notears"): _LEAST_SQUARES,
    ("linear", "rotation"): (
        "**Rotation is dagviz's own method, and is not from the paper.** Many models fit the data equally "
        "well, and most of them have cycles. Rotation moves smoothly among these models, so the likelihood "
        "(blue) stays level, and only the penalty on top of it (dotted) falls. It then removes cycles and "
        "weak edges, and shakes up one part of the graph after another to look for a better one. It sees "
        "only correlations, so raw and standardized data take the same path. Now and then it ends "
        "short of the global optimum, and the gap then stays above 0."
    ),
    ("neural", "logll-dagma"): (
        "**The networks are trained from two starts.** The paper's *warm start* is a least-squares fit, "
        "whose arrows depend on the units. dagviz adds a *spline start*: the best graph by a score that "
        "fits smooth curves and has no units. Round 1 runs from each, and the better one goes on."
    ),
    ("neural", "basis"): (
        "**The spline basis is dagviz's own method, and is not from the paper.** It fits smooth curves, "
        "called splines, to every set of up to 4 parents, and then finds the best graph by an exact search. "
        "Its score has no units, so raw and standardized data give the same graph. It can miss sharp bends, "
        "and effects that need three parents at once."
    ),
}
_PLAYER = (
    "**Reading the player.** Each side shows the current graph, and its weights *B* as a grid with a row for "
    "each cause and a column for each effect. Blue weights are positive and orange ones negative, and a "
    "faint edge is under the threshold. *Score* is what the solver is lowering, and *Cycles h* must reach 0. "
    "Press *Curves* to follow these through the run."
)
_GAP = (
    " For *Gap if stopped here*, the current weights are cut down to a DAG. The gap is how much worse that "
    "DAG is than the best graph known, by the edge-count score: the fit, plus a fixed price for each edge."
)
_ACYCLICITY = r"""
**Why h(B) = 0 means no cycles.** Take any round trip that follows the arrows back to its start, and multiply
the squares of its weights. Each solver's $h$ adds up these products, with less say for longer trips. No
product is negative, so $h$ is zero exactly when there is no round trip: no cycle. While $h > 0$, the score is
not a true likelihood, and can lie below the optimum.

For readers who know matrices: $A$ holds the squared weights, and the trace $\operatorname{tr}(A^k)$ is that
sum over the trips of $k$ steps. $I$ is the identity matrix, and $s$ is a positive constant.
"""
_BOTH_MEASURES = (
    r"\begin{aligned} \text{NOTEARS: } & \operatorname{tr}(e^{A} - I) = \textstyle\sum_{k\ge1} "
    r"\operatorname{tr}(A^k)/k! \\ \text{DAGMA: } & -\log\det(I - A/s) = \textstyle\sum_{k\ge1} "
    r"\operatorname{tr}(A^k)/(k s^k) \end{aligned}"
)


def formula(family: Family) -> tuple[str, str]:
    """The paper's problem for this family in LaTeX, and a line of Markdown on its symbols."""
    if family.variables != "numbers":
        return (
            r"\min_G\ \ell(G) + \text{price} \cdot k(G)",
            "*ℓ*: the misfit of the DAG *G* (minus its log-likelihood, for each row). *k*: its number of "
            "parameters.",
        )
    loss, symbols = _LOSSES.get(family, _ANY_LOSS)
    return rf"\textstyle\min\ {loss}{_PENALISED}", _SYMBOLS.format(symbols)


def render(method: Method) -> None:
    family = state.study().family
    st.markdown(_PLAYER + (_GAP if family.gaussian else ""))
    if description := _ABOUT.get((family.name, method.name)):
        st.markdown(description)
    st.markdown(_ACYCLICITY)
    st.latex(_BOTH_MEASURES)
    if not family.gaussian:
        family_controls.general_theorem()
