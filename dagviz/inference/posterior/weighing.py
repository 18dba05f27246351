"""The way in: give each DAG the weight exp(−n · its edge-count score).

At the price log(n)/2n that is the BIC approximation to a posterior with the same prior for every DAG. The
score has no units and is equal across a Markov class, so the weights never pretend to tell its members apart.
The other models have their own scores in its place, with the same price for each parameter.
"""

import math
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np

from dagviz.errors import InputError, check_integer, check_positive, check_size, quoted
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.knowledge import Knowledge
from dagviz.inference.posterior.chains import chain_draws
from dagviz.inference.posterior.classes import Classified
from dagviz.inference.posterior.draws import classify
from dagviz.inference.posterior.exact import MAX_EXACT_VARIABLES, exact_draws
from dagviz.inference.posterior.report import MOST_DISAGREEMENT, Posterior
from dagviz.models.conditions import Experiments, MixedRows
from dagviz.models.covariance import Covariance
from dagviz.models.families import CATEGORICAL, LINEAR, LOGISTIC, MIXED, Family, family_named
from dagviz.models.linear import generator
from dagviz.models.preparation import arranged, assumptions
from dagviz.models.table import Data, Table, as_covariance
from dagviz.scores.gaussian import GaussianScore
from dagviz.scores.local import LocalScore
from dagviz.scores.tables import model_notes, rows_for, score_of
from dagviz.solvers.fit import take_knowledge, take_monitor
from dagviz.solvers.monitor import UNWATCHED, Monitor
from dagviz.solvers.options import OPTION_CHECKS, Options, take_preparation
from dagviz.stopping import StoppedError, stoppable

MAX_POSTERIOR_VARIABLES = 100
DRAWS, MAX_DRAWS = 10_000, 200_000
_SHARPER_DRAWS = 2000
_GRAPH_STREAM, _WEIGHT_STREAM = 50, 51
_ASSUMPTIONS = {
    LINEAR: "These probabilities assume that effects are linear, that the noise is roughly Gaussian, and "
    "that no common cause is hidden. If one of those fails, they can be confidently wrong.",
    CATEGORICAL: "These probabilities assume that no common cause is hidden, and that most combinations of "
    "levels have several rows. If one of those fails, they can be confidently wrong.",
    MIXED: "These probabilities assume that effects are linear and add up, that no common cause is hidden, "
    "and that the noise is roughly Gaussian. A category enters as columns of 0 and 1, for which that is only "
    "an approximation. If an assumption fails, they can be confidently wrong.",
    LOGISTIC: "These probabilities assume that effects add up on the scale of log-odds, and that no common "
    "cause is hidden. If one of those fails, they can be confidently wrong.",
}
WEIGHED_FAMILIES = tuple(_ASSUMPTIONS)
_MOST_WITHOUT_CROWDING = 10
CROWDING = (
    "Before the data, every DAG counts as equally likely, and most DAGs on this many variables have many "
    "edges. If the real graph has few, the probabilities under 90% are too high."
)
_OPTIONS = "names, missing, adjust_for, conditions, targets, ordinal, knowledge, progress and stop"


class _Evidence(NamedTuple):
    """The data, as the samplers see them."""

    score: LocalScore
    n: int
    family: Family
    experiments: Experiments | None


def posterior(
    data: Data,
    seed: int = 0,
    *,
    model: str = "linear",
    price: float | None = None,
    draws: int = DRAWS,
    **options: Any,
) -> Posterior:
    """How sure the data are: probabilities for Markov classes, for edges and arrows, and for effects.

    Every DAG is weighed by its score. Up to 16 variables the weights are summed exactly, and the draws are
    independent. From there to 100, four chains of MCMC draw them, and `.mixed` says whether they agree.

    Args:
        data: an array or a DataFrame with a column for each variable, a Table, or a Covariance with its n.
        seed: the same seed gives the same draws.
        model: "linear"; or for up to 16 variables "categorical", "mixed" or "logistic", as in `fit`.
        price: the cost of an edge, or in those three models of a parameter. A DAG's weight is
            exp(−n · its score). The default is BIC's log(n)/2n.
        draws: how many DAGs to draw, from 100 to 200,000. More draws also make the chains longer.
        options: `names`, `missing`, `adjust_for`, `conditions`, `targets`, `ordinal`, `knowledge`,
            `progress`, `stop` and the logistic model's `intercepts`, as in `fit`. After `stop` there is
            no result, and an InputError says so.

    Returns:
        A Posterior, with the matrices `.adjacent`, `.directed` and `.undirected`, the likeliest `.classes`,
        and in the linear model `.effect(cause, outcome)`.

    Example:
        >>> import dagviz
        >>> found = dagviz.posterior(dagviz.preset("chain").sample(1000))
        >>> found.classes[0].graph, found.classes[0].size
        (<Graph on 3 variables: X1 — X2, X2 — X3>, 3)
        >>> float(found.adjacent[0, 1])
        1.0
    """
    check_integer(seed, "The seed")
    draws = check_integer(draws, "The number of draws", 100, MAX_DRAWS)
    price = None if price is None else check_positive(price, "The price")
    family = family_named(model, "The posterior's model", WEIGHED_FAMILIES)
    intercepts = options.pop("intercepts", None) if family is LOGISTIC else None
    intercepts = intercepts is not None and OPTION_CHECKS["intercepts"](intercepts, "intercepts")
    given = cast(Options, options)
    knowledge, monitor, preparation = take_knowledge(given), take_monitor(given), take_preparation(given)
    if refused := list(options):
        raise InputError(
            f"The posterior has no option {quoted(refused)}. It takes model, price, draws, {_OPTIONS}."
        )
    source = arranged(data, variables=family.variables, **preparation)
    subject = "The posterior" if family.gaussian else f"The posterior of the {family.name} model"
    check_size(len(source.names), most_variables(family), subject)
    try:
        with stoppable(monitor.stopped):
            if not family.gaussian:
                evidence = _of_rows(table := rows_for(source, family), family, price, intercepts)
                notes = (*assumptions(table, family.variables), *model_notes(table, family))
                return _weigh(evidence, seed, draws, knowledge, monitor, notes, exact=True)
            covariance = as_covariance(source)
            return weigh(covariance, seed, price, draws, knowledge, monitor, tuple(assumptions(source)))
    except StoppedError:
        raise InputError("The posterior was stopped before it had weighed the graphs.") from None


def most_variables(family: Family) -> int:
    """The chains can walk only the Gaussian score."""
    return MAX_POSTERIOR_VARIABLES if family.gaussian else MAX_EXACT_VARIABLES


def _of_rows(table: Table, family: Family, price: float | None, intercepts: bool) -> _Evidence:
    n = len(table.values)
    return _Evidence(
        score_of(table, family, price or _bic_price(n), intercepts), n, family, table.experiments
    )


def _bic_price(n: int) -> float:
    return math.log(n) / (2 * n)


def weigh(
    data: Covariance,
    seed: int,
    price: float | None,
    wanted: int,
    knowledge: Knowledge | None,
    monitor: Monitor,
    notes: tuple[str, ...] = (),
    exact: bool | None = None,
) -> Posterior:
    """`exact` overrules the choice of the way by the number of variables."""
    if data.n is None:
        raise InputError(
            "The posterior needs a sample size, and this covariance matrix has none. Give n, the number of "
            "rows behind the matrix."
        )
    score = GaussianScore(data, _bic_price(data.n) if price is None else price)
    evidence = _Evidence(score, data.n, LINEAR, data.experiments if isinstance(data, MixedRows) else None)
    exact = len(data.names) <= MAX_EXACT_VARIABLES if exact is None else exact
    return _weigh(evidence, seed, wanted, knowledge, monitor, notes, exact)


def _weigh(
    evidence: _Evidence,
    seed: int,
    wanted: int,
    knowledge: Knowledge | None,
    monitor: Monitor,
    notes: tuple[str, ...],
    exact: bool,
) -> Posterior:
    score, n, family, experiments = evidence
    p, rng = len(score.names), generator(seed, _GRAPH_STREAM)
    constraints, alone = knowledge.constraints(score.names) if knowledge else Constraints.none(p), None
    if constraints.binding:
        alone = _weigh(evidence, seed, wanted, None, monitor.part(0, 2), notes, exact)
        monitor = monitor.part(1, 2)
    if isinstance(score, GaussianScore) and not exact:
        draws = chain_draws(score, n, constraints, wanted, rng, monitor)
    else:
        draws = exact_draws(score, n, constraints, wanted, rng, monitor)
    settled = _settled(experiments, constraints)[np.ix_(draws.order, draws.order)]
    patterns = draws.parents.copy()
    parts = zip(np.split(draws.parents, draws.chains), np.split(patterns, draws.chains), strict=True)
    counts = np.array([classify(parents, settled, own) / len(parents) for parents, own in parts])
    arrows, lines = counts[:, 0], counts[:, 1] + counts[:, 1].transpose(0, 2, 1)
    joined = np.minimum(arrows + arrows.transpose(0, 2, 1) + lines, 1).round(12)
    gap = max(float(np.abs(each - each.mean(axis=0)).max()) for each in (joined, arrows))
    adjacent, directed, undirected = (draws.by_column(each.mean(axis=0)) for each in (joined, arrows, lines))
    unmixed = [_not_mixed(gap)] if gap > MOST_DISAGREEMENT else []
    notes = (*unmixed, *notes, *([CROWDING] if p > _MOST_WITHOUT_CROWDING else []), _ASSUMPTIONS[family])
    weights = partial(generator, seed, _WEIGHT_STREAM)
    return Posterior(
        *(score.names, adjacent, directed, undirected, exact, gap, score.price, notes, alone),
        *(
            draws,
            patterns,
            score,
            partial(_sharper, evidence, constraints, settled, seed),
            weights,
            knowledge,
        ),
        *(n, family),
    )


def _sharper(
    evidence: _Evidence, constraints: Constraints, settled: np.ndarray, seed: int, power: float
) -> Classified:
    rng, n = generator(seed, _GRAPH_STREAM), round(power * evidence.n)
    draws = exact_draws(evidence.score, n, constraints, _SHARPER_DRAWS, rng, UNWATCHED)
    classify(draws.parents, settled, patterns := draws.parents.copy())
    return draws, patterns


def _settled(experiments: Experiments | None, constraints: Constraints) -> np.ndarray:
    """[i, j] says that knowledge or an experiment tells i → j from j → i."""
    settled = constraints.required | ~constraints.allowed.T
    for targets in experiments.targets.values() if experiments else ():
        chosen = np.isin(np.arange(len(settled)), targets)
        settled |= chosen != chosen[:, None]
    return settled


def _not_mixed(gap: float) -> str:
    return (
        "Do not rely on these probabilities. There are too many graphs to sum, so four random walks explored "
        f"them, and the walks have not mixed: on one edge, a walk is {100 * gap:.0f} percentage points from "
        "their mean. Try more draws, or fewer variables."
    )
