"""The effect over all graphs, which leads the page when its graph was learned."""

from dagviz.errors import InputError
from dagviz.inference.posterior.effect import PosteriorEffect
from dagviz.inference.posterior.obstacle import obstacle
from dagviz.inference.posterior.report import Posterior
from dagviz.inference.posterior.weighing import posterior
from dagviz.ui import jobs, simulated_experiments, state
from dagviz.ui.account import ask

_WEIGHING = "Weighing every graph, to allow for the choice of graph"


def honest_effect(cause: int, outcome: int, targets: list[int]) -> PosteriorEffect | str:
    """Or else the reason why there is none. `targets` are the simulated experiments."""
    study = state.study()
    if reason := obstacle(study.p, linear=study.family.gaussian):
        return reason
    try:
        # Two jobs, so that choosing another pair does not weigh the graphs again.
        found = _weighed(targets)
    except InputError as error:
        return str(error)
    key = study.key, cause, outcome, *targets
    return jobs.compute("honest-effect", key, _WEIGHING, lambda _: found.effect(cause, outcome))


def _weighed(targets: list[int]) -> Posterior:
    if not targets:
        return ask("posterior", None, _WEIGHING, lambda asked, monitor: asked.posterior(monitor))
    study, rows = state.study(), simulated_experiments.evidence(targets).all_rows
    return ask(
        "posterior-of-experiments",
        tuple(targets),
        _WEIGHING,
        lambda _, monitor: posterior(rows, study.seed, progress=monitor.report, stop=monitor.stopped),
    )
