"""What the Solver page says under its player: whose method it is, how it works, and where it fails."""

from dagviz.solvers.methods import Method

_PAPERS = (
    "**LOGLL is the paper's solver.** To turn an edge round it must climb a barrier, so it tends to keep the "
    "directions of its least-squares start, which depend on the units. Our method *rotation* has neither."
)
_ABOUT = {
    ("linear", "logll-dagma"): _PAPERS,
    ("linear", "logll-notears"): _PAPERS,
    ("linear", "rotation"): (
        "**Rotation is ours, not the paper's.** The models of one covariance, most of them cyclic, form a "
        "smooth surface. On it the likelihood (blue) stays level and an edge turns by a plane rotation, so "
        "only the penalty (dotted, on top of it) is left to descend. "
        "After each rotation the graph is made acyclic and pruned, and then one "
        "neighbourhood after another is reheated. It sees only correlations, so both sides take the same "
        "path. It proves nothing: on dense graphs it can end above the optimum, and the gap shows that."
    ),
    ("neural", "basis"): (
        "**The spline basis is ours, not the paper's,** and no descent. It fits splines to every set "
        "of up to 4 parents, and searches all orders exactly. Its score has no units, so both sides agree. "
        "It can miss sharp bends, and effects that need three parents at once."
    ),
}


def about(method: Method) -> str:
    """Markdown, or "" if there is nothing to say."""
    return _ABOUT.get((method.family.name, method.name), "")
