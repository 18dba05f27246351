"""The outer loops of the gradient methods, for any model.

A stage minimises one objective. A path is a series of stages that weigh h ever more, until the
graph is acyclic: DAGMA's central path, or NOTEARS' augmented Lagrangian. The LOGLL methods follow
one path for least squares, and then one for the likelihood in each round of a falling λ and δ.
A model may offer a second start. Round 1 then runs from both, and the lower score goes on.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dagviz.scores.acyclicity import LOG_DET, TRACE_EXP
from dagviz.solvers.gradient.problem import Iterate, Objective, Problem
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Frame, Status

_MOST_STAGES = 40
_EDGE = 0.1
# A path on the log-det function narrows its domain as it goes, as published.
_DOMAINS = (1.0, 0.9, 0.8, 0.7, 0.6)
# A light weight on h lets edges turn round, and a heavy one keeps a good start. A round tries each.
# A light one that has lost is not tried again: at a low price it could win with a dense, wrong graph.
_RESUMING_WEIGHTS = (1.0, 100.0)
_CLOSELY_WATCHED_STAGES, _UNSHOWN_STEPS = 5, 8
_SECOND_START_SHARE = 0.1
_NUDGE, _NUDGE_ABOVE_H = 1e-2, 1e-3


@dataclass(frozen=True)
class Settings:
    l1: float
    lam: float = 0.4
    delta: float = 0.2
    decay: float = 0.8
    max_rounds: int = 30
    tolerance: float = 0.005
    max_iterations: int = 20_000
    h_tolerance: float = 1e-8
    h_weight: float | None = None
    h_growth: float = 10.0


class Ending(NamedTuple):
    point: np.ndarray
    status: Status
    message: str


class _Phase(NamedTuple):
    name: str
    objective: Objective
    done: tuple[float, float]
    spacing: float
    """The ratio between the step numbers of a stage's frames; infinite for its last frame alone."""
    stride: int = 1
    """Only one stage in this many is shown."""


class Schedule:
    """One run of a gradient method."""

    def __init__(
        self, problem: Problem, h_kind: int, settings: Settings, monitor: Monitor, rng: np.random.Generator
    ):
        self._problem, self._h_kind, self._settings, self._monitor = problem, h_kind, settings, monitor
        self._rng, self._done, self._remark = rng, 0.0, ""
        self._resuming = list(_RESUMING_WEIGHTS) if settings.h_weight is None else [settings.h_weight]

    def baseline(self, point: np.ndarray) -> Ending:
        """The model's baseline loss with ℓ1."""
        phase = _Phase(self._problem.baseline, self._baseline_objective(), (0, 1), spacing=1.4)
        end = self._path(point, phase, self._settings.h_weight or 1.0)
        return self._finish(end, phase, "The score has stopped falling, and no cycle is left.")

    def logll(self, point: np.ndarray, warm_start: bool) -> Ending:
        """The likelihood with quasi-MCP, lowering λ and δ for as long as the loss falls."""
        settings = self._settings
        if warm_start:
            phase = _Phase("warm start", self._baseline_objective(), (0, 0.3), spacing=2)
            end = self._path(point, phase, 1.0)
            if self._monitor.stopped():
                return self._finish(end, phase)
            point = end.point
        best, phase = self._round(point, 1)
        if warm_start and not self._monitor.stopped():
            best, phase = self._try_second_start(best, phase)
        if settings.decay == 1:
            return self._finish(best, phase, "λ and δ were held fixed, and the score has stopped falling.")
        for number in range(2, settings.max_rounds + 1):
            if self._monitor.stopped():
                break
            end, next_phase = self._round(best.point, number)
            fell = end.loss < best.loss - self._least_gain(best, end)
            if not fell or self._acyclic(best) > self._acyclic(end) or self._monitor.stopped():
                message = (
                    f"Round {number} did not improve the fit enough, "
                    f"so the result is that of round {number - 1}."
                )
                return self._finish(best, phase._replace(name="result"), message)
            best, phase = end, next_phase
        message = (
            f"The fit may still improve after round {settings.max_rounds}, the last allowed. "
            "Allow more rounds."
        )
        return self._finish(best, phase, message, finished=False)

    def _try_second_start(self, first: Iterate, phase: _Phase) -> tuple[Iterate, _Phase]:
        """Repeat round 1 from there, and keep the better end."""
        start = self._problem.second_start(self._settings.max_iterations, self._rng, self._monitor)
        if start is None:
            return first, phase
        phase = phase._replace(name=start.name, done=(phase.done[1], phase.done[1] + _SECOND_START_SHARE))
        second = self._path(start.point, phase, self._resuming[-1])
        won = self._rank(second) < self._rank(first)
        self._remark = (
            f" Unlike the paper's recipe, it also tried a {start.name}, which scored "
            f"{'better and was kept' if won else 'no better and was dropped'}."
        )
        return (second, phase) if won else (first, phase._replace(name="result"))

    def _least_gain(self, before: Iterate, after: Iterate) -> float:
        old, new = (np.abs(self._problem.weights(each.point)) > _EDGE for each in (before, after))
        added = max(0, int(new.sum() - old.sum()))
        return self._settings.tolerance * len(new) + self._problem.overfit_per_edge * added

    def _baseline_objective(self) -> Objective:
        return Objective(False, self._settings.l1, math.inf, self._h_kind)

    def _round(self, point: np.ndarray, number: int) -> tuple[Iterate, _Phase]:
        settings = self._settings
        factor = settings.decay ** (number - 1)
        phase = _Phase(
            f"round {number}",
            Objective(True, settings.lam * factor, settings.delta * factor, self._h_kind),
            done=(1 - 0.7**number, 1 - 0.7 ** (number + 1)),
            spacing=4 if number == 1 else math.inf,
            # The augmented Lagrangian takes about four times as many stages as the central path.
            stride=4 if self._h_kind == TRACE_EXP else 1,
        )
        ends = {}
        for weight in self._resuming:
            ends[weight] = self._path(point, phase, weight)
            if self._monitor.stopped():
                break
        winner, best = min(ends.items(), key=lambda entry: self._rank(entry[1]))
        self._resuming = [weight for weight in self._resuming if weight >= winner]
        self._report(best, phase, phase.done[1])
        return best, phase

    def _path(self, point: np.ndarray, phase: _Phase, weight: float) -> Iterate:
        multiplier, last_h = 0.0, math.inf
        for stage in range(_MOST_STAGES):
            if self._h_kind == LOG_DET:
                level = min(max(round(math.log10(weight)), 0), len(_DOMAINS) - 1)
                objective = phase.objective._replace(alpha=weight, s=_DOMAINS[level])
            else:
                objective = phase.objective._replace(alpha=multiplier, rho=weight)
            done = phase.done[1] - (phase.done[1] - phase.done[0]) * 0.7**stage
            shown = stage % phase.stride == 0
            spacing = phase.spacing if shown and stage < _CLOSELY_WATCHED_STAGES else math.inf
            end = self._stage(point, phase._replace(objective=objective, spacing=spacing), done, stage > 0)
            if shown:
                self._report(end, phase, done)
            if self._acyclic(end) or self._monitor.stopped():
                break
            if self._h_kind == TRACE_EXP and end.h <= last_h / 4:
                point, last_h, multiplier = end.point, end.h, multiplier + weight * end.h
            else:
                point, weight = end.point, weight * self._settings.h_growth
            if end.h > _NUDGE_ABOVE_H:
                # On standardized data i → j and i ← j can stay exactly level, which is a saddle.
                point = point * (1 + _NUDGE * self._rng.standard_normal(point.shape))
        return end

    def _stage(self, point: np.ndarray, phase: _Phase, done: float, resumed: bool) -> Iterate:
        descent = self._problem.descent(point, phase.objective, self._rng, self._monitor)
        most = self._settings.max_iterations
        # The first steps under a heavier weight on h overshoot, and as frames they would flicker.
        first_frame = min(_UNSHOWN_STEPS, most) if resumed else 1
        steps, next_frame = 0, first_frame if self._monitor.watching and phase.spacing < math.inf else most
        while True:
            chunk = min(self._problem.steps_per_check, next_frame - steps, most - steps)
            iterate = descent.advance(chunk)
            steps += chunk
            if iterate.settled or steps == most or self._monitor.stopped():
                return iterate
            if steps == next_frame:
                self._report(iterate, phase, done)
                next_frame = math.ceil(steps * phase.spacing)

    def _acyclic(self, iterate: Iterate) -> bool:
        return iterate.h <= self._settings.h_tolerance

    def _rank(self, iterate: Iterate) -> tuple[bool, float]:
        return not self._acyclic(iterate), iterate.score

    def _report(self, iterate: Iterate, phase: _Phase, done: float) -> None:
        self._done = max(self._done, done)
        if self._monitor.watching:
            objective = phase.objective
            lam, delta = (objective.lam, objective.delta) if objective.likelihood else (None, None)
            weights = self._problem.weights(iterate.point)
            self._monitor.report(Frame(phase.name, self._done, weights, iterate.score, iterate.h, lam, delta))

    def _finish(self, end: Iterate, phase: _Phase, message: str = "", finished: bool = True) -> Ending:
        stopped = self._monitor.stopped()
        self._report(end, phase, self._done if stopped else 1.0)
        if stopped:
            return Ending(end.point, "stopped", "Stopped on request.")
        if not self._acyclic(end):
            finished = False
            message = (
                f"Cycles remain: their measure h is still {end.h:.2g} after {_MOST_STAGES} stages. The "
                "weakest edge of each is cut."
            )
        elif not end.settled:
            finished, most = False, self._settings.max_iterations
            message = f"The score was still falling after {most} iterations. Allow more steps."
        return Ending(end.point, "converged" if finished else "not converged", message + self._remark)
