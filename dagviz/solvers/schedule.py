"""The outer loops of the gradient methods, for any model.

A stage minimises one objective. A path is a series of stages that weigh h ever more, until the
graph is acyclic: DAGMA's central path, or NOTEARS' augmented Lagrangian. The LOGLL methods follow
one path for least squares, and then one for the likelihood in each round of a falling λ and δ.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dagviz.scores.acyclicity import LOG_DET, TRACE_EXP
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.problem import Iterate, Objective, Problem
from dagviz.solvers.result import Frame, Status

_L1 = {LOG_DET: 0.03, TRACE_EXP: 0.1}
_MOST_STAGES = 40
# A path on the log-det function narrows its domain as it goes, as published.
_DOMAINS = (1.0, 0.9, 0.8, 0.7, 0.6)
# A light weight on h lets edges turn round, and a heavy one keeps a good warm start. Round 1 tries each.
_RESUMING_WEIGHTS = (1.0, 1000.0)


@dataclass(frozen=True)
class Settings:
    l1: float | None = None
    lam: float = 0.4
    delta: float = 0.2
    decay: float = 0.8
    max_rounds: int = 30
    tolerance: float = 0.01
    max_iterations: int = 20_000
    h_tolerance: float = 1e-8
    h_weight: float | None = None
    h_growth: float = 10.0


class Outcome(NamedTuple):
    point: np.ndarray
    status: Status
    message: str


class _Phase(NamedTuple):
    name: str
    objective: Objective
    done: tuple[float, float]
    spacing: float
    """The ratio between the step numbers of a stage's frames; infinite for its last frame alone."""


class Schedule:
    """One run of a gradient method."""

    def __init__(self, problem: Problem, h_kind: int, settings: Settings, monitor: Monitor):
        self._problem, self._h_kind, self._settings, self._monitor = problem, h_kind, settings, monitor
        self._done = 0.0

    def baseline(self, point: np.ndarray, name: str = "least squares") -> Outcome:
        """The model's baseline loss with ℓ1."""
        phase = _Phase(name, self._baseline_objective(), (0, 1), spacing=1.4)
        end = self._path(point, phase, self._settings.h_weight or 1.0)
        self._report(end, phase, 1)
        return self._outcome(end, "The score has stopped falling, and h is within its tolerance.")

    def warm_start(self, point: np.ndarray) -> np.ndarray:
        return self._path(point, _Phase("warm start", self._baseline_objective(), (0, 0.3), 2), 1.0).point

    def rounds(self, point: np.ndarray) -> Outcome:
        """The likelihood with quasi-MCP, lowering λ and δ for as long as the loss falls."""
        settings = self._settings
        phase = self._round(1)
        weights = _RESUMING_WEIGHTS if settings.h_weight is None else (settings.h_weight,)
        ends = {weight: self._path(point, phase, weight) for weight in weights}
        weight = min(ends, key=lambda weight: (not self._acyclic(ends[weight]), ends[weight].score))
        best = ends[weight]
        message, finished = "λ and δ were held fixed, and the score has stopped falling.", True
        if settings.decay < 1:
            message, finished = f"The loss was still falling at round {settings.max_rounds}, the last.", False
            if weight != weights[-1]:
                self._report(best, phase, self._done)
            for number in range(2, settings.max_rounds + 1):
                if self._monitor.stopped():
                    break
                end = self._path(best.point, self._round(number), weight)
                if not end.loss < best.loss - settings.tolerance or self._acyclic(best) > self._acyclic(end):
                    message = (
                        f"The loss stopped falling in round {number}, so round {number - 1} is the result."
                    )
                    phase, finished = phase._replace(name="result"), True
                    break
                best, phase = end, self._round(number)
        self._report(best, phase, 1)
        return self._outcome(best, message, finished)

    def _baseline_objective(self) -> Objective:
        l1 = _L1[self._h_kind] if self._settings.l1 is None else self._settings.l1
        return Objective(False, l1, math.inf, self._h_kind)

    def _round(self, number: int) -> _Phase:
        factor = self._settings.decay ** (number - 1)
        objective = Objective(True, self._settings.lam * factor, self._settings.delta * factor, self._h_kind)
        done = (1 - 0.7 * 0.7 ** (number - 1), 1 - 0.7 * 0.7**number)
        return _Phase(f"round {number}", objective, done, 4 if number == 1 else math.inf)

    def _path(self, point: np.ndarray, phase: _Phase, weight: float) -> Iterate:
        multiplier, last_h = 0.0, math.inf
        for stage in range(_MOST_STAGES):
            if self._h_kind == LOG_DET:
                level = min(max(round(math.log10(weight)), 0), len(_DOMAINS) - 1)
                objective = phase.objective._replace(alpha=weight, s=_DOMAINS[level])
            else:
                objective = phase.objective._replace(alpha=multiplier, rho=weight)
            first, last = phase.done
            end = self._stage(point, phase._replace(objective=objective), last - (last - first) * 0.7**stage)
            if self._acyclic(end) or self._monitor.stopped():
                break
            if self._h_kind == TRACE_EXP and end.h <= last_h / 4:
                point, last_h, multiplier = end.point, end.h, multiplier + weight * end.h
            else:
                point, weight = end.point, weight * self._settings.h_growth
        return end

    def _stage(self, point: np.ndarray, phase: _Phase, done: float) -> Iterate:
        descent = self._problem.descent(point, phase.objective)
        most = self._settings.max_iterations
        steps, next_frame = 0, 1 if self._monitor.watching and phase.spacing < math.inf else most
        while True:
            chunk = min(self._problem.steps_per_check, next_frame - steps, most - steps)
            iterate = descent.advance(0 if self._monitor.stopped() else chunk)
            steps += chunk
            over = iterate.settled or steps == most or self._monitor.stopped()
            if over or steps == next_frame:
                self._report(iterate, phase, done)
            if over:
                return iterate
            if steps == next_frame:
                next_frame = math.ceil(steps * phase.spacing)

    def _acyclic(self, iterate: Iterate) -> bool:
        return iterate.h <= self._settings.h_tolerance

    def _report(self, iterate: Iterate, phase: _Phase, done: float) -> None:
        self._done = max(self._done, done)
        if self._monitor.watching:
            objective = phase.objective
            lam, delta = (objective.lam, objective.delta) if objective.likelihood else (None, None)
            weights = self._problem.weights(iterate.point)
            self._monitor.report(Frame(phase.name, self._done, weights, iterate.score, iterate.h, lam, delta))

    def _outcome(self, end: Iterate, message: str, finished: bool = True) -> Outcome:
        if self._monitor.stopped():
            return Outcome(end.point, "stopped", "Stopped on request.")
        if not self._acyclic(end):
            message, finished = (
                f"h is still {end.h:.2g} after {_MOST_STAGES} ever heavier weights on it.",
                False,
            )
        elif not end.settled:
            most = self._settings.max_iterations
            message, finished = f"The score was still falling after {most} iterations.", False
        return Outcome(end.point, "converged" if finished else "not converged", message)
