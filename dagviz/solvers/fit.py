"""The one way in to every method."""

from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from dagviz.errors import InputError, check_size, quoted
from dagviz.graphs.arguments import matched
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.graph import Graph, check_unmixed
from dagviz.graphs.knowledge import Knowledge
from dagviz.graphs.names import perhaps_defaults
from dagviz.models.covariance import Covariance
from dagviz.models.families import family_named
from dagviz.models.linear import generator
from dagviz.models.prediction import ByName
from dagviz.models.preparation import (
    Prepared,
    arranged,
    assumptions,
    columns_of,
    complete_rows,
    with_assumptions,
)
from dagviz.models.table import Data, Table, as_covariance
from dagviz.scores.edge_count import edge_count_score
from dagviz.scores.tables import model_notes, rows_for
from dagviz.solvers.learner import Learner, method_of
from dagviz.solvers.methods import AUTO, EXACT, Method, method_named
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.options import OPTION_CHECKS, Options, take_preparation
from dagviz.solvers.pag_result import PagResult
from dagviz.solvers.provenance import Provenance
from dagviz.solvers.result import Result
from dagviz.stopping import StoppedError, stoppable

_COMMON_OPTIONS = ("names", "missing", "adjust_for", "ordinal", "knowledge", "progress", "stop")
_SOLVER_STREAM = 2


def fit(
    data: Data,
    method: str | Learner = "auto",
    model: str = "linear",
    seed: int = 0,
    **options: Unpack[Options],
) -> Result:
    """Learn a DAG from data.

    Args:
        data: an array or a DataFrame with a column for each variable, a Table, or a Covariance.
        method: "auto", "varsort" or "r2sort" (which have no options), one of those below, or a function.
        model: "linear", "categorical", "mixed", "logistic" or "neural".
        seed: for the methods that draw random numbers.
        options: as below. One given as None keeps its default.

    Returns:
        A Result. Its `.graph` is what was learned: an arrow where the direction is settled, and a line
        where it is open. `.weights` is one DAG of that class. It also has `.status`, `.message`,
        `.certified` and `.score`, and remembers how the data were prepared.

    Every method takes:
        names: one for each variable.
        missing: "drop" leaves out the rows with NaN or masked cells. "em" keeps them, for the linear
            methods, and assumes that cells are missing at random. Otherwise they are refused.
        adjust_for: columns of categories or codes, whose effects are regressed out of every variable.
            That is right for a background cause, and wrong for a common effect.
        ordinal: the columns that are ranks, or a dict from each to its levels, the lowest first. Ordered
            categories of pandas are ranks too. The linear model takes a rank as a Gaussian variable of
            variance 1, cut into its levels.
        knowledge: a Knowledge, which the result's DAG obeys. "pc", "ges", "fci" and "lingam" refuse it.
        progress: called with each Frame of the run.
        stop: called often; once it returns True, the run ends with the status "stopped".

    "exact" takes `price` for each edge (log(n)/n), or else quasi-MCP's `lam` and `delta`.

    "order-search" takes `price`, or else `lam` and `delta` for the price λδ/2, and:
        start: a DAG to search from. The result never scores worse.
        effort: a factor on the length of the search (1).

    "rotation", our descent with no units, takes those options but `start`, for up to 200 variables.
    "auto" is "exact" up to 16 variables and "order-search" beyond, with that method's options.

    "exact" and "order-search" can learn from experiments, whose arrows are then in `.graph`:
        conditions: the name of a column of labels, or a label for each row. A Series goes by its index.
        targets: a dict from a label to the variables that it sets. Other labels, and blank ones, are
            observation.

    "dagma", "notears", "logll-dagma" and "logll-notears" take:
        l1: the ℓ1 weight of least squares (0.03 for DAGMA, 0.1 for NOTEARS).
        threshold: smaller weights are dropped at the end (0.3).
        start: a weight matrix, cyclic or not, in place of zero or of LOGLL's warm start.
        h_weight: the first weight on h (1; LOGLL's rounds try both 1 and 100 until 100 does better).
        h_growth: the factor by which that weight grows (10).
        h_tolerance: the h at which a graph counts as acyclic (1e-8).
        max_iterations: the most steps at each weight on h (20,000).

    The LOGLL methods also take:
        lam, delta: quasi-MCP's λ and δ in the first round (0.4, 0.2).
        decay: the factor on both between rounds (0.8); 1 holds them fixed, for one round.
        tolerance: the rounds end when the loss falls by no more than this for each variable (0.005).
        max_rounds: the most rounds (30).

    "golem" takes `l1` (0.002), a fixed `h_weight` (5), `threshold`, `max_iterations`, and `start` in
    place of its equal-variance fit.

    "pc" takes `alpha`, the level of its independence tests (0.05). It and "ges" need a sample size.

    "lingam" is causal-learn's DirectLiNGAM, for noise that is not Gaussian. It needs rows of numbers, of up
    to 100 variables, and has no options. Its `.graph` is a DAG, since such noise settles every direction.

    Two methods allow for hidden causes. Their `.graph` is a PAG (see `pag`), and they have no `.weights`.
    "fci" is causal-learn's, and is run as "pc" is. "ancestral" is ours, for up to 30 variables. It searches
    MAGs for a low edge-count score, and takes `price`, `lam`, `delta` and `effort` as "order-search" does.
    Its `.mag` is one MAG of the class. Knowledge requires or forbids that MAG's arrows, and never forbids
    a ↔ b. `.with_knowledge` is the PAG with the circles that the knowledge settles.

    A function gets a copy of the rows as an array, and returns a graph: a matrix in which a non-zero [i, j]
    is i → j, a DataFrame, a networkx graph or a result. No threshold is applied. Equal entries both ways
    are an undirected edge, and `.graph` is then the graph as it came. It has no options, refuses knowledge,
    and hears `stop` only before it begins. If it raises, or its graph is unsound, an InputError names it.
    It may also return one of causal-learn's graphs, its matrix of −1 and 1, or a fitted LiNGAM model.

    The model "categorical" takes every column as a category, with a table of probabilities for its parents'
    levels. "mixed" takes numbers and categories together, and a rank as a category. Both have "auto",
    "exact" and "order-search", whose `price` is for one parameter (log(n)/2n for "categorical", log(n)/n
    for "mixed"). They refuse `adjust_for` and EM. Each of their weights is a strength from 0 to 1, with no
    sign and no units: √(1 − exp(−2g)), if the child's log-likelihood a row falls by g without that edge.

    The model "logistic" reads each column's lower value as 0 and its higher as 1; weights are log-odds.
    "auto" is "exact" up to 12 variables and "order-search" beyond, with a `price` for each weight
    (log(n)/n). Given an option of the descents, it is "logll-dagma". "dagma" and "notears" are the
    likelihood with ℓ1. The descents have lower defaults for `l1` (0.005), `lam` (0.02) and `tolerance`
    (0.0001), and no `.score`: compare their `.graph_score` with the optimum's. All take:
        intercepts: whether each variable has one (False, as in the paper; real data needs them).

    The model "neural" gives each variable one hidden sigmoid layer; a weight is the norm of the
    first-layer weights on one input. It takes up to 50 variables and 500,000 values. "auto" is
    "logll-dagma"; "dagma" is least squares. The options are as above without `start`, with other defaults
    for `l1` (0.01), `h_tolerance` (1e-6) and LOGLL's `lam` (0.03), `delta` (2) and `h_weight` (100), and:
        units: hidden units for each variable (40 for LOGLL, 30 for least squares).
        l2: a ridge of ½·l2 times the sum of both layers' squared weights (0.0001).
        spline_start: whether LOGLL also starts from the best graph by the score of "basis", and keeps the
            start that scores better after round 1 (True). That is ours; False gives the paper's recipe.

    "basis" is ours, for the neural model with up to 12 variables, and has no options of its own. It is the
    exact optimum of a spline score with no units, among DAGs with up to 4 parents a variable. A weight is
    the root mean square of the fitted slope.

    Example:
        >>> import dagviz
        >>> sem = dagviz.preset("diamond")
        >>> result = dagviz.fit(sem.sample(1000))
        >>> result
        <Result of exact: 4 edges on 4 variables, optimal>
        >>> result.graph
        <Graph on 4 variables: X1 — X2, X1 — X3, X2 → X4, X3 → X4>
        >>> dagviz.compare(result, sem).shd
        0
    """
    family, rng = family_named(model), generator(seed, _SOLVER_STREAM)
    knowledge, monitor = take_knowledge(options), take_monitor(options)
    preparation = take_preparation(options)
    source = arranged(data, variables=family.variables, **preparation)
    p = len(source.names)
    wanted = [name for name, value in options.items() if value is not None]
    entry = method_of(method, family) if callable(method) else method_named(method, family, p, wanted)
    check_size(p, entry.limit, f"The method '{entry.name}'")
    if getattr(source, "experiments", None) and not entry.uses_experiments:
        raise InputError(
            f"The method '{entry.name}' cannot use rows from experiments. Only 'exact' and "
            "'order-search' can."
        )
    # A None keeps its default, so it must not fail just because "auto" chose a search over a descent.
    checked = wanted if method == AUTO and not family.gaussian else options
    if refused := [name for name in checked if name not in entry.options]:
        raise InputError(
            f"The method '{entry.name if callable(method) else method}' has no option {quoted(refused)}. "
            f"It takes {quoted(entry.options + _COMMON_OPTIONS, 20)}."
        )
    given = {name: OPTION_CHECKS[name](value, name) for name, value in options.items() if value is not None}
    if "start" in given:
        given["start"] = _start(given["start"], source.names)
    constraints = Constraints.none(p) if knowledge is None else knowledge.constraints(source.names)
    if constraints.binding and not entry.obeys_knowledge:
        raise InputError(
            f"The method '{entry.name}' cannot keep to required or forbidden edges. Choose another method, "
            "or fit without the knowledge."
        )
    missing = preparation.get("missing") or ("em" if getattr(source, "has_blanks", False) else None)
    columns = _columns(data, preparation.get("names"))
    provenance = Provenance(source, family, seed, dict(given), knowledge, missing, columns=columns)
    try:
        with stoppable(monitor.stopped):
            taken = _as_taken_by(entry, source)
            source = with_assumptions(source, family.variables)
    except StoppedError:
        message = "Stopped while EM was estimating the covariance, before the search began."
        weights = constraints.required * 1.0
        result = Result(weights, source.names, "stopped", message, method=entry.name, provenance=provenance)
        return PagResult.of_dag(result) if entry.returns_pag else result
    assumed = (*assumptions(source, family.variables), *model_notes(source, family))
    provenance = replace(provenance, data=source, assumptions=assumed)
    if constraints.binding:
        refit = partial(fit, source, method, model, seed, **given)
        provenance = replace(provenance, refit=refit)
    if entry.seeded:
        given["rng"] = rng
    result = replace(
        entry.load()(taken, constraints, monitor, **given), method=entry.name, provenance=provenance
    )
    if result.predict is not None:
        result = replace(result, predict=ByName(result.predict, result.names))
    if result.score is None and family.gaussian and not entry.returns_pag:
        return replace(result, score=edge_count_score(as_covariance(provenance.data), result.weights))
    return result


def _columns(data: Any, names: Any) -> tuple[str, ...]:
    own = columns_of(data).names
    return own if names is None or hasattr(data, "columns") else tuple(map(str, names))


def _start(graph: Graph, names: tuple[str, ...]) -> np.ndarray:
    """A plain matrix follows the data's order. One of the wrong size is for the method to refuse."""
    check_unmixed(graph, "The start of a search over DAGs", "Start from a DAG.")
    if graph.labelled:
        own, wanted = perhaps_defaults(graph.names), perhaps_defaults(names)
        graph = matched(replace(graph, labelled=own.given), wanted, "start")
    return graph.weights.astype(float)


def _as_taken_by(method: Method, source: Prepared) -> Prepared:
    if not method.family.gaussian:
        source = rows_for(source, method.family)
    elif method.takes_rows and (isinstance(source, Covariance) or source.sample_size is not None):
        raise InputError(
            f"The method '{method.name}' needs rows of data, and a covariance matrix has none. Use the "
            "table from which the matrix was computed, or another method."
        )
    else:
        covariance = as_covariance(source)
        source = source if method.takes_rows else covariance
        if method.needs_n and covariance.n is None:
            raise InputError(
                f"The method '{method.name}' needs a sample size n, and a population has none. Fit a "
                "sample, or choose another method."
            )
    return complete_rows(source, f"The method '{method.name}'") if isinstance(source, Table) else source


def watched_fit(monitor: Monitor, data: Covariance, method: str, **options: Any) -> Result:
    """One fit of a larger work."""
    # "auto" gives up the exact search once it is slow, but a claim about the optimum is worth the wait.
    if method == AUTO and len(data.names) <= EXACT.limit:
        method = EXACT.name
    progress = monitor.report if monitor.watching else None
    return fit(data, method, progress=progress, stop=monitor.stopped, **options)


def take_knowledge(options: Options) -> Knowledge | None:
    """Removes `knowledge` from the options."""
    knowledge = options.pop("knowledge", None)
    if knowledge is not None and not isinstance(knowledge, Knowledge):
        raise InputError(
            f"knowledge must be a Knowledge, as read_knowledge returns, not {repr(knowledge)[:40]}."
        )
    return knowledge


def take_monitor(options: Options) -> Monitor:
    """Removes `progress` and `stop` from the options."""
    progress, stop = options.pop("progress", None), options.pop("stop", None)
    for name, callback in (("progress", progress), ("stop", stop)):
        if callback is not None and not callable(callback):
            raise InputError(f"{name} must be a function, not {repr(callback)[:40]}.")
    return Monitor(progress, stop)
