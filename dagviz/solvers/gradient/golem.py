"""GOLEM: the Gaussian likelihood of a possibly cyclic graph, with ℓ1 and a fixed, soft weight on h.

After Ng, Ghassami and Zhang, "On the Role of Sparsity and DAG Constraints for Learning Linear DAGs"
(NeurIPS 2020), with their coefficients. As there, the fit with equal noise variances comes first.
"""

import math

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.models.covariance import Covariance
from dagviz.scores.acyclicity import TRACE_EXP, acyclicity
from dagviz.scores.losses import CYCLIC_EQUAL_VARIANCES, CYCLIC_LIKELIHOOD, loss
from dagviz.solvers.gradient.linear import LinearProblem
from dagviz.solvers.gradient.matrix_descent import MatrixDescent, check_start
from dagviz.solvers.gradient.problem import Objective
from dagviz.solvers.gradient.pruning import prune
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Frame, Result, Status

_EQUAL_VARIANCES_L1 = 0.02
_ADAM_STEPS, _ADAM_RATE = 1000, 0.01
_FRAME_SPACING = 1.4


def golem(
    data: Covariance,
    constraints: Constraints,
    monitor: Monitor,
    *,
    rng: np.random.Generator,
    l1: float = 0.002,
    h_weight: float = 5.0,
    threshold: float = 0.3,
    start: np.ndarray | None = None,
    max_iterations: int = 20_000,
) -> Result:
    check_start(start, len(data.names))
    problem = LinearProblem(data, constraints)
    point = problem.origin(rng) + (0 if start is None else start)
    phases = [("unequal variances", CYCLIC_LIKELIHOOD, l1)]
    if start is None:
        phases.insert(0, ("equal variances", CYCLIC_EQUAL_VARIANCES, _EQUAL_VARIANCES_L1))
        point = _lead_in(problem, point, h_weight, min(_ADAM_STEPS, max_iterations), monitor)
    for number, (phase, kind, lam) in enumerate(phases):
        objective = Objective(True, lam, math.inf, TRACE_EXP, alpha=h_weight)
        descent = MatrixDescent(kind, problem.covariance, constraints, point, objective)
        steps, next_frame, ended = 0, 1, False
        while not ended:
            chunk = min(problem.steps_per_check, next_frame - steps, max_iterations - steps)
            end, steps = descent.advance(chunk), steps + chunk
            finished = end.settled or steps == max_iterations
            ended = monitor.stopped() or finished
            if ended or steps == next_frame:
                done = (number + (1 if finished else math.log(steps, max_iterations))) / len(phases)
                monitor.report(Frame(phase, done, problem.weights(end.point), end.score, end.h))
                next_frame = math.ceil(steps * _FRAME_SPACING)
        point = end.point
        if monitor.stopped():
            break

    status: Status = "converged"
    message = "The score has stopped falling. GOLEM only discourages cycles, so any that remain are cut."
    if monitor.stopped():
        status, message = "stopped", "Stopped on request."
    elif not end.settled:
        status = "not converged"
        message = f"The score was still falling after {max_iterations} iterations. Allow more steps."
    dag, dropped = prune(problem.weights(point), threshold, constraints.required)
    return Result(dag, data.names, status, message, dropped=dropped)


def _lead_in(
    problem: LinearProblem, point: np.ndarray, h_weight: float, steps: int, monitor: Monitor
) -> np.ndarray:
    """Short Adam steps on the equal-variance objective, as its authors take throughout.

    They choose the basin: from zero, the long steps of our own descent reach worse minima.
    """
    allowed = problem.constraints.allowed
    point = point * allowed
    gradient, curvature, slope, mean, square = np.zeros((5, *point.shape))
    for step in range(1, steps + 1):
        if monitor.stopped():
            break
        value = loss(CYCLIC_EQUAL_VARIANCES, problem.covariance, point, gradient, curvature)
        h = acyclicity(TRACE_EXP, point * point, 1.0, slope)
        if not math.isfinite(value + h):
            break
        if step & (step - 1) == 0:
            score = value + _EQUAL_VARIANCES_L1 * float(np.abs(point).sum())
            monitor.report(Frame("equal variances", 0.0, problem.weights(point), score, h))
        gradient += _EQUAL_VARIANCES_L1 * np.sign(point) + 2 * h_weight * slope * point
        mean += 0.1 * (gradient - mean)
        square += 0.001 * (gradient**2 - square)
        point -= _ADAM_RATE * allowed * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return point
